"""Sending one piece to one provider, in either mode, with retries."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, Self

from pytest_stt.adapters.base import HostedAdapter
from pytest_stt.adapters.lookup import adapter_of
from pytest_stt.clips import Clip, Hints, Pcm, Piece
from pytest_stt.errors import ProviderError, TimedOutError
from pytest_stt.events import Transcript, Usage
from pytest_stt.measure.buffered_link import BufferedLink
from pytest_stt.measure.context import Context, Say, translating
from pytest_stt.measure.engines import EngineLink, Engines
from pytest_stt.measure.http import Clients, Exchange
from pytest_stt.measure.inbox import Inbox
from pytest_stt.measure.link import Link
from pytest_stt.measure.retries import Tally, retrying
from pytest_stt.measure.secrets import Secrets
from pytest_stt.measure.socket_link import SocketLink
from pytest_stt.measure.stopwatch import Stopwatch
from pytest_stt.measure.streaming import Streamer
from pytest_stt.profiles import Settings
from pytest_stt.recordings import Mode, Take

# Reading a longer piece on the event loop would hold up other requests' stamps.
_LONGEST_READ_ON_LOOP = 30.0


class Sender:
    def __init__(
        self,
        settings: Settings,
        mode: Mode,
        trace: Say | None = None,
        warn: Say | None = None,
    ) -> None:
        self._settings, self._mode = settings, mode
        self._trace, self._warn = trace, warn or trace
        self._adapter: Any = adapter_of(settings, mode)
        self._secrets = Secrets(settings)
        self._tally = Tally()

    @property
    def retries(self) -> int:
        """Of the pieces that were sent with no tally of their own."""
        return self._tally.retries

    async def __aenter__(self) -> Self:
        hosted = issubclass(self._adapter, HostedAdapter)
        self._clients = Clients() if hosted else None
        self._engines = None if hosted else Engines(self._settings, self._mode)
        key = self._settings.api_key()
        self._context = Context(
            self._settings, key, self._secrets, Stopwatch(), self._trace, self._warn_masked
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        self._context.stopwatch.stop()
        for resource in (self._clients, self._engines):
            if resource:
                await resource.close()

    async def warm_up(self, slots: int) -> None:
        if self._engines:
            await self._masked(self._engines.start(slots))

    async def send(
        self,
        piece: Piece,
        hints: Hints,
        tally: Tally | None = None,
        permit: Callable[[], AbstractAsyncContextManager[None]] = nullcontext,
    ) -> Take:
        """Each attempt runs inside `permit`, which can hold it back or refuse it."""
        counted = tally or self._tally

        async def attempt() -> Take:
            send = self._request if self._mode == "batch" else self._stream
            async with permit():
                with translating(lambda: ""):
                    return await send(piece, hints, counted)

        take: Take = await self._masked(retrying(attempt, self._context, counted))
        return take

    async def _masked(self, work: Awaitable[Any]) -> Any:
        """Every error leaves through here, so none can carry a key."""
        try:
            return await work
        except ProviderError as error:
            error.args = (self._secrets.in_message(str(error)),)
            raise error from None

    def _warn_masked(self, message: str) -> None:
        if self._warn:
            self._warn(self._secrets.in_message(message))

    async def _request(self, piece: Piece, hints: Hints, tally: Tally) -> Take:
        take = Take(piece.start, piece.end)
        if self._engines:
            async with self._engines.borrow() as host:
                transcript, seconds = await self._in_time(
                    host.call(("transcribe", piece, hints)), piece
                )
        else:
            transcript, seconds, take = await self._upload(piece, hints, tally, take)
        usage = replace(
            transcript.usage,
            audio_seconds=transcript.usage.audio_seconds or piece.seconds,
            session_seconds=transcript.usage.session_seconds or seconds,
            processing_seconds=transcript.usage.processing_seconds or seconds,
        )
        tally.billed.append(usage)
        return replace(
            take,
            text=self._secrets.in_transcript(transcript.text),
            last_word_end=transcript.last_word_end,
            response_time=seconds,
            usage=usage,
        )

    async def _upload(
        self, piece: Piece, hints: Hints, tally: Tally, take: Take
    ) -> tuple[Transcript, float, Take]:
        long = piece.seconds > _LONGEST_READ_ON_LOOP
        data = await asyncio.to_thread(piece.file_bytes) if long else piece.file_bytes()
        adapter = self._adapter(self._settings, self._context.key)
        http = self._exchange(adapter, tally)
        async with http.cleaning_up():
            try:
                with translating(lambda: http.last_reply):
                    work = adapter.transcribe(Clip(data, piece.format, piece.seconds), hints, http)
                    answer = await self._in_time(work, piece)
                    transcript = answer if isinstance(answer, Transcript) else Transcript(answer)
            except BaseException:
                if http.accepted:
                    tally.billed.append(Usage(audio_seconds=piece.seconds))
                raise
            if http.first_byte is None or http.last_byte is None:
                raise ProviderError("the adapter sent no request through `http`, so none was timed")
            take = replace(take, poll_interval=http.poll_interval, lag=http.last_byte.lag)
            return transcript, http.last_byte.at - http.first_byte, take

    async def _in_time(self, work: Awaitable[Any], piece: Piece) -> Any:
        allowed = self._context.time_allowed(piece.seconds, local=self._engines is not None)
        try:
            async with asyncio.timeout(allowed):
                return await work
        except TimeoutError:
            raise TimedOutError(f"no transcript within {allowed:.0f} s") from None

    async def _stream(self, piece: Piece, hints: Hints, tally: Tally) -> Take:
        assert isinstance(piece.audio, Pcm)
        inbox = Inbox(self._secrets)
        if self._settings.buffered:
            await self.warm_up(1)
            request = partial(self._request, hints=hints, tally=tally)
            link = BufferedLink(piece.audio, request, inbox, local=self._engines is not None)
            return await Streamer(self._context, link, inbox, piece).run()
        if self._engines:
            async with self._engines.borrow() as host:
                engine = EngineLink(self._context, self._engines, host, hints, inbox)
                return await self._billed(engine, inbox, piece, tally)
        adapter = self._adapter(self._settings, self._context.key, hints)
        http = self._exchange(adapter, tally)
        async with http.cleaning_up():
            socket = SocketLink(self._context, adapter, http, inbox)
            return await self._billed(socket, inbox, piece, tally)

    async def _billed(self, link: Link, inbox: Inbox, piece: Piece, tally: Tally) -> Take:
        streamer = Streamer(self._context, link, inbox, piece)
        try:
            return await streamer.run()
        finally:
            if (usage := streamer.usage()).audio_seconds:
                tally.billed.append(usage)

    def _exchange(self, adapter: HostedAdapter, tally: Tally) -> Exchange:
        assert self._clients
        return Exchange(self._context, adapter, self._clients, tally)
