"""From what `--stt-dataset` names to a Dataset."""

from pathlib import Path

from pytest_stt.datasets.listing import Layout
from pytest_stt.datasets.readers import json_manifest
from pytest_stt.errors import SetupError
from pytest_stt.samples import Dataset, Sample

_DEMO = Path(__file__).parent / "demo" / "manifest.jsonl"


def load_dataset(spec: str, *, base: Path, limit: int | None = None) -> Dataset:
    path = _DEMO if spec == "demo" else (base / spec).absolute()
    listing = json_manifest.read(path, Layout())
    if not listing.entries:
        raise SetupError.listing(listing.problems or [f"{path}: no samples"])
    samples = tuple(
        Sample(
            e.id,
            listing.folder / e.audio,
            e.text,
            e.language or "en",
            e.offset,
            e.end,
            e.channel,
            e.key_terms,
            e.fields,
            e.origin,
        )
        for e in listing.entries[:limit]
    )
    name = path.parent.name if path.stem == "manifest" else path.stem
    return Dataset(name, samples, synthetic=spec == "demo", problems=tuple(listing.problems))
