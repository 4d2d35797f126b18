"""From scored samples to rows, verdicts and the run's outcome."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pytest_stt.results import Results, RowKey, RunInfo, SampleResult, Slice
from pytest_stt.scoring.baseline import pair_with_baseline
from pytest_stt.scoring.gates import Gate, allows_failure, parse_gate
from pytest_stt.scoring.gates.verdicts import Judge, Subject
from pytest_stt.scoring.leads import find_leads
from pytest_stt.scoring.quantities import counted
from pytest_stt.scoring.rows import build_row, grouped, overall_row, row_fields
from pytest_stt.scoring.samples import Scorer
from pytest_stt.scoring.slices import sliced

ByRow = Mapping[RowKey, Sequence[SampleResult]]


def summarize(
    run: RunInfo, samples: Iterable[SampleResult], *, complete: bool, baseline: Results | None
) -> Results:
    """The same samples give the same results, in whatever order they come."""
    results = Results(complete=complete, run=run, samples=sorted(samples, key=lambda s: s.cell))
    gates = list({gate.text: gate for gate in map(parse_gate, run.gates)}.values())
    scorer = Scorer(run)
    by_row = grouped(results.samples, lambda sample: sample.row_key)
    results.rows = [build_row(part, run, scorer) for part in by_row.values()]
    results.overall = [
        overall_row(part, run, scorer)
        for part in grouped(results.samples, lambda s: (s.provider, s.mode)).values()
        if part[0].dataset != part[-1].dataset
    ]
    results.slices = list(_slices(by_row, gates, run, scorer))
    results.leads = find_leads(results.rows, by_row, scorer)
    pairings = pair_with_baseline(results, by_row, baseline, scorer) if baseline else {}
    results.baseline_run = baseline.run.id if baseline else None
    results.comparisons = [pairing.comparison for pairing in pairings.values()]
    if run.shard is None:
        subjects = [Subject(row, by_row[row.key]) for row in results.rows]
        slices = {(part.key, part.field, part.value): part for part in results.slices}
        results.gates = Judge(subjects, slices, pairings).verdicts(gates)
    _conclude(results, by_row, gates)
    return results


def _slices(by_row: ByRow, gates: Sequence[Gate], run: RunInfo, scorer: Scorer) -> Iterator[Slice]:
    gated = (gate.slice_field for gate in gates if gate.slice_field and not gate.each)
    fields = dict.fromkeys([*run.slices, *gated])
    for samples in by_row.values():
        for field in fields:
            for value, part in sliced(samples, field).items():
                yield Slice(**row_fields(part, run, scorer), field=field, value=value)


def _conclude(results: Results, by_row: ByRow, gates: Sequence[Gate]) -> None:
    for row in results.rows:
        if row.failed and not allows_failure(gates, by_row[row.key][0].cell):
            results.faults.append(
                f"{row.key}: {row.failed:,} of {counted(row.samples, 'sample')} failed, "
                "and no gate such as failed<=1% allows that"
            )
    if not results.samples and results.run.shard is None:
        results.faults.append("nothing was measured")
    if not results.complete:
        for verdict in results.gates:
            verdict.passed = False
            verdict.message = "the run is incomplete"
    met = all(verdict.passed for verdict in results.gates)
    results.passed = results.complete and met and not results.faults
