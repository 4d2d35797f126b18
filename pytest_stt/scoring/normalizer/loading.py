"""Choosing a normalizer by name."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from pytest_stt.errors import SetupError
from pytest_stt.imports import import_object, names_object
from pytest_stt.languages import base_language, canonical_language
from pytest_stt.scoring.normalizer.equivalences import Equivalences
from pytest_stt.scoring.normalizer.scripts import letters_of, scored_per_character

Split = Callable[[str, str], list[str]]
"""From a text and its canonical language tag to normalized words."""


class Normalizer:
    def __init__(
        self, name: str, version: str, split: Split, equivalences: Iterable[Sequence[str]] = ()
    ) -> None:
        self.name = name
        self.version = version
        self._split = split
        self._groups = [tuple(group) for group in equivalences]
        self._equivalences: dict[str, Equivalences] = {}

    def words(self, text: str, language: str = "en") -> list[str]:
        """The units that are scored: words, or characters where the script has no spaces."""
        language = canonical_language(language)
        units = self._units(text, language)
        return self._equivalences_in(language).apply(units) if self._groups else units

    def characters(self, words: Sequence[str]) -> list[str]:
        """The units of the character error rate. Spaces are not among them."""
        return letters_of(words)

    def exact_words(self, text: str, language: str = "en") -> set[int]:
        """The places in `words` of numbers, IDs and spelled names."""
        words = self.words(text, language)
        return {place for place, word in enumerate(words) if any(map(str.isdigit, word))}

    def _units(self, text: str, language: str) -> list[str]:
        words = self._split(text, language)
        return letters_of(words) if scored_per_character(language) else words

    def _equivalences_in(self, language: str) -> Equivalences:
        if language not in self._equivalences:
            normalize = partial(self._units, language=language)
            self._equivalences[language] = Equivalences(self._groups, normalize)
        return self._equivalences[language]


def load_normalizer(
    name: str = "default", equivalences: Iterable[Sequence[str]] = ()
) -> Normalizer:
    if name in ("default", "whisper"):
        from pytest_stt.scoring.normalizer.whisper import whisper_words

        return Normalizer(
            name,
            "20250625",
            lambda text, language: whisper_words(text, base_language(language)),
            equivalences,
        )
    if name == "none":
        return Normalizer(name, "1", lambda text, language: text.split(), equivalences)
    if names_object(name):
        return Normalizer(name, "custom", _users_split(name), equivalences)
    raise SetupError(f"unknown normalizer {name!r}; use default, whisper, none or module:attr")


def _users_split(spec: str) -> Split:
    function = import_object(spec)
    takes_language = len(inspect.signature(function).parameters) > 1

    def split(text: str, language: str) -> list[str]:
        normalized: str = function(text, language) if takes_language else function(text)
        return normalized.split()

    return split
