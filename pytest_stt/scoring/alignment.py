"""Levenshtein alignment of two lists of words, by the same RapidFuzz call that jiwer makes."""

from collections.abc import Sequence
from itertools import count
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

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
    tags = [edit[0] for edit in Levenshtein.editops(*_numbered(reference, hypothesis)).as_list()]
    return Edits(tags.count("replace"), tags.count("insert"), tags.count("delete"))


def align(reference: Sequence[str], hypothesis: Sequence[str]) -> list[Step]:
    opcodes = Levenshtein.opcodes(*_numbered(reference, hypothesis)).as_list()
    return [Step(_KINDS[tag], range(a, b), range(c, d)) for tag, a, b, c, d in opcodes]


def _numbered(reference: Sequence[str], hypothesis: Sequence[str]) -> tuple[list[int], list[int]]:
    """A number for each distinct word. RapidFuzz compares strings by hash, which can collide."""
    numbers: dict[str, int] = {}
    fresh = count()
    return (
        list(map(numbers.setdefault, reference, fresh)),
        list(map(numbers.setdefault, hypothesis, fresh)),
    )
