"""Spanish, German and French words that text2num would wrongly take into a number."""

import re

from text_to_num import alpha2digit

_MASK = "X"
"""Put before a word to hide it from the library. The text is in lower case, so has no other."""

_AND = {"de": "und", "es": "y", "fr": "et"}
# The only places where an `and` is part of a number.
_INNER_AND = {
    "de": re.compile(
        r"\S*(?:ein|zwei|drei|vier|fünf|sechs|sieben|acht|neun) und \S+?(?:zig|ssig)\S*"
        r"|\S*(hundert|tausend) und (?!\S*\1)\S+"
    ),
    "es": re.compile(r"\S+nta y \S+|mil y un[oa]?\b\S*"),
    "fr": re.compile(r"(?:vingt|\S+nte|cents?|mille) et (?:une?s?|unième|onze|onzième)\b\S*"),
}
_BETWEEN = ("zwischen", "entre")
# With no count before them these mean "very many".
_PLURAL_SCALE = re.compile(r"(?:m|b)illi?(?:ones|onen|ons|arden|ards)|mill?es|cientos")
_LONGEST_COUNT = 4  # quatre vingt dix neuf


def mask_non_numbers(text: str, language: str) -> str:
    words = text.split()
    padded = ["", "", *words, "", ""]
    for place, word in enumerate(words):
        if word == _AND[language]:
            is_in_number = _joins(padded[place : place + 5], language)
        elif language == "fr" and word.strip(".,") == "cents":
            is_in_number = _counts_hundreds(words[max(0, place - _LONGEST_COUNT) : place])
        elif _PLURAL_SCALE.fullmatch(word.strip(".,")):
            is_in_number = _is_count(words[place - 1] if place else "", language)
        else:
            continue
        words[place] = word if is_in_number else _MASK + word
    return " ".join(words)


def unmask(text: str) -> str:
    return text.replace(_MASK, "")


def _joins(around: list[str], language: str) -> bool:
    """`treinta y cinco` is one number, but `zwischen fünf und zwanzig` needs two."""
    opening, left, conjunction, right, following = around
    if opening in _BETWEEN and following != conjunction and not _is_round_ten(left):
        return False
    return _INNER_AND[language].fullmatch(f"{left} {conjunction} {right}") is not None


def _is_round_ten(word: str) -> bool:
    """No range falls from thirty to five, so `entre treinta y cinco países` is "among 35"."""
    return word.endswith(("nta", "nte", "vingt"))


def _counts_hundreds(before: list[str]) -> bool:
    """`deux cents` is 200, but `dix cents` and `cinquante cents` are coins."""
    if not before or not _is_count(before[-1], "fr"):
        return False
    return alpha2digit(" ".join([*before, "cents"]), "fr", 0).split()[-1] not in ("100", "1000")


def _is_count(word: str, language: str) -> bool:
    return word.isalpha() and bool(alpha2digit(word, language, 0).isdecimal())
