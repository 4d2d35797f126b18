"""Spanish, German and French numbers in words, which text2num turns into digits."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from text_to_num import alpha2digit

from pytest_stt.scoring.normalizer.vocabulary import word_table

# Units first become symbols, or the `cent` of `pour cent` would be read as 100.
# The other entries are forms that the library does not know.
_BEFORE_READING = {
    "de": word_table(
        """prozent=%, euro=€, dollar=$, eine million=1 million, einer million=1 million,
        eine milliarde=1 milliarde, zwo=zwei"""
    ),
    "es": word_table(
        "por ciento=%, euro=€, euros=€, dólar=$, dólares=$, veintiún=veintiuno, veintiuna=veintiuno"
    ),
    "fr": word_table("pour cent=%, pourcent=%, euro=€, euros=€, dollar=$, dollars=$"),
}
LANGUAGES_WITH_NUMBER_WORDS = frozenset(_BEFORE_READING)

_SCALES = {
    "de": {"tausend": 3, "million": 6, "millionen": 6, "milliarde": 9, "milliarden": 9},
    "es": {"mil": 3, "millón": 6, "millones": 6, "mil millones": 9},
    "fr": {"mille": 3, "million": 6, "millions": 6, "milliard": 9, "milliards": 9},
}
_DECIMAL_WORDS = {"de": "komma", "es": "coma", "fr": "virgule"}
_HYPHEN_IN_WORD = re.compile(r"(?<=[^ ])-")
_FRENCH_ORDINAL = re.compile(r"(?<=\d)(?:i?[èe]me|è)(?=s?\b)")
# The library's time grows with the square of a run of numbers.
_BLOCK_WORDS = 200


def read_numbers(text: str, language: str) -> str:
    forms = _BEFORE_READING[language]
    text = " ".join(_HYPHEN_IN_WORD.sub(" ", text).split())
    text = _any_of(*forms).sub(lambda form: forms[form[0]], text)
    text = _multiply_numerals(text, language)
    text = " ".join(alpha2digit(block, language, 0) for block in _blocks(text.split(), language))
    # Ordinals come back with marks that the text's own have lost.
    return _FRENCH_ORDINAL.sub("e", text).replace("º", "o").replace("ª", "a")


@cache
def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(sorted(phrases, key=len, reverse=True))})\b")


def _multiply_numerals(text: str, language: str) -> str:
    """`2,5 Millionen`. The library reads a scale word only after a whole number in words."""
    scales = _SCALES[language]

    def multiply(amount: re.Match[str]) -> str:
        count = amount["count"]
        if not count[0].isdigit():
            count = alpha2digit(count, language, 0)
        if not re.fullmatch(r"\d+(?:[.,]\d+)?", count):
            return amount[0]
        value = Decimal(f"{count.replace(',', '.')}e{scales[amount['scale']]}")
        return format(value, "f")

    count = rf"\d+(?:[.,]\d+)?|\w+ {_DECIMAL_WORDS[language]} \w+"
    scale = _any_of(*scales).pattern
    return re.sub(rf"(?<![\w.,])(?P<count>{count}) (?P<scale>{scale})", multiply, text)


def _blocks(words: list[str], language: str) -> Iterator[str]:
    """The text in parts, each cut where possible after two words that are no part of a number."""
    start = 0
    while start < len(words):
        end = start + _BLOCK_WORDS
        last_chance = min(end + _BLOCK_WORDS // 4, len(words))
        while end < last_chance and _has_number(words[end - 2 : end + 1], language):
            end += 1
        yield " ".join(words[start:end])
        start = end


def _has_number(words: list[str], language: str) -> bool:
    text = " ".join(words)
    return bool(alpha2digit(text, language, 0) != text)
