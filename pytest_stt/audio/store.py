"""The folder of prepared audio. Entries are named by content, and appear whole or not at all."""

import json
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

from pytest_stt.cache import cache_folder

# The number changes whenever the same file would be prepared differently.
_FOLDER = "prepared-audio-2"
_UNPACKED_FOLDER = "unpacked-parquet-1"  # written by `datasets.storage`
_DAY = 24 * 3600
KEPT_DAYS = 7


class Store:
    def __init__(self) -> None:
        self.folder = cache_folder() / _FOLDER
        self.folder.mkdir(mode=0o700, exist_ok=True)

    def holds(self, name: str, size: int) -> bool:
        """Whether the entry is there in full, which a power cut can leave untrue. Marks it used."""
        path = self.folder / name
        try:
            os.utime(path)
            return path.stat().st_size == size
        except FileNotFoundError:
            return False

    @contextmanager
    def writing(self, name: str) -> Iterator[BinaryIO]:
        partial = self.folder / f"{secrets.token_hex(8)}.partial"
        try:
            with partial.open("wb") as file:
                yield file
            # Windows won't replace an entry that another run is reading. It has the same content.
            try:
                partial.replace(self.folder / name)
            except PermissionError:
                if not (self.folder / name).exists():
                    raise
                partial.unlink()
        except BaseException:
            partial.unlink(missing_ok=True)
            raise

    def read_json(self, name: str) -> Any:
        """The entry's value, or None if there is none. Marks it used."""
        path = self.folder / name
        try:
            os.utime(path)
            return json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def write_json(self, name: str, value: object) -> None:
        with self.writing(name) as file:
            file.write(json.dumps(value).encode())

    def prune(self) -> None:
        """Remove what has not been used for a week. The folders are read at most once a day."""
        stamp, now = self.folder / "pruned", time.time()
        if stamp.exists() and now - stamp.stat().st_mtime < _DAY:
            return
        stamp.touch()
        for path in [*self.folder.iterdir(), *self.folder.with_name(_UNPACKED_FOLDER).glob("*")]:
            # Another run may be pruning too.
            with suppress(OSError):
                if now - path.stat().st_mtime > KEPT_DAYS * _DAY:
                    path.unlink()
