"""A sample's language and key terms, in the forms that vendors take."""

from collections.abc import Mapping
from itertools import accumulate

from pytest_stt.clips import Hints

# Datasets say Bokmål and Filipino where most vendors list only Norwegian and Tagalog.
_USUAL_CODES = {"nb": "no", "fil": "tl"}
_TRADITIONAL_REGIONS = frozenset({"tw", "hk", "mo"})


def language_code(hints: Hints, own: Mapping[str, str] | None = None) -> str | None:
    """The language without its region. `own` holds the codes that this vendor alone uses."""
    if hints.base_language is None:
        return None
    usual = _USUAL_CODES.get(hints.base_language, hints.base_language)
    return (own or {}).get(usual, usual)


def region(hints: Hints) -> str | None:
    """`BR` for `pt-BR`, `CN` for `zh-Hans-CN`, `419` for `es-419`."""
    found = (part for part in _subtags(hints) if len(part) == 2 or part.isdigit())
    return next(found, "").upper() or None


def is_traditional_mandarin(hints: Hints) -> bool:
    """A transcript in the other script would be wrong in about every third character."""
    subtags = _subtags(hints)
    if hints.base_language != "zh" or "hans" in subtags:
        return False
    return "hant" in subtags or not _TRADITIONAL_REGIONS.isdisjoint(subtags)


def terms_within(
    hints: Hints,
    *,
    count: int,
    characters: int | None = None,
    words: int | None = None,
    total_characters: int | None = None,
) -> list[str]:
    """The key terms that fit a vendor's limits. One that does not would fail the whole sample."""
    terms = [
        term
        for term in hints.key_terms
        if (characters is None or len(term) <= characters)
        and (words is None or len(term.split()) <= words)
    ][:count]
    if total_characters is None:
        return terms
    totals = accumulate(map(len, terms))
    return [term for term, total in zip(terms, totals, strict=True) if total <= total_characters]


def _subtags(hints: Hints) -> list[str]:
    return (hints.language or "").lower().split("-")[1:]
