"""The default normalizer."""

from pytest_stt.languages import base_language
from pytest_stt.scoring.normalizer.english import english_words
from pytest_stt.scoring.normalizer.other_languages import other_words
from pytest_stt.scoring.normalizer.tags import drop_tags

VERSION = "1"
"""Recorded with each run. Raise it with any change that can move a score."""


def default_words(text: str, language: str) -> list[str]:
    base = base_language(language)
    return english_words(drop_tags(text)) if base == "en" else other_words(drop_tags(text), base)
