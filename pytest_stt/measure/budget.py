"""What a run is expected to cost, and holding it to its budget as it goes."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager

from pytest_stt.events import Usage
from pytest_stt.measure.orders import Lane
from pytest_stt.measure.retries import Tally
from pytest_stt.recordings import NATURAL_WINDOW
from pytest_stt.scoring.price import request_cost

DEFAULT_BUDGET = 10.0
_USUAL_ANSWER_SECONDS = 0.5


class OverBudgetError(Exception):
    pass


def expected_cost(lane: Lane, seconds: float) -> float | None:
    """Of one piece. None where the price is unknown, or known only from usage."""
    settings = lane.settings
    if lane.mode == "streaming" and not settings.buffered:
        seconds += _USUAL_ANSWER_SECONDS if settings.force_endpoint else NATURAL_WINDOW
    return request_cost(settings.price, Usage(audio_seconds=seconds))


def billed_cost(lane: Lane, usages: Iterable[Usage]) -> float | None:
    costs = [request_cost(lane.settings.price, usage) for usage in usages]
    known = [cost for cost in costs if cost is not None]
    # The last is the answer's. A failed attempt before it has no tokens to count.
    return sum(known, 0.0) if lane.settings.price and None not in costs[-1:] else None


class Ledger:
    """What the run has spent, and what the requests under way are likely to."""

    def __init__(self, budget: float | None, spent: float) -> None:
        self.budget = DEFAULT_BUDGET if budget is None else budget
        self.explicit = budget is not None
        self.spent, self.reserved = spent, 0.0


class Purse:
    """One lane's use of the ledger."""

    def __init__(self, lane: Lane, ledger: Ledger) -> None:
        self._lane, self._ledger = lane, ledger
        self._dollars = self._seconds = 0.0
        self._rate_unknown = lane.settings.price is not None and expected_cost(lane, 1.0) is None
        self._finding_rate = asyncio.Lock()

    @asynccontextmanager
    async def paying(self, seconds: float, tally: Tally) -> AsyncIterator[None]:
        """Around one attempt, since a retry is billed again."""
        ledger, earlier = self._ledger, len(tally.billed)
        async with AsyncExitStack() as alone:
            # Where only a reply tells the cost, one request goes first and the rest learn from it.
            if self._rate_unknown:
                await alone.enter_async_context(self._finding_rate)
                if not self._rate_unknown:
                    await alone.aclose()
            likely = self._likely_cost(seconds)
            if likely and round(ledger.spent + ledger.reserved + likely, 9) > ledger.budget:
                raise OverBudgetError(f"more would go over the budget of ${ledger.budget:g}")
            ledger.reserved += likely
            try:
                yield
            finally:
                ledger.reserved -= likely
                if billed := tally.billed[earlier:]:
                    cost = billed_cost(self._lane, billed)
                    ledger.spent += likely if cost is None else cost
                    if cost is not None:
                        self._dollars, self._seconds = self._dollars + cost, self._seconds + seconds
            self._rate_unknown = False

    def _likely_cost(self, seconds: float) -> float:
        if (cost := expected_cost(self._lane, seconds)) is not None:
            return cost
        if self._seconds:
            return self._dollars * seconds / self._seconds
        can_bill = self._lane.hosted or self._lane.settings.price
        if can_bill and self._ledger.explicit and not self._rate_unknown:
            raise OverBudgetError("it has no price or usage to count, so no budget can be kept")
        return 0.0
