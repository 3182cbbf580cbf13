"""What each repair and look does to a small table."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_cleaning_env.errors import InvalidAction, TooLarge
from data_cleaning_env.settings import Settings
from data_cleaning_env.table.changes import changed_cells

from support import apply, table


def after(values, name, **params):
    return list(apply(table(x=values), name, "x", **params)["x"].values)


@pytest.mark.parametrize(
    ("name", "params", "changes"),
    [
        (
            "map_values",
            {"mapping": {"a": "b", "b": "a", "N/A": None, "1": 2}},
            {"a": "b", "b": "a", "N/A": "", "1": "2"},
        ),
        ("replace", {"pattern": r"^(\w+), (\w+)$", "replacement": r"\2 \1"}, {"Ito, Ada": "Ada Ito", "Ada": "Ada"}),
        ("replace", {"pattern": r"\s*oz\.?$"}, {"12 oz.": "12", "é 5oz": "é 5"}),
        ("replace", {"pattern": "^$", "replacement": r"a\\b"}, {"": r"a\b", "c": "c"}),
        ("replace", {"pattern": "x*", "replacement": "-"}, {"é": "-é-"}),
        ("format_text", {}, {"  a \t b\u00a0": "a b", "00123": "00123"}),
        ("format_text", {"case": "title"}, {"NEW york": "New York"}),
        ("format_text", {"fix_encoding": True}, {"JosÃ©": "José", "itâ€™s": "it’s", "São": "São", "Ã\xa0": "à"}),
        (
            "parse_numbers",
            {},
            {"$1,200.50": "1200.5", "(30)": "-30", "-$4": "-4", "12 kg": "12", "Rs.50": "50", ".5": "0.5", "7-": "-7"},
        ),
        ("parse_numbers", {}, {text: text for text in ("1,2", "3-4", "1E5", "n/a", "", "1.2.3", "1" * 30)}),
        (
            "parse_numbers",
            {"decimal_mark": ",", "decimals": 2},
            {"1.234,5 €": "1234.50", "0,125": "0.13", "1.5": "1.5"},
        ),
        ("parse_numbers", {}, {"\u20135": "-5", "EUR -€5": "-5", "(est) 5 (kg)": "5", "SKU-5": "5", "12 m²": "12"}),
        ("parse_numbers", {}, {text: text for text in ("0,125", "1½", "1.5M", "$2 billion", "<5")}),
        ("rescale", {"factor": 1000}, {"12k": "12000"}),
        ("set_cells", {"value": "", "where": {"test": "less_than", "value": 1e-5}}, {"0.000001": "", "0.5": "0.5"}),
        ("set_cells", {"value": "", "where": {"test": "greater_than", "value": "1e3"}}, {"5": "5", "2000": ""}),
        ("fill_missing", {"strategy": "mean"}, {"0.0000002": "0.0000002", "0.0000004": "0.0000004", "": "0.0000003"}),
        ("fill_missing", {"strategy": "median"}, {"2": "2", "3": "3", "": "3"}),
        ("parse_numbers", {"decimals": 1}, {"-0.01": "0.0", "1 000": "1000.0"}),
        ("rescale", {"factor": 0.1}, {"3": "0.3", "500 g": "50", "0": "0", "many": "many"}),
        ("rescale", {"factor": 1.8, "offset": 32, "decimals": 1}, {"-40": "-40.0", "100": "212.0"}),
        (
            "parse_dates",
            {"formats": ["%d/%m/%Y", "%b %d, %y"]},
            {"3/4/2021": "2021-04-03", "March 1st, 99": "1999-03-01", "31/02/2021": "31/02/2021"},
        ),
        ("parse_dates", {"formats": "%I:%M %p", "output": "%H:%M"}, {"12:05 a.m.": "00:05", "7:10 PM": "19:10"}),
        ("set_cells", {"value": "", "where": {"test": "less_than", "value": 0}}, {"-999": "", "0": "0", "-": "-"}),
    ],
)
def test_repairs_of_one_column(name, params, changes):
    assert after(changes, name, **params) == list(changes.values())


ORDERS = table(
    zip=["1", "1", "1", "1", "2", "2", "2", ""],
    city=["Oslo", "Oslo", "Olso", "", "Rome", "Roma", "", ""],
    qty=["2", "3", "", "1", "10", "4", "0", "5"],
    price=["0.10", "2", "3", "4", "5", "6", "7", "8"],
)


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ({"column": "zip", "value": 2}, [5, 6, 7]),
        ({"column": "city", "test": "not_equals", "value": ["Oslo", None]}, [3, 5, 6]),
        ({"column": "city", "test": "matches", "value": "^Rom"}, [5, 6]),
        ({"column": "city", "test": "greater_than", "value": "P"}, [5, 6]),
        ([{"column": "qty", "test": "greater_than", "value": 3}, {"column": "city", "test": "not_blank"}], [5, 6]),
    ],
)
def test_filters(where, ids):
    assert list(apply(ORDERS, "view_rows", where=where).data["row_ids"]) == ids


def test_fill_from_key_follows_the_majority_and_leaves_ties():
    assert apply(ORDERS, "fill_from_key", "city", keys="zip")["city"].values[2:] == (
        "Olso",
        "Oslo",
        "Rome",
        "Roma",
        "",
        "",
    )
    assert apply(ORDERS, "fill_from_key", "city", keys="zip", overwrite=True)["city"].values[:4] == ("Oslo",) * 4


def test_derive_is_exact_and_skips_what_it_cannot_compute():
    product = apply(ORDERS, "derive", "city", operator="multiply", operands=["qty", "price", 3], decimals=2)
    assert product["city"].values[:3] == ("0.60", "18.00", "Olso")
    quotient = apply(ORDERS, "derive", "zip", operator="divide", operands=["price", "qty"], rows=[2, 7])
    assert quotient["zip"].values == ("1", "0.666666666667", "1", "1", "2", "2", "2", "")
    stay = table(start=["2024-02-28"], end=["2024-03-01"], days=["9"])
    assert apply(stay, "derive", "days", operator="days_between", operands=["start", "end"])["days"].values == ("2",)
    assert apply(stay, "derive", "end", operator="add_days", operands=["start", "days"])["end"].values == (
        "2024-03-08",
    )


def test_swap_and_split():
    places = table(city=["Bend OR", "Gary", "TX"], state=["", "IN", "Waco"])
    places = apply(places, "split", "city", pattern="^(.+) ([A-Z]{2})$", into=["city", "state"])
    places = apply(places, "swap", "city", other="state", where={"test": "matches", "value": "^[A-Z]{2}$"})
    assert list(places.rows()) == [("Bend", "OR"), ("Gary", "IN"), ("Waco", "TX")]


def test_rows_keep_their_ids():
    merged = apply(table(id=["a", "", "a", "", "b"], note=["", "x", "kept", "y", "z"]), "merge_duplicates", keys=["id"])
    assert (merged.row_ids, merged["note"].values) == ((1, 2, 4, 5), ("kept", "x", "y", "z"))
    edited = apply(apply(merged, "delete_rows", rows=[2]), "set_cells", "note", values={"4": "new"})
    assert (edited.row_ids, edited["note"].values) == ((1, 4, 5), ("kept", "new", "z"))


def test_looks():
    assert apply(ORDERS, "value_counts", "zip", order="rare", limit=2).data["counts"] == [("", 1), ("2", 3)]
    assert [text for text, _ in apply(ORDERS, "value_counts", "qty", order="value").data["counts"]][-2:] == ["10", ""]
    assert apply(table(x=[" a", "b|c"]), "view_rows").text.splitlines()[2:] == ["1 | ' a'", "2 | 'b|c'"]
    source = table(zip=["1"] * 5 + ["2"] * 5, city=["Oslo"] * 4 + ["Olso"] + ["Rome"] * 4 + ["ROME"])
    found = apply(source, "profile", "city").data
    assert found["clusters"] == [[("Oslo", 4), ("Olso", 1)], [("Rome", 4), ("ROME", 1)]]
    assert found["dependencies"] == [{"key": "zip", "agreeing": 6, "repeats": 8}]
    assert [(form["pattern"], form["count"]) for form in found["patterns"]] == [("Aa", 9), ("AA", 1)]


def test_a_profile_keeps_codes_apart_and_shows_the_rarest_pattern():
    codes = ["EB-022095"] * 2 + ["EB-022325", "eb-022095", "2024-03-04", "2024-04-03", "Rome", "Rome", "R0me"]
    found = apply(table(x=codes), "profile", "x").data["clusters"]
    assert found == [[("EB-022095", 2), ("eb-022095", 1)], [("Rome", 2), ("R0me", 1)]]
    names = [f"Ab{'-Cd' * parts} {'9' * digits}" for parts in range(6) for digits in range(1, 9)] * 2
    text = apply(table(x=[*names, "José Núñez", "Ada Fox", "SHOUTED"]), "profile", "x").text
    assert "2 x Aa Aa, as in José Núñez" in text
    assert "1 x AA, as in SHOUTED" in text


@pytest.mark.parametrize(
    ("name", "params", "hint"),
    [
        ("replace", {"pattern": "(?=a)"}, "RE2"),
        ("replace", {"pattern": "a", "replacement": r"\1"}, "group"),
        ("parse_dates", {"formats": ["%Q"]}, "%Y"),
        ("set_cells", {"value": "x"}, "where"),
        ("set_cells", {"values": {"99": "x"}}, "No row has id"),
        ("delete_rows", {}, "Choose"),
        ("delete_rows", {"where": {"column": "qty", "test": "greater_than", "value": "1,000"}}, "plain number"),
        ("parse_dates", {"formats": ["%H:%M %p"]}, "%I"),
        ("split", {"pattern": "(a)(b)", "into": ["city"]}, "2 groups"),
        ("derive", {"operator": "add", "operands": ["__import__('os')"]}, "no column"),
    ],
)
def test_invalid_actions_say_why(name, params, hint):
    with pytest.raises(InvalidAction, match=hint):
        apply(ORDERS, name, "city", **params)


def test_a_pattern_that_makes_backtracking_engines_hang():
    assert after(["a" * 5000 + "!"], "replace", pattern="^(a+)+$") == ["a" * 5000 + "!"]


def test_mostly_numbers_is_judged_by_cells():
    answers = ["yes"] * 5 + ["no"] * 4 + ["1", "0"]
    assert after(answers, "fix_type_errors") == answers
    assert after(["5"] * 6 + ["a", "b", "2.5E-3"], "fix_type_errors") == ["5"] * 6 + ["", "", "0.0025"]


def test_no_action_can_blow_a_table_up():
    source = table(x=[f"{at:050}" for at in range(100)]).within(Settings(max_table_chars=20_000))
    with pytest.raises(TooLarge, match="max_cell_chars"):
        apply(source, "replace", "x", pattern=".", replacement="y" * 1000)
    with pytest.raises(TooLarge, match="max_table_chars"):
        apply(source, "replace", "x", pattern=".+", replacement=r"\0" * 20)


@given(
    st.lists(st.text("abé ", max_size=6) | st.just("a\nb"), min_size=1, max_size=5),
    st.sampled_from(
        [
            ("a+", "X"),
            ("(a)(b)?", r"\2\1"),
            (r"^ +| +\Z", ""),
            ("é", "e"),
            ("[^b]", "."),
            ("^", ">"),
            (r"\b", "|"),
            (r"\Z", "<"),
            (r"\Aa", ""),
            (r"\s*", "_"),
        ]
    ),
)
def test_replace_agrees_with_pythons_own(values, case):
    pattern, replacement = case
    expected = [re.sub(pattern, replacement, text, flags=re.ASCII) for text in values]
    assert after(values, "replace", pattern=pattern.replace(r"\Z", "$"), replacement=replacement) == expected


@given(st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from(["", "1", "2"]), st.sampled_from("xX")), min_size=1))
def test_removing_duplicates_keeps_each_first_row_and_true_statistics(rows):
    source = table(**dict(zip("pqr", zip(*rows, strict=True), strict=True)))
    assert source.flaws.gaps == sum(row.count("") for row in rows)
    result = apply(source, "remove_duplicates")
    assert list(result.rows()) == list(dict.fromkeys(rows))
    assert (result.flaws.gaps, result.duplicates) == (sum(row.count("") for row in set(rows)), [])


CELLS = st.sampled_from(["", "a", "A", "b"])
EDITS = [
    ("remove_duplicates", None, {}),
    ("merge_duplicates", None, {"keys": "p"}),
    ("delete_rows", "q", {"where": {"value": "b"}}),
    ("normalize_text", None, {}),
    ("map_values", "q", {"mapping": {"a": "", "b": "A"}}),
]


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=30), st.lists(st.sampled_from(EDITS), max_size=4))
def test_what_a_version_inherits_is_what_it_would_work_out(rows, edits):
    def cells(version):
        return {
            (row, c.name): text for c in version.columns for row, text in zip(version.row_ids, c.values, strict=True)
        }

    now = table(**dict(zip("pq", zip(*rows, strict=True), strict=True)))
    for name, column, params in edits:
        assert now.flaws == table(**{c.name: c.values for c in now.columns}).flaws
        before, now = now, apply(now, name, column, **params)
        assert [c.distinct for c in now.columns] == [tuple(dict.fromkeys(c.values)) for c in now.columns]
        assert [c.bare().chars for c in now.columns] == [len("".join(c.values)) for c in now.columns]
        old = cells(before)
        changed = {cell for cell, text in cells(now).items() if text != old[cell]}
        for one, other in ((before, now), (now, before)):
            assert {(other.row_ids[at], n) for n, _, spots in changed_cells(one, other) for at in spots} == changed
