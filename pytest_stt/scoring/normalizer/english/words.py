"""What one word reads as, whatever its neighbours."""

from functools import lru_cache

from pytest_stt.scoring.normalizer.english.compounds import compound_parts
from pytest_stt.scoring.normalizer.english.contractions import SLURRED
from pytest_stt.scoring.normalizer.english.fillers import as_letters, is_filler
from pytest_stt.scoring.normalizer.english.numbers.names import NUMBER_KINDS, NUMBERED_COMPOUNDS
from pytest_stt.scoring.normalizer.english.short_forms import ALWAYS_IN_FULL, TITLES
from pytest_stt.scoring.normalizer.english.spelling import american
from pytest_stt.scoring.normalizer.english.tokens import Gap, Kind, Token

_LONGEST_WORD = 40

_EXPANSIONS = SLURRED | ALWAYS_IN_FULL | NUMBERED_COMPOUNDS
_KINDS: dict[str, Kind] = {
    **dict.fromkeys("bcdefghjklmnopqrstuvwxyz", "letter"),
    **dict.fromkeys("ai", "a_or_i"),
    **dict.fromkeys(("'s", "'d"), "contraction"),
    **dict.fromkeys(TITLES, "title"),
    **NUMBER_KINDS,
}


def word_tokens(word: str, gap: Gap, capital: bool = False) -> list[Token]:
    """The tokens of a lower-case word."""
    readings = _readings(word)
    if len(readings) == 1:
        text, kind = readings[0]
        return [Token(text, kind, gap, capital)]
    tokens = [Token(text, kind, " ", capital) for text, kind in readings]
    tokens[-1].gap = gap
    return tokens


def letters_tokens(letters: str, gap: Gap) -> list[Token]:
    """The tokens of a word that was given letter by letter."""
    return (
        [Token(as_letters(letters), gap=gap)] if is_filler(letters) else word_tokens(letters, gap)
    )


@lru_cache(maxsize=1 << 16)
def _readings(word: str) -> tuple[tuple[str, Kind], ...]:
    if word in _KINDS:
        return ((word, _KINDS[word]),)
    if is_filler(word):
        return ((word, "filler"),)
    if len(word) > _LONGEST_WORD:
        return ((word, "word"),)
    parts = _EXPANSIONS[word].split() if word in _EXPANSIONS else compound_parts(american(word))
    if parts == [word]:
        return ((word, "word"),)
    return tuple(reading for part in parts for reading in _readings(part))
