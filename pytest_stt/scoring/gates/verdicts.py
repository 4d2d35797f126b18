"""Judging gates on finished rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from pytest_stt.results import Row, RowKey, SampleResult, Verdict
from pytest_stt.scoring.baseline import Pairing
from pytest_stt.scoring.changes import ONE_SIDED
from pytest_stt.scoring.gates.items import binds_sample, item_misses
from pytest_stt.scoring.gates.model import Gate
from pytest_stt.scoring.gates.relative import judge_change
from pytest_stt.scoring.metrics import LATENCIES
from pytest_stt.scoring.pairing import named_rows
from pytest_stt.scoring.quantities import counted, exact_quantity, quantity
from pytest_stt.scoring.slices import known_fields, sliced


@dataclass(frozen=True, slots=True)
class Subject:
    """A row or a slice of one, with its samples."""

    row: Row
    samples: Sequence[SampleResult]
    slice: str | None = None


@dataclass(frozen=True, slots=True)
class Judge:
    subjects: Sequence[Subject]
    slices: Mapping[tuple[RowKey, str, str | None], Row]
    pairings: Mapping[RowKey, Pairing]

    def verdicts(self, gates: Sequence[Gate]) -> list[Verdict]:
        judged = [(gate, list(self._judge(gate))) for gate in gates]
        for gate, verdicts in judged:
            if gate.metric.name in LATENCIES and gate.is_ceiling:
                for subject, verdict in verdicts:
                    if subject.row.stand_ins and not _excused("stand_ins", subject.row.key, judged):
                        _fail_for_stand_ins(verdict, subject.row.stand_ins)
        return [
            verdict
            for gate, verdicts in judged
            for verdict in [verdict for _, verdict in verdicts] or [self._unbound(gate)]
        ]

    def _judge(self, gate: Gate) -> Iterator[tuple[Subject, Verdict]]:
        for whole in self.subjects:
            if not gate.binds(whole.row.key):
                continue
            subjects = self._parts(gate, whole)
            for subject in subjects:
                verdict = Verdict(
                    gate=gate.text, **whole.row.key._asdict(), slice=subject.slice, passed=False
                )
                if gate.relative:
                    # Slices share the 5% risk of a false alarm, or twenty would nearly assure one.
                    pairing = self.pairings.get(whole.row.key)
                    judge_change(verdict, gate, subject.samples, pairing, ONE_SIDED / len(subjects))
                else:
                    (_judge_each if gate.each else _judge_value)(verdict, gate, subject)
                if not verdict.passed and verdict.value is not None:
                    verdict.message += _slowest(gate, subject.samples)
                yield subject, verdict

    def _parts(self, gate: Gate, whole: Subject) -> list[Subject]:
        if (field := gate.slice_field) is None:
            return [whole]
        if gate.each:
            samples = [sample for sample in whole.samples if binds_sample(gate, sample)]
            return [Subject(whole.row, samples, f"{field}={gate.slice_glob}")] if samples else []
        parts = [
            Subject(self.slices[whole.row.key, field, value], samples, f"{field}={value}")
            for value, samples in sliced(whole.samples, field).items()
            if gate.binds_slice(value)
        ]
        if gate.metric.from_text:
            # A speaker who says no key term has no recall to judge.
            return [part for part in parts if gate.metric.tally(part.samples).units] or parts
        return parts

    def _unbound(self, gate: Gate) -> Verdict:
        bound = [subject for subject in self.subjects if gate.binds(subject.row.key)]
        if bound and gate.slice_field:
            why = _why_no_slice(gate.slice_field, [s for each in bound for s in each.samples])
        else:
            why = f"the run has {named_rows(subject.row.key for subject in self.subjects)}"
            if gate.metric.mode:
                why = f"{gate.name} is measured in {gate.metric.mode} mode, and {why}"
        return Verdict(gate=gate.text, passed=False, message=f"binds no row: {why}")


Judged = Sequence[tuple[Gate, Sequence[tuple[Subject, Verdict]]]]


def _excused(fault: str, row: RowKey, judged: Judged) -> bool:
    """Whether gates on the fault bind the row, and it meets them all."""
    outcomes = [
        verdict.passed
        for gate, verdicts in judged
        if gate.allows(fault, row)
        for subject, verdict in verdicts
        if subject.row.key == row
    ]
    return bool(outcomes) and all(outcomes)


def _judge_value(verdict: Verdict, gate: Gate, subject: Subject) -> None:
    metric, verdict.limit = gate.metric, gate.limit()
    if metric.per_row:
        verdict.value = getattr(subject.row, metric.name)
    else:
        verdict.value = metric.value(subject.samples, gate.statistic)
    if verdict.value is None:
        verdict.message = f"{gate.name} was not measured: {metric.lacking}"
        return
    verdict.passed = gate.holds(verdict.value, verdict.limit)
    shown = quantity(verdict.value, metric.unit, unlike=verdict.limit)
    verdict.message = f"{gate.name} is {shown}, limit {exact_quantity(verdict.limit, metric.unit)}"


def _judge_each(verdict: Verdict, gate: Gate, subject: Subject) -> None:
    values = [gate.metric.value([sample], gate.statistic) for sample in subject.samples]
    known = [value for value in values if value is not None]
    missed = [sample.id for sample in subject.samples if item_misses([gate], sample)]
    verdict.limit = gate.limit()
    if not known:
        verdict.message = f"{gate.name} was not measured: {gate.metric.lacking}"
        return
    verdict.value = max(known) if gate.is_ceiling else min(known)
    verdict.passed = not missed
    worst = quantity(verdict.value, gate.metric.unit, unlike=verdict.limit)
    verdict.message = f"the worst {gate.name} of {counted(len(known), 'sample')} is {worst}"
    if missed:
        some = ", ".join(missed[:3]) + (", ..." if len(missed) > 3 else "")
        verdict.message += f"; missed by {len(missed):,} ({some})"


def _slowest(gate: Gate, samples: Sequence[SampleResult]) -> str:
    metric = gate.metric
    if gate.each or metric.unit not in ("seconds", "factor"):
        return ""
    values = ((metric.value([sample], gate.statistic), sample.id) for sample in samples)
    timed = sorted((pair for pair in values if pair[0]), reverse=not metric.higher_is_better)
    named = [f"{name} ({quantity(value or 0.0, metric.unit)})" for value, name in timed[:3]]
    return f"; slowest: {', '.join(named)}" if named else ""


def _fail_for_stand_ins(verdict: Verdict, share: float) -> None:
    verdict.passed = False
    verdict.message += (
        f"; partials stood in for finals in {quantity(share, 'rate')} of the pieces, "
        "and no stand_ins gate allows that"
    )


def _why_no_slice(field: str, samples: Sequence[SampleResult]) -> str:
    if values := list(filter(None, sliced(samples, field))):
        return f"{field} is one of {', '.join(values[:8])}{', ...' if len(values) > 8 else ''}"
    fields = known_fields(samples)
    nearest = get_close_matches(field, fields, n=1)
    hint = f"did you mean {nearest[0]}?" if nearest else f"they have {', '.join(fields)}"
    return f"no sample has a value for {field}; {hint}"
