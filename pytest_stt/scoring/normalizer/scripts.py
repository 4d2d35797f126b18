"""Languages that are scored by character."""

from collections.abc import Sequence

from pytest_stt.languages import base_language
from pytest_stt.scoring.normalizer.vocabulary import word_set

_UNSPACED = word_set("bo cdo dz gan hak ja km lo lzh my nan th wuu yue zh")


def scored_per_character(language: str) -> bool:
    """Whether the language is written without spaces between its words."""
    return base_language(language) in _UNSPACED


def letters_of(words: Sequence[str]) -> list[str]:
    return list("".join(words))
