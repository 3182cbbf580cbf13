"""`current_text` is complete and short."""

import pytest

from data_cleaning_env import DataCleaningEnvironment
from data_cleaning_env.table.display import tokens

from support import action


@pytest.mark.parametrize("task", ["repair_easy", "repair_medium", "repair_hard"])
def test_the_brief_and_the_last_result_are_shown_whole(task):
    env = DataCleaningEnvironment()
    for seed in range(30):
        first = env.reset(task=task, seed=seed, split="test", rows=60)
        for move in (action("view_rows", limit=60), action("profile", first.columns[seed % 8].name)):
            seen = env.step(move)
            assert first.instructions in seen.current_text
            assert seen.metadata["result"]["text"] in seen.current_text


@pytest.mark.parametrize("cell", ["1234567890" * 50, "表" * 500, "a b\\n" * 100])
def test_the_text_is_bounded_however_wide_the_table(cell):
    csv = "\n".join(",".join(f'"{cell}{row}{at}"' for at in range(150)) for row in ("name", *range(15)))
    env = DataCleaningEnvironment()
    seen = [env.reset(task="custom", csv=csv, brief=cell * 4), env.step(action("view_rows")), env.step(action("?"))]
    assert max(tokens(step.current_text) for step in seen) <= 1500
    assert "not an operation" in seen[-1].current_text


@pytest.mark.parametrize(
    ("move", "report"),
    [
        (action("parse_numbers", "price"), "Could not read 1 value: 16,25"),
        (action("parse_dates", "day", formats="%d.%m.%Y"), "Could not read 1 value: soon"),
        (action("delete_rows", "day", where={"value": "soon"}), "Removed ids: 3\nFirst removed: 3 | 16,25 | soon"),
    ],
)
def test_a_repair_says_what_it_left_or_removed(move, report):
    env = DataCleaningEnvironment()
    env.reset(task="custom", csv='price,day\n$5,01.02.2024\n7,2024-02-03\n"16,25",soon\n9.5,\n')
    assert env.step(move).metadata["result"]["text"].endswith(report)
    assert "not read" not in env.step(action("remove_duplicates")).current_text
