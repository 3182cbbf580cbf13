"""Saved episodes: reading, replaying and exporting them."""

import json
from pathlib import Path

import pytest
from fake_provider import KEY, FakeProvider, competent

from data_cleaning_env.agents.llm import ModelSettings
from data_cleaning_env.cli import main
from data_cleaning_env.evaluation.chat import chat_examples
from data_cleaning_env.evaluation.playing import Player
from data_cleaning_env.tasks import TASKS
from data_cleaning_env.trajectories import read_trajectories, replay

SAMPLE = Path(__file__).parent / "samples" / "run-v1" / "episodes.jsonl"
SEEDED = [task.id for task in TASKS.values() if task.family in ("classic", "generated")]


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "saved.jsonl"
    path.write_bytes(Player("rules").play({"task": "moderate_cleaning", "seed": 5}).line())
    return path


@pytest.mark.parametrize("task", SEEDED)
def test_an_episode_played_over_http_replays_in_process(url, task):
    shown = []
    played = Player("random", url=url).play({"task": task, "seed": 3}, lambda _, seen: shown.append(seen))
    (stored,) = read_trajectories([played.line()])
    again = [json.loads(json.dumps(episode.observe())) for episode in replay(stored)]
    assert [{**seen, "episode_id": 0} for seen in again[1:]] == [{**seen, "episode_id": 0} for seen in shown]
    assert again[-1]["score"] == stored.score is not None


def test_version_1_still_opens_and_replays():
    episodes = list(read_trajectories(SAMPLE.read_bytes().splitlines()))
    assert [list(replay(episode, exact=False))[-1].final.score for episode in episodes] == [0.9, 1, 0.9, 1]


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        (lambda line: None, 0, "1 of 1 episodes"),
        (lambda line: line.update(score=1), 1, "the score"),
        (lambda line: line["reset"].update(seed=6), 1, "the first observation"),
        (lambda line: line["steps"][1].update(reward=0.5), 1, "step 2's result"),
        (lambda line: line["steps"][0]["action"]["params"].update(strategy="zero"), 1, "step 1's observation"),
        (lambda line: line["steps"].pop(), 1, "the score"),
        (lambda line: line["steps"].append(line["steps"][0]), 1, "the number of steps"),
        (lambda line: line.update(version=2, steps=7), 2, "has version 2"),
        (lambda line: line.update(steps=7), 2, "Line 1 is not a trajectory"),
        (lambda line: line.clear(), 2, "not in this format"),
    ],
)
def test_check_notices_any_change(saved, capsys, change, status, message):
    change(line := json.loads(saved.read_text()))
    saved.write_text(json.dumps(line))
    assert main(["trajectories", "check", str(saved)]) == status
    assert message in "".join(capsys.readouterr())


def test_examples_hold_the_prompts_that_the_model_saw_and_no_invalid_step():
    with FakeProvider(lambda request: "Hm." if len(provider.requests) == 2 else competent(request)) as provider:
        played = Player("llm", ModelSettings(provider.url, key=KEY)).play({"task": "moderate_cleaning"})
    examples = chat_examples(played)
    assert [example["step"] for example in examples] == [1, 3, 4, 5, 6]
    for example in examples:
        *prompt, answer = example["messages"]
        assert prompt == provider.requests[example["step"] - 1]["messages"]
        assert json.loads(answer["content"])["action_type"] == competent({"messages": prompt})["action_type"]


def test_export_filters_by_score_and_a_failed_one_loses_nothing(saved, tmp_path):
    output = tmp_path / "chat.jsonl"
    export = ["trajectories", "export", str(saved), str(SAMPLE.parent), "--min-score", "1", "-o"]
    assert main([*export, str(output)]) == 0
    before = output.read_text(), saved.read_text()
    assert [json.loads(line)["task"] for line in before[0].splitlines()] == ["easy"] * 4
    assert main([*export, str(saved)]) == 2
    assert (output.read_text(), saved.read_text()) == before
    saved.write_text(before[1].replace('"score":0.9', '"score":1.0'))
    assert main([*export, str(output)]) == 2
    assert (output.read_text(), sorted(tmp_path.iterdir())) == (before[0], [output, saved])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_hugging_face_datasets_loads_the_export(saved, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    datasets = pytest.importorskip("datasets")
    output = str(tmp_path / "chat.jsonl")
    assert main(["trajectories", "export", str(saved), str(SAMPLE), "-o", output]) == 0
    loaded = datasets.load_dataset("json", data_files=output, split="train", cache_dir=str(tmp_path))
    assert len(loaded) == 5 + 8
    assert [message["role"] for message in loaded[0]["messages"]] == ["system", "user", "assistant"]
