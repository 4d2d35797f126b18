"""The default rules for every language but English: case, punctuation and numbers."""

import re
import unicodedata

from pytest_stt.scoring.normalizer.number_words import LANGUAGES_WITH_NUMBER_WORDS, read_numbers
from pytest_stt.scoring.normalizer.scripts import scored_per_character
from pytest_stt.scoring.normalizer.settling import settled
from pytest_stt.scoring.normalizer.vocabulary import word_set

_DECIMAL_COMMA = word_set(
    "bg ca cs da de el et fi fr hr hu id it lt lv nb nl nn no pl pt ro ru sk sl sr sv tr uk vi"
)
# Spanish has both customs, by country.
_EITHER_MARK = ("es",)

_KEPT = "%+&@"
_SPECIAL = {
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("ـ", ""),  # only stretches an Arabic word
    "٪": " % ",
    "٫": ".",
    "٬": ",",
    "ё": "е",
    "ʼ": " ",
    "°": " ° ",
    "⁄": " ",
    **{mark: mark for mark in ".,-"},
    **{symbol: f" {symbol} " for symbol in _KEPT},
}
# A sign and the marks inside a number stay. All other punctuation goes.
_WORD = re.compile(r"(?:(?<![^ ])-(?=\d))?(?:\d[.,](?=\d)|[^\s.,-])+")
_FRACTION = re.compile("[¼-¾⅐-⅞]")
_GROUPS = r"(?<![\d.,])[1-9]\d{{0,2}}(?:[{marks}]\d{{3}})+(?!\d)"
_GROUPED = {marks: re.compile(_GROUPS.format(marks=marks)) for marks in (". ", ", ", "., ")}
_CURRENCY_FIRST = re.compile(r"(?<![^ ])(?<![\d$€£] )([$€£]) (\d[\d.,]*)(?![^ ]| [$€£])")
_NOTE_IN_WORD = re.compile(r"(?<=\w)(\([^()]{1,100}\))([가-힣]+)")
_CLOSING_QUOTE = re.compile(r"(?<=\w)[\"'”’」』》〉]{1,2}(?=[가-힣])")


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = folded = _fold(chr(code))
        return folded


_FOLDING = _Folding()


def other_words(text: str, language: str) -> list[str]:
    if language == "ko":
        text = _attach_particles(text)
    # The first reading lets punctuation part numbers, and the next reads across it.
    return settled(_read(text, language), lambda words: _read(" ".join(words), language))


def _attach_particles(text: str) -> str:
    """A Korean particle belongs to the word before a quotation mark or a note in brackets."""
    return _CLOSING_QUOTE.sub("", _NOTE_IN_WORD.sub(r"\2 \1", text))


def _read(text: str, language: str) -> list[str]:
    if scored_per_character(language):
        # Spaces carry nothing here, so they must not decide how a number is read either.
        text = "".join(_plain(text, language).split())
    text = _plain(text, language)
    if language in LANGUAGES_WITH_NUMBER_WORDS:
        text = _without_punctuation(read_numbers(_ungrouped(text, language), language))
        text = _CURRENCY_FIRST.sub(r"\2 \1", _ungrouped(text, language))
    elif language == "zh":
        from pytest_stt.scoring.normalizer.chinese_numbers import read_chinese_numbers

        text = read_chinese_numbers(_ungrouped(text, language))
    text = _ungrouped(_without_punctuation(text), language)
    # `2.5` and `2,5` are one number.
    return (
        text.replace(".", ",") if language in _DECIMAL_COMMA else text.replace(",", ".")
    ).split()


def _without_punctuation(text: str) -> str:
    return " ".join(_WORD.findall(text))


def _plain(text: str, language: str) -> str:
    # NFKC would run these into the word before them: 2½ is not 21/2.
    text = unicodedata.normalize("NFKC", _FRACTION.sub(r" \g<0>", text.replace("™", " ")))
    if language in ("tr", "az"):
        text = text.replace("I", "ı").replace("İ", "i")
    folded = unicodedata.normalize("NFKC", text.casefold()).translate(_FOLDING)
    return " ".join(unicodedata.normalize("NFC", folded).split())


def _fold(character: str) -> str:
    """Marks stay: in Hindi, Thai and Arabic they are vowels, and in Spanish they part words."""
    category = unicodedata.category(character)
    if character in _SPECIAL:
        return _SPECIAL[character]
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category == "Sc":
        return f" {character} "
    if category == "Cf" or "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return ""
    if character in "!?;:":
        return ", "
    return character.lower() if category[0] in "LMN" else " "


def _ungrouped(text: str, language: str) -> str:
    marks = "., " if language in _EITHER_MARK else ". " if language in _DECIMAL_COMMA else ", "
    return _GROUPED[marks].sub(lambda number: re.sub(r"\D", "", number[0]), text)
