"""Gates: how they are written, and what they say about items and rows."""

from pytest_stt.scoring.gates.items import allows_failure, check_gates, item_misses
from pytest_stt.scoring.gates.model import Gate
from pytest_stt.scoring.gates.syntax import parse_gate

__all__ = ["Gate", "allows_failure", "check_gates", "item_misses", "parse_gate"]
