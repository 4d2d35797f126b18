"""What a bootstrap draws: whole samples or, where those are few and long, parts of them."""

from collections.abc import Sequence

from pytest_stt.results import SampleResult
from pytest_stt.scoring.alignment import align
from pytest_stt.scoring.bootstrap import Units
from pytest_stt.scoring.metrics import Metric, Term
from pytest_stt.scoring.samples import Scorer

_ENOUGH_SAMPLES = 30
# Errors come in bursts, so a block is a few sentences at least, and longer where there is room.
_SHORTEST_BLOCK = 50
_MOST_BLOCKS = 150


def whole_samples(samples: Sequence[SampleResult], metric: Metric) -> Units:
    return list(filter(None, map(metric.terms, samples))) if metric.terms else []


def paired_units(
    metric: Metric, scorer: Scorer, *sides: Sequence[SampleResult]
) -> tuple[Units, ...]:
    """Each side's units, place for place. The sides hold the same samples in the same order."""
    terms = metric.terms
    if terms is None:
        return tuple([] for _ in sides)
    all_terms = zip(*(map(terms, side) for side in sides), strict=True)
    kept = [(place, units) for place, units in enumerate(all_terms) if all(units)]
    rows: list[Sequence[Sequence[Term]]] = [units for _, units in kept]
    if len(kept) < _ENOUGH_SAMPLES:
        samples = [[side[place] for side in sides] for place, _ in kept]
        rows = _parts(metric, scorer, samples, rows)
    return tuple([row[side] for row in rows] for side in range(len(sides)))


def _parts(
    metric: Metric,
    scorer: Scorer,
    samples: list[list[SampleResult]],
    wholes: list[Sequence[Sequence[Term]]],
) -> list[Sequence[Sequence[Term]]]:
    words = sum(versions[0].reference_words or 0 for versions in samples)
    block = max(_SHORTEST_BLOCK, words // _MOST_BLOCKS)
    parts: list[Sequence[Sequence[Term]]] = []
    for versions, whole in zip(samples, wholes, strict=True):
        blocks = min(version.reference_words or 0 for version in versions) // block
        if metric.name in ("wer", "pooled_wer") and blocks > 1:
            split = [
                _blocks(version, scorer, blocks, base=terms[0][1])
                for version, terms in zip(versions, whole, strict=True)
            ]
        elif _cut_alike(versions, whole):
            split = [list(terms) for terms in whole]
        else:
            parts.append(whole)
            continue
        parts += ([[term] for term in part] for part in zip(*split, strict=True))
    return parts


def _cut_alike(versions: Sequence[SampleResult], whole: Sequence[Sequence[Term]]) -> bool:
    """Whether every side has one term for each of the same pieces."""
    cuts = {tuple(chunk.start for chunk in version.chunks) for version in versions}
    return len(cuts) == 1 and all(len(terms) == len(versions[0].chunks) for terms in whole)


def _blocks(sample: SampleResult, scorer: Scorer, count: int, base: float) -> list[Term]:
    """The sample's term, split over equal stretches of its reference."""
    reference, hypothesis = scorer.words(sample)
    words, edits = len(reference), [0] * count
    for step in align(reference, hypothesis):
        if step.kind == "insert":
            edits[min(step.reference.start, words - 1) * count // words] += len(step.hypothesis)
        elif step.kind != "equal":
            for place in step.reference:
                edits[place * count // words] += 1
    return [(base * wrong / words, base / count) for wrong in edits]
