"""Which row of a baseline stands against which row of a run."""

from collections.abc import Collection, Iterable

from pytest_stt.results import RowKey


def pair_rows(today: Collection[RowKey], baseline: Collection[RowKey]) -> dict[RowKey, RowKey]:
    """Rows pair by name. Where each side has one provider, or one dataset, any names will do."""
    provider = _sole({key.provider for key in today}, {key.provider for key in baseline})
    dataset = _sole({key.dataset for key in today}, {key.dataset for key in baseline})
    wanted = {
        key: RowKey(provider or key.provider, key.mode, dataset or key.dataset) for key in today
    }
    return {key: other for key, other in wanted.items() if other in baseline}


def named_rows(rows: Iterable[RowKey]) -> str:
    names = sorted(map(str, rows))
    return ", ".join(names[:6]) + (", ..." if len(names) > 6 else "") or "no rows"


def _sole(today: set[str], baseline: set[str]) -> str | None:
    return next(iter(baseline)) if len(today) == len(baseline) == 1 else None
