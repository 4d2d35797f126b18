"""The difference between two systems on the same samples, and whether it is more than noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pytest_stt.results import Change, SampleResult
from pytest_stt.scoring import bootstrap
from pytest_stt.scoring.metrics import Metric, Tally
from pytest_stt.scoring.quantities import without_noise
from pytest_stt.scoring.samples import Scorer
from pytest_stt.scoring.units import paired_units

ONE_SIDED = 0.05


@dataclass(frozen=True, slots=True)
class Sides:
    """The same samples from two systems, place for place."""

    old: Sequence[SampleResult]
    new: Sequence[SampleResult]


def measure_change(
    sides: Sides, metric: Metric, scorer: Scorer, statistic: str = "mean", tail: float = ONE_SIDED
) -> Change | None:
    """None where no sample has the metric on both sides."""
    old, new = paired_units(metric, scorer, sides.old, sides.new)
    before, after = (metric.combine(tally, statistic) for tally in (old, new))
    if before is None or after is None:
        return None
    resampled = bootstrap.resample(new, metric, statistic)
    resampled -= bootstrap.resample(old, metric, statistic)
    change = _change(
        metric,
        statistic,
        before,
        after,
        bootstrap.bounds(resampled, new.units, tail),
        bootstrap.detectable(resampled, new.units, tail, _grain(metric, new, sides.new)),
    )
    return replace(change, confidence=without_noise(1 - 2 * tail))


def exact_change(metric: Metric, before: float | None, after: float | None) -> Change | None:
    """For a figure without sampling noise, such as a list price."""
    if before is None or after is None:
        return None
    moved = round(after - before, 12)
    return _change(metric, "mean", before, after, (moved, moved), 0.0)


def _change(
    metric: Metric,
    statistic: str,
    before: float,
    after: float,
    interval: tuple[float, float],
    detectable: float,
) -> Change:
    change = Change(
        metric=metric.name if statistic == "mean" else f"{metric.name}.{statistic}",
        baseline=before,
        value=after,
        change=without_noise(round(after - before, 14)) + 0.0,
        interval=interval,
        detectable=detectable,
        outcome="within_noise",
    )
    if interval[0] > 0 or interval[1] < 0:
        change.outcome = "better" if (interval[0] > 0) == metric.higher_is_better else "worse"
    return change


def _grain(metric: Metric, tally: Tally, samples: Sequence[SampleResult]) -> float:
    """How far one more wrong word, failed sample or the like moves the metric."""
    if metric.unit == "count":
        return 1.0
    if metric.unit != "rate":
        return 0.0
    if metric.name in ("wer", "partial_wer", "cer"):
        return 1 / sum(sample.reference_words or 0 for sample in samples)
    return 1 / math.fsum(tally.bases)
