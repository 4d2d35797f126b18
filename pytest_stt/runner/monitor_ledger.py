"""`.stt/monitor.json`: what monitoring has spent and when it last measured, kept over restarts."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from pytest_stt.errors import SetupError
from pytest_stt.journal import read_journal, total_cost
from pytest_stt.runs import RunFolder
from pytest_stt.text_files import shown
from pytest_stt.writing import write_text


@dataclass
class Turn:
    at: float
    cost: float
    """Of the latest measurement that cost anything, as an outage says nothing of the next."""


@dataclass
class OpenCharge:
    """A measurement that has begun, and whose cost is not yet in the total."""

    subject: str
    at: float
    after_run: str
    run: str | None = None
    """Known once the measurement has ended."""


@dataclass
class Ledger:
    seed: str = field(default_factory=lambda: secrets.token_hex(8))
    spent: float = 0.0
    last: dict[str, Turn] = field(default_factory=dict)
    """By what is monitored."""
    open_charge: OpenCharge | None = None

    @contextmanager
    def charging(self, root: Path, subject: str, now: float) -> Iterator[OpenCharge]:
        """The charge is saved before anything is sent, so even a killed measurement is paid for."""
        runs = RunFolder.all(root)
        latest = runs[-1].path.name if runs else ""
        self.open_charge = OpenCharge(subject, now, latest)
        self.save(root)
        try:
            yield self.open_charge
        finally:
            self.settle(root)

    def settle(self, root: Path) -> None:
        if (charge := self.open_charge) is None:
            return
        usual = self.last[charge.subject].cost if charge.subject in self.last else 0.0
        if folder := _folder_of(charge, root):
            cost = total_cost(read_journal(folder.journal))
            if not folder.results.exists():
                # It was cut short, and the request that was under way left no record.
                cost = max(cost, usual)
            self.spent += cost
            self.last[charge.subject] = Turn(charge.at, cost or usual)
        elif charge.subject in self.last:
            self.last[charge.subject].at = charge.at
        self.open_charge = None
        self.save(root)

    def save(self, root: Path) -> None:
        write_text(_path(root), _LEDGER.dump_json(self, indent=2).decode())


_LEDGER = TypeAdapter(Ledger)


@contextmanager
def opened_ledger(root: Path) -> Iterator[Ledger]:
    """Held by one monitor at a time, so that two never measure or spend at once."""
    path = _path(root)
    with FileLock(path.with_suffix(".lock")):
        try:
            ledger = _LEDGER.validate_json(path.read_bytes()) if path.exists() else Ledger()
        except ValidationError:
            raise SetupError(
                f"{shown(path)} is damaged, so what monitoring has spent is unknown. "
                "Delete it to start the budget afresh"
            ) from None
        ledger.settle(root)
        yield ledger


def _path(root: Path) -> Path:
    return root / ".stt" / "monitor.json"


def _folder_of(charge: OpenCharge, root: Path) -> RunFolder | None:
    """Without its id, the first run since the charge that was made one request at a time."""
    if charge.run:
        return RunFolder.find(root, charge.run)
    later = (folder for folder in RunFolder.all(root) if folder.path.name > charge.after_run)
    return next((folder for folder in later if folder.plan().options.get("concurrency") == 1), None)
