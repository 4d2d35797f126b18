"""Opening a stored run, even one that was killed before it wrote its results."""

from pathlib import Path

from pytest_stt.results import Results
from pytest_stt.results_file import read_results
from pytest_stt.runs import RunFolder
from pytest_stt.scoring.samples import Scorer
from pytest_stt.scoring.summary import summarize
from pytest_stt.scoring.takes import sample_result


def load_run(path: Path) -> Results:
    """The results in a file or in a run's folder."""
    folder = RunFolder(Path(path))
    if not folder.has_plan or folder.results.exists():
        return read_results(folder.path)
    plan, sources = folder.plan(), folder.audio_sources()
    scorer = Scorer(plan.run)
    samples = [
        sample_result(sources[cell.dataset, cell.id], recording)
        for cell, recording in folder.recordings().items()
    ]
    for sample in samples:
        scorer.score(sample)
    return summarize(plan.run, samples, complete=len(samples) == plan.run.selected, baseline=None)
