"""Users' own tests over the matrix, with and without workers."""

import pytest

TESTS = """
import asyncio
import pytest

def test_result(stt_result, stt_sample, stt_provider, stt_mode):
    assert (stt_provider, stt_mode) == ("engine:transcribe", "batch")
    assert (stt_result.id, stt_sample.duration) == (stt_sample.id, 0.3)
    assert stt_result.wer == 0

def test_again(stt_result):
    assert "hello" in stt_result.hypothesis

@pytest.mark.asyncio
async def test_own_audio(stt_client):
    calls = [stt_client.transcribe("c0.wav", text) for text in ("hello world", "hello there")]
    assert [result.wer for result in await asyncio.gather(*calls)] == [0, 0.5]
"""
ONE_WRONG = "return 'hello word' if path.stem == 'c1' else 'hello world'"


@pytest.mark.parametrize("workers", [(), ("-n", "2")], ids=["serial", "xdist"])
def test_fixtures_share_the_one_measurement(project, workers):
    project.write("test_own.py", TESTS)
    ran = project.run(project.function(ONE_WRONG), project.clips(3), *workers)
    assert ran.counts == {"passed": 9, "failed": 1}
    assert "FAILED test_own.py::test_result[engine:transcribe/batch/clips/c1]" in ran.text
    ran.outcome.stdout.re_match_lines([r"ref: hello world", r"hyp: hello word"])
    assert sorted(project.calls) == ["c0", "c0", "c0", "c1", "c2"]
    assert ran.row["samples"] == 3


def test_a_test_that_asks_only_for_the_sample_sends_nothing(project):
    project.write("test_own.py", "def test_sample(stt_sample): assert stt_sample.text")
    ran = project.run(project.function(ONE_WRONG), project.clips(2), "-k", "test_sample")
    assert (ran.counts["passed"], project.calls) == (2, [])


def test_a_failed_sample_fails_the_run_even_where_its_test_passes(project):
    project.write(
        "test_own.py", "def test_clean(stt_result): assert 'x' not in stt_result.hypothesis"
    )
    ran = project.run(project.function("raise OSError"), project.clips(1), "-k", "test_clean")
    assert (ran.code, ran.junit["run"]) == (1, True)


def test_own_audio_that_is_not_audio_fails_its_test(project):
    test = "import asyncio\ndef test_own(stt_client): asyncio.run(stt_client.transcribe(b'text'))"
    project.write("test_own.py", test)
    ran = project.run(project.function(ONE_WRONG), project.clips(1))
    assert ran.counts == {"passed": 1, "failed": 1}
    assert "audio: the audio" in ran.text
