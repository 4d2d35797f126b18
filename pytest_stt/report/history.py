"""Figures over time: which runs are alike, each day's median and the 7-day median."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from statistics import median
from typing import NamedTuple

from pytest_stt.errors import SetupError
from pytest_stt.results import Row, RunInfo

MEASUREMENTS_A_DAY = 4
_WEEK = 7


class Measurement(NamedTuple):
    at: datetime
    value: float | None
    """None where the run gave no figure, as in a provider's outage."""


@dataclass(frozen=True, slots=True)
class Day:
    """A day in UTC."""

    date: date
    measurements: int
    median: float | None
    week_median: float | None
    """Of every measurement on this day and the six before it."""
    week_measurements: int

    @property
    def thin(self) -> bool:
        return self.measurements < MEASUREMENTS_A_DAY


def daily_medians(measurements: Iterable[Measurement]) -> list[Day]:
    """Every day from the first run to the last, with or without a figure."""
    values: dict[date, list[float]] = defaultdict(list)
    for at, value in measurements:
        values[at.astimezone(UTC).date()] += [] if value is None else [value]
    if not values:
        return []
    first, last = min(values), max(values)
    return [_day(first + timedelta(days), values) for days in range((last - first).days + 1)]


def _day(day: date, values: dict[date, list[float]]) -> Day:
    today = values.get(day, [])
    week = [value for back in range(_WEEK) for value in values.get(day - timedelta(back), [])]
    return Day(
        date=day,
        measurements=len(today),
        median=median(today) if today else None,
        week_median=median(week) if week else None,
        week_measurements=len(week),
    )


def likeness(run: RunInfo, row: Row) -> str | None:
    """What two runs must share for this row's figures to go on one line.

    None where the samples are not known: the row covers only part of its dataset, or the dataset
    has no fingerprint.
    """
    dataset = next((dataset for dataset in run.datasets if dataset.name == row.dataset), None)
    if dataset is None or dataset.fingerprint is None or row.samples != dataset.samples:
        return None
    settings = dict(run.profiles.get(row.provider, {}).get(row.mode, {}))
    # A new list price changes no measurement, and the row has the concurrency really in force.
    settings.pop("price", None)
    settings["concurrency"] = row.concurrency
    scoring = (run.normalizer, run.normalizer_version, run.equivalences, dataset.equivalences)
    samples = (dataset.fingerprint, round(row.duration, 3))
    return json.dumps([row.key, settings, samples, scoring], sort_keys=True)


def started(run: RunInfo) -> datetime:
    try:
        moment = datetime.fromisoformat(run.started)
    except ValueError:
        raise SetupError(f"run.started is {run.started!r:.80}, not an ISO 8601 time") from None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
