import io

import numpy as np
import pytest
import soundfile

from pytest_stt.audio.decoding import read_mono
from tests.audio.sounds import (
    RATE,
    encode,
    inspected,
    plan,
    problem_with,
    sent,
    speech,
    tone,
    write,
)

REAL_FILES = [
    ("13697_11991_000000.opus", "opus", 16_000, 1, 14.850),
    ("audio-mono-16-bit-44100Hz.aiff", "aiff", 44_100, 1, 2.745),
    ("audio-mono-8-bit-44100Hz.wav", "wav", 44_100, 1, 2.745),
    ("audio-mono-24-bit-44100Hz.wav", "wav", 44_100, 1, 2.745),
    ("audio-mono-32-bit-44100Hz.wav", "wav", 44_100, 1, 2.745),
    ("audio-stereo-24-bit-44100Hz.flac", "flac", 44_100, 2, 2.745),
    ("audio-stereo-8-bit-44100Hz.wav", "wav", 44_100, 2, 2.745),
    ("cold_corpus_32bit_float.wav", "wav", 16_000, 1, 25.718),
    ("common_voice_en_651325.mp3", "mp3", 48_000, 1, 2.376),
    ("jfk_441khz.m4a", "m4a", 44_100, 1, 11.005),
    ("p001.aac", "aac", 44_100, 2, 9.009),
    ("p001.mp3", "mp3", 44_100, 2, 9.013),
    ("p001.ogg", "ogg", 44_100, 2, 8.995),
    ("p001.webm", "webm", 44_100, 2, 9.014),
    ("stereo.opus", "opus", 8_000, 2, 1.005),
    ("stereo.sph", "sph", 8_000, 2, 1.000),
    ("stereo.wav", "wav", 8_000, 2, 1.000),
    ("test-44100Hz-2ch-32bit-float-le.wav", "wav", 44_100, 2, 0.010),
    ("test-44100Hz-le-1ch-4bytes-rf64.wav", "rf64", 44_100, 1, 0.100),
    ("test-48000Hz-2ch-64bit-float-le-wavex.wav", "wav", 48_000, 2, 0.010),
    ("test-8000Hz-le-1ch-1byte-ulaw.wav", "wav-ulaw", 8_000, 1, 0.001),
]
WRITERS = {
    "wav": write,
    "aiff": write,
    "au": write,
    "rf64": write,
    "nist": write,
    "flac": write,
    "ogg": write,
    "mp3": write,
    "m4a": lambda path, samples: encode(path, samples, "aac", movflags="faststart"),
    "webm": lambda path, samples: encode(path, samples, "libopus"),
}


@pytest.mark.parametrize(("name", "kind", "rate", "channels", "seconds"), REAL_FILES)
def test_real_files_are_read_by_content(shared, tmp_path, name, kind, rate, channels, seconds):
    misnamed = tmp_path / "clip.gsm"
    misnamed.write_bytes((shared / "data" / "formats" / "audio" / name).read_bytes())
    sample = inspected(misnamed)
    assert (sample.file.format, sample.file.rate, sample.file.channels) == (kind, rate, channels)
    # Newer FFmpeg drops the encoder's padding at the end of an M4A file, and older keeps it.
    assert sample.duration == pytest.approx(seconds, abs=0.006 if "m4a" in name else 0.0006)
    assert len(sent(sample)) == round(sample.duration * RATE)
    assert sent(sample).any()


@pytest.mark.parametrize("extension", WRITERS)
def test_every_format_keeps_pitch_and_level_and_is_refused_when_cut(tmp_path, capfd, extension):
    path = tmp_path / f"clip.{extension}"
    WRITERS[extension](path, tone(6) + np.random.default_rng(0).normal(0, 0.01, 6 * RATE))
    second = sent(inspected(path), 24_000)[24_000:48_000] / 32768
    assert np.abs(np.fft.rfft(second)).argmax() == 440
    assert second.std() == pytest.approx(0.5 / 2**0.5, rel=0.1)

    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    assert "is truncated" in problem_with(path)
    assert capfd.readouterr().err == ""


def test_16_bit_audio_is_sent_bit_for_bit(tmp_path):
    every_value = np.arange(-32768, 32768).astype(np.int16)
    assert np.array_equal(sent(inspected(write(tmp_path / "a.wav", every_value))), every_value)


def test_float_wav_keeps_its_level_and_its_speech(tmp_path):
    samples = speech() * 0.5 / np.abs(speech()).max()
    floating = inspected(write(tmp_path / "float.wav", samples, subtype="FLOAT"))
    integer = inspected(write(tmp_path / "int.wav", samples))
    assert np.abs(sent(floating)).max() == 16_384
    assert plan(floating, find_speech=True)[0].speech == plan(integer, find_speech=True)[0].speech
    assert plan(floating, find_speech=True)[0].speech


def test_float_past_full_scale_clips_and_does_not_wrap(tmp_path):
    path = write(tmp_path / "a.wav", [1.0, 1.4, -1.4], subtype="FLOAT")
    assert sent(inspected(path)).tolist() == [32767, 32767, -32768]


@pytest.mark.parametrize("value", [20_000.0, float("nan")])
def test_float_on_another_scale_is_refused(tmp_path, value):
    path = write(tmp_path / "a.wav", [0, value], subtype="FLOAT")
    assert "float audio runs from -1 to 1" in problem_with(path)


def test_an_mp3s_stated_length_is_not_believed(tmp_path):
    path = write(tmp_path / "a.mp3", tone(10))
    data = bytearray(path.read_bytes())
    count = slice(data.index(b"Xing") + 8, data.index(b"Xing") + 12)
    data[count] = (int.from_bytes(data[count]) + 11).to_bytes(4)
    path.write_bytes(data)
    assert inspected(path).duration == pytest.approx(10, abs=0.05)


@pytest.mark.parametrize("order", [1, -1])
def test_a_variable_rate_mp3_with_no_header_is_read_to_its_end(tmp_path, order):
    noise = np.random.default_rng(0).normal(0, 0.2, 2 * RATE)
    path = write(tmp_path / "a.mp3", np.concatenate([noise, np.zeros(8 * RATE)])[::order])
    path.write_bytes(path.read_bytes().replace(b"Xing", b"\0\0\0\0"))
    assert inspected(path).duration == pytest.approx(10, abs=0.2)


@pytest.mark.parametrize(("extension", "codec"), [("mp3", "libmp3lame"), ("opus", "libopus")])
def test_joined_files_are_read_to_the_end(tmp_path, extension, codec):
    parts = [encode(tmp_path / f"{r}.{extension}", tone(2, r), codec, r) for r in (16_000, 48_000)]
    joined = tmp_path / "joined"
    joined.write_bytes(b"".join(part.read_bytes() for part in parts))
    assert inspected(joined).duration == pytest.approx(4, abs=0.2)


class Pipe(io.BytesIO):
    def seekable(self):
        return False


@pytest.mark.parametrize(
    ("container", "codec"), [("wav", "pcm_s16le"), ("flac", "flac"), ("webm", "libopus")]
)
def test_a_file_written_to_a_pipe_has_no_length_and_is_not_truncated(tmp_path, container, codec):
    path = tmp_path / "piped"
    path.write_bytes(encode(Pipe(), tone(2), codec, container=container).getvalue())
    assert inspected(path).duration == pytest.approx(2, abs=0.03)


@pytest.mark.parametrize("size", [0, 0x7FFFF000, 0xFFFFFFFF])
def test_a_wav_whose_size_was_never_filled_in_is_not_sent_as_it_is(tmp_path, size):
    path = write(tmp_path / "a.wav", tone(1))
    data = bytearray(path.read_bytes())
    data[40:44] = size.to_bytes(4, "little")
    path.write_bytes(data)
    sample = inspected(path)
    assert sample.duration == 1
    assert sample.file.format != "wav"


@pytest.mark.parametrize(("channel", "level"), [(None, 4096), (0, 16384), (1, -8192), (2, 4096)])
def test_channels_are_mixed_unless_one_is_picked(tmp_path, channel, level):
    path = write(tmp_path / "a.wav", np.tile([0.5, -0.25, 0.125], (100, 1)))
    assert set(sent(inspected(path, channel=channel))) == {level}


def test_resampling_keeps_time_and_drops_what_would_alias(tmp_path):
    path = write(tmp_path / "a.wav", tone(8, 44_100) + tone(8, 44_100, 12_000, 0.3), 44_100)
    assert np.abs(sent(inspected(path)) / 32768 - tone(8))[500:-500].max() < 0.001


@pytest.mark.parametrize("channels", [1, 2])
def test_opus_at_48_khz_is_as_long_and_as_timed_as_libopus_makes_it(tmp_path, channels):
    path = tmp_path / "clip.opus"
    sound = np.sin(np.arange(100_003) ** 1.2 / 150) / 4
    soundfile.write(path, np.tile(sound[:, None], channels), 48_000, "OPUS", format="OGG")
    assert inspected(path).duration == 100_003 / 48_000
    expected = soundfile.read(path, always_2d=True)[0].mean(axis=1)
    assert np.abs(read_mono(path, 48_000) - expected).mean() < 0.002


def test_a_tag_that_is_not_utf_8_is_no_obstacle(tmp_path):
    path = encode(tmp_path / "a.webm", tone(1, 48_000), "libopus", 48_000)
    assert b"Lavf" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Lavf", b"L\xe9\xffa"))
    assert inspected(path).duration == pytest.approx(1, abs=0.03)
