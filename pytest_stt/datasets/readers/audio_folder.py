"""A folder of audio files, each with a transcript of the same name."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from pytest_stt.datasets.audio_paths import names_audio
from pytest_stt.datasets.listing import Entry, Layout, Listing, RowError
from pytest_stt.datasets.readers.subtitles import read_cues
from pytest_stt.text_files import read_text, shown

# Where a recording has several, the first of these is its reference.
TRANSCRIPT_SUFFIXES = (".txt", ".lab", ".srt", ".vtt")
_ABOUT_THE_SET = re.compile(
    r"(readme|licen[cs]e|notes?|notice|copying|citation|changelog|credits|sources)\b", re.IGNORECASE
)
_LANGUAGE_SUFFIX = re.compile(r"\.[a-z]{2,3}(-\w{2,4})?$")


def names_transcript(name: str) -> bool:
    return name.lower().endswith(TRANSCRIPT_SUFFIXES)


def pair(names: Sequence[str]) -> dict[str, list[str]]:
    """For each audio file, the transcripts that carry its name."""
    pairs: dict[str, list[str]] = {name: [] for name in names if names_audio(name)}
    beside, anywhere = defaultdict(list), defaultdict(list)
    for audio in pairs:
        beside[_stem(audio)].append(audio)
        beside[_comparable(audio)].append(audio)  # call.wav.txt
        anywhere[posixpath.basename(_stem(audio))].append(audio)
    elsewhere = []
    for name in filter(names_transcript, names):
        stem = _stem(name)
        owners = beside.get(stem) or beside.get(_LANGUAGE_SUFFIX.sub("", stem), [])  # call.en.vtt
        for audio in owners:
            pairs[audio].append(name)
        if not owners:
            elsewhere.append(name)
    # A folder of transcripts next to the audio's, where the name alone leaves no doubt.
    alone = {audio for audio, transcripts in pairs.items() if not transcripts}
    for name in elsewhere:
        owners = anywhere.get(posixpath.basename(_stem(name)), [])
        if len(owners) == 1 and owners[0] in alone:
            pairs[owners[0]].append(name)
    return pairs


def read(folder: Path, names: Sequence[str], layout: Layout) -> Listing:
    """`names` are the files under `folder`."""
    listing, pairs = Listing(folder), pair(names)
    for audio, transcripts in pairs.items():
        origin = shown(folder / audio)
        with listing.noting_mistakes(origin):
            text = _transcript(folder / _preferred(transcripts), layout) if transcripts else None
            listing.entries.append(Entry(origin, audio, audio, text))
    paired = {name for transcripts in pairs.values() for name in transcripts}
    listing.problems += [
        f"{shown(folder / name)}: no audio file has this transcript's name"
        for name in filter(names_transcript, names)
        if name not in paired and not _ABOUT_THE_SET.match(posixpath.basename(name))
    ]
    return listing


def _preferred(transcripts: list[str]) -> str:
    first, *others = sorted(transcripts, key=_rank)
    if others and _rank(others[0]) == _rank(first):
        raise RowError(f"{first} and {others[0]} could each be its transcript")
    return first


def _rank(name: str) -> tuple[bool, int]:
    stem, suffix = posixpath.splitext(name.lower())
    return _LANGUAGE_SUFFIX.search(stem) is not None, TRANSCRIPT_SUFFIXES.index(suffix)


def _transcript(path: Path, layout: Layout) -> str:
    if path.suffix.lower() in (".srt", ".vtt"):
        return "\n".join(filter(None, read_cues(path, layout)))
    return read_text(path, encoding=layout.encoding)


def _stem(name: str) -> str:
    return posixpath.splitext(_comparable(name))[0]


def _comparable(name: str) -> str:
    return unicodedata.normalize("NFC", name)
