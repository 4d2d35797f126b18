"""The main job: both local engines on real speech, checked by a scorer that is not ours."""

import jiwer
import pytest

import pytest_stt

pytest.importorskip("pocketsphinx")
pytest.importorskip("transformers")


def test_the_rows_follow_from_the_raw_transcripts(project):
    providers = ("--stt-provider=whisper-tiny", "--stt-provider=pocketsphinx")
    ran = project.run(*providers, "--stt-limit=2", "--stt-gate=whisper-*:wer<=30%")
    assert ran.code == 0
    assert len(ran.results["rows"]) == 3
    for row in ran.results["rows"]:
        key = (row["provider"], row["mode"])
        samples = [s for s in ran.results["samples"] if (s["provider"], s["mode"]) == key]
        references = [pytest_stt.normalize(sample["reference"]) for sample in samples]
        hypotheses = [pytest_stt.normalize(sample["hypothesis"]) for sample in samples]
        seconds = [sample["duration"] for sample in samples]
        weighted = sum(map(lambda r, h, s: jiwer.wer(r, h) * s, references, hypotheses, seconds))
        assert all(hypotheses)
        assert row["wer"] == pytest.approx(weighted / sum(seconds))
        assert row["pooled_wer"] == pytest.approx(jiwer.wer(references, hypotheses))
        assert row["paths"] == ({"forced": 2} if row["mode"] == "streaming" else {})
