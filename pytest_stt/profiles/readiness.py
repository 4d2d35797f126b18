"""What a provider needs from this machine: its key and its packages."""

import os
from importlib.util import find_spec

from pytest_stt.adapters.lookup import adapter_of
from pytest_stt.errors import SetupError
from pytest_stt.profiles.model import Settings
from pytest_stt.recordings import Mode


def api_key(settings: Settings) -> str | None:
    """The key, without the line end that a secret pasted into CI often has."""
    return os.environ.get(settings.api_key_env or "", "").strip() or None


def check_ready(name: str, settings: Settings, mode: Mode) -> None:
    if variable := settings.api_key_env:
        key = api_key(settings)
        if key is None:
            raise SetupError(f"{name} needs a key: set the environment variable {variable}")
        if not (key.isascii() and key.isprintable()):
            raise SetupError(f"{variable} holds a line break or another character that no key has")
    for module in adapter_of(settings, mode).requires:
        if find_spec(module) is None:
            raise SetupError(f"{name} needs {module}. Run: pip install 'pytest-stt[local]'")
