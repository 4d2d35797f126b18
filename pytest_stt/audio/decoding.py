"""From a file of any format to mono samples, block by block so that memory stays flat."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import FileIO
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soxr

from pytest_stt.audio import sndfile
from pytest_stt.audio.source import RATES, AudioError, Samples, Source, check_length

FULL_SCALE = 32768
# libsndfile stops at an MP3's estimated length, and its decoder writes to stderr.
_MPEG_STARTS = (b"ID3", b"\xff")
_LFS_POINTER = b"version https://git-lfs"


def open_file(path: Path) -> FileIO:
    """Open a file so that the decoders can't see its name, and go by its content alone."""
    try:
        file = path.open("rb", buffering=0)
    except OSError as error:
        raise AudioError(f"cannot be read: {error.strerror}") from None
    file.name = "audio"
    return file


@contextmanager
def decode(file: BinaryIO) -> Iterator[Source]:
    file.seek(0)
    head = file.read(len(_LFS_POINTER))
    file.seek(0)
    if head == _LFS_POINTER:
        raise AudioError("is a Git LFS pointer, not audio; run `git lfs pull`")
    with ExitStack() as closing:
        source = None if head.startswith(_MPEG_STARTS) else sndfile.open_source(file, closing)
        if source is None:
            from pytest_stt.audio import ffmpeg

            source = ffmpeg.open_source(file, closing)
        if source.rate not in RATES:
            raise AudioError(
                f"has a sample rate of {source.rate} Hz, outside {RATES[0]} to {RATES[-1]}"
            )
        yield Source(source.format, source.rate, source.channels, _within_limit(source))


def _within_limit(source: Source) -> Iterator[Samples]:
    frames = 0
    for block in source.blocks:
        frames += len(block)
        check_length(frames / source.rate)
        yield block
    if not frames:
        raise AudioError("holds no audio")


class MonoConverter:
    """Turns a source's blocks into one channel, or the mix of all, at another rate."""

    def __init__(self, source: Source, channel: int | None, rate: int) -> None:
        self._channel = 0 if source.channels == 1 else channel
        self._resampler = None if rate == source.rate else soxr.ResampleStream(source.rate, rate, 1)

    def convert(self, block: Samples) -> Samples:
        if self._channel is None:
            # Several times faster than a mean along the short axis.
            mono = sum(block.T[1:], block.T[0]) / np.float32(block.shape[1])
        else:
            mono = np.ascontiguousarray(block[:, self._channel])
        converted: Samples = self._resampler.resample_chunk(mono) if self._resampler else mono
        return converted

    def flush(self) -> Samples:
        rest: Samples = np.empty(0, np.float32)
        if self._resampler:
            rest = self._resampler.resample_chunk(rest, last=True)
        return rest


def to_pcm(samples: Samples) -> bytes:
    scaled = np.rint(samples * FULL_SCALE)
    return scaled.clip(-FULL_SCALE, FULL_SCALE - 1, out=scaled).astype("<i2").tobytes()


def from_pcm(pcm: bytes) -> Samples:
    return np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(FULL_SCALE)


def read_mono(path: Path, rate: int) -> Samples:
    """A whole file in memory, mixed to mono, for an engine."""
    with open_file(path) as file, decode(file) as source:
        converter = MonoConverter(source, None, rate)
        return np.concatenate([*map(converter.convert, source.blocks), converter.flush()])
