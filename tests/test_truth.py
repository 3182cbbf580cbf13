"""Hidden-truth grading, on a table small enough to count."""

import pytest

from data_cleaning_env.grading.truth import Truth

from support import apply, table

# Two wrong cells, one copy with a flaw of its own, and one junk row: 4 errors.
DIRTY = table(id=["1", "2", "3", "3", "TOTAL"], city=["oslo", "", "Rome", "rome", ""])
CLEAN = table(id=["1", "2", "3"], city=["Oslo", "Bern", "Rome"])
KINDS = {(1, "city"): "case", (2, "city"): "blank", (4, None): "copy", (5, None): "junk", (1, "id"): "trap"}
TRUTH = Truth(DIRTY, CLEAN, [0, 1, 2, 2, None], KINDS)


def graded(*steps):
    current = DIRTY
    for name, column, params in steps:
        current = apply(current, name, column, **params)
    return TRUTH.breakdown(TRUTH.faults(current))


def write(column, **values):
    return "set_cells", column, {"values": {row.removeprefix("r"): text for row, text in values.items()}}


def delete(*rows):
    return "delete_rows", None, {"rows": rows}


@pytest.mark.parametrize(
    ("steps", "net"),
    [
        ([], 0),
        ([write("city", r1="Oslo")], 1 / 4),
        ([write("city", r2="junk")], 0),
        ([delete(4)], 1 / 4),
        ([delete(3)], 0),
        ([delete(3), write("city", r4="Rome")], 1 / 4),
        ([delete(1)], -1 / 4),
        ([delete(1, 2, 3, 4, 5)], -2 / 4),
        ([write("city", r1="Oslo", r2="Bern"), delete(4, 5)], 1),
    ],
)
def test_net_repair(steps, net):
    assert graded(*steps)["net_repair"] == net


def test_net_repair_has_a_floor():
    truth = Truth(table(x=["a", "b", "c", "D"]), table(x=["a", "b", "c", "d"]), range(4))
    assert truth.net_repair(truth.faults(table(x="wxyz"))) == -1


def test_the_breakdown():
    breakdown = graded(write("city", r1="Oslo", r2="Paris"), write("id", r1="01"), delete(5))
    # Four changes, of which two were right, against four errors.
    assert [breakdown[name] for name in ("precision", "recall", "f1", "net_repair")] == [0.5, 0.5, 0.5, 0.25]
    verdicts = {kind: [name for name, count in counts.items() if count] for kind, counts in breakdown["kinds"].items()}
    assert verdicts == {
        "case": ["fixed"],
        "blank": ["missed"],
        "copy": ["missed"],
        "junk": ["fixed"],
        "trap": ["damaged"],
    }
