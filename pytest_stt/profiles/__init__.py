"""Provider profiles: their form, and finding them by name."""

from pathlib import Path

from pytest_stt.profiles.model import Provider

__all__ = ["load_provider", "provider_names"]


# Adapters import the model from this package, and loading imports adapters: hence the late imports.
def load_provider(spec: str, root: Path) -> Provider:
    from pytest_stt.profiles.loading import load

    return load(spec, root)


def provider_names(root: Path) -> list[str]:
    from pytest_stt.profiles.sources import known_names

    return known_names(root)
