"""Compounds that are written solid, with a hyphen or with a space.

A compound that the dictionary has is joined, and one that it lacks is parted. Either way its
three forms meet, and `is_compound` alone says which pairs are compounds.
"""

import re
from functools import cache, lru_cache
from itertools import compress, count
from operator import add

from pytest_stt.scoring.normalizer.english.dictionary import FUNCTION_WORDS, ranks
from pytest_stt.scoring.normalizer.english.spelling import american
from pytest_stt.scoring.normalizer.vocabulary import word_set

_PREFIXES = word_set(
    """anti auto bi bio co counter cyber de dis e eco ex geo hyper inter intra macro mc mega micro
    mid mini mis multi nano neo non omni post pre pro pseudo re semi sub super tele tri ultra un"""
)
# Words that are also the ends of longer words: `care less`, `man age`, `not able`.
_ENDINGS = word_set(
    """ability able age aged ages ally ant ants ate den ding dom ent ern ess est fully gin hood ice
    ion ions ism ist kin king led less let lets ling ment ness ped ping pet pets red ring ship ships
    sing son sons ted teens ten ting ton tons try ward wards wise"""
)
_ADDRESS_WORDS = word_set("dot slash underscore plus")


def _pairs(first: str, second: str) -> set[tuple[str, str]]:
    return {(a, b) for a in first.split() for b in second.split()}


def _listed(pairs: str) -> set[tuple[str, str]]:
    return {(a, b) for a, b in map(str.split, pairs.split(","))}


# A function word makes a compound with only a few partners: `log in`, but not `rob in`.
_WITH_FUNCTION_WORD = frozenset(
    _pairs("log check sign plug add opt walk buy lock drive trade built", "in ins")
    | _pairs("log sign add", "on ons")
    | _pairs("in", "box boxes bound line flow flows house store flight app patient patients")
    | _pairs("in", "service depth network person put puts")
    | _pairs("on", "line site going board boarded boarding shore screen stage call demand")
    | _pairs("any some every", "thing where place")
    | _pairs("my your him her it our them", "self selves")
    | _pairs("stand near drive fly", "by")
    | _pairs("by", "pass passed product products law laws")
    | _pairs("i", "phone phones pad pads pod pods")
    | _listed(
        """per cent, any more, any time, some day, some how, for ever, where by, there by, to do,
        well being, know how, you tube, whats app, linked in, x ray, x rays, t shirt, t shirts,
        cap ex, op ex, fed ex, to morrow, to night, key ring, ear ring, space ship,
        hi fi, sci fi, git hub, tik tok, air bnb"""
    )
)
# The solid form is a word with another meaning.
_FALSE_FRIENDS = frozenset(
    _pairs(
        "re",
        """sign signs signed signing cover covers covered covering form forms formed forming sent
        creation lease leased leasing press pressed serve served sort sorted count counted
        mark marked treat treated pair paired fuse fused solve solved collect collected lay prove
        strain dress present presented tire tired side bound petition""",
    )
    | _pairs("over", "time look see come take took")
    | _pairs("under", "stand stood go take taken")
    | _pairs("up", "set right hold")
    | _pairs("out", "standing come look law rage")
    | _listed(
        """co op, un ionized, ex press, de fault, de crease, pro long, pro test, after noon,
        mean time, green house, black bird, black board, blue bird, black berry, blue berry,
        high light, high way, light house, short hand, long hand, break fast, cup board, butter fly,
        man date, man kind, leg end, kid nap, cap size, mush room, rest rain, ear nest, read just,
        gentle man, gentle men, grand child, sweet heart, new port, mode rate, off end, off ending,
        off spring, down right, rest ore, bar gain, men ace, pen chant, mole station"""
    )
)

_COMMON = 30_000
_INNER_CAPITAL = re.compile(
    r"(?<=[a-z]{3})(?=[A-Z])|(?<=[A-Za-z][a-z])(?=[A-Z][A-Za-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{3})"
)
# These seldom open a word by chance, so what follows needs only to look like one: `biopharma`.
_SURE_PREFIXES = word_set("anti bio cyber hyper inter intra micro multi nano non pre semi ultra")
_LIKE_A_WORD = re.compile(r"(?:[^aeiou]?|[cpst]h|[bcfgpt][lr])[aeiou].{2,}")
_SURNAME = re.compile(r"(?:Ma?c|D[aeiu]|L[aeo]|Van|Fitz)[A-Z][a-z]+")


def is_compound(first: str, second: str) -> bool:
    if (first, second) in _WITH_FUNCTION_WORD:
        return True
    if (first, second) in _FALSE_FRIENDS or second in FUNCTION_WORDS:
        return first in ("re", "un") and second in ("do", "did")
    if first in _PREFIXES:
        return len(second) > 2 or first == "re"
    if first in FUNCTION_WORDS or second in _ENDINGS or {first, second} & _ADDRESS_WORDS:
        return False
    if len(first) == len(second) == 2:
        return not _is_common(first) and not _is_common(second)
    return all(len(part) > 2 or part == "up" for part in (first, second))


def compound_parts(word: str) -> list[str]:
    """The two parts of a solid compound that the dictionary lacks, or else the word alone."""
    if word in _solid_forms():
        return [word]
    cuts = [(word[:cut], word[cut:]) for cut in range(1, len(word) - 1)]
    fitting = [cut for cut in cuts if _are_words(*cut) and is_compound(*cut)]
    return list(min(fitting, key=lambda cut: max(map(_rank, cut)))) if fitting else [word]


def name_parts(written: str) -> list[str]:
    """`SeaTac` as `Sea` and `Tac`. Known words and surnames such as `McKay` stay whole."""
    if written.lower() in _solid_forms() or _SURNAME.fullmatch(written):
        return [written]
    return _INNER_CAPITAL.split(written)


def join_compounds(words: list[str]) -> list[str]:
    is_solid_form = _solid_forms().__contains__
    joined: list[str] = []
    done = 0
    for place in compress(count(), map(is_solid_form, map(add, words, words[1:]))):
        if place >= done and _solid(words[place], words[place + 1]) and not _yields(words, place):
            joined += words[done:place]
            joined.append(_solid(words[place], words[place + 1]))
            done = place + 2
    # A joined word can be part of a longer one: `non stake holder`.
    return join_compounds(joined + words[done:]) if done else words


def _yields(words: list[str], place: int) -> bool:
    """Whether the second word makes a commoner compound with the third: `pay out put`."""
    rival = _solid(*words[place + 1 : place + 3]) if place + 2 < len(words) else ""
    return bool(rival) and _rank(rival) < _rank(words[place] + words[place + 1])


@lru_cache(maxsize=1 << 14)
def _solid(first: str, second: str) -> str:
    solid = first + second
    return american(solid) if solid in _solid_forms() and is_compound(first, second) else ""


@cache
def _solid_forms() -> frozenset[str]:
    return frozenset(ranks()).union(map("".join, _WITH_FUNCTION_WORD))


def _are_words(first: str, second: str) -> bool:
    if first in _SURE_PREFIXES and _LIKE_A_WORD.fullmatch(second):
        return True
    if first in _PREFIXES:
        return second in ranks() if len(second) > 4 else _is_common(second)
    # Rare short words abound, and would cut up most surnames.
    rare = [part for part in (first, second) if not _is_common(part)]
    return not rare or (len(rare) == 1 and len(rare[0]) > 4 and rare[0] in ranks())


def _is_common(word: str) -> bool:
    return _rank(word) < _COMMON


def _rank(word: str) -> int:
    return ranks().get(word, len(ranks()))
