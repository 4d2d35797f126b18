"""Google's Gemini API: its transcription models, and general models with a prompt."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar, Literal
from urllib.parse import quote

from pytest_stt.adapters import wire
from pytest_stt.adapters.base import BatchAdapter, Http
from pytest_stt.clips import Clip, Hints
from pytest_stt.errors import AccountError, ProviderError, TooLongError, TransientError
from pytest_stt.events import Transcript, Usage
from pytest_stt.profiles import Positive, Settings, Strict

_PROMPT = (
    "Write down exactly what is said in this recording, word for word, in the language spoken. "
    "Give nothing else: no translation, speaker names, times or notes on sounds. "
    "If nothing is said, give nothing."
)
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (not valid|expired)")
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')
_CUT_SHORT = ("MAX_TOKENS", "CONTINUATION", "incomplete", "requires_continuation")


class Batch(BatchAdapter):
    key_header = ("x-goog-api-key", "")
    defaults: ClassVar = {"formats": ("wav", "flac", "mp3", "ogg"), "max_megabytes": 2000}

    class Options(Strict):
        api: Literal["generate_content", "interactions"] = "generate_content"
        prompt: str = _PROMPT
        """For general models. Those with `transcribe` in their name take none."""
        inline_megabytes: Positive = 14
        """Larger files are uploaded first. With base64, this keeps a request under 20 MB."""

    def __init__(self, settings: Settings, key: str | None) -> None:
        super().__init__(settings, key)
        self._options = self.Options(**settings.options)
        self._model = (settings.model or "").removeprefix("models/")
        self._dedicated = "transcribe" in self._model

    @classmethod
    def check(cls, settings: Settings) -> None:
        if not settings.model:
            raise ValueError("`model` is missing")

    def refusal(self, status: int, body: str, headers: Mapping[str, str]) -> ProviderError:
        error = super().refusal(status, body, headers)
        # A day's quota comes with a `retryDelay` too, which is of no use.
        if (status == 400 and _BAD_KEY.search(body)) or (status == 429 and "PerDay" in body):
            return AccountError(str(error))
        if status == 429 and (delay := _RETRY_DELAY.search(body)):
            return TransientError(str(error), float(delay[1]))
        return error

    async def transcribe(self, clip: Clip, hints: Hints, http: Http) -> Transcript:
        mime_type = "audio/mp3" if clip.format == "mp3" else clip.mime_type
        if len(clip.data) > self._options.inline_megabytes * 1e6:
            audio = {"mime_type": mime_type, "uri": await self._upload(clip, mime_type, http)}
        else:
            audio = {"mime_type": mime_type, "data": wire.base64_text(clip.data)}
        if self._options.api == "interactions":
            url, own, read = "/interactions", self._interaction(audio, hints), _read_interaction
        else:
            url = f"/models/{quote(self._model)}:generateContent"
            own, read = self._generation(audio, hints), _read_generation
        response = await http.request("POST", url, json=wire.merged(own, self.settings.params))
        return read(response.json())

    def _generation(self, audio: Mapping[str, str], hints: Hints) -> dict[str, Any]:
        part = (
            {"fileData": {"mimeType": audio["mime_type"], "fileUri": audio["uri"]}}
            if "uri" in audio
            else {"inlineData": {"mimeType": audio["mime_type"], "data": audio["data"]}}
        )
        if not self._dedicated:
            return {"contents": [{"role": "user", "parts": [{"text": self._prompt(hints)}, part]}]}
        config = {
            "languageCodes": hints.language and [hints.language],
            "customVocabulary": hints.key_terms,
            "mode": "VERBATIM",
        }
        return {
            "contents": [{"role": "user", "parts": [part]}],
            "generationConfig": {"audioTranscriptionConfig": config},
        }

    def _interaction(self, audio: Mapping[str, str], hints: Hints) -> dict[str, Any]:
        prompt = [] if self._dedicated else [{"type": "text", "text": self._prompt(hints)}]
        config = {
            "language_codes": hints.language and [hints.language],
            "custom_vocabulary": hints.key_terms,
        }
        return {
            "model": self._model,
            "store": False,
            "input": [{"type": "user_input", "content": [*prompt, {"type": "audio", **audio}]}],
            "generation_config": {"transcription_config": config} if self._dedicated else None,
        }

    def _prompt(self, hints: Hints) -> str:
        lines = [self._options.prompt]
        if hints.language:
            lines.append(f"The BCP 47 tag of the language is: {hints.language}")
        if hints.key_terms:
            lines.append(f"These terms may occur: {wire.as_text(hints.key_terms)}")
        return "\n".join(lines)

    async def _upload(self, clip: Clip, mime_type: str, http: Http) -> str:
        root, _, version = (self.settings.base_url or "").rstrip("/").rpartition("/")
        started = await http.request(
            "POST",
            f"{root}/upload/{version}/files",
            json={"file": {"mime_type": mime_type, "size_bytes": len(clip.data)}},
            headers={
                "X-Goog-Upload-Protocol": "resumable",
                "X-Goog-Upload-Command": "start",
                "X-Goog-Upload-Header-Content-Length": str(len(clip.data)),
                "X-Goog-Upload-Header-Content-Type": mime_type,
            },
        )
        uploaded = await http.request(
            "POST",
            started.headers["x-goog-upload-url"],
            content=clip.data,
            headers={"X-Goog-Upload-Command": "upload, finalize", "X-Goog-Upload-Offset": "0"},
        )
        file = uploaded.json()["file"]
        url = f"/{quote(file['name'])}"
        http.afterwards("DELETE", url)
        while file.get("state") == "PROCESSING":
            await http.pause()
            file = (await http.request("GET", url)).json()
        if file.get("state") == "FAILED":
            raise ProviderError(f"Gemini could not read the upload: {wire.as_text(file)}")
        return str(file["uri"])


def _read_generation(reply: Mapping[str, Any]) -> Transcript:
    if not reply.get("candidates"):
        raise ProviderError(f"Gemini gave no answer: {wire.as_text(reply)}")
    candidate = reply["candidates"][0]
    _check_ending(candidate["finishReason"], "STOP", candidate.get("finishMessage"))
    usage = reply.get("usageMetadata", {})
    content = candidate.get("content", {})
    parts = [part for part in content.get("parts", []) if not part.get("thought")]
    # An empty answer has no parts. Its count of tokens tells it from a lost one.
    if not parts and (not usage or usage.get("candidatesTokenCount")):
        raise ProviderError(f"Gemini's answer has no text: {wire.as_text(reply)}")
    spoken = [part["audioTranscription"] for part in parts if "audioTranscription" in part]
    text = (
        " ".join(segment.get("text", "") for segment in spoken)
        if spoken
        else "".join(part.get("text", "") for part in parts)
    )
    split = {
        d.get("modality"): d.get("tokenCount", 0) for d in usage.get("promptTokensDetails", [])
    }
    counts = ("promptTokenCount", "candidatesTokenCount", "thoughtsTokenCount")
    return _transcript(text, *(usage.get(n, 0) for n in counts), split=split)


def _read_interaction(reply: Mapping[str, Any]) -> Transcript:
    _check_ending(reply["status"], "completed", reply.get("errors"))
    outputs = [step for step in reply["steps"] if step["type"] == "model_output"]
    if not outputs or any(step.get("error") for step in outputs):
        raise ProviderError(f"Gemini gave no answer: {wire.as_text(reply)}")
    parts = [part for step in outputs for part in step.get("content", [])]
    text = "".join(part["text"] for part in parts if part["type"] == "text")
    usage = reply.get("usage", {})
    split = {d["modality"].upper(): d["tokens"] for d in usage.get("input_tokens_by_modality", [])}
    counts = ("total_input_tokens", "total_output_tokens", "total_thought_tokens")
    return _transcript(text, *(usage.get(n, 0) for n in counts), split=split)


def _check_ending(ending: str, whole: str, detail: object) -> None:
    """Status 200 also comes with answers that were blocked or cut short."""
    if ending != whole:
        kind = TooLongError if ending in _CUT_SHORT else ProviderError
        raise kind(f"Gemini's answer ended as {ending}" + (f": {detail}" if detail else ""))


def _transcript(
    words: str, prompt: int, output: int, thoughts: int, /, *, split: Mapping[str, int]
) -> Transcript:
    audio, text = split.get("AUDIO", 0), split.get("TEXT", 0)
    counts = {
        "audio_input": audio,
        "text_input": text,
        "input": prompt - audio - text,
        "output": output,
        "reasoning": thoughts,
        # Some replies count no tokens for their text. No rate fits this kind, so the price is
        # unknown rather than too low.
        "uncounted": int(bool(words.strip()) and not output),
    }
    return Transcript(words, Usage(tokens={kind: n for kind, n in counts.items() if n > 0}))
