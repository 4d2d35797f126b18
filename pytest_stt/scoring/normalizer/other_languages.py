"""The default rules for every language but English: case, punctuation and numbers."""

import re
import unicodedata

from pytest_stt.scoring.normalizer.memo import Memo
from pytest_stt.scoring.normalizer.number_words import LANGUAGES_WITH_NUMBER_WORDS, read_numbers
from pytest_stt.scoring.normalizer.scripts import scored_per_character
from pytest_stt.scoring.normalizer.separators import join_apart, split_between_numbers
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
    "ـ": "",  # only stretches an Arabic word
    "٪": " % ",
    "٫": ".",
    "٬": ",",
    "ё": "е",
    "ʼ": " ",
    "°": " ° ",
    "⁄": "/",
    **{mark: mark for mark in ".,-"},
    **{symbol: f" {symbol} " for symbol in _KEPT},
}
# A sign and the marks inside a number stay. All other punctuation goes.
_WORD = re.compile(r"(?:(?<![^ ])-(?=\d))?(?:\d[.,](?=\d)|[^\s.,-])+")
_SIGN_AFTER_WORD = re.compile(r"(?<=[^\x00-\x7f])-(?=\d)")
_FRACTION = re.compile("[¼-¾⅐-⅞]")
_SLASH = re.compile(r"(?<![\d/.,])([1-9])[/⁄]([2-9]|10)(?![\d/⁄]|[.,]\d)|⁄")
_ORDINAL_DOT = re.compile(r"(?<=\d)\.(?=[ºªᵒᵃᵉ]|(?:er|os|as)\b)")
_GROUPS = r"(?<![\d.,/])[1-9]\d{{0,2}}(?:[{marks}]\d{{3}})+(?!\d)"
_GROUPED = {marks: re.compile(_GROUPS.format(marks=marks)) for marks in (". ", ", ", "., ")}
_CURRENCY_FIRST = re.compile(r"(?<![^ ])(?<![\d$€£] )([$€£]) (\d[\d.,]*)(?![^ ]| [$€£])")
_FILLERS = {
    "de": re.compile(r"\b(?:[äö]+h+m*|ä+m+|m*h+m+|mmm+)\b"),
    "es": re.compile(r"\b(?:e+h+m+|e+mm+|m*h+m+|mmm+)\b"),
    "fr": re.compile(r"\b(?:h?e+u+h+m*|heu+|hum+|m*h+m+|mmm+)\b"),
}
_HOUR = r"(?i)(?<![\d.,:/])([01]?\d|2[0-4])"
_TIMES = {
    "de": ("uhr", re.compile(_HOUR + r"(?:[:.]([0-5]\d))?\s*uhr(?![a-z])")),
    "fr": ("h", re.compile(_HOUR + r"(?::|\s*h\s*)([0-5]\d)(?![\w:]|[.,]\d)")),
}
_NOTE_IN_WORD = re.compile(r"(?<=\w)(\([^()]{1,100}\))([가-힣]+)")
_CLOSING_QUOTE = re.compile(r"(?<=\w)[\"'”’」』》〉]{1,2}(?=[가-힣])")
_FOLDING = Memo[int, str](lambda code: _fold(chr(code)))


def other_words(text: str, language: str) -> list[str]:
    if language == "ko":
        text = _attach_particles(text)
    # The first reading lets punctuation part numbers, and the next reads across it.
    return settled(_read(text, language), lambda words: _read(" ".join(words), language))


def _attach_particles(text: str) -> str:
    """A Korean particle belongs to the word before a quotation mark or a note in brackets."""
    return _CLOSING_QUOTE.sub("", _NOTE_IN_WORD.sub(r"\2 \1", text))


def _times_as_spoken(text: str, language: str) -> str:
    """`09:05 Uhr` is said `neun Uhr fünf`."""
    if language not in _TIMES:
        return text
    hour_word, pattern = _TIMES[language]
    return pattern.sub(lambda time: f"{int(time[1])} {hour_word} {int(time[2] or 0) or ''} ", text)


def _read(text: str, language: str) -> list[str]:
    if not scored_per_character(language):
        return _words(text, language)
    parts = split_between_numbers(text, language)
    return [join_apart([_unspaced(part, language) for part in parts])]


def _unspaced(text: str, language: str) -> str:
    # Spaces carry nothing here, so they must not decide how a number is read either.
    text = "".join(_plain(text, language).split())
    return "".join(_words(_SIGN_AFTER_WORD.sub(" -", text), language))


def _words(text: str, language: str) -> list[str]:
    text = _plain(_times_as_spoken(text, language), language)
    if language in _FILLERS:
        text = _FILLERS[language].sub("", text)
    if language in LANGUAGES_WITH_NUMBER_WORDS:
        text = _without_punctuation(read_numbers(_ungrouped(text, language), language))
        text = _CURRENCY_FIRST.sub(r"\2 \1", _ungrouped(text, language))
    elif language == "zh":
        from pytest_stt.scoring.normalizer.chinese_numbers import read_chinese_numbers

        text = read_chinese_numbers(_ungrouped(text, language))
    elif language == "ja":
        from pytest_stt.scoring.normalizer.chinese_numbers import read_japanese_numbers

        text = read_japanese_numbers(_ungrouped(text, language))
    text = _ungrouped(_without_punctuation(text), language)
    # `2.5` and `2,5` are one number.
    other_mark, decimal_mark = (".", ",") if language in _DECIMAL_COMMA else (",", ".")
    return text.replace(other_mark, decimal_mark).split()


def _without_punctuation(text: str) -> str:
    return " ".join(_WORD.findall(text))


def _plain(text: str, language: str) -> str:
    text = _ORDINAL_DOT.sub("", text.replace("™", " "))
    # NFKC would run these into the word before them: 2½ is not 21/2.
    text = unicodedata.normalize("NFKC", _FRACTION.sub(r" \g<0> ", text))
    text = _SLASH.sub(_mark_fraction, text)
    if language in ("tr", "az"):
        text = text.replace("I", "ı").replace("İ", "i")
    folded = unicodedata.normalize("NFKC", text.casefold()).translate(_FOLDING)
    return " ".join(unicodedata.normalize("NFC", folded).split())


def _mark_fraction(slash: re.Match[str]) -> str:
    """Only a fraction keeps its slash. That of a date or of `24/7` is a space."""
    is_fraction = slash[1] and int(slash[1]) < int(slash[2])
    return slash[0].replace("/", "⁄") if is_fraction else slash[0].replace("⁄", " ")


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
