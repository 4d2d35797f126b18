"""How soon ten samples of a large manifest are ready: `python -m benchmarks.datasets`."""

import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import show
from pytest_stt.datasets import load_dataset

LIMIT = 10
TEXT = "Yes, my order number is 4471, and I would like it to arrive on Friday."


def write_manifests(folder, count):
    rows = [
        {
            "id": f"call-{n}",
            "audio": f"wav/{n}.flac",
            "text": TEXT,
            "duration": 4.5,
            "speaker": n % 50,
        }
        for n in range(count)
    ]
    (folder / "set.jsonl").write_text("".join(json.dumps(r) + "\n" for r in rows), encoding="utf-8")
    with (folder / "set.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    # Only the chosen rows' audio is ever looked at, so only that is written.
    clip = load_dataset("demo", base=folder).samples[0].audio.read_bytes()
    (folder / "wav").mkdir()
    for problem in load_dataset("set.jsonl", base=folder, limit=LIMIT).problems:
        line = int(problem.partition("set.jsonl:")[2].partition(":")[0])
        (folder / rows[line - 1]["audio"]).write_bytes(clip)


def parse_only(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))


def load(path):
    dataset = load_dataset(path.name, base=path.parent, limit=LIMIT)
    assert (len(dataset.samples), dataset.problems) == (LIMIT, ())


def collect(path):
    (path.parent / "silent.py").write_text(
        "def transcribe(path):\n    return ''\n", encoding="utf-8"
    )
    options = [
        "--stt-provider=silent:transcribe",
        f"--stt-dataset={path.name}",
        f"--stt-limit={LIMIT}",
    ]
    command = [sys.executable, "-m", "pytest", "--collect-only", *options]
    subprocess.run(command, cwd=path.parent, check=True, capture_output=True)


def best_of_three(work, path, clock=time.process_time):
    def once():
        start = clock()
        work(path)
        return clock() - start

    return min(once() for _ in range(3))


def main():
    for count in (10_000, 100_000):
        print(f"{LIMIT} samples of {count:,} rows")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_manifests(folder, count)
            for path in (folder / "set.jsonl", folder / "set.csv"):
                ours, bare = best_of_three(load, path), best_of_three(parse_only, path)
                show(f"{path.suffix}: read, check every row and choose (CPU)", f"{ours:.2f} s")
                show(f"{path.suffix}: against only parsing it", f"{ours / bare:.1f}x")
            seconds = best_of_three(collect, folder / "set.jsonl", time.perf_counter)
            show("pytest, from its start to the collected items", f"{seconds:.2f} s", "within 3 s")


if __name__ == "__main__":
    main()
