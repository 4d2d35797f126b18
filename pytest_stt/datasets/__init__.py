"""The files that people have, read into samples."""

from pytest_stt.datasets.loading import load_dataset

__all__ = ["load_dataset"]
