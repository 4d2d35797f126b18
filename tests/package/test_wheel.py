"""The built wheel works from an empty folder, without the checkout or the `local` extra."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCES = ("pytest_stt", "providers", "pyproject.toml", "README.md", "LICENSE")
NOT_LENT = ("pytest_stt", "__editable__", "pocketsphinx", "transformers", "pip")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    return done.returncode, done.stdout + done.stderr


def install_wheel(folder):
    """A new environment, which borrows this one's dependencies so that nothing is downloaded."""
    (folder / "source").mkdir()
    for name in SOURCES:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, folder / "source" / name)
    build = ("-m", "build", "--wheel", "--no-isolation", "--outdir", folder, folder / "source")
    code, output = run(sys.executable, *build)
    assert code == 0, output

    venv.create(folder / "env", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": folder / "env", "platbase": folder / "env"})
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if not package.name.startswith(NOT_LENT):
            Path(paths["purelib"], package.name).symlink_to(package)
    python = shutil.which("python", path=paths["scripts"])
    (wheel,) = folder.glob("*.whl")
    code, output = run(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel
    )
    assert code == 0, output
    return python, shutil.which("pytest-stt", path=paths["scripts"])


def test_the_wheel_runs_the_main_job(tmp_path, project, timed_vendor):
    python, command = install_wheel(tmp_path)
    # An ASCII locale, and a warning for each file that is opened in the locale's encoding.
    strict = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONPATH": ""}
    place = {"cwd": project.path, "env": os.environ | strict | {"PYTHONWARNDEFAULTENCODING": "1"}}
    vendor = timed_vendor(batch=lambda visit: "naïve 天气")
    provider = project.provider(vendor.profile(batch={}, streaming={}))
    outputs = (
        "--stt-json=out.json",
        "--stt-html=out.html",
        "--stt-markdown=out.md",
        "--stt-csv=o.csv",
    )

    code, output = run(python, "-m", "pytest", provider, *outputs, **place)
    assert code == 0, output
    assert not [
        line for line in output.splitlines() if "EncodingWarning" in line and "stt/" in line
    ]
    results = json.loads((project.path / "out.json").read_bytes())
    assert [(row["dataset"], row["samples"]) for row in results["rows"]] == [("demo", 10)] * 2
    assert results["samples"][0]["hypothesis"] == "naïve 天气"
    assert "Plotly" in (project.path / "out.html").read_text(encoding="utf-8")

    code, output = run(python, "-m", "pytest", "--stt-provider=whisper-tiny", **place)
    assert (code, "pip install 'pytest-stt[local]'" in output) == (4, True)
    code, output = run(command, "providers", **place)
    assert (code, "deepgram-nova-3" in output) == (0, True)
    _, output = run(python, "-c", "import pytest_stt; print(pytest_stt.__file__)", **place)
    assert output.startswith(str(tmp_path / "env"))
