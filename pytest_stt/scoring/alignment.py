"""Levenshtein alignment of two lists of words, by RapidFuzz, which jiwer also uses."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Literal, NamedTuple

from rapidfuzz.distance import Editops, Levenshtein

StepKind = Literal["equal", "substitute", "insert", "delete"]

_KINDS: dict[str, StepKind] = {
    "equal": "equal",
    "replace": "substitute",
    "insert": "insert",
    "delete": "delete",
}


class Edits(NamedTuple):
    substitutions: int
    insertions: int
    deletions: int

    @property
    def total(self) -> int:
        return self.substitutions + self.insertions + self.deletions


class Step(NamedTuple):
    """A run of one kind. For `equal` and `substitute` the two ranges have the same length."""

    kind: StepKind
    reference: range
    hypothesis: range


_NO_EDITS = Edits(0, 0, 0)


def count_edits(reference: Sequence[str], hypothesis: Sequence[str]) -> Edits:
    if reference == hypothesis:
        return _NO_EDITS
    tags = [edit[0] for edit in _edits(reference, hypothesis).as_list()]
    return Edits(tags.count("replace"), tags.count("insert"), tags.count("delete"))


def align(reference: Sequence[str], hypothesis: Sequence[str]) -> list[Step]:
    opcodes = _edits(reference, hypothesis).as_opcodes().as_list()
    return [Step(_KINDS[tag], range(a, b), range(c, d)) for tag, a, b, c, d in opcodes]


def _edits(reference: Sequence[str], hypothesis: Sequence[str]) -> Editops:
    # RapidFuzz compares strings by hash, which can collide, so each distinct word gets a number.
    numbers: dict[str, int] = defaultdict(count().__next__)
    number = numbers.__getitem__
    # The hint only sets where the search starts: the result is the fewest edits at any error rate.
    return Levenshtein.editops(
        list(map(number, reference)), list(map(number, hypothesis)), score_hint=len(reference) // 4
    )
