"""Which words must be heard exactly: numbers, IDs and spelled names."""

import re

from pytest_stt.languages import base_language
from pytest_stt.scoring.normalizer.english import english_tokens
from pytest_stt.scoring.normalizer.tags import drop_tags

_has_digit = re.compile(r"\d").search


def exact_places(words: list[str], text: str, language: str) -> set[int]:
    """The places among `words`, which some normalizer has made of `text`."""
    places = {place for place, word in enumerate(words) if _has_digit(word)}
    if base_language(language) in ("zh", "ja"):
        from pytest_stt.scoring.normalizer.chinese_numbers import small_numbers

        numbers = small_numbers(text)
        places.update(place for place, word in enumerate(words) if word in numbers)
    if base_language(language) != "en":
        return places
    tokens = english_tokens(drop_tags(text))
    if not any(token.spelled for token in tokens):
        return places
    from pytest_stt.scoring.alignment import align

    for step in align([token.text for token in tokens], words):
        pairs = zip(step.reference, step.hypothesis, strict=False)
        places.update(place for token, place in pairs if tokens[token].spelled)
    return places
