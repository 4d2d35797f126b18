"""Items, rows, gates and outputs of an ordinary run."""

import json

import pytest

from tests.project import Project

HEARD = """
time.sleep(0.05)
return {"long": "cat is on the big mat", "short": "good morning"}[path.stem]
"""
CLIPS = {"short": ("good morning", 1.0), "long": ("the cat sat on the mat", 3.0)}


def test_a_run_needs_no_test_file_and_weights_wer_by_duration(project):
    ran = project.run(project.function(HEARD), project.dataset(CLIPS), "-v")
    assert (ran.code, ran.counts) == (0, {"passed": 2})
    assert "stt::engine:transcribe/batch/clips/long" in ran.text
    assert (ran.row["wer"], ran.row["pooled_wer"]) == (0.5 * 3 / 4, 3 / 8)
    seconds = sum(sample["chunks"][0]["response_time"] for sample in ran.samples.values())
    assert ran.row["speed_factor"] == pytest.approx(4 / seconds)
    assert ran.row["price_per_1000_min"] is None
    assert "37.50%" in ran.text
    assert project.calls == ["long", "short"]

    (folder,) = (project.path / ".stt" / "runs").iterdir()
    assert json.loads((folder / "results.json").read_text(encoding="utf-8")) == ran.results
    assert (project.path / ".stt" / ".gitignore").read_text(encoding="utf-8") == "*\n"
    assert str(project.path) not in json.dumps(ran.results)


def test_each_gate_has_a_verdict_and_a_junit_case(project):
    gates = ["--stt-gate=wer<=40%", "--stt-gate=wer<=8%", "--stt-gate=each.wer<=10%"]
    ran = project.run(project.function(HEARD), project.dataset(CLIPS), *gates)
    row = "engine:transcribe/batch/clips"
    assert ran.code == 1
    assert ran.junit == {
        f"{row}/long": True,
        f"{row}/short": False,
        f"gate wer<=40% on {row}": False,
        f"gate wer<=8% on {row}": True,
        f"gate each.wer<=10% on {row}": True,
    }
    assert [gate["passed"] for gate in ran.results["gates"]] == [True, False, False]
    ran.outcome.stdout.re_match_lines([r"ref: the +cat +sat +on +the", r"hyp: \*+ +cat +is +on"])


FLAKY = """
if path.stem == "raises":
    raise RuntimeError("out of memory")
return "hello world" if path.stem == "right" else ""
"""
THREE = dict.fromkeys(("right", "empty", "raises"), ("hello world", 2.0))


def test_a_failed_sample_counts_as_empty_and_fails_alone(project):
    ran = project.run(project.function(FLAKY), project.dataset(THREE))
    assert (ran.code, ran.counts) == (1, {"passed": 2, "failed": 1})
    assert (ran.row["samples"], ran.row["failed"]) == (3, 1)
    assert ran.row["wer"] == pytest.approx(2 / 3)
    assert ran.samples["raises"]["chunks"] == []
    assert ran.samples["empty"]["error"] is None
    assert "RuntimeError: out of memory (engine.py, line" in ran.text


@pytest.mark.parametrize(("gate", "code"), [("failed<=34%", 0), ("failed<=33%", 1)])
def test_a_failed_gate_decides_how_many_may_fail(project, gate, code):
    ran = project.run(project.function(FLAKY), project.dataset(THREE), f"--stt-gate={gate}")
    assert (ran.code, ran.counts["xfailed"]) == (code, 1)


def test_a_function_that_returns_nothing_exits_or_hangs_fails_its_sample_alone(project):
    body = """
if path.stem == "exits": os._exit(3)
if path.stem == "hangs": time.sleep(600)
if path.stem == "right": return "hello world"
"""
    project.function(body)
    clips = dict.fromkeys(("exits", "hangs", "none", "right"), ("hello world", 0.3))
    provider = project.provider({"batch": {"adapter": "engine:transcribe", "timeout": 2}})
    errors = {
        k: s["error"] for k, s in project.run(provider, project.dataset(clips)).samples.items()
    }
    assert "exit code 3" in errors["exits"]
    assert "no transcript within 2 s" in errors["hangs"]
    assert "None, not a string" in errors["none"]
    assert errors["right"] is None


def test_an_async_function_runs_side_by_side_and_is_told_the_language(project):
    code = """
import asyncio
running = set()
async def transcribe(path, language):
    running.add(path)
    while len(running) < 3:
        await asyncio.sleep(0.01)
    return language
"""
    project.write("engine.py", code)
    ran = project.run("--stt-provider=engine:transcribe", project.clips(3), "--stt-concurrency=3")
    assert [sample["hypothesis"] for sample in ran.samples.values()] == ["en"] * 3


def test_loading_is_outside_the_response_time(project):
    code = """
import time
from pytest_stt.adapters import BatchEngine
class Engine(BatchEngine):
    def __init__(self, *arguments): time.sleep(1)
    def load_audio(self, path): time.sleep(1)
    def transcribe(self, audio, hints):
        time.sleep(0.2)
        return "hello world"
"""
    project.write("engine.py", code)
    ran = project.run("--stt-provider=engine:Engine", project.clips(1, 10.0))
    assert 15 < ran.row["speed_factor"] <= 50


def test_ini_twins_are_relative_to_the_root_and_yield_to_the_command_line(project, monkeypatch):
    project.function(HEARD)
    project.dataset(CLIPS)
    ini = """
[pytest]
stt_providers = engine:transcribe
stt_datasets = clips.jsonl
stt_gates =
    wer<=1%
stt_json = out.json
stt_limit = 5
"""
    project.write("pytest.ini", ini)
    monkeypatch.chdir(project.pytester.mkdir("elsewhere"))
    assert project.plain().code == pytest.ExitCode.NO_TESTS_COLLECTED
    assert not (project.path / ".stt").exists()
    ran = project.plain("--stt")
    assert (ran.code, ran.row["samples"]) == (1, 2)
    ran = project.plain("--stt", "--stt-gate=wer<=50%")
    assert [gate["passed"] for gate in ran.results["gates"]] == [False, True]
    assert project.plain("--stt", "--stt-limit=1").row["samples"] == 1
    assert project.plain("--stt-resume").row["samples"] == 1


def test_a_dataset_named_after_a_space_does_not_move_the_root(project, tmp_path):
    elsewhere = Project(project.pytester)
    elsewhere.path = tmp_path
    elsewhere.clips(1)
    provider = project.function("return 'hello world'")
    assert project.run(provider, "--stt-dataset", str(tmp_path / "clips.jsonl")).code == 0
    assert project.recorded == ["c0"]

    # pytest may look for its ini file beside that dataset, and the gates must not be lost.
    project.write("pytest.ini", "[pytest]\nstt_gates = speed_factor<=0")
    assert project.run(provider, "--stt-dataset", str(tmp_path / "clips.jsonl")).code in (1, 4)


def test_a_package_adds_a_provider_by_entry_point(project):
    project.function("return 'hello world'", name="acme_stt")
    project.write(
        "acme-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: acme\nVersion: 1.0\n"
    )
    entry = "[pytest_stt.providers]\nacme = acme_stt:transcribe\n"
    project.write("acme-1.0.dist-info/entry_points.txt", entry)
    ran = project.run("--stt-provider=acme", project.clips(1))
    assert (ran.row["provider"], ran.row["wer"]) == ("acme", 0)


def test_a_long_run_shows_its_progress(project):
    project.write("conftest.py", "from pytest_stt.plugin import status_line as s\ns._FIRST_LOG = 1")
    body = "time.sleep(3 if path.stem == 'c1' else 0)\nreturn 'hello world'"
    assert " of 2 measured" in project.run(project.function(body), project.clips(2)).text


def test_control_codes_in_an_error_stay_text(project):
    ran = project.run(project.function(r"raise OSError('\x1b[2J\x00<b>')"), project.clips(1))
    assert "\x1b" not in ran.text
    assert list(ran.junit.values()) == [True]
