"""Real vendors, for those who have a key. These cost money, so a key alone never starts them.

PYTEST_STT_LIVE=deepgram-nova-3,soniox-stt-v6 pytest -m live
"""

import json
import os
from pathlib import Path

import pytest

NAMES = os.environ.get("PYTEST_STT_LIVE", "").replace(",", " ").split()
# The run has a folder of its own, so a profile's path must not depend on this one.
PROVIDERS = [str(Path(name).resolve()) if Path(name).is_file() else name for name in NAMES]
NOT_ASKED = pytest.param(None, marks=pytest.mark.skip("PYTEST_STT_LIVE names no provider"))


@pytest.mark.live
@pytest.mark.parametrize("name", PROVIDERS or [NOT_ASKED])
def test_two_demo_clips_are_transcribed(name, pytester):
    result = pytester.runpytest_subprocess(
        f"--stt-provider={name}", "--stt-limit=2", "--stt-json=results.json"
    )
    assert result.ret == 0
    result.stdout.no_fnmatch_line("*may still hold your audio*")
    for row in json.loads((pytester.path / "results.json").read_bytes())["rows"]:
        assert row["wer"] <= 0.3
        assert set(row["paths"] or ()) <= {"forced", "natural", "early"}
