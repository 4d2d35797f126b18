"""Judging one relative gate: past its margin, and more than noise."""

from collections.abc import Sequence

from pytest_stt.results import Change, SampleResult, Verdict
from pytest_stt.scoring.baseline import Pairing, concurrency_note
from pytest_stt.scoring.gates.model import Gate
from pytest_stt.scoring.quantities import Unit, counted, difference, quantity

_WORST_NAMED = 3


def judge_change(
    verdict: Verdict,
    gate: Gate,
    samples: Sequence[SampleResult],
    pairing: Pairing | None,
    tail: float,
) -> None:
    if pairing is None:
        verdict.message = "the baseline has no such row; record a new baseline that includes it"
        return
    change = pairing.change(samples, gate.metric, gate.statistic, tail)
    if change is None:
        lacking = f"no sample has {gate.name} both in this run and in the baseline"
        verdict.message = "; ".join(pairing.obstacles) or lacking
        return
    verdict.change, verdict.value = change, change.value
    verdict.limit = limit = gate.limit(change.baseline)
    within_margin, real = gate.holds(change.value, limit), _is_real(gate, change, limit)
    verdict.passed = (within_margin or not real) and not pairing.obstacles
    paired = sum(sample.id in pairing.old for sample in samples)
    parts = [*pairing.obstacles, _what_moved(gate, change, limit, paired)]
    if not within_margin:
        shown = quantity(limit, gate.metric.unit, unlike=change.value)
        parts.append(
            f"past the limit of {shown} {'and more than' if real else 'but within the'} noise"
        )
    if change.detectable:
        smallest = difference(change.detectable, gate.metric.unit, signed=False)
        parts.append(f"the smallest change that this run reliably detects is {smallest}")
    if gate.metric.unit in ("seconds", "factor"):
        parts += filter(None, [concurrency_note(pairing)])
    if not verdict.passed and gate.metric.name in ("wer", "pooled_wer", "cer"):
        parts += _where(samples, pairing)
    verdict.message = "; ".join(parts)


def _is_real(gate: Gate, change: Change, limit: float) -> bool:
    """Whether the whole interval is on the wrong side of no change, or of a demanded gain."""
    margin, (low, high) = limit - change.baseline, change.interval
    if gate.is_ceiling:
        return not gate.holds(low, min(0.0, margin))
    return not gate.holds(high, max(0.0, margin))


def _what_moved(gate: Gate, change: Change, limit: float, paired: int) -> str:
    unit = gate.metric.unit
    before = quantity(change.baseline, unit, unlike=change.value if change.change else 0.0)
    if not change.change:
        return f"{gate.name} is unchanged at {before} on {counted(paired, 'paired sample')}"
    return (
        f"{gate.name} went from {before} to {quantity(change.value, unit, unlike=limit)} "
        f"on {counted(paired, 'paired sample')}: {change_with_interval(change, unit)}"
    )


def change_with_interval(change: Change, unit: Unit) -> str:
    low, high = (difference(end, unit).removesuffix(" points") for end in change.interval)
    interval = f" (interval {low} to {high})" if low != high else ""
    return difference(change.change, unit) + interval


def _where(samples: Sequence[SampleResult], pairing: Pairing) -> list[str]:
    worst = [
        f"{each.id} ({quantity(each.baseline_wer, 'rate')} to {quantity(each.wer, 'rate')})"
        for each in pairing.worst(samples, _WORST_NAMED)
    ]
    return [f"worst: {', '.join(worst)}"] if worst else []
