import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_cleaning_env.cli import main
from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import BadRequest
from data_cleaning_env.recipes import Recipe, make_recipe
from data_cleaning_env.tasks import ResetRequest
from data_cleaning_env.wire import ActionFields

from support import ROOT, action

SAMPLE = ROOT / "tests" / "samples" / "recipe-v1.json"
MARCH, APRIL = "name,price\n ann,$5\nbo,7 USD\n", "name,price\ncy,$9\ndee,$1\n"
MOVES = [
    action("format_text", "name", case="upper"),
    action("format_text", "name", case="lower"),
    action("parse_numbers", "price"),
    action("rescale", "price", factor=2),
    action("set_cells", "name", values={1: "x"}),
    action("delete_rows", rows=[2]),
    action("drop_duplicates"),
    action("view_rows"),
    action("parse_numbers", "absent"),
    action("remove_outliers"),
    action("dance"),
    action("undo"),
]


@pytest.fixture
def replay(tmp_path, capsys):
    def run(text, *options):
        (source := tmp_path / "in.csv").write_text(text)
        return main(["replay", str(SAMPLE), str(source), *options]), *capsys.readouterr()

    return run


@given(st.lists(st.sampled_from(MOVES), max_size=12))
def test_a_saved_recipe_gives_the_table_of_its_episode(actions):
    episode = Episode(ResetRequest(task="custom", csv=MARCH + "bo,7 USD\n"))
    for move in actions:
        episode.step(ActionFields.parse(move))
    recipe = Recipe.loads(make_recipe(episode.start, actions).dumps())
    assert [episode.start, *recipe.run(episode.start)][-1].same_as(episode.table)
    assert not {"view_rows", "undo", "dance", "remove_outliers"} & {step["action_type"] for step in recipe.steps}


def test_a_version_1_recipe_applies_to_its_own_table_however_that_is_saved(replay):
    assert replay(MARCH)[:2] == (0, "name,price\nAnn,5.00\nBob,7.00\n")
    assert replay("March\n\nPrice;NAME\n$5; ann\n7 USD;bo\n")[:2] == (0, "Price,NAME\n5.00,Ann\n7.00,Bob\n")


def test_a_step_tied_to_rows_is_refused_on_another_file(replay):
    status, out, err = replay(APRIL)
    assert (status, out) == (2, "")
    assert "tied to particular rows" in err and "Steps: 3." in err
    assert replay(APRIL, "--skip-row-steps")[:2] == (0, "name,price\nCy,9.00\nDee,1.00\n")


def test_a_changed_schema_is_named(replay):
    status, out, err = replay(APRIL.replace("price", "cost"), "--skip-row-steps")
    assert (status, out) == (2, "")
    assert "Missing: price. New: cost." in err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "has version 2"),
        ({"format": None}, "not a recipe"),
        ({"columns": [1]}, "list of names"),
        ({"steps": [[]]}, "Step 1 of the recipe"),
        ({"steps": [action("undo")]}, "not an operation that changes a table"),
        ({"steps": [action("rescale", "price", by=2)]}, "'by': unknown field"),
    ],
)
def test_a_bad_recipe_is_refused_with_its_cause(change, cause):
    with pytest.raises(BadRequest, match=cause):
        Recipe.loads(json.dumps(json.loads(SAMPLE.read_text()) | change).encode())
