"""The rule agent, as `data-cleaning clean` runs it and as it plays the generated tasks."""

import csv
from datetime import date, timedelta
from random import Random
from statistics import mean

import pytest

from data_cleaning_env.agents.loop import play
from data_cleaning_env.agents.rules import RuleAgent
from data_cleaning_env.cleaning.files import local_limits
from data_cleaning_env.cli import main
from data_cleaning_env.episode import Episode
from data_cleaning_env.table.changes import changed_cells
from data_cleaning_env.tasks import ResetRequest
from data_cleaning_env.tasks.pairs import DATA_DIR, PAIRS, data_dir

from support import table

ROWS = 120
TOWNS = ["Portland", "Springfield", "Riverside", "Georgetown", "Arlington", "Fairview", "Madison", "Clinton"]
GIVEN = ["Alice", "Bruno", "Carla", "David", "Elena", "Frank", "Grace", "Henry", "Irene", "Jonas", "Karen"]
FAMILY = [
    "Okafor",
    "Nguyen",
    "Schmidt",
    "Rossi",
    "Tanaka",
    "Dubois",
    "Novak",
    "Silva",
    "Haddad",
    "Larsen",
    "Kim",
    "Roy",
]
GOVERNMENT = [name for name, pair in PAIRS.items() if pair.upstream.startswith("DGov")]


def cycle(*values):
    return [values[at % len(values)] for at in range(ROWS)]


def drawn(*values):
    """In an order that no other column follows."""
    return Random(0).choices(values, k=ROWS)


def orders():
    """A clean table in which the postcode gives the town and the agent, and the total is a product."""
    quantities, prices = [at % 7 + 2 for at in range(ROWS)], [at * 37 % 101 + 10.25 for at in range(ROWS)]
    return {
        "order": [f"AB-{1000 + 7 * at}" for at in range(ROWS)],
        "customer": [f"{given} {family}" for given, family in zip(cycle(*GIVEN), cycle(*FAMILY), strict=True)],
        "postcode": cycle(*[f"0{2110 + 13 * at}" for at in range(8)]),
        "town": cycle(*TOWNS),
        "agent": cycle(*FAMILY[:8]),
        "team": cycle("Marketing", "Engineering", "Finance"),
        "state": cycle("WA", "NY", "TX", "CO", "FL"),
        "day": [str(date(2024, 1, 1) + timedelta(3 * at)) for at in range(ROWS)],
        "weight_kg": [f"{at * 13 % 47 + 5}.{at % 9 + 1}" for at in range(ROWS)],
        "quantity": list(map(str, quantities)),
        "price": [f"{price:.2f}" for price in prices],
        "total": [f"{quantity * price:.2f}" for quantity, price in zip(quantities, prices, strict=True)],
    }


def edited(columns, **edits):
    """A copy in which each named column has its {row: text or function of the old text} written in."""
    copy = {name: list(cells) for name, cells in columns.items()}
    for name, cells in edits.items():
        for at, new in cells.items():
            copy[name][at] = new(copy[name][at]) if callable(new) else new
    return copy


def messy(columns):
    """With enough faults of form for the agent to make its bolder repairs of form."""
    return edited(columns, town=dict.fromkeys(range(100, 112), str.upper))


def corrupt(columns):
    """With enough mistyped values for the agent to overrule believable ones."""
    slips = {100 + at: lambda text, mark=mark: text[:5] + mark + text[5:] for at, mark in enumerate("qwzkxvbgjmpy")}
    return edited(columns, order=slips)


@pytest.fixture
def clean(tmp_path):
    def run(columns, *options, command=("clean",)):
        source, output = tmp_path / "in.csv", tmp_path / "out.csv"
        with source.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
        assert main([*command, str(source), "-o", str(output), *options]) == 0
        with output.open(newline="", encoding="utf-8") as file:
            return {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}

    return run


PLAIN_FAULTS = {
    "spacing": {"town": {3: " {} ".format}, "customer": {5: "{}\u00a0".format}},
    "case": {"town": {0: str.upper, 1: str.lower}},
    "typo": {"team": {1: "Enginering", 3: "Marketnig"}},
    "marks": {"customer": {4: "{}***".format, 9: "{}***".format}},
    "stray letters": {"order": {1: "AB-1q007", 2: "AB-10w14", 3: "AkB-1021", 4: "AB-102z8"}},
    "short codes": {"state": {0: "WqA", 1: "NwY", 2: "TkX", 3: "CzO", 5: "AW", 7: "T", 9: "LF"}},
    "code layout": {"order": {1: "AB1007", 2: "AB-1O14"}},
    "lost zeros": {"postcode": {0: "2110", 1: "2123"}},
    "currency": {"price": {2: "${}".format, 6: "{} USD".format}},
    "unit": {"weight_kg": {0: "5100 g", 1: "18.2 kg"}},
    "date": {"day": {5: "16 Jan 2024", 6: "01/19/2024"}},
    "null word and key": {"town": {2: "N/A", 5: ""}},
    "blank product": {"total": {7: ""}},
    "scale slip": {"total": {0: "2050.00"}},
    "swapped fields": {"team": {0: "2024-01-01", 1: "2024-01-04"}, "day": {0: "Marketing", 1: "Engineering"}},
    "merged fields": {"team": {0: "Marketing, WA", 1: "Engineering, NY"}, "state": {0: "", 1: ""}},
    "name order": {"customer": {0: "Okafor, Alice", 1: "Nguyen, Bruno", 2: "Schmidt, Carla"}},
}


@pytest.mark.parametrize("fault", PLAIN_FAULTS)
def test_a_fault_is_repaired_and_nothing_else_changes(clean, fault):
    assert clean(edited(orders(), **PLAIN_FAULTS[fault])) == orders()


@pytest.mark.parametrize(
    "edits",
    [{"team": {0: "Mktg", 1: "Eng."}}, {"price": {0: "10.250"}}],
    ids=["abbreviation", "decimal places"],
)
def test_a_bolder_repair_waits_for_other_signs_of_mess(clean, edits):
    dirty = edited(orders(), **edits)
    assert clean(dirty) == dirty
    assert clean(messy(dirty)) == orders()


EXCEPTIONS = {
    "another town": {"town": {0: "Madison"}},
    "a voucher": {"total": {3: "77.10"}},
    "a refund": {"total": {3: "-{}".format}},
    "a free sample": {"total": {3: "0.00"}},
}


@pytest.mark.parametrize("exception", EXCEPTIONS)
def test_an_exception_to_a_rule_is_overruled_only_in_a_table_full_of_typos(clean, capsys, exception):
    odd = edited(orders(), **EXCEPTIONS[exception])
    assert clean(odd) == clean(messy(odd)) == odd
    assert "Left alone as doubtful" in capsys.readouterr().err
    assert clean(corrupt(odd)) == orders()


@pytest.mark.parametrize(
    ("name", "changes"),
    [("weight_kg", {"400 g": "0.4", "1500 g": "1.5", "3 lb": "1.4"}), ("hours", {"20 min": "0.33", "90 min": "1.5"})],
)
def test_a_conversion_loses_no_digit_that_was_written(clean, name, changes):
    whole = list("6685173249")
    assert clean({name: [*whole, *changes]}) == {name: [*whole, *changes.values()]}


def test_a_common_answer_is_not_taken_for_a_blank(clean):
    good = {**orders(), "recommend": drawn("Yes", "No", "N/A")}
    assert clean(edited(good, total={0: "-", 1: "null", 2: "?"})) == good


@pytest.fixture
def replay(clean, tmp_path):
    def run(first, second):
        clean(first, "--recipe", str(tmp_path / "recipe.json"))
        return clean(second, command=("replay", str(tmp_path / "recipe.json")))

    return run


def test_a_recipe_mends_new_cases_of_its_faults_and_nothing_else(replay, capsys):
    first = edited(messy(orders()), price={2: "${}".format}, weight_kg={1: "18.2 kg"}, total={7: ""})
    good = edited(
        orders(),
        town={0: "McAllen", 1: "NYC", 2: "Washington DC"},
        price={0: "1500 JPY", 1: "45.00 CR", 2: "10%", 3: "12.345", 4: "$1.005"},
        weight_kg={0: "500 g", 1: "3 lb"},
        total={5: "-10.00"},
    )
    second = edited(good, town={9: str.lower}, price={9: "${}".format}, weight_kg={9: "{} kg".format}, total={9: ""})
    assert replay(first, second) == good
    assert "weight_kg, 2 cells (500 g | 3 lb)" in capsys.readouterr().err


def test_a_recipe_overrules_only_the_values_that_it_saw(replay):
    first = corrupt(edited(orders(), town={0: "Madison"}, total={3: "77.10"}))
    second = edited(orders(), town={8: "Clinton"}, total={4: "15.00"})
    assert replay(first, second) == second


def test_garbled_accents_are_restored(clean):
    good = {**orders(), "office": cycle("Zürich", "Málaga", "Oslo")}
    assert clean(edited(good, office={0: "ZÃ¼rich", 1: "MÃ¡laga"})) == good


def test_a_column_built_from_others_is_mended_from_them(clean):
    good = orders()
    good["label"] = [f"{order} ({day})" for order, day in zip(good["order"], good["day"], strict=True)]
    assert clean(corrupt(edited(good, label={0: "AB-1000 (2024-01-0)", 1: ""}))) == good


def test_misspelled_words_are_mended_in_values_that_never_repeat(clean):
    kinds = cycle("Academy", "Library", "Hospital", "Theatre", "College")
    good = {**orders(), "place": [f"{name} {kind}" for name, kind in zip(orders()["customer"], kinds, strict=True)]}
    slips = {0: "Alice Okafor Acadmey", 1: "Bruno Nguyen Lirbary", 2: "Carla Schmidt Hospial"}
    assert clean(messy(edited(good, place=slips))) == good


def test_sources_that_disagree_are_reconciled(clean):
    def times(hour):
        return [f"{hour}:{10 + at // 6} a.m." for at in range(ROWS)]

    good = {
        "site": cycle(*FAMILY[:6]),
        "flight": [f"F{at // 6}" for at in range(ROWS)],
        "out": times(7),
        "in": times(9),
    }
    wrong = dict(zip(range(5, ROWS, 6), cycle("1:05 a.m.", "noon", "0705", "7:05am", "3:15 a.m."), strict=False))
    assert clean(edited(good, **{"out": wrong, "in": wrong})) == good


def test_repeated_rows_go_only_when_asked(clean):
    doubled = {name: [*cells, cells[4]] for name, cells in orders().items()}
    assert clean(doubled) == doubled
    assert clean(doubled, "--drop-duplicates") == orders()


TRAPS = {
    "look-alike names": ["Meier", "Philips", *drawn("Meyer", "Phillips", "Schmidt")[2:]],
    "capitals inside a name": ["DeAndre", "Deandre", "Deandre", *orders()["customer"][3:]],
    "leading zeros": [f"{at * 83:05}" for at in range(ROWS)],
    "the country code NA": ["NA", *drawn("DE", "FR", "ZA", "US")[1:]],
    "the surname Null": ["Null", *drawn(*FAMILY)[1:]],
    "a true outlier": ["98000", *[str(40 + at * 7 % 53) for at in range(1, ROWS)]],
    "course numbers": ["106ML", "5HA", "20XP", "31BW", "44CW", *[str(at * 7 % 199 + 1) for at in range(5, ROWS)]],
    "an order of words": ["Forward-Guard", *drawn("Guard-Forward", "Center", "Guard")[1:]],
    "a range over two months": [
        "8/30-9/1/08",
        *[f"{at % 7 + 1}/{at % 9 + 10}-{at % 8 + 20}/08" for at in range(1, ROWS)],
    ],
}


@pytest.mark.parametrize("mess", [dict, messy, corrupt])
@pytest.mark.parametrize("trap", TRAPS)
def test_an_odd_but_true_value_stays(clean, trap, mess):
    good = {**orders(), "other": TRAPS[trap]}
    assert clean(mess(good)) == good


def test_meier_and_meyer_stay_apart_in_a_column_full_of_typos(clean):
    good = {**orders(), "other": ["Meier", *["Schmidt"] * 4, *drawn("Meyer", "Schmidt", "Okafor")[5:]]}
    assert clean(edited(good, other={1: "Scmhidt", 2: "Schmqidt", 3: "Schidt", 4: "Shcmidt"})) == good


def test_a_phrase_is_not_cut_up_to_fill_a_gap_beside_it(clean):
    names = [f"{name} {kind}" for name, kind in zip(orders()["customer"], cycle("mass", "mean radius"), strict=True)]
    good = {"name": names, "unit": cycle("kilogram", "metre"), "order": orders()["order"]}
    good = edited(good, name=dict.fromkeys(range(6), "{} ratio".format), unit=dict.fromkeys(range(6), ""))
    good["unit"][60:] = [
        f"{given.lower()}{family.lower()}" for given, family in map(str.split, orders()["customer"][60:])
    ]
    assert clean(good) == good


def test_an_ambiguous_date_is_left_and_reported(clean, capsys):
    dirty = edited(orders(), day={0: "03/04/2024"})
    assert clean(dirty) == dirty
    assert "ambiguous date" in capsys.readouterr().err


def _cleaned_pair(name, copy, clean):
    if not (data_dir() / name).is_dir():
        pytest.skip(f"run `data-cleaning fetch {name}`, or set {DATA_DIR}")
    truth = PAIRS[name].truth(local_limits())
    return truth, table(**clean({column.name: column.values for column in getattr(truth, copy).columns}))


def _breakdown(name, clean):
    truth, result = _cleaned_pair(name, "dirty", clean)
    return truth.breakdown(truth.faults(result))


@pytest.mark.parametrize(("name", "target"), [("hospital", 0.92), ("beers", 0.95), ("flights", 0.75)])
def test_repair_f1_on_the_benchmarks(clean, name, target):
    assert _breakdown(name, clean)["f1"] >= target


def test_government_tables_are_all_made_better(clean):
    scores = [_breakdown(name, clean) for name in GOVERNMENT]
    assert mean(score["f1"] for score in scores) >= 0.6
    assert min(score["precision"] for score in scores) >= 0.9
    assert min(score["net_repair"] for score in scores) > 0


@pytest.mark.parametrize("name", PAIRS)
def test_a_clean_copy_has_at_most_one_cell_in_a_thousand_changed(clean, name):
    truth, result = _cleaned_pair(name, "clean", clean)
    changed = sum(len(positions) for _, _, positions in changed_cells(truth.clean, result))
    assert changed <= 0.001 * len(result) * len(result.columns)


def test_generated_tasks_get_harder_by_level():
    def score(level, seeds):
        requests = [ResetRequest(task=f"repair_{level}", split="test", seed=seed) for seed in range(seeds)]
        return mean(play(RuleAgent(), Episode(request)) for request in requests)

    easy, medium, hard = score("easy", 20), score("medium", 8), score("hard", 3)
    assert easy >= 0.9
    assert easy > medium > 0.6 >= hard > 0.1
