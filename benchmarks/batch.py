"""What a batch item costs above an empty test, and what the idle plugin adds to pytest's start.

`--long` adds 100,000 items.
"""

import sys

from benchmarks.common import show
from benchmarks.harness import run_pytest, run_vendor, scratch, vendor_process, write_manifest
from tests.project import write_silence

EMPTY_TESTS = "import pytest\n@pytest.mark.parametrize('n', range({}))\ndef test_empty(n): pass\n"


def cost_per_item(count):
    with scratch() as folder:
        (folder / "test_empty.py").write_text(EMPTY_TESTS.format(count), encoding="utf-8")
        empty = run_pytest(folder).seconds
    with scratch() as folder:
        for number in range(count):
            write_silence(folder / f"{number}.wav", 0.25 + number // 30_000 / 100, number % 30_000)
        write_manifest(folder, [{"id": str(n), "audio": f"{n}.wav"} for n in range(count)])
        with vendor_process(folder, batch={}):
            run = run_vendor(folder, watch_memory=True)
    print(f"{count:,} batch items against an instant server")
    label = f"each, above an empty test ({run.seconds:.1f} s against {empty:.1f} s)"
    show(label, f"{1000 * (run.seconds - empty) / count:.2f} ms", "at most 3 ms")
    show("peak memory, over all our processes", f"{run.peak_megabytes:.0f} MB")


def idle_start():
    ours = ("-p", "no:stt")
    dependencies = (
        "asyncio",
        "xdist",
        "xdist.looponfail",
        "anyio",
        "platformdirs",
        "huggingface_hub",
    )
    variants = [(), ours, (*ours, *(f"-pno:{name}" for name in dependencies))]
    with scratch() as folder:
        (folder / "test_empty.py").write_text(EMPTY_TESTS.format(1), encoding="utf-8")
        rounds = [[run_pytest(folder, *off).seconds for off in variants] for _ in range(15)]
    with_us, without_us, bare = map(min, zip(*rounds, strict=True))
    print("pytest with no --stt option, best of 15")
    show("added by our plugin", f"{1000 * (with_us - without_us):.0f} ms", "at most 30 ms")
    show("added with the plugins that our dependencies bring", f"{1000 * (with_us - bare):.0f} ms")


def main():
    idle_start()
    for count in (1000, 10_000, 100_000) if "--long" in sys.argv else (1000, 10_000):
        cost_per_item(count)


if __name__ == "__main__":
    main()
