"""PocketSphinx, with the US English model that comes in its wheel."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from pytest_stt.adapters.base import Adapter, BatchEngine, StreamingEngine
from pytest_stt.clips import BYTES_PER_SAMPLE, Hints
from pytest_stt.errors import ProviderError
from pytest_stt.events import Event, Final, Partial
from pytest_stt.profiles import Settings

_MODEL = "en-us"
_MODEL_RATE = 16_000
_PRIMER = bytes(range(256)) * 25


class PocketSphinx(Adapter):
    requires = ("pocketsphinx",)
    decoder_settings: ClassVar[dict[str, Any]] = {}

    @classmethod
    def check(cls, settings: Settings) -> None:
        if "hmm" in settings.params:
            return
        if settings.model not in (None, _MODEL):
            raise ValueError(
                f"pocketsphinx comes with the model {_MODEL} alone. "
                "For another, give its `hmm`, `lm` and `dict` under `params`"
            )
        if settings.sample_rate != _MODEL_RATE:
            raise ValueError(f"the {_MODEL} model needs `sample_rate: {_MODEL_RATE}`")

    def __init__(self, settings: Settings, key: str | None) -> None:
        super().__init__(settings, key)
        from pocketsphinx import Decoder

        own = {"samprate": settings.sample_rate, "loglevel": "FATAL", **self.decoder_settings}
        self._decoder = Decoder(**own | settings.params)

    def _check_language(self, hints: Hints) -> None:
        if hints.base_language not in (None, "en") and "hmm" not in self.settings.params:
            raise ProviderError(f"the {_MODEL} model knows only English, not {hints.language}")

    def _forget(self) -> None:
        """Put the decoder in the same state before every clip.

        `reinit_feat` clears the noise and level estimates. The acoustic scorer also starts from
        the last frames that it saw, so it is always shown the same ones.
        """
        self._decoder.reinit_feat()
        self._decode(_PRIMER)
        self._decoder.reinit_feat()

    def _decode(self, pcm: bytes) -> str:
        self._decoder.start_utt()
        self._decoder.process_raw(pcm, full_utt=True)
        self._decoder.end_utt()
        return self._text()

    def _text(self) -> str:
        hypothesis = self._decoder.hyp()
        return hypothesis.hypstr if hypothesis else ""


class Batch(PocketSphinx, BatchEngine):
    def load_audio(self, path: Path) -> bytes:
        from pytest_stt.audio.decoding import read_mono, to_pcm

        self._forget()
        return to_pcm(read_mono(path, self.settings.sample_rate))

    def transcribe(self, audio: bytes, hints: Hints) -> str:
        self._check_language(hints)
        return self._decode(audio) if audio else ""


class Streaming(PocketSphinx, StreamingEngine):
    # The later passes go over the whole utterance again, which would hold back the final.
    decoder_settings: ClassVar = {"fwdflat": False, "bestpath": False}

    def __init__(self, settings: Settings, key: str | None) -> None:
        super().__init__(settings, key)
        self._endpointer: Any = None
        self._unread = b""
        self._in_utterance = False
        self._partial = ""

    def start(self, hints: Hints) -> None:
        from pocketsphinx import Endpointer

        self._check_language(hints)
        if self._in_utterance:
            self._end_utterance()
        self._forget()
        self._unread = b""
        if not self.settings.force_endpoint:
            self._endpointer = Endpointer(sample_rate=self.settings.sample_rate)

    def feed(self, pcm: bytes) -> list[Event]:
        return list(self._hear(pcm) if self._endpointer is None else self._hear_speech_in(pcm))

    def finalize(self) -> list[Event]:
        if self._endpointer is not None and self._endpointer.in_speech:
            # The endpointer holds back the audio that it has yet to judge.
            held = self._endpointer.end_stream(self._unread or bytes(BYTES_PER_SAMPLE))
            self._process(held)
        return [self._end_utterance()] if self._in_utterance else []

    def _hear_speech_in(self, pcm: bytes) -> Iterator[Event]:
        """Decode what the endpointer takes for speech, with a final wherever that ends."""
        self._unread += pcm
        size = self._endpointer.frame_bytes
        while len(self._unread) >= size:
            frame, self._unread = self._unread[:size], self._unread[size:]
            if speech := self._endpointer.process(frame):
                yield from self._hear(speech)
                if not self._endpointer.in_speech:
                    yield self._end_utterance()

    def _hear(self, pcm: bytes) -> Iterator[Event]:
        self._process(pcm)
        if self._in_utterance and (text := self._text()) != self._partial:
            self._partial = text
            yield Partial(text)

    def _process(self, pcm: bytes | None) -> None:
        if not pcm:
            return
        if not self._in_utterance:
            self._decoder.start_utt()
            self._in_utterance = True
        self._decoder.process_raw(pcm)

    def _end_utterance(self) -> Final:
        self._decoder.end_utt()
        self._in_utterance, self._partial = False, ""
        return Final(self._text())
