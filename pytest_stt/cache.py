"""Where prepared audio is kept between runs."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """The cache, made for its owner alone since it holds private recordings."""
    folder = Path(os.environ.get("PYTEST_STT_CACHE") or user_cache_path("pytest-stt")).absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
