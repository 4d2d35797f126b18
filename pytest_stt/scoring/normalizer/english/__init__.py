"""The default rules for English: tokenize once, then three passes and the compounds."""

from functools import lru_cache

from pytest_stt.scoring.normalizer.english.compounds import join_compounds
from pytest_stt.scoring.normalizer.english.contractions import settle_verb
from pytest_stt.scoring.normalizer.english.fillers import drop_filler
from pytest_stt.scoring.normalizer.english.letters import join_letters
from pytest_stt.scoring.normalizer.english.lexer import tokenize
from pytest_stt.scoring.normalizer.english.numbers.phrases import NUMBER_TOKENS, write_numbers
from pytest_stt.scoring.normalizer.english.short_forms import read_title
from pytest_stt.scoring.normalizer.english.tokens import PADDING, Kind, Rule, Token, rewrite

_FILLERS: dict[Kind, Rule] = {"filler": drop_filler}
_LETTERS: dict[Kind, Rule] = dict.fromkeys(("letter", "a_or_i", "lead"), join_letters)
_READINGS: dict[Kind, Rule] = {
    "contraction": settle_verb,
    "title": read_title,
    **dict.fromkeys(NUMBER_TOKENS, write_numbers),
}


def english_words(text: str) -> list[str]:
    return join_compounds([token.text for token in english_tokens(text)])


@lru_cache(maxsize=1)  # a reference is read for its words, then for its exact words
def english_tokens(text: str) -> list[Token]:
    """The normalized tokens, before compounds are joined."""
    tokens = tokenize(text)
    for rules in (_FILLERS, _LETTERS, _READINGS):
        tokens = rewrite(tokens, rules)
    return tokens[: -len(PADDING)]
