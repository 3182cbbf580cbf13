"""OpenEnv's Task API, Rubric and AutoEnv."""

import os
import subprocess
import sys
from collections import Counter

import pytest

from data_cleaning_env import DataCleaningEnvironment, DataCleaningHttpClient
from data_cleaning_env.rubric import ScoreRubric

from support import ROOT, action

API = "/data_cleaning_env"
FIND_AND_PLAY = """
import sys
from openenv import AutoAction, AutoEnv

action = AutoAction.from_env("data_cleaning")
with AutoEnv.from_env("data_cleaning", base_url=sys.argv[1]).sync() as env:
    env.reset()
    for column in ("age", "salary"):
        result = env.step(action(action_type="fill_missing", column=column, params={"strategy": "median"}))
print(result.observation.score, sys.modules["data_cleaning_env"].__file__)
"""


def test_the_routes_list_what_the_environment_does(http):
    env = DataCleaningEnvironment()
    assert http.get("/list_environments").json() == ["data_cleaning_env"]
    assert [split["name"] for split in http.get(f"{API}/splits").json()] == env.list_splits()
    for split in env.list_splits():

        def ask(route, split=split, **fields):
            return http.post(f"{API}/{route}", json={"split": split, **fields}).json()

        size = ask("num_tasks")["num_tasks"]
        assert size == env.num_tasks(split)
        assert ask("tasks")["tasks"] == env.list_tasks(split) == env.get_task_range(split, stop=min(size, 1000))
        assert ask("task_range", start=-1)["tasks"] == [ask("task", index=size - 1)["task"]]
    assert set(Counter(task["task"] for task in env.list_tasks("test")).values()) == {300}


def test_a_listed_task_is_the_one_that_split_and_index_start():
    env, texts = DataCleaningEnvironment(), set()
    for split in env.list_splits():
        for task in env.get_task_range(split, 3, 6):
            seen = env.reset(split=split, index=task["index"])
            assert (seen.task, seen.current_text) == (task["task"], env.reset(**task).current_text)
            texts.add(seen.current_text)
    assert len(texts) == 9


@pytest.mark.parametrize(
    ("route", "body", "status", "word"),
    [
        ("tasks", {"split": "x" * 9999}, 422, "validation"),
        ("tasks", {}, 422, "split"),
        ("task", {"split": "test", "index": 900}, 400, "899"),
        ("task", {"split": "test", "index": -1}, 400, "899"),
        ("task", {"split": "nope", "index": -1}, 422, "validation"),
        ("task_range", {"split": "train"}, 413, "1000"),
    ],
)
def test_a_bad_request_says_what_would_be_valid(http, route, body, status, word):
    reply = http.post(f"{API}/{route}", json=body)
    assert reply.status_code == status
    assert word in reply.text and len(reply.text) < 300


@pytest.mark.parametrize("index", [-1, 0])
def test_an_unknown_split_is_refused_in_process(index):
    with pytest.raises(ValueError, match="Valid splits"):
        DataCleaningEnvironment().get_task("nope", index)


def scores(rubric):
    return {name: part.last_score for name, part in rubric.named_rubrics() if part.last_score is not None}


def test_the_rubric_has_the_parts_of_the_score_once_the_episode_is_done():
    env = DataCleaningEnvironment()
    env.reset()
    env.step(action("fill_missing", "age", strategy="median"))
    assert (env.rubric.last_score, scores(env.rubric)) == (0, {})
    env.step(action("fill_missing", "salary", strategy="median"))
    assert (env.rubric.last_score, scores(env.rubric)) == (0.9, {"correctness": 1, "efficiency": 0.5, "penalty": 0})

    env.reset(task="custom", csv="id,a\n1,x\n2,y\n", clean_csv="id,a\n1,p\n2,q\n", reward="dense")
    assert (env.rubric.last_score, scores(env.rubric)) == (None, {})
    env.step(action("map_values", "a", mapping={"x": "p"}))
    assert (env.rubric.last_score, scores(env.rubric)) == (0, {})
    (kind,) = env.grade().breakdown["kinds"]
    parts = scores(env.rubric)
    assert (env.rubric.last_score, parts["precision"], parts["recall"], parts[f"recall.{kind}"]) == (0.5, 1, 0.5, 0.5)
    assert "correctness" not in parts


def test_the_rubric_reads_a_clients_observations(url):
    rubric = ScoreRubric()
    with DataCleaningHttpClient(url) as client:
        client.reset(split="train", index=0)
        seen = client.step(action("submit")).observation
    assert rubric(None, seen) == 0
    assert rubric.get_rubric("missed").last_score == seen.metadata["breakdown"]["errors_at_reset"] > 0


def find_and_play(url, folder, **env):
    # AutoEnv keeps a cache of what it found under one of these.
    env = {**os.environ, "TMPDIR": str(folder), "XDG_CACHE_HOME": str(folder), **env}
    output = subprocess.check_output([sys.executable, "-c", FIND_AND_PLAY, url], cwd=folder, env=env, text=True)
    return output.split()[-2:]


def test_autoenv_finds_the_installed_package(url, tmp_path):
    assert find_and_play(url, tmp_path)[0] == "0.9"


@pytest.mark.slow
def test_autoenv_finds_the_wheel(url, tmp_path):
    site = tmp_path / "site"
    subprocess.run(
        ["uv", "pip", "install", "-q", "--no-deps", "-p", sys.executable, "--target", site, ROOT], check=True
    )
    assert find_and_play(url, tmp_path, PYTHONPATH=str(site)) == ["0.9", str(site / "data_cleaning_env/__init__.py")]
