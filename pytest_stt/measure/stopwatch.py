"""The clock, and a watch on how far its readings can be trusted."""

import asyncio
import time
from bisect import bisect_left
from typing import NamedTuple

now = time.perf_counter

_BEAT = 0.002
# Timers fire only as finely as the loop's own clock ticks: every 16 ms on some Windows systems.
_ON_TIME = _BEAT + time.get_clock_info("monotonic").resolution
_WORTH_KEEPING = 0.002
_MOST_KEPT = 100_000


class Stamp(NamedTuple):
    at: float
    lag: float
    """How long the loop was held up just before, and so how late the stamp can be."""


class Stopwatch:
    """Beats on the event loop, and takes a late beat as a stall."""

    def __init__(self) -> None:
        self._stalls: list[Stamp] = []
        self._last_beat = now()
        self._timer = asyncio.get_running_loop().call_later(_BEAT, self._beat)

    def stop(self) -> None:
        self._timer.cancel()

    def stamp(self) -> Stamp:
        at = now()
        # A beat can run between a stall and the message that it held up.
        return Stamp(at, self.longest_stall(since=at - 2 * _ON_TIME))

    def longest_stall(self, since: float) -> float:
        """Of the stalls that ended after `since`, and the one that may be going on."""
        ended = self._stalls[bisect_left(self._stalls, (since,)) :]
        return max(0.0, now() - self._last_beat - _ON_TIME, *(stall.lag for stall in ended))

    def _beat(self) -> None:
        at = now()
        if (lag := at - self._last_beat - _ON_TIME) > _WORTH_KEEPING:
            self._stalls.append(Stamp(at, lag))
            if len(self._stalls) > 2 * _MOST_KEPT:
                del self._stalls[:_MOST_KEPT]
        self._last_beat = at
        self._timer = asyncio.get_running_loop().call_later(_BEAT, self._beat)
