import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from data_cleaning_env.table import Table
from data_cleaning_env.table.atomic import drafted
from data_cleaning_env.table.reading import Document, Hints, read_bytes, read_text
from data_cleaning_env.table.writing import WRITERS, count_formulas, to_csv

from support import table

FORMULAS = ["=1+1", "@SUM(A1)", "+A1", "-2+3", "-cmd|' /C calc'!A0", "\t=1", ' =HYPERLINK("x")', "-1+SUM(A1)", "'=1"]
PLAIN = [
    "-5",
    "+3.5",
    "-1.5e-3",
    "-$1,200.00",
    "-5%",
    "-4 °C",
    "+1 (555) 010-0199",
    "+44 20 7946 0958 x12",
    "-",
    "'tis",
]
TRICKY = ["00123", "1E5", "3-4", "12345678901234567890", "Null", "-0", "1.50", "2024-02-30", "2024-02-03", "_x000D_"]
CELLS = st.sampled_from(FORMULAS + PLAIN + TRICKY) | st.text(",;|\t\"'\r\n =-a\u2028é😀", max_size=5)


def written(document, suffix):
    return b"".join(WRITERS[suffix](document))


def test_formulas_are_written_as_text_and_signed_numbers_as_they_are():
    source = table(**{"=name": FORMULAS + PLAIN, "n": ["1"] * len(FORMULAS + PLAIN)})
    cells = [row[0] for row in csv.reader(io.StringIO(to_csv(source)))]
    assert cells == ["'=name", *["'" + text for text in FORMULAS], *PLAIN]
    assert count_formulas(Document(source)) == len(FORMULAS) + 1
    assert read_text(to_csv(source)).table.names == source.names


def test_a_workbook_holds_no_formula_and_keeps_ids_as_text():
    source = table(f=["=1+1", "http://x"], id=["00123", "7"], n=["1.50", "-2"], day=["2024-02-03", ""])
    sheet = load_workbook(io.BytesIO(written(Document(source), ".xlsx"))).active
    assert [cell.data_type for cell in sheet[2]] == ["s", "s", "n", "d"]
    assert [cell.value for cell in sheet[3]] == ["http://x", "7", -2, None]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".xlsx"])
@settings(max_examples=100)
@given(st.integers(1, 4).flatmap(lambda width: st.lists(st.tuples(*[CELLS] * width), min_size=1, max_size=5)))
def test_what_is_written_reads_back_unchanged(suffix, rows):
    names = ["a", "b;c", "-d", 'e "f"'][: len(rows[0])]
    rows = [row for row in rows if "".join(row).strip()] or [("x",) * len(names)]
    back = read_bytes(written(Document(Table.from_rows(names, rows)), suffix), f"t{suffix}").table
    assert (back.names, list(back.rows())) == (names, rows)


@pytest.mark.parametrize(("text", "hints"), [("a,a,, b\n1,2,3,4\n", Hints()), ("1,2\n3,4\n", Hints(header_line=0))])
def test_the_header_is_written_as_it_came(text, hints):
    assert written(read_text(text, hints=hints), ".csv").decode() == text


def test_text_that_looks_like_a_workbooks_markup_stays_text():
    source = table(a=["<r>1 & 2</r>", "_x0041_", "\x01"], b=["<r><t>x</t></r>", "<b>", "&amp;"])
    assert read_bytes(written(Document(source), ".xlsx")).table.same_as(source)


def test_json_keeps_its_types():
    text = '{"n":1.50,"id":12345678901234567890,"zip":"123","tags":["a",1E5],"ok":true,"gone":null,"blank":""}\n'
    assert written(read_text(text), ".jsonl").decode() == text
    from_csv = written(read_text("n,zip\n1.5,007\n,8\n"), ".jsonl")
    assert list(map(json.loads, from_csv.splitlines())) == [{"n": 1.5, "zip": "007"}, {"n": None, "zip": "8"}]


def test_a_failed_write_leaves_the_old_file_and_a_whole_one_keeps_its_mode(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    path.chmod(0o600)
    with pytest.raises(KeyboardInterrupt), drafted(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    with drafted(path) as file:
        file.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


@given(st.lists(st.sampled_from([None, "", "1", 1, "2.5", "true", True, "[1]", [1], "a"]), min_size=1, max_size=6))
def test_json_values_come_back_with_their_types(values):
    text = "".join(json.dumps({"id": at, "x": value}, separators=(",", ":")) + "\n" for at, value in enumerate(values))
    assert written(read_text(text), ".jsonl").decode() == text


def test_a_workbook_keeps_fractions_and_percentages_as_numbers():
    source = table(n=["0.333333333333333", "9.99", "1", "2", "n/a"], p=["10%", "12.5%", "7%", "-0.1%", ""])
    data = written(Document(source), ".xlsx")
    rows = list(load_workbook(io.BytesIO(data)).active.values)
    assert (rows[1], rows[2], rows[5]) == ((0.333333333333333, 0.1), (9.99, 0.125), ("n/a", None))
    assert read_bytes(data).table.same_as(source)
