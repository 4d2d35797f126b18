import csv

import pytest

from pytest_stt.report.csv_export import write_csv
from tests.report.builders import sample, scored


def exported(results, folder):
    write_csv(results, folder / "out.csv")
    for name in ("out.csv", "out.samples.csv"):
        with (folder / name).open(encoding="utf-8-sig", newline="") as file:
            yield list(csv.DictReader(file))


def test_failed_silent_and_unknown_stay_distinct(tmp_path):
    samples = [
        sample("p", "a", "café, olé", 'Café, "olé"', speed=4, fields={"tags": ["x", "y"]}),
        sample("p", "b", "yes", ""),
        sample("p", "c", "yes", "", error="HTTP 500"),
    ]
    (row, *slices), lines = exported(scored(samples, slices=["tags"]), tmp_path)

    assert (row["samples"], row["failed"], row["price_per_1000_min"]) == ("3", "1", "")
    assert float(row["wer"]) == pytest.approx(2 / 3)
    assert [part["slice"] for part in slices] == ["tags=x", "tags=y", "tags="]
    assert [line["outcome"] for line in lines] == ["answered", "heard nothing", "failed"]
    assert [line["speed_factor"] for line in lines] == ["4.0", "", ""]
    assert (lines[0]["hypothesis"], lines[0]["fields.tags"]) == ('Café, "olé"', '["x", "y"]')


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("  @SUM(A1)", "'  @SUM(A1)"),
        ("+1 303", "'+1 303"),
        ("-5 degrees", "'-5 degrees"),
        ("\t=1+1", "\\t=1+1"),
        ("a\r\n=1+1\x1b[2J", "a\\r\\n=1+1\\x1b[2J"),
    ],
)
def test_text_is_never_a_formula_or_a_control_code(tmp_path, text, cell):
    results = scored([sample(text, text, text, text, fields={"note": text, "level": -3})])
    (row,), (line,) = exported(results, tmp_path)

    assert row["provider"] == cell
    assert {line[name] for name in ("id", "reference", "hypothesis", "fields.note")} == {cell}
    assert line["fields.level"] == "-3"
