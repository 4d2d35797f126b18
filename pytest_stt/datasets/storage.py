"""What is kept of a dataset between runs, such as audio unpacked from Parquet."""

import hashlib
import os
import tempfile
from pathlib import Path

from pytest_stt.cache import cache_folder
from pytest_stt.errors import SetupError


def kept_path(key: str) -> Path:
    return cache_folder() / "datasets" / _digest(key)


def unpacked_path(key: str, suffix: str) -> Path:
    """In a folder that `audio.store` prunes of what has not been used for a week."""
    return cache_folder() / "unpacked-parquet-1" / f"{_digest(key)}{suffix}"


def reuse(path: Path) -> bool:
    """Whether the file is there. Marks it used."""
    try:
        os.utime(path)
    except OSError:
        return False
    return True


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]


def store(path: Path, content: bytes) -> None:
    """Whole or not at all, since another process may be reading the same set."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(content)
        Path(file.name).replace(path)
    except OSError as error:
        raise SetupError(
            f"cannot write to the cache: {error}. Set PYTEST_STT_CACHE to another folder"
        ) from None
