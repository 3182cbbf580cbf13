"""The generated tables and briefs: the same everywhere, varied, and free of hints."""

import hashlib
import os
import subprocess
import sys

import orjson
import pytest

from data_cleaning_env.agents.loop import play
from data_cleaning_env.agents.oracle import OracleAgent
from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import BadRequest, TooLarge
from data_cleaning_env.settings import Settings
from data_cleaning_env.table.display import tokens
from data_cleaning_env.tasks import ResetRequest
from data_cleaning_env.tasks.generated import GENERATOR_VERSION
from data_cleaning_env.tasks.generated.brief import write_brief
from data_cleaning_env.tasks.generated.detector import list_issues
from data_cleaning_env.tasks.generated.dice import Dice
from data_cleaning_env.tasks.generated.levels import LEVELS
from data_cleaning_env.tasks.generated.puzzle import generate
from data_cleaning_env.tasks.generated.rules import Date
from scripts import gallery_page

from support import ROOT

EASY, MEDIUM, HARD = LEVELS
SPLITS = ("train", "validation", "test")
# Published scores rest on these bytes. A change needs a new GENERATOR_VERSION and a new line here.
DIGESTS = {1: {"easy": "9200eb9fec1f4655", "medium": "bc3a4ed895358b71", "hard": "2beba5a766f8d8dd"}}


def puzzles(level, count, split="test", rows=None):
    return [generate(level, split, seed, rows or level.rows) for seed in range(count)]


def digests():
    found = {}
    for level in LEVELS:
        sample = [p for split in SPLITS for p in puzzles(level, 3, split)] + puzzles(level, 40, rows=60)
        parts = [(p.brief, p.truth.source, list(p.truth.dirty.rows()), list(p.truth.clean.rows())) for p in sample]
        found[level.difficulty] = hashlib.sha256(orjson.dumps(parts)).hexdigest()[:16]
    return found


def start(task="repair_easy", **fields):
    return Episode(ResetRequest(task=task, **fields))


def test_the_bytes_are_pinned_under_any_hash_seed():
    code = "import json, test_generated_tables as t; print(json.dumps(t.digests()))"
    env = {**os.environ, "PYTHONHASHSEED": "12345", "PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "tests")])}
    elsewhere = orjson.loads(subprocess.check_output([sys.executable, "-c", code], env=env))
    assert digests() == elsewhere == DIGESTS[GENERATOR_VERSION]


def test_splits_share_no_table_and_test_has_domains_of_its_own():
    drawn = {split: puzzles(EASY, 80, split) for split in SPLITS}
    assert len({tuple(p.truth.clean.rows()) for sample in drawn.values() for p in sample}) == 240
    train, validation, test = ({p.domain for p in drawn[split]} for split in SPLITS)
    assert len(train) == 7
    assert train == validation
    assert test - train == {"flights", "energy", "rentals"}


@pytest.mark.parametrize("level", LEVELS, ids=lambda level: level.difficulty)
def test_tables_have_the_size_asked_for_and_vary(level):
    assert len(start(level.task_id, seed=0).table) == level.rows
    sample = puzzles(level, 60, rows=23)
    assert {len(p.truth.dirty) for p in sample} == {23}
    assert all(p.truth.at_start for p in sample)
    assert all(len(p.truth.dirty.names) == len(p.rules.columns) for p in sample)
    assert len({tuple(p.truth.dirty.names) for p in sample}) == 60
    assert max(tokens(p.brief) for p in sample) <= 650  # `current_text` shows a brief of this size whole


def test_every_error_has_a_kind_and_the_gallery_shows_them_all():
    kinds = {o.kind for p in puzzles(HARD, 30, rows=200) for o in p.truth.outcomes(p.truth.at_start)}
    assert kinds == set(gallery_page.ERRORS)
    assert (ROOT / "docs/gallery.md").read_text(encoding="utf-8") == gallery_page.page(), gallery_page.__doc__


def test_a_hard_table_has_a_column_that_is_mostly_wrong():
    for puzzle in puzzles(HARD, 10):
        columns = [fault.column for fault in puzzle.truth.at_start.values() if fault.column]
        assert max(map(columns.count, set(columns))) > len(puzzle.truth.clean) / 2


def variations(value):
    """Copies of a rule that differ from it in one detail."""
    if isinstance(value, Date):
        yield Date(value.format + ".")
    elif isinstance(value, tuple):
        rebuild = getattr(value, "_make", tuple)
        for at, part in enumerate(value):
            for other in variations(part):
                yield rebuild((*value[:at], other, *value[at + 1 :]))
    elif isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield value + 1
    elif value in ("add", "subtract", "multiply", "add_days"):
        yield "subtract" if value == "add" else "add"
    elif value is not None:
        yield value + "x"


def test_the_brief_states_every_detail_that_the_solver_is_given():
    for puzzle in puzzles(HARD, 25, rows=20):
        rules = puzzle.rules
        brief = write_brief("rows", rules, Dice("words"))
        for at, rule in enumerate(rules.columns):
            for changed in variations(rule):
                # A relation says by itself whether the column may be blank, and the source column is never wrong.
                if rule.name != rules.source and not (rule.relation and changed.optional != rule.optional):
                    columns = (*rules.columns[:at], changed, *rules.columns[at + 1 :])
                    assert write_brief("rows", rules._replace(columns=columns), Dice("words")) != brief, changed
        assert f"`{rules.source}`" in brief


def test_easy_lists_exactly_the_columns_that_have_errors():
    for puzzle in puzzles(EASY, 60):
        truth = puzzle.truth
        listed = {issue["column"] for issue in list_issues(puzzle.rules, truth.dirty)}
        assert listed == {fault.column or "__all__" for fault in truth.at_start.values()}
        assert truth.clean.flaws.gaps
        assert list_issues(puzzle.rules, truth.clean) == []


def test_only_easy_lists_issues():
    assert [bool(start(level.task_id, seed=1).observe()["pending_issues"]) for level in LEVELS] == [True, False, False]


def test_a_secret_seed_is_told_only_at_the_end_and_replays_the_table():
    episode = start()
    seen = orjson.dumps(episode.observe()).decode()
    assert start().table.columns[0].values != episode.table.columns[0].values
    episode.grade()
    origin = episode.observe()["metadata"]["origin"]
    assert origin["split"] == "train"
    assert str(origin["seed"]) not in seen
    again = start(**origin)
    assert again.table.same_as(episode.start)
    assert again.instructions == episode.instructions


def test_index_is_another_name_for_seed():
    assert start(index=4).table.same_as(start(seed=4, index=4, split="train").table)
    with pytest.raises(BadRequest, match="another name"):
        start(seed=4, index=5)


def test_playing_a_table_leaves_the_next_episode_untouched():
    request = ResetRequest(task="repair_medium", seed=3)
    first = Episode(request)
    rows = list(first.table.rows())
    assert play(OracleAgent(request), first) == 1
    assert list(Episode(request).table.rows()) == rows
    assert Episode(request).grade().score == 0


def test_an_episode_is_graded_rightly_after_its_table_has_left_the_cache():
    request = ResetRequest(task="repair_medium", seed=11, rows=20)
    episode, oracle = Episode(request), OracleAgent(request)
    for seed in range(200):
        start(seed=seed, rows=20)
    assert play(oracle, episode) == 1


def test_rows_past_the_servers_limit_are_refused():
    with pytest.raises(TooLarge, match="max_rows"):
        Episode(ResetRequest(task="repair_hard", rows=100_000), Settings(max_rows=500))
