import csv
import io
import json
import zipfile
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from data_cleaning_env.errors import BadRequest, TooLarge
from data_cleaning_env.settings import DEFAULTS
from data_cleaning_env.table.reading import Hints, read_bytes, read_text

ROWS = [
    ["id", "name", "city", "price", "note"],
    ["00123", "José Müller", "Köln", "1234.50", 'said "hi", twice'],
    ["00124", "Ann Null", "Besançon", "12.25", "two\nlines"],
    ["12345678901234567890", "Zoë’s", "São Paulo", "-7.10", ""],
    ["1E5", " padded ", "N/A", "0.99", "3-4"],
]


def saved(rows=ROWS, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def workbook(rows=ROWS, edit=lambda sheet: None):
    book, out = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    edit(book.active)
    book.save(out)
    return out.getvalue()


def grid(document):
    return [document.table.names, *map(list, document.table.rows())]


def read(content, **hints):
    return read_bytes(content.encode() if isinstance(content, str) else content, hints=Hints(**hints))


COMMAS = [[*row[:3], row[3].replace(".", ","), row[4]] for row in ROWS]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
TITLE = [["Orders", "", "", "", ""], ["Exported", "2026-01-05", "", "", ""], [""] * 5]
SAVED = {
    **{name: saved().encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    "crlf": saved(lineterminator="\r\n"),
    "cr": saved(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no last line break": saved().rstrip(),
    "tabs": saved(delimiter="\t"),
    "bars": saved(delimiter="|"),
    "semicolons": saved(delimiter=";"),
    "decimal commas": saved(COMMAS, delimiter=";").encode("cp1252"),
    "grouped decimal commas": saved(COMMAS, delimiter=";").replace("1234,50", "1.234,50"),
    "quoted decimal commas": saved(COMMAS),
    "sep line": "sep=;\n" + saved(delimiter=";"),
    "title": "Orders, first quarter\n\n" + saved(delimiter=";"),
    "title with the separator": "Orders, first quarter\n" + saved(),
    "padded titles": saved(TITLE + ROWS),
    "group headings": saved([["Who", "", "", "What", ""], *ROWS]),
    "empty rows": "\n" + saved([*ROWS[:2], [], [""] * 5, *ROWS[2:], [" "], []]),
    "trailing separators": saved([[*row, ""] for row in ROWS]),
    "trailing separators below the header": saved([ROWS[0], *[[*row, ""] for row in ROWS[1:]]]),
    "fence": f"```csv\n{saved()}```\n",
    "json lines": "\n\n".join(map(json.dumps, RECORDS)),
    "json list": json.dumps(RECORDS, indent=2),
    "xlsx": workbook(),
    "xlsx with titles and a margin": workbook([[None, *row] for row in [["Orders"], [], *ROWS]]),
    "xlsx with a cover": workbook(edit=lambda sheet: sheet.parent.create_sheet("Cover", 0).append(["Orders"])),
}


@pytest.mark.parametrize("way", SAVED)
def test_each_way_of_saving_gives_the_same_table(way):
    assert grid(read(SAVED[way])) == ROWS


@pytest.mark.parametrize(
    ("way", "told"),
    [
        ("cp1252", "Windows-1252"),
        ("decimal commas", "decimal commas as points in: price"),
        ("padded titles", "Skipped line 2, above the header: 'Exported 2026-01-05'"),
        ("empty rows", "lines 4, 5, 10, 11"),
        ("trailing separators", "no header and no values: 6"),
        ("xlsx with a cover", "not: Cover"),
    ],
)
def test_whatever_is_skipped_or_converted_is_reported(way, told):
    assert told in " ".join(read(SAVED[way]).notes)
    assert read(SAVED["utf-8"]).notes == []


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *[
            (word, "cp1252")
            for word in ("Crème brûlée", "Peña", "Søren", "£5", "5 €", "20°C", "Dunkin’", "à la", "Ærø")
        ],
        *[(word, "utf-8") for word in ("JosÃ©", "20°C", "+AGE- ~{ab~}", "田中")],
    ],
)
def test_a_few_accents_are_enough(word, encoding):
    assert grid(read(f"id,name\n1,{word}\n".encode(encoding)))[1] == ["1", word]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("name\nSmith, J\nDoe\nRoe\n", [["name"], ["Smith, J"], ["Doe"], ["Roe"]]),
        ("amount\n1,5\n2,25\n0,5\n", [["amount"], ["1.5"], ["2.25"], ["0.5"]]),
        ("name\n\nAnn\nBo\n", [["name"], ["Ann"], ["Bo"]]),
        (",name\nx,Ann\ny,Bo\n", [["column_1", "name"], ["x", "Ann"], ["y", "Bo"]]),
        ("id,,,\n1,a,b,c\n", [["id", "column_2", "column_3", "column_4"], ["1", "a", "b", "c"]]),
        ("a,a,a_2,__all__\n1,2,3,4\n", [["a", "a_3", "a_2", "column_4"], ["1", "2", "3", "4"]]),
        ("GDP,,\nland,2020,2021\nPeru,1,2\n", [["land", "2020", "2021"], ["Peru", "1", "2"]]),
        ("Sales,\nname,n\nAnn,1\n", [["name", "n"], ["Ann", "1"]]),
        ("Saved,today,\n\na,b,n\nx,y,1\n", [["a", "b", "n"], ["x", "y", "1"]]),
        ('a, b, c\n1, "x, y","z"\n', [["a", "b", "c"], ["1", "x, y", "z"]]),
        ("a,b\n1, x\n", [["a", "b"], ["1", " x"]]),
        ('a\tb\n"Big" Joe\t5"\n', [["a", "b"], ['"Big" Joe', '5"']]),
        ('a,b\n5" nail,x\n', [["a", "b"], ['5" nail', "x"]]),
        ("a,b\nx;y;z,1\nu;v;w,2\n", [["a", "b"], ["x;y;z", "1"], ["u;v;w", "2"]]),
        ('a,b\nx,"1,2"\ny,"3,7"\n', [["a", "b"], ["x", "1,2"], ["y", "3,7"]]),
        ("a;b\nx;1,2\ny;1,2,3\n", [["a", "b"], ["x", "1,2"], ["y", "1,2,3"]]),
        ("a;b\n1.234,5 €;1.200\n", [["a", "b"], ["1234.5 €", "1200"]]),
        ("a;b\n1,5;01.02.2024\n", [["a", "b"], ["1.5", "01.02.2024"]]),
        (
            '{"a":1.50,"b":[1E5,"é"]}\n{"c":true,"a":null}',
            [["a", "b", "c"], ["1.50", '[1E5,"é"]', ""], ["", "", "true"]],
        ),
    ],
)
def test_awkward_tables(text, rows):
    assert grid(read(text)) == rows


def test_another_code_page_is_shown_for_checking_and_can_be_named():
    data = "id,name\n1,Małgorzata\n".encode("cp1250")
    assert "Ma³gorzata" in read(data).notes[0]
    assert grid(read(data, encoding="cp1250"))[1] == ["1", "Małgorzata"]


def test_an_ambiguous_number_is_left_and_named_until_the_user_decides():
    text = "a;b\nx;1,234\n"
    assert grid(read(text))[1] == ["x", "1,234"]
    assert "'1,234' may hold a decimal mark or a thousands mark" in read(text).notes[0]
    assert grid(read(text, decimal=","))[1] == ["x", "1.234"]
    assert grid(read("a;b\nx;1,5\n", decimal="."))[1] == ["x", "1,5"]


def test_the_user_can_name_the_header_line():
    assert grid(read("a,b\nc,d\ne,f\n", header_line=2)) == [["c", "d"], ["e", "f"]]
    assert grid(read("1,2\n", header_line=0)) == [["column_1", "column_2"], ["1", "2"]]
    assert "--header-line 0" in read("1,2\n3,4\n").notes[0]


def test_a_ragged_row_is_reported_by_its_line_in_the_file():
    top = 'a,b,c\n1,"two\nlines",3\n' + "1,2,3\n" * 600
    short = read(top + "4,5\n")
    assert grid(short)[-1] == ["4", "5", ""]
    assert "line 604" in short.notes[0]
    with pytest.raises(BadRequest, match="more cells on line 604 than the 3"):
        read(top + "4,5,6,7\n")
    with pytest.raises(BadRequest, match="more cells on line 3 than the 2"):
        read("name,city\nAnn,Oslo\nBo,a,b,c,d\nCy,Rome\n")
    with pytest.raises(BadRequest, match="line 604 has a quote that never closes"):
        read(top + '4,"5,6\n7,8,9\n')


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"a,b\n" * 100 + b"1,\0\n", "NUL"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not CSV"),
        (workbook()[:900], "damaged"),
        (workbook([["a", "b"], [1, "=A2+1"]]), "cell B2 has no saved result"),
        (b'{"a":1}\n{"a":2,}', "line 2"),
        (b'{"a":1}\n[2]', "must be an object"),
        (b'{"a":1,"a":2}', "same key twice"),
        (b'{"a":"\\ud800"}', "surrogate"),
        (b'{"a":' + b"[" * 100_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(BadRequest, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (123, "00000", "00123"),
        (12.5, "#,##0.00", "12.50"),
        (12.3456, "0.00", "12.3456"),
        (-5, "000", "-005"),
        (0.1 + 0.2, "General", "0.3"),
        (1e-7, "General", "0.0000001"),
        (0.155, "0%", "15.5%"),
        (12345678, "000\\-00\\-0000", "012-34-5678"),
        (date(2024, 3, 4), "dd/mm/yyyy", "2024-03-04"),
        (datetime(2024, 3, 4, 5, 6, 7), "dd/mm/yyyy", "2024-03-04 05:06:07"),
        (time(9, 30), "h:mm", "09:30"),
        (timedelta(hours=30), "[h]:mm:ss", "30:00:00"),
        (True, "General", "TRUE"),
        ("#N/A", "General", "#N/A"),
    ],
)
def test_a_workbook_cell_keeps_its_zeros_and_is_never_rounded(value, style, text):
    data = workbook([["a", "b"], ["x", value]], lambda sheet: setattr(sheet["B2"], "number_format", style))
    assert grid(read(data))[1] == ["x", text]


@pytest.mark.parametrize("way", ["utf-8", "json lines", "xlsx"])
@pytest.mark.parametrize(
    "limit", [{"max_rows": 3}, {"max_columns": 4}, {"max_cells": 19}, {"max_cell_chars": 19}, {"max_body_bytes": 99}]
)
def test_each_format_obeys_each_limit(way, limit):
    content = SAVED[way]
    with pytest.raises(TooLarge, match=next(iter(limit))):
        read_bytes(content.encode() if isinstance(content, str) else content, limits=replace(DEFAULTS, **limit))


def test_a_workbook_is_measured_before_it_is_unpacked():
    out = io.BytesIO(workbook())
    with zipfile.ZipFile(out, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 5_000_000)
    with pytest.raises(TooLarge, match="unpacked size"):
        read_bytes(out.getvalue(), limits=replace(DEFAULTS, max_body_bytes=1_000_000))
    with pytest.raises(TooLarge, match="max_columns"):
        read(workbook(edit=lambda sheet: sheet.cell(900, 16384, "far")))


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*',,,;\t|"" \n\n\r=\'{[', None, None, None, None, None]), max_size=40))
def test_no_word_of_any_text_is_lost_silently(pieces):
    words = [f"w{at}x" for at, piece in enumerate(pieces) if piece is None]
    text = "".join(piece or f"w{at}x" for at, piece in enumerate(pieces))
    with suppress(BadRequest):
        document = read_text(text)
        kept = repr((grid(document), document.notes))
        assert all(word in kept for word in words) or "…" in kept
        assert {len(column.values) for column in document.table.columns} == {len(document.table)}


@settings(max_examples=200)
@given(st.sampled_from(sorted(SAVED)), st.integers(0, 9999), st.integers(0, 9), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused(way, place, cut, noise):
    data = SAVED[way].encode() if isinstance(SAVED[way], str) else SAVED[way]
    place %= len(data)
    with suppress(BadRequest):
        table = read(data[:place] + noise + data[place + cut :]).table
        assert {len(column.values) for column in table.columns} == {len(table)}


def test_a_column_of_many_different_values_keeps_its_order():
    cells = [f"v{at * 7 % 9000}" for at in range(20_000)]
    column = read("id,x\n" + "".join(f"1,{cell}\n" for cell in cells)).table["x"]
    assert (column.values, column.distinct) == (tuple(cells), tuple(cells[:9000]))


@pytest.mark.parametrize("padding", ["", ";"])
def test_a_preamble_of_names_and_values_is_skipped(padding):
    preamble = "".join(f"{line}{padding}\n" for line in ("Account;DE12 3456", "Holder;Ada Ito", "Month;March", ""))
    found = read(f"{preamble}Date;Text;Amount\n01.03.2026;Rent;-1.200,00\n02.03.2026;Pay;3.000,00\n")
    assert grid(found)[:2] == [["Date", "Text", "Amount"], ["01.03.2026", "Rent", "-1200.00"]]


def test_ticked_boxes_are_not_read_as_decimals():
    text = "id;q\n1;1,3\n2;2,4\n3;1\n4;2,3\n"
    assert read(text).table["q"].values == ("1,3", "2,4", "1", "2,3")
    assert "a decimal number or a list" in read(text).notes[0]
    assert read(text, decimal=",").table["q"].values == ("1.3", "2.4", "1", "2.3")
