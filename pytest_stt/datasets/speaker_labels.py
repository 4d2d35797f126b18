"""Telling a speaker's label from words that were spoken."""

import re
from collections import Counter

_ROLES = (
    r"(?:agent|assistant|bot|caller|callee|client|customer|guest|host|interviewee|interviewer"
    r"|moderator|narrator|operator|participant|rep|representative|speaker|spk|user)"
    r"(?:[ _-]?\d{1,3}|[ _-][A-Z])?|S\d{1,2}"
)
_ROLE = re.compile(_ROLES, re.IGNORECASE)
_ROLE_AFTER_SENTENCE = re.compile(rf"(?<=[.?!] )(?:{_ROLES}): ", re.IGNORECASE)
# People dictate these, colon and all.
_HEADING = re.compile(
    r"(?:address|allergies|answer|assessment|attention|caution|chapter|date|diagnosis|email|example"
    r"|findings|first|from|history|impression|item|medications|name|note|option|part|phone|plan"
    r"|question|reminder|second|section|step|subject|summary|third|time|tip|title|to|total|warning)"
    r"(?: \w+)?",
    re.IGNORECASE,
)
_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?[\])]?"
_LABEL = re.compile(
    rf"[ \t]*(?:(?:-|>>) ?)?(?:{_TIME} +)?(?:\*\*|\[)?"
    r"(?P<name>[^\W\d_][\w.'’-]{0,30}(?: [^\W_][\w.'’-]{0,30}){0,2})\]?"
    rf"(?: {_TIME}| \([^()\n]{{1,30}}\))?(?:\*\*)? ?(?::(?!(?<=\d:)\d|/)(?:\*\*)?|：)[ \t]*"
)


def without_speaker_labels(text: str, speaker: str = "") -> str:
    """The transcript without the labels, such as `Agent:`, that open its lines."""
    if ":" not in text and "：" not in text:
        return text
    lines = [line for line in text.split("\n") if line.strip()]
    labels = [_LABEL.match(line) for line in lines]
    speakers = _speakers([label["name"] if label else "" for label in labels], speaker)
    if not speakers:
        return text
    spoken = (
        _ROLE_AFTER_SENTENCE.sub("", line[label.end() :])
        if label and label["name"] in speakers
        else line
        for line, label in zip(lines, labels, strict=True)
    )
    return "\n".join(filter(None, spoken))


def _speakers(openings: list[str], speaker: str) -> set[str]:
    """A role is always a speaker. A name is one only in a dialogue: `Moral: wait` is speech."""
    turns = Counter(filter(None, openings))
    known = {n for n in turns if _ROLE.fullmatch(n) or n.casefold() == speaker.casefold()}
    names = {name for name in turns if _could_be_a_name(name)} | known
    labelled = sum(turns[name] for name in names)
    is_dialogue = labelled > len(names) or (labelled >= 2 and labelled * 2 > len(openings))
    return names if is_dialogue else known


def _could_be_a_name(opening: str) -> bool:
    if _HEADING.fullmatch(opening):
        return False
    # A script without capitals often has no spaces either, so there the length must tell.
    has_capitals = opening.lower() != opening.upper()
    words = opening.split()
    return (
        not (words[0][0].islower() or words[-1][0].islower()) if has_capitals else len(opening) <= 4
    )
