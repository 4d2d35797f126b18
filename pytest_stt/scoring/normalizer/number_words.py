"""Spanish, German and French numbers in words, which text2num turns into digits."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from text_to_num import alpha2digit

from pytest_stt.scoring.normalizer.non_numbers import mask_non_numbers, unmask
from pytest_stt.scoring.normalizer.vocabulary import word_set, word_table

# Units first become symbols, or the `cent` of `pour cent` would be read as 100.
# The other entries are forms that the library does not know.
_BEFORE_READING = {
    "de": word_table(
        """prozent=%, euro=€, dollar=$, eine million=1 million, einer million=1 million,
        eine milliarde=1 milliarde, zwo=zwei, dreiviertel=3/4, drei viertel=3/4,
        zweidrittel=2/3, zwei drittel=2/3, eineinhalb=1 1/2, anderthalb=1 1/2"""
    ),
    "es": word_table(
        """por ciento=%, euro=€, euros=€, dólar=$, dólares=$, veintiún=veintiuno,
        veintiuna=veintiuno, primer=primero, tercer=tercero, 1er=1o, 3er=3o, tres cuartos=3/4,
        dos tercios=2/3"""
    ),
    "fr": word_table(
        """pour cent=%, pourcent=%, euro=€, euros=€, dollar=$, dollars=$, trois quarts=3/4,
        deux tiers=2/3"""
    ),
}
LANGUAGES_WITH_NUMBER_WORDS = frozenset(_BEFORE_READING)

# After a number, a unit's name is written as its symbol.
_UNITS = {
    "de": word_table(
        "kilometer=km, meter=m, zentimeter=cm, millimeter=mm, kilogramm=kg, gramm=g, grad=°"
    ),
    "es": word_table(
        """kilómetros=km, metros=m, centímetros=cm, milímetros=mm, kilogramos=kg, gramos=g,
        grados=°, horas=h"""
    ),
    "fr": word_table(
        """kilomètres=km, mètres=m, centimètres=cm, millimètres=mm, kilogrammes=kg, grammes=g,
        degrés=°, heures=h"""
    ),
}
_GLUED_UNIT = re.compile(r"(?<=\d)([kcm]?m|k?g|h)(?![^\W\d])")

_SCALES = {
    "de": {"tausend": 3, "million": 6, "millionen": 6, "milliarde": 9, "milliarden": 9},
    "es": {"mil": 3, "millón": 6, "millones": 6, "mil millones": 9},
    "fr": {"mille": 3, "million": 6, "millions": 6, "milliard": 9, "milliards": 9},
}
_ABOVE_ONE = 1.5
_LOW_NUMBERS = {
    "de": word_set("null eins erste erstem ersten erster erstes"),
    "es": word_set("cero uno primera primero"),
    "fr": word_set("zéro premier première"),
}
_ONE_UNIT = re.compile(r"\b(?:un|ein|einem|einen)(?= [%$€])|\bein(?= uhr\b)")
_LONE_ONE = re.compile(r"(?<![^ ])(?<![\d$€£] )1(?![^ .,]|[., ]\d)")
_DECIMAL_WORDS = {"de": "komma", "es": "coma", "fr": "virgule"}
_HYPHEN_IN_WORD = re.compile(r"(?<=[^ ])-")
_FRENCH_ORDINAL = re.compile(r"(?<=\d)(?:i?[èe]me|è)(?=s?\b)")
_SPANISH_SECOND = re.compile(r"\bsegund(?=[oa]\b)")  # the library takes it for the unit of time
_GERMAN_HALF = re.compile(r"(?<=\w)(?:und)?einhalb\b")
_AND_A_HALF = re.compile(r"(?<![\w.,/])(\d+) (?:1/2|y medio|et demi)\b")
# The library's time grows with the square of a run of numbers.
_BLOCK_WORDS = 200


def read_numbers(text: str, language: str) -> str:
    forms = _BEFORE_READING[language]
    text = " ".join(_GLUED_UNIT.sub(r" \1 ", _HYPHEN_IN_WORD.sub(" ", text)).split())
    text = _any_of(*forms).sub(lambda form: forms[form[0]], text)
    if language == "de":
        text = _GERMAN_HALF.sub(" 1/2", text)
    words = mask_non_numbers(_multiply_numerals(text, language), language).split()
    blocks = (alpha2digit(block, language, _ABOVE_ONE) for block in _blocks(words, language))
    text = _AND_A_HALF.sub(r"\1,5", _read_ones(unmask(" ".join(blocks)), language))
    if language == "es":
        text = _SPANISH_SECOND.sub("2", text)
    units = _UNITS[language]
    text = re.sub(rf"(?<=\d ){_any_of(*units).pattern}", lambda unit: units[unit[0]], text)
    # Ordinals come back with marks that the text's own have lost.
    return _FRENCH_ORDINAL.sub("e", text).replace("º", "o").replace("ª", "a")


def _read_ones(text: str, language: str) -> str:
    """Read a lone 0 or 1, but leave the articles, whose gender is heard."""
    text = _any_of(*_LOW_NUMBERS[language]).sub(
        lambda word: alpha2digit(word[0], language, 0), text
    )
    # French has one word for the article and the number.
    return _LONE_ONE.sub("un", text) if language == "fr" else _ONE_UNIT.sub("1", text)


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
    return re.sub(rf"(?<![\w.,/])(?P<count>{count}) (?P<scale>{scale})", multiply, text)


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
