import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_cleaning_env.errors import BadRequest
from data_cleaning_env.table import Table
from data_cleaning_env.table.reading import read_text
from data_cleaning_env.tasks.alignment import align

from support import action

DIRTY = "id,name,city\n1,Ann,Pariss\n2,Bo,Oslo\n2,bo ,Oslo\n3,=Cy,Rome\nTotal,,\n"
CLEAN = "id,name,city\n1,Ann,Paris\n2,Bo,Oslo\n3,=Cy,Rome\n"


def aligned(dirty, clean):
    return align(read_text(dirty).table, read_text(clean).table)


def test_a_table_with_a_clean_copy_is_graded_and_exported(http):
    seen = http.post("/reset", json={"task": "custom", "csv": DIRTY, "clean_csv": CLEAN, "brief": "Tidy up."})
    assert seen.json()["observation"]["instructions"] == "Tidy up."
    assert '"Paris"' not in seen.text
    http.post("/step", json=action("map_values", "city", mapping={"Pariss": "Paris"}))
    http.post("/step", json=action("delete_rows", rows=[3, 5]))
    assert http.get("/export").text == CLEAN.replace("=", "'=")
    last = http.post("/step", json=action("submit")).json()["observation"]
    assert (last["score"], last["metadata"]["breakdown"]["fixed"], last["metadata"]["origin"]) == (1, 3, {})


def test_a_table_alone_is_scored_by_quality_and_says_how_it_was_read(http):
    first = http.post("/reset", json={"task": "custom", "csv": "Staff\n\na;b\nx;1,5\nx;1,5\n"}).json()["observation"]
    assert first["data_preview"][0] == {"a": "x", "b": "1.5"}
    assert "'Staff'" in first["metadata"]["reading_notes"][0]
    http.post("/step", json=action("remove_duplicates"))
    assert first["quality_score"] < http.post("/grader").json()["score"] == 1


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "needs `csv`"),
        ({"csv": "data/table.csv"}, "not a path or a URL"),
        ({"csv": DIRTY, "clean_csv": "a,b,c\n1,2,3\n1,2,3,4\n1,2,3\n"}, "clean_csv: There are more cells on line 3"),
        ({"csv": DIRTY, "clean_csv": "id,name\n1,Ann\n"}, "must have the 3 columns"),
        ({"csv": CLEAN, "clean_csv": DIRTY}, "has 5 rows"),
        ({"csv": DIRTY, "clean_csv": "id,name,city\n7,X,Y\n8,Z,W\n"}, "Row 1 of clean_csv cannot be matched"),
        ({"csv": CLEAN, "clean_csv": "town,who,id\nParis,Ann,1\n"}, "reorders and renames"),
        ({"csv": CLEAN, "clean_csv": "id,town,who\n1,Paris,Ann\n2,Oslo,Bo\n"}, "renamed and moved"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(http, fields, cause):
    reply = http.post("/reset", json={"task": "custom", **fields})
    assert (reply.status_code, cause in reply.text) == (422, True), reply.text


@pytest.mark.parametrize(
    ("clean", "source"),
    [
        (CLEAN, [0, 1, 1, 2, None]),
        (CLEAN.replace("id,name,city", "key,who,where"), [0, 1, 1, 2, None]),
        ("City,ID,Name\nRome,3,=Cy\nParis,1,Ann\nOslo,2,Bo\n", [1, 2, 2, 0, None]),
    ],
)
def test_a_copy_with_fewer_rows_or_other_headers_is_aligned(clean, source):
    truth = aligned(DIRTY, clean)
    assert (list(truth.source), len(truth.at_start)) == (source, 3)


def test_a_copy_of_the_same_length_aligns_by_position_unless_it_was_sorted():
    assert list(aligned("a,b\nx1,1 kg\ny1,2 kg\n", "a,b\nx,1\ny,2\n").source) == [0, 1]
    assert list(aligned("n\n1\n1\n3\n4\n5\n6\n", "n\n1\n2\n3\n4\n5\n6\n").source) == [0, 1, 2, 3, 4, 5]
    assert list(aligned("a,b\n2,y?\n1,x\n3,z\n", "a,b\n1,x\n2,y\n3,z\n").source) == [1, 0, 2]


def test_a_row_that_fits_two_records_is_not_guessed():
    with pytest.raises(BadRequest, match="cannot be matched"):
        aligned("a,b\nq,1\nx,?\nx,!\nq,1\n", "a,b\nx,2\nx,3\nq,1\n")


@given(st.randoms(use_true_random=False), st.integers(2, 30), st.integers(0, 5))
def test_shuffled_copied_and_misspelled_rows_find_their_records(random, count, copies):
    records = [(f"id{n}", f"name{n}", f"city{n % 3}", f"kind{n % 2}") for n in range(count)]
    source = [*range(count), *random.choices(range(count), k=copies)]
    random.shuffle(source)
    rows = [list(records[at]) for at in source]
    for row in rows:
        row[random.randrange(4)] += random.choice(["", "?"])
    names = ["id", "name", "city", "kind"]
    assert list(align(Table.from_rows(names, rows), Table.from_rows(names, records)).source) == source
