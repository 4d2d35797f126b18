"""What is kept of a dataset between runs, such as audio unpacked from Parquet."""

import hashlib
import tempfile
from pathlib import Path

from pytest_stt.cache import cache_folder
from pytest_stt.errors import SetupError


def kept_path(key: str) -> Path:
    digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()
    return cache_folder() / "datasets" / digest[:32]


def store(path: Path, content: bytes) -> None:
    """Whole or not at all, since another process may be reading the same set."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(content)
        Path(file.name).replace(path)
    except OSError as error:
        raise SetupError(
            f"cannot write to the cache: {error}. Set PYTEST_STT_CACHE to another folder"
        ) from None
