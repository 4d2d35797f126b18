"""Every feature, through pytest, the command and the library, on a small set and a large one.

The small set has 100 samples. The large one has 10,000, ten times the usual size.
"""

import gzip
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.common import shared_data, show
from benchmarks.harness import scratch
from tests.project import write_silence

SIZES = (100, 10_000)
PROVIDER = """
import json, pathlib
HEARD = [json.loads(line)["hypothesis"] for line in open("new.jsonl", encoding="utf-8")]
def transcribe(path): return HEARD[int(path.stem)]
"""
LIBRARY = """
import json, pytest_stt
for line in open("new.jsonl", encoding="utf-8"):
    row = json.loads(line)
    pytest_stt.wer(row["reference"], row["hypothesis"])
"""
PYTEST = "pytest -q --stt-provider=heard:transcribe --stt-dataset=set.jsonl"
GATED = "--stt-baseline=old.json --stt-gate=wer<=baseline+50% --stt-slice=duration"
OUTPUTS = "--stt-html=r.html --stt-markdown=r.md --stt-csv=r.csv --junitxml=r.xml"
FEATURES = {
    "library: wer": ["python", "-c", LIBRARY],
    "command: providers": "pytest-stt providers",
    "command: datasets": "pytest-stt datasets set.jsonl",
    "command: score": "pytest-stt score old.jsonl --json old.json",
    "pytest: collect only": f"{PYTEST} --collect-only",
    "pytest: a function provider": f"{PYTEST} --stt-json=new.json",
    "pytest: resume, with nothing left": "pytest -q --stt-resume",
    "pytest: a baseline gate and every output": f"{PYTEST} {GATED} {OUTPUTS}",
    "pytest: two workers": f"{PYTEST} -n 2",
    "pytest: shard 1 of 2": f"{PYTEST} --stt-shard=1/2 --stt-json=1.json",
    "pytest: shard 2 of 2": f"{PYTEST} --stt-shard=2/2 --stt-json=2.json",
    "command: merge": "pytest-stt merge 1.json 2.json --json all.json",
    "command: compare": "pytest-stt compare old.json new.json",
    "command: report": "pytest-stt report new.json --html r.html",
    "command: monitor --once": "pytest-stt monitor --once --provider heard:transcribe "
    "--dataset set.jsonl",
}


def write_project(folder, size):
    for name, system in (("old", "speechmatics-enhanced"), ("new", "parakeet-tdt-0.6b-v2")):
        with gzip.open(shared_data("outputs", "earnings22-segments", f"{system}.jsonl.gz")) as file:
            real = [json.loads(line) for line in file]
        rows = [real[n % len(real)] | {"id": str(n), "duration": 0.5} for n in range(size)]
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    samples = [{"id": r["id"], "audio": f"{r['id']}.wav", "text": r["reference"]} for r in rows]
    (folder / "set.jsonl").write_text("\n".join(map(json.dumps, samples)), encoding="utf-8")
    (folder / "heard.py").write_text(PROVIDER, encoding="utf-8")
    for number in range(size):
        write_silence(folder / f"{number}.wav", 0.5, number)


def seconds_for(command, folder):
    program, *arguments = command.split() if isinstance(command, str) else command
    environment = os.environ | {"PYTEST_STT_CACHE": str(folder / "cache")}
    began = time.perf_counter()
    command = [Path(sys.executable).with_name(program), *arguments]
    subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def main():
    timings = []
    for size in SIZES:
        with scratch() as folder:
            write_project(folder, size)
            timings.append([seconds_for(command, folder) for command in FEATURES.values()])
    print("From command to exit, on 100 and on 10,000 samples")
    for name, small, large in zip(FEATURES, *timings, strict=True):
        each = 1000 * (large - small) / (SIZES[1] - SIZES[0])
        show(name, f"{small:.2f} s / {large:.2f} s", f"{each:.2f} ms for each further sample")


if __name__ == "__main__":
    main()
