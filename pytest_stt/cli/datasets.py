"""`pytest-stt datasets`: what a dataset holds, and everything that is wrong with it."""

import argparse
import statistics
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pytest_stt.audio.inspection import inspect_samples
from pytest_stt.cli import EXIT_SETUP
from pytest_stt.datasets import load_dataset
from pytest_stt.datasets.hub.address import NAMED_SETS
from pytest_stt.errors import SetupError
from pytest_stt.report.formatting import printable
from pytest_stt.samples import Dataset, Sample

_BUILT_IN = {
    "demo": "voice-agent sentences in a synthetic voice, bundled",
    **{name: f"hf://{address.repository}" for name, address in NAMED_SETS.items()},
}
_MOST_VALUES_SHOWN = 12


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "datasets",
        nargs="*",
        metavar="PATH",
        help="a manifest, a folder, a name or hf://OWNER/NAME. With none, list the built-in names",
    )
    parser.add_argument(
        "--limit", type=_count, metavar="N", help="check the audio that --stt-limit=N would send"
    )


def run(options: argparse.Namespace) -> int:
    if not options.datasets:
        for name, summary in _BUILT_IN.items():
            print(f"{name:<24}{summary}")
    checked = [_check(spec, options.limit) for spec in options.datasets]
    return 0 if all(checked) else EXIT_SETUP


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)


def _check(spec: str, limit: int | None) -> bool:
    try:
        dataset = load_dataset(spec, base=Path.cwd(), limit=limit)
    except SetupError as error:
        _show(str(error).split("\n"))
        return False
    samples, audio_problems = inspect_samples(dataset.samples)
    problems = [*dataset.problems, *audio_problems]
    facts = _facts(dataset, samples) if samples else {"samples": "none can be used"}
    _show([dataset.name, *(f"  {label:<12}{fact}" for label, fact in facts.items() if fact)])
    _show([f"  {'problems':<12}{len(problems) or 'none'}", *(f"    {line}" for line in problems)])
    return not problems


def _facts(dataset: Dataset, samples: Sequence[Sample]) -> dict[str, str]:
    seconds = sum(sample.duration for sample in samples)
    files = [sample.file for sample in samples if sample.file]
    return {
        "samples": f"{len(samples):,}" + (", synthetic speech" if dataset.synthetic else ""),
        "audio": f"{seconds / 3600:,.2f} hours ({seconds:,.1f} s)",
        "languages": _tally([sample.language for sample in samples]),
        "lengths": _spread(sorted(sample.duration for sample in samples)),
        "formats": _tally([f"{f.format} {f.rate / 1000:g} kHz {f.channels} ch" for f in files]),
        "references": _references(samples),
        "fields": ", ".join(sorted({name for sample in samples for name in sample.fields})),
        "weight": f"{dataset.weight:g}" if dataset.weight else "",
        "revision": dataset.revision or "",
    }


def _tally(values: Sequence[str]) -> str:
    counts = Counter(values).most_common()
    listed = ", ".join(f"{value} ({count:,})" for value, count in counts[:_MOST_VALUES_SHOWN])
    others = len(counts) - _MOST_VALUES_SHOWN
    return f"{listed} and {others} more" if others > 0 else listed


def _spread(lengths: Sequence[float]) -> str:
    figures = {
        "shortest": lengths[0],
        "median": statistics.median(lengths),
        "p90": lengths[len(lengths) * 9 // 10],
        "longest": lengths[-1],
    }
    return ", ".join(f"{label} {seconds:,.1f} s" for label, seconds in figures.items())


def _references(samples: Sequence[Sample]) -> str:
    texts = [sample.text for sample in samples if sample.text is not None]
    if not texts:
        return "none: a run gives timings and price, but no WER"
    empty = texts.count("")
    return f"{len(texts):,}" + (f", of which {empty:,} empty (scored as silence)" if empty else "")


def _show(lines: Sequence[str]) -> None:
    for line in lines:
        print(printable(line))
