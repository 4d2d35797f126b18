"""Transcripts that were made elsewhere: JSON Lines, plain or gzip."""

import gzip
import json
import unicodedata
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pytest_stt.datasets import cells
from pytest_stt.datasets.columns import plain_name
from pytest_stt.datasets.listing import RowError
from pytest_stt.errors import SetupError
from pytest_stt.results import Results, RunInfo, SampleResult
from pytest_stt.scoring.rows import grouped
from pytest_stt.text_files import MOST_TEXT_BYTES, numbered_lines, read_text, shown

_REQUIRED = ("id", "reference", "hypothesis", "duration")
_OPTIONAL = ("system", "dataset", "language", "key_terms", "error")
_ROLES = {plain_name(role): role for role in (*_REQUIRED, *_OPTIONAL)}
_LONGEST_SECONDS = 1e7
_NO_REFERENCE = "'reference' is null, though other lines have one; for silence, write \"\""


def read_transcripts(path: Path, *, alone: bool) -> Results:
    """Unscored samples. `alone` says that no other file is scored beside this one."""
    stem = Path(path.name.removesuffix(".gz")).stem
    folder = path.absolute().parent.resolve().name or "transcripts"
    places: dict[object, int] = {}
    samples, problems = [], []
    for number, line in _lines(path):
        try:
            sample = _sample(_row(line), stem)
            # Files side by side, or one named after its system, are rivals on their folder's set.
            sample.dataset = sample.dataset or (
                stem if alone and stem != sample.provider else folder
            )
            if (first := places.setdefault(sample.cell, number)) != number:
                raise RowError(f"the id {cells.quoted(sample.id)} is already on line {first}")
            samples.append(sample)
        except RowError as error:
            problems.append(f"{shown(path)}:{number}: {error}")
    problems += (f"{shown(path)}:{places[s.cell]}: {_NO_REFERENCE}" for s in _odd_ones(samples))
    problems += (f"{shown(path)}: {problem}" for problem in _spelled_twice(samples))
    if problems or not samples:
        raise SetupError.listing(problems or [f"{shown(path)}: there are no transcripts in it"])
    started = datetime.now(UTC).isoformat(timespec="seconds")
    run = RunInfo(id=stem, started=started, versions={"pytest-stt": version("pytest-stt")})
    return Results(complete=True, run=run, samples=samples)


def _odd_ones(samples: list[SampleResult]) -> Iterator[SampleResult]:
    for row in grouped(samples, lambda sample: sample.row_key).values():
        if any(sample.reference is not None for sample in row):
            yield from (sample for sample in row if sample.reference is None)


def _spelled_twice(samples: list[SampleResult]) -> Iterator[str]:
    """A slip in a system's name would quietly split its row in two."""
    names = dict.fromkeys(sample.provider for sample in samples)
    for first, *others in grouped(names, _loosely).values():
        for other in others:
            yield f"the systems {first!r} and {other!r} look like one; spell them alike or apart"


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    text = _unzipped(path) if path.suffix.lower() == ".gz" else read_text(path)
    for number, line in numbered_lines(text, path):
        if line := line.lstrip("\ufeff").strip():
            yield number, line


def _unzipped(path: Path) -> str:
    try:
        with gzip.open(path, "rt", encoding="utf-8-sig") as file:
            text = file.read(MOST_TEXT_BYTES + 1)
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise SetupError(f"{shown(path)}: {getattr(error, 'strerror', None) or error}") from None
    if len(text) > MOST_TEXT_BYTES:
        raise SetupError(f"{shown(path)}: larger than the limit of {MOST_TEXT_BYTES >> 20:,} MB")
    return text


def _row(line: str) -> dict[str, Any]:
    try:
        # A decimal stays as it was written, since the reference 4.50 is not 4.5.
        row = json.loads(line, parse_float=str, parse_constant=lambda _: None, strict=False)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise RowError(f"not JSON Lines, which has one object to a line: {cause}") from None
    except (ValueError, RecursionError):
        raise RowError("a number is too long, or the JSON is nested too deeply") from None
    if not isinstance(row, dict):
        raise RowError(f"expected one object to a line, not {cells.quoted(row)}")
    return dict(zip(_names(tuple(row)), row.values(), strict=True))


@lru_cache(maxsize=64)
def _names(keys: tuple[str, ...]) -> list[str]:
    """The keys, with our own in their usual spelling."""
    names = [_ROLES.get(plain_name(key), key) for key in keys]
    for role in _ROLES.values():
        if names.count(role) > 1:
            raise RowError(f"two keys could each be {role!r}")
    for role in _REQUIRED:
        if role not in names:
            raise RowError(f"no {role!r} among {', '.join(map(cells.quoted, keys[:20]))}")
    return names


def _sample(row: dict[str, Any], stem: str) -> SampleResult:
    given = {role: value for role in _ROLES.values() if (value := row.pop(role, None)) is not None}

    def text(role: str) -> str:
        return cells.as_text(given.get(role, ""), role)

    if not text("id").strip():
        raise RowError("'id' is empty")
    duration = cells.as_seconds(given.get("duration"), "duration") if "duration" in given else 0
    if not 0 < duration <= _LONGEST_SECONDS:
        raise RowError("'duration' must be the audio's length in seconds, which weights its WER")
    # Beside a transcript, `error` is someone's own figure or remark and no failure.
    error = None if text("hypothesis").strip() else given.get("error")
    error = error or (None if "hypothesis" in given else "the hypothesis is null")
    return SampleResult(
        provider=cells.clean(text("system")) or stem,
        mode="batch",
        dataset=cells.clean(text("dataset")),
        id=cells.clean(text("id")),
        duration=duration,
        reference=text("reference") if "reference" in given else None,
        hypothesis="" if error else text("hypothesis"),
        language=cells.as_language(text("language").strip() or "en", "language"),
        key_terms=list(cells.as_terms(given.get("key_terms", []), "key_terms")),
        fields=cells.as_field(row),
        error=str(error) if error else None,
    )
