"""What is measured: samples, their audio files and the datasets that hold them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True, slots=True)
class AudioFile:
    """What decoding a file showed."""

    digest: str
    format: str
    """The container by its usual extension (`wav`, `flac`, `mp3`, `m4a`), read from the content."""
    rate: int
    channels: int
    seconds: float
    size: int


@dataclass(frozen=True, slots=True)
class Sample:
    """One recording, or a span of one, with its reference transcript."""

    id: str
    audio: Path
    text: str | None
    """None in a dataset that has no references."""
    language: str = "en"
    offset: float = 0.0
    end: float | None = None
    """Where the span ends in the file, in seconds. None is the end of the file."""
    channel: int | None = None
    """Counted from 0. None mixes all channels."""
    key_terms: tuple[str, ...] = ()
    fields: Mapping[str, Any] = field(default_factory=dict)
    """The manifest's other fields, as JSON values."""
    origin: str = ""
    """The file and line that declared the sample, for messages."""
    duration: float = 0.0
    """Measured from the audio. This and `file` are set once the audio has been inspected."""
    file: AudioFile | None = None


@dataclass(frozen=True, slots=True)
class Dataset:
    name: str
    samples: tuple[Sample, ...]
    weight: float | None = None
    equivalences: tuple[tuple[str, ...], ...] = ()
    """Groups of spellings that count as the same words."""
    revision: str | None = None
    synthetic: bool = False
    problems: tuple[str, ...] = ()
    """Every mistake found in it, each naming the file, the place and the cause."""
