"""JSON Lines and JSON: our own form, NeMo's, and lists of objects."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from pytest_stt.datasets.cells import quoted
from pytest_stt.datasets.columns import add_row, find_columns, missing_column
from pytest_stt.datasets.listing import Layout, Listing, RowError
from pytest_stt.errors import SetupError
from pytest_stt.text_files import numbered_lines, read_text, shown

_SPACE = re.compile(r"\s*")
_BETWEEN_OBJECTS = re.compile(r"[\s,]*")
_WRAPPED_LIST = re.compile(r'\s*\{\s*"\w+"\s*:\s*\[\s*(?=\{)')


class _Decimal(float):
    """A number that remembers how it was written, since the reference 4.50 is not 4.5."""

    __slots__ = ("written",)

    def __init__(self, written: str) -> None:
        self.written = written

    def __str__(self) -> str:
        return self.written


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    row = dict(pairs)
    if len(row) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {quoted(key)} is there twice")
            seen.add(key)
    return row


# pandas writes NaN for a missing value.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=_Decimal, parse_constant=lambda _: None, strict=False
)


def read(path: Path, layout: Layout) -> Listing:
    text = read_text(path, encoding=layout.encoding)
    listing, name = Listing(path.parent), shown(path)

    @cache
    def columns_of(keys: tuple[str, ...]) -> dict[str, str]:
        # In our own form every other field is the user's, whatever it is called.
        own = {"audio": "audio", "text": "text"} if {"audio", "text"} <= set(keys) else {}
        columns = find_columns(keys, own | dict(layout.columns))
        if "audio" not in columns:
            raise RowError(missing_column("audio", keys, layout))
        return columns

    rows = _lines(text, path) if _has_an_object_a_line(text) else _document(text, name)
    for place, row in rows:
        try:
            if isinstance(row, Exception):
                raise RowError(_cause(row))
            if not isinstance(row, dict):
                raise RowError(f'expected {{"audio": ..., "text": ...}}, not {quoted(row)}')
            add_row(listing, f"{name}:{place}", row, columns_of(tuple(row)))
        except RowError as error:
            listing.problems.append(f"{name}:{place}: {error}")
    return listing


def _has_an_object_a_line(text: str) -> bool:
    return not re.match(r"\s*(\[|\{[ \t]*\n)", text) and not _WRAPPED_LIST.match(text)


def _lines(text: str, path: Path) -> Iterator[tuple[int, object]]:
    for number, line in numbered_lines(text, path):
        # Files joined end to end keep their byte-order marks.
        line = line.strip().lstrip("\ufeff").removesuffix(",")
        if line and not line.startswith(("#", "//")):
            try:
                yield number, _DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                yield number, error


def _document(text: str, name: str) -> Iterator[tuple[int, object]]:
    """The objects of a list, or of several set one after another, each with its first line."""
    raise SetupError(f"{name}: only JSON Lines is read so far")


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return "the JSON is nested too deeply" if isinstance(error, RecursionError) else str(error)
