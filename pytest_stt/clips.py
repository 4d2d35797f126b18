"""Audio that is ready to send. Free of audio libraries, since the clock's process reads it."""

import io
import wave
from dataclasses import dataclass
from pathlib import Path

BYTES_PER_SAMPLE = 2
_MIME_TYPES = {"mp3": "audio/mpeg", "m4a": "audio/mp4", "opus": "audio/ogg"}


@dataclass(frozen=True, slots=True)
class Pcm:
    """A range of a headerless file of 16-bit little-endian mono samples."""

    path: Path
    rate: int
    first_byte: int
    size: int

    def read(self, start: int = 0, count: int | None = None) -> bytes:
        """Up to `count` bytes from byte `start` of the range, and none from beyond it."""
        left = max(0, self.size - start)
        with self.path.open("rb") as file:
            file.seek(self.first_byte + start)
            return file.read(left if count is None else min(count, left))

    def as_wav(self) -> bytes:
        return wav_bytes(self.read(), self.rate)


@dataclass(frozen=True, slots=True)
class Piece:
    """The part of a sample that one request or stream carries."""

    start: float
    end: float
    """`start`, `end` and `speech_end` are seconds from the start of the sample."""
    audio: Pcm | Path
    """A path is the sample's own file, sent as it is."""
    format: str = "wav"
    speech_end: float | None = None
    """The end of the last speech in the piece, or `end` if it has none. None if not looked for."""
    speech: tuple[tuple[float, float], ...] = ()
    """The speech segments within the piece, where they were looked for."""

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def file_bytes(self) -> bytes:
        return self.audio.as_wav() if isinstance(self.audio, Pcm) else self.audio.read_bytes()


@dataclass(frozen=True, slots=True)
class Hints:
    """What a provider is told about the speech."""

    language: str | None = "en"
    """A tag such as `en` or `pt-BR`. None asks the provider to detect the language."""
    key_terms: tuple[str, ...] = ()
    """Empty unless the profile asks for them, since they give away the answer."""

    @property
    def base_language(self) -> str | None:
        """The language without its region or script."""
        return self.language.partition("-")[0].lower() if self.language else None


@dataclass(frozen=True, slots=True)
class Clip:
    """An audio file in memory, as a batch adapter receives it."""

    data: bytes
    format: str
    seconds: float

    @property
    def mime_type(self) -> str:
        return _MIME_TYPES.get(self.format, f"audio/{self.format}")

    @property
    def upload(self) -> tuple[str, bytes, str]:
        """The clip as a file part of a multipart request."""
        extension = "ogg" if self.format == "opus" else self.format
        return f"audio.{extension}", self.data, self.mime_type


def wav_bytes(pcm: bytes, rate: int) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, BYTES_PER_SAMPLE, rate, 0, "NONE", ""))
        file.writeframes(pcm)
    return buffer.getvalue()
