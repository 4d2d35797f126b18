"""A streaming API over a WebSocket, described in its profile."""

import json
from collections.abc import Iterator
from typing import Any, Literal

from pytest_stt.adapters import wire
from pytest_stt.adapters.base import Http, StreamingAdapter
from pytest_stt.adapters.generic.described import (
    PLACEHOLDERS,
    Condition,
    DescribedAdapter,
    Description,
    fill_path,
    reported_error,
)
from pytest_stt.adapters.generic.templates import (
    check_placeholders,
    fill,
    matches,
    pick,
    pick_text,
    placeholders,
)
from pytest_stt.clips import Hints
from pytest_stt.events import Acknowledged, Done, Event, Final, Message, Partial, Ready
from pytest_stt.profiles.model import Settings

_Template = dict[str, Any] | str | bytes
"""A mapping is sent as JSON, a string as a text frame, and YAML's `!!binary` as a binary one."""
_Messages = list[_Template] | _Template | None


class Protocol(Description):
    opening: _Messages = None
    audio: dict[str, Any] | None = None
    """A JSON message around each frame. Without it, frames are binary."""
    signal: _Messages = None
    closing: _Messages = None
    audio_after_signal: bool = True

    ready: Condition | None = None
    final: Condition
    partial: Condition | None = None
    acknowledged: Condition | None = None
    done: Condition | None = None
    partial_transcript: str | None = None
    """Where a partial has its text, if not at `transcript`."""
    partials: Literal["replace", "append"] = "replace"
    final_id: str | None = None
    """Where a final has the value that a repeat of it shares."""
    joined: bool = False
    """Texts bring their own spaces."""


class Streaming(DescribedAdapter, StreamingAdapter):
    Options = Protocol

    def __init__(self, settings: Settings, key: str | None, hints: Hints) -> None:
        super().__init__(settings, key, hints)
        self._protocol = protocol = Protocol(**settings.options)
        self._values = self.values(hints)
        self._pending = ""
        self.greets = protocol.ready is not None
        self.acknowledges = protocol.acknowledged is not None
        self.audio_after_signal = protocol.audio_after_signal

    @classmethod
    def check(cls, settings: Settings) -> None:
        super().check(settings)
        protocol = Protocol(**settings.options)
        for name in ("opening", "signal", "closing"):
            check_placeholders(name, getattr(protocol, name), PLACEHOLDERS)
        check_placeholders("audio", protocol.audio, (*PLACEHOLDERS, "audio_base64"))
        if protocol.audio is not None and "audio_base64" not in placeholders(protocol.audio):
            raise ValueError("audio: no field holds {audio_base64}")
        if settings.force_endpoint and protocol.signal in (None, []):
            raise ValueError(
                "give `signal`, the message that forces a final, or `force_endpoint: false` "
                "if there is none"
            )
        if protocol.usage != Description().usage and protocol.done is None:
            raise ValueError("`usage` is read from the message that `done` matches: give `done`")

    async def address(self, http: Http) -> str:
        query = wire.fields(fill(self._protocol.query, self._values), self.settings.params)
        return wire.socket_url(self.settings, fill_path(self._protocol.path, self._values), query)

    def opening(self) -> list[Message]:
        return self._messages(self._protocol.opening)

    def audio(self, pcm: bytes) -> Message:
        if self._protocol.audio is None:
            return pcm
        values = {**self._values, "audio_base64": wire.base64_text(pcm)}
        return wire.as_text(fill(self._protocol.audio, values))

    def signal(self) -> list[Message]:
        return self._messages(self._protocol.signal)

    def closing(self) -> list[Message]:
        return self._messages(self._protocol.closing)

    def receive(self, message: Message) -> Iterator[Event]:
        protocol, reply = self._protocol, json.loads(message)
        if matches(reply, protocol.error):
            raise reported_error(reply)
        if matches(reply, protocol.ready):
            yield Ready()
        if matches(reply, protocol.final):
            self._pending = ""
            key = wire.as_text(pick(reply, protocol.final_id)) if protocol.final_id else None
            yield Final(pick_text(reply, protocol.transcript), protocol.joined, key)
        elif matches(reply, protocol.partial):
            text = pick_text(reply, protocol.partial_transcript or protocol.transcript)
            self._pending = self._pending + text if protocol.partials == "append" else text
            yield Partial(self._pending, protocol.joined)
        if matches(reply, protocol.acknowledged):
            yield Acknowledged()
        if matches(reply, protocol.done):
            yield protocol.usage.read(reply)
            yield Done()

    def _messages(self, templates: _Messages) -> list[Message]:
        if templates is None:
            return []
        filled = fill(templates if isinstance(templates, list) else [templates], self._values)
        return [part if isinstance(part, bytes) else wire.as_text(part) for part in filled]
