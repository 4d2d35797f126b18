"""Where the speech is, by Silero VAD.

Importing Silero loads torch and holds it to one thread, so that is put off until it must run.
"""

import os
import threading
import warnings
from functools import cache
from importlib.metadata import version
from typing import Any

from pytest_stt.audio.decoding import from_pcm
from pytest_stt.audio.source import Samples
from pytest_stt.clips import BYTES_PER_SAMPLE, Pcm

RATE = 16_000
# Silero's defaults, spelled out so that a run can record them.
_SETTINGS = {
    "sampling_rate": RATE,
    "threshold": 0.5,
    "min_speech_duration_ms": 250,
    "min_silence_duration_ms": 100,
    "speech_pad_ms": 30,
}
_loading = threading.Lock()


def describe() -> dict[str, Any]:
    return {"name": "silero-vad", "version": _version(), **_SETTINGS}


def warm_up() -> None:
    """Load the model now, and not at the first recording."""
    with _loading:
        _model()


def speech_segments(audio: Pcm) -> list[tuple[float, float]]:
    """The start and end of each stretch of speech, in seconds. `audio` must be at `RATE`."""
    warm_up()
    from silero_vad import get_speech_timestamps_from_probs

    samples = _SamplesOnDisk(audio)
    probabilities = _model().audio_forward(samples, RATE).tolist()
    segments = get_speech_timestamps_from_probs(
        probabilities, audio_length_samples=samples.size, **_SETTINGS
    )
    return [(segment["start"] / RATE, segment["end"] / RATE) for segment in segments]


@cache
def _version() -> str:
    return version("silero-vad")


@cache
def _model() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from silero_vad import load_silero_vad

    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return load_silero_vad(sequence=True)


class _SamplesOnDisk:
    """As much of an array as Silero uses. It takes a slice at a time, so hours need no memory."""

    def __init__(self, audio: Pcm) -> None:
        self._audio = audio
        self.size = audio.size // BYTES_PER_SAMPLE

    def __getitem__(self, part: slice) -> Samples:
        start, stop, _ = part.indices(self.size)
        return from_pcm(
            self._audio.read(start * BYTES_PER_SAMPLE, (stop - start) * BYTES_PER_SAMPLE)
        )
