"""What the benchmarks share."""

import sys
from pathlib import Path

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


def shared_data(*parts):
    """A path under the public test data. Where that is absent, the benchmark ends and says so."""
    path = SHARED_DATA.joinpath(*parts)
    if not path.exists():
        print(f"skipped: {path} is absent")
        sys.exit(0)
    return path


def show(label, figure, target=""):
    print(f"  {label:<62} {figure:>14}  {target}".rstrip(), flush=True)
