"""A folder of audio files, each with a transcript of the same name."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from pytest_stt.datasets.audio_paths import names_audio
from pytest_stt.datasets.files import caseless
from pytest_stt.datasets.listing import Entry, Layout, Listing, RowError
from pytest_stt.datasets.readers.subtitles import read_cues
from pytest_stt.text_files import shown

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
    left = list(filter(names_transcript, names))
    # From the surest match to the least. Windows and macOS pay no heed to letter case, and
    # transcripts may have a folder of their own.
    for key in (_composed, caseless, _caseless_base_name):
        if left:
            left = _pair_by(key, left, pairs)
    return pairs


def _pair_by(key: Callable[[str], str], left: list[str], pairs: dict[str, list[str]]) -> list[str]:
    """Give transcripts to the audio that has none yet, and return those that are still left."""
    by_name = defaultdict(list)
    for audio in pairs:
        by_name[_stem(key(audio))].append(audio)
        by_name[key(audio)].append(audio)  # call.wav.txt
    alone = {audio for audio, transcripts in pairs.items() if not transcripts}
    unpaired = []
    for name in left:
        stem = _stem(key(name))
        owners = by_name.get(stem) or by_name.get(_LANGUAGE_SUFFIX.sub("", stem), [])  # call.en.vtt
        if owners and (key is _composed or (len(owners) == 1 and owners[0] in alone)):
            for audio in owners:
                pairs[audio].append(name)
        else:
            unpaired.append(name)
    return unpaired


def read(folder: Path, names: Sequence[str], layout: Layout) -> Listing:
    """`names` are the files under `folder`."""
    listing, pairs = Listing(folder, has_read_transcripts=True), pair(names)
    if layout.transcript_encoding:
        layout = layout.of_transcripts()
    for audio, transcripts in pairs.items():
        origin = shown(folder / audio)
        with listing.noting_mistakes(origin):
            text = read_transcript(folder / preferred(transcripts), layout) if transcripts else None
            listing.entries.append(Entry(origin, audio, audio, text))
    paired = {name for transcripts in pairs.values() for name in transcripts}
    listing.problems += [
        f"{shown(folder / name)}: no audio file has this transcript's name"
        for name in filter(names_transcript, names)
        if name not in paired and not _ABOUT_THE_SET.match(posixpath.basename(name))
    ]
    return listing


def preferred(transcripts: list[str]) -> str:
    first, *others = sorted(transcripts, key=_rank)
    if others and _rank(others[0]) == _rank(first):
        raise RowError(f"{first} and {others[0]} could each be its transcript")
    return first


def _rank(name: str) -> tuple[bool, int]:
    stem, suffix = posixpath.splitext(name.lower())
    return _LANGUAGE_SUFFIX.search(stem) is not None, TRANSCRIPT_SUFFIXES.index(suffix)


def read_transcript(path: Path, layout: Layout) -> str:
    if path.suffix.lower() in (".srt", ".vtt"):
        return "\n".join(filter(None, read_cues(path, layout)))
    return layout.read_text(path)


def _stem(name: str) -> str:
    return posixpath.splitext(name)[0]


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _caseless_base_name(name: str) -> str:
    return caseless(posixpath.basename(name))
