"""An opened recording, whichever library decodes it, and the limits on what is accepted."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

LONGEST_HOURS = 12
RATES = range(1_000, 768_001)
SAMPLES_PER_BLOCK = 1 << 17


class AudioError(Exception):
    """What is wrong with a file, worded to follow its name."""


@dataclass(frozen=True, slots=True)
class Source:
    format: str
    rate: int
    channels: int
    blocks: Iterator[Samples]
    """Arrays of frames by channels, with full scale at 1."""


def check_length(seconds: float) -> None:
    if seconds > LONGEST_HOURS * 3600:
        raise AudioError(f"is longer than the limit of {LONGEST_HOURS} hours; split it")


def truncated(share_present: float) -> AudioError:
    return AudioError(f"is truncated: it holds {share_present:.1%} of what its header declares")
