"""The spoken words of an SRT or WebVTT file."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pytest_stt.datasets.cells import quoted
from pytest_stt.datasets.listing import Layout
from pytest_stt.errors import SetupError
from pytest_stt.text_files import numbered_lines, shown

_TIMING = re.compile(r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,](\d{1,3}))?\s*-->\s*\d+:\d\d?")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_WORD_TIME = r"<\d[\d:.]{4,12}>"
_MARKUP = re.compile(
    rf"<rt>[^<]*(?:</rt>)?|</?(?:[biucv]|font|lang|ruby|span|em)(?:[ .][^<>]*)?>|{_WORD_TIME}"
    r"|\{\\[^{}]*\}",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"<br ?/?>|\\N")
_NEW_SPEAKER = re.compile(r"^(?:>>+|[-–](?!\d))\s*")


@dataclass
class _Cue:
    start: float
    lines: list[str] = field(default_factory=list)


def read_cues(path: Path, layout: Layout) -> list[str]:
    """Each cue's text, in the order of their times."""
    text = layout.read_text(path)
    cues = [cue for block in _blocks(text, path) for cue in _cues(block, path)]
    cues.sort(key=lambda cue: cue.start)
    # YouTube's captions roll: each cue shows the line before again, without its word times.
    rolls = re.search(f"{_WORD_TIME}<c", text) is not None
    texts, last = [], ""
    for cue in cues:
        lines = [line for line in map(_plain, cue.lines) if line]
        if rolls and lines[:1] == [last] and not re.search(_WORD_TIME, cue.lines[0]):
            del lines[0]
        last = lines[-1] if lines else last
        texts.append("\n".join(lines))
    return texts


def _blocks(text: str, path: Path) -> Iterator[list[tuple[int, str]]]:
    block: list[tuple[int, str]] = []
    for number, line in numbered_lines(f"{text}\n", path):
        if line.strip():
            block.append((number, line.strip()))
        # YouTube opens a cue's text with a line of one space.
        elif block and not (line and _TIMING.match(block[-1][1])):
            yield block
            block = []


def _cues(block: list[tuple[int, str]], path: Path) -> list[_Cue]:
    """A block is one cue, or several where the empty lines between them were left out."""
    cues: list[_Cue] = []
    above: list[tuple[int, str]] = []
    for number, line in block:
        if timing := _TIMING.match(line):
            if cues and len(cues[-1].lines) > 1 and cues[-1].lines[-1].isdigit():
                cues[-1].lines.pop()  # this cue's number
            hours, minutes, seconds, fraction = timing.groups("0")
            cues.append(
                _Cue(int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}"))
            )
        elif cues and "-->" not in line:
            cues[-1].lines.append(line)
        elif cues:
            raise SetupError(f"{shown(path)}:{number}: {quoted(line)} is not a cue's times")
        else:
            above.append((number, line))
    # One line above the times is the cue's number or name.
    if len(above) > bool(cues) and not _NOT_A_CUE.match(above[0][1]):
        raise SetupError(
            f"{shown(path)}:{above[0][0]}: the block that opens with {quoted(above[0][1])} has no "
            "times such as 00:00:01,000 --> 00:00:02,500"
        )
    return cues


def _plain(line: str) -> str:
    words = html.unescape(_MARKUP.sub("", _LINE_BREAK.sub(" ", line))).split()
    return _NEW_SPEAKER.sub("", " ".join(words))
