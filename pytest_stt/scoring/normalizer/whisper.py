"""OpenAI Whisper's normalizers, with which published figures are made."""

from collections.abc import Callable
from functools import cache

from whisper_normalizer.basic import BasicTextNormalizer
from whisper_normalizer.english import EnglishTextNormalizer

from pytest_stt.languages import base_language

VERSION = "20250625"
"""The release of openai-whisper that these rules match."""

# The `whisper-normalizer` package adds these to Whisper's code.
_NOT_IN_WHISPER = (r"\bcause\b", r"\bdunno\b", r"\bkinda\b", r"\bsorta\b")


def whisper_words(text: str, language: str) -> list[str]:
    return (_english() if base_language(language) == "en" else _basic())(text).split()


@cache
def _english() -> Callable[[str], str]:
    normalizer = EnglishTextNormalizer()
    for pattern in _NOT_IN_WHISPER:
        del normalizer.replacers[pattern]
    english: Callable[[str], str] = normalizer
    return english


@cache
def _basic() -> Callable[[str], str]:
    basic: Callable[[str], str] = BasicTextNormalizer()
    return basic
