"""A run's recordings on disk: one line each, written as it arrives."""

import math
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from pytest_stt.recordings import Cell, Recording

_RECORDING = TypeAdapter(Recording)


class Journal:
    def __init__(self, path: Path | None) -> None:
        """With no path, nothing is kept."""
        self._file = path.open("ab", buffering=0) if path else None
        # A kill or a full disk may have left the last line unfinished.
        self._torn = bool(path and path.stat().st_size)

    def append(self, recording: Recording) -> None:
        if self._file is None:
            return
        line = b"\n" * self._torn + _RECORDING.dump_json(recording) + b"\n"
        self._torn = True
        while line:
            line = line[self._file.write(line) :]
        self._torn = False


def read_journal(path: Path) -> dict[Cell, Recording]:
    """Each cell's latest recording, with what its earlier ones cost added in."""
    recordings: dict[Cell, Recording] = {}
    if not path.exists():
        return recordings
    with path.open("rb") as lines:
        for line in lines:
            try:
                recording = _RECORDING.validate_json(line)
            except ValidationError:
                continue  # What an unfinished line held counts as never measured.
            recordings[recording.cell] = recording.replacing(recordings.get(recording.cell))
    return recordings


def total_cost(journal: dict[Cell, Recording]) -> float:
    """What a run has spent, on its unfinished samples too."""
    return math.fsum(recording.cost or 0.0 for recording in journal.values())
