import pytest

from pytest_stt.datasets import load_dataset


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files into the current folder, which is empty. Loading decodes no audio."""
    monkeypatch.chdir(tmp_path)

    def write(files, audio=("a.wav", "b.wav", "c.wav")):
        for name, content in {**dict.fromkeys(audio, b"audio"), **files}.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    return write


@pytest.fixture
def load(write, tmp_path):
    """Writes files and loads the first, or `spec`."""

    def load(files, spec=None, limit=None, **options):
        write(files, **options)
        return load_dataset(spec or next(iter(files)), base=tmp_path, limit=limit)

    return load


@pytest.fixture
def texts(load):
    """The references of a set that has no problems."""

    def texts(files, spec=None, **options):
        dataset = load(files, spec, **options)
        assert dataset.problems == ()
        return [sample.text for sample in dataset.samples]

    return texts
