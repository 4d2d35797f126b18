"""All that can be loaded and checked before the items of a run are chosen."""

from dataclasses import dataclass

from pytest_stt.catalog import check_ready
from pytest_stt.recordings import Cell
from pytest_stt.results import Results
from pytest_stt.runner.matrix import Matrix, load_lanes, load_matrix
from pytest_stt.runner.options import Options
from pytest_stt.runner.provenance import describe_run, profile_fingerprints
from pytest_stt.runner.resuming import check_same_run, run_to_resume
from pytest_stt.runner.stored import load_run
from pytest_stt.runs import RunFolder, RunPlan
from pytest_stt.samples import Sample
from pytest_stt.scoring.gates import Gate, check_gates, parse_gate
from pytest_stt.scoring.samples import Scorer


@dataclass(frozen=True)
class Setup:
    options: Options
    matrix: Matrix
    cells: dict[Cell, Sample]
    gates: list[Gate]
    baseline: Results | None
    scorer: Scorer
    plan: RunPlan
    resumed: RunFolder | None


def set_up(options: Options, *, sends: bool = True) -> Setup:
    """Raises SetupError. The quick checks come first, since reading the audio can take a while."""
    resumed = run_to_resume(options) if options.resume is not None else None
    earlier = resumed.plan() if resumed else None
    if earlier:
        options = options.filled_from(earlier.options)
    gates = [parse_gate(text) for text in options.gates]
    baseline = load_run(options.baseline) if options.baseline else None
    check_gates(gates, rows=None, baseline=baseline)
    lanes = load_lanes(options)
    for lane in lanes if sends else ():
        check_ready(lane.provider, lane.settings, lane.mode)

    matrix = load_matrix(lanes, options)
    cells = matrix.cells()
    check_gates(gates, rows={cell[:3] for cell in cells}, baseline=baseline)
    info = describe_run(options, matrix)
    scorer = Scorer(info)
    info.normalizer_version = scorer.normalizer_version
    plan = RunPlan(info, matrix.samples, profile_fingerprints(lanes), options.stored())
    if earlier:
        check_same_run(earlier, plan)
        info.started = earlier.run.started
    return Setup(options, matrix, cells, gates, baseline, scorer, plan, resumed)
