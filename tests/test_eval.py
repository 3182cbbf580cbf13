"""`data-cleaning eval` and `report`."""

import json
import subprocess
import sys
from pathlib import Path
from threading import Barrier, Event

import pytest
from fake_provider import HANG, KEY, FakeProvider, Status, competent, script

from data_cleaning_env.cli import main
from data_cleaning_env.evaluation import pools
from data_cleaning_env.evaluation.summary import interval, t_quantile

SAMPLE = Path(__file__).parent / "samples" / "run-v1"
LLM = ("--agent", "llm", "--task", "basic_cleaning")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def provider(monkeypatch):
    with FakeProvider() as server:
        server.patch(monkeypatch)
        yield server


@pytest.fixture
def evaluate(capsys):
    def run(*words, status=0):
        assert main(["eval", "--json", *words]) == status
        printed = capsys.readouterr()
        return printed.err if status == 2 else json.loads(printed.out)["tasks"]

    return run


def lines(folder):
    return sorted(Path(folder, "episodes.jsonl").read_text().splitlines())


def seeds(folder):
    return sorted(json.loads(line)["reset"]["seed"] for line in lines(folder))


def test_intervals_match_published_values():
    quantiles = {1: 12.706, 2: 4.303, 3: 3.182, 9: 2.262, 30: 2.042, 120: 1.980}
    assert {freedom: round(t_quantile(freedom), 3) for freedom in quantiles} == quantiles
    # The mean is 0.5 and its standard error 0.1 / sqrt(3).
    assert interval([0.4, 0.5, 0.6]) == pytest.approx([0.2516, 0.7484], abs=1e-4)
    assert (interval([0.0, 1.0]), interval([0.3])) == ([0, 1], None)


def test_every_way_of_playing_saves_the_same_episodes(evaluate, url, monkeypatch):
    monkeypatch.setattr(pools, "_START_SECONDS", 0)
    common = ("--agent", "rules", "--task", "classic", "--episodes", "3")
    tasks = evaluate(*common, "--workers", "1", "--out", "alone")
    assert [(task["mean_score"], task["episodes"]) for task in tasks.values()] == [(0.9, 3)] * 3 + [(1, 3)] * 3
    assert evaluate(*common, "--workers", "2", "--out", "processes") == tasks
    assert evaluate(*common, "--url", url, "--out", "remote") == tasks
    assert lines("alone") == lines("processes") == lines("remote")


def test_reference_agents_on_a_generated_task(evaluate, url):
    common = ("--task", "repair_easy", "--episodes", "2", "--workers", "1")
    best = evaluate("--agent", "oracle", *common, "--url", url, "--out", "oracle")["repair_easy"]
    idle = evaluate("--agent", "noop", *common)["repair_easy"]
    assert (best["mean_score"], best["f1"], idle["mean_score"]) == (1, 1, 0)
    assert json.loads(lines("oracle")[1])["reset"] == {"task": "repair_easy", "seed": 1, "split": "test"}
    errors = sum(json.loads(line)["breakdown"]["errors_at_reset"] for line in lines("oracle"))
    assert sum(kind["fixed"] for kind in best["kinds"].values()) == errors
    assert {kind: n["fixed"] for kind, n in best["kinds"].items()} == {k: n["missed"] for k, n in idle["kinds"].items()}
    for folder in ("once", "again"):
        evaluate("--agent", "random", *common, "--split", "train", "--out", folder)
    assert lines("once") == lines("again")


def test_a_run_without_out_never_reuses_old_results(capsys):
    for _ in range(2):
        assert main(["eval", "--agent", "rules", "--task", "easy"]) == 0
        assert "| easy |       10 | 1.000 | 1.000 to 1.000 |" in capsys.readouterr().out
    assert len(list(Path("outputs/evals").glob("*/report.html"))) == 2


def test_model_calls_overlap_and_are_counted(evaluate, provider):
    together = Barrier(4, timeout=30)

    def answer(request):
        together.wait()
        return competent(request) if "Your steps so far" in request["messages"][1]["content"] else "Let me think."

    provider.answer = answer
    task = evaluate(*LLM, "--episodes", "4", "--retries", "0")["basic_cleaning"]
    # Three steps, one of them invalid: 0.8 + 0.2 * (1 - 3 / 4) - 0.05.
    assert (task["mean_score"], task["invalid_share"]) == (0.8, pytest.approx(1 / 3))
    assert (task["prompt_tokens"], task["completion_tokens"]) == (1200, 120)


def test_failures_are_in_no_mean_and_resuming_plays_them(evaluate, provider):
    words = (*LLM, "--episodes", "6", "--workers", "1", "--out", "run")
    provider.answer = lambda request: competent(request) if len(provider.requests) <= 5 else Status(402, KEY)
    task = evaluate(*words, status=1)["basic_cleaning"]
    assert (task["mean_score"], task["episodes"]) == (0.9, 2)
    assert task["provider_failures"] == len(provider.requests) - 5
    assert all(KEY not in path.read_text() for path in Path("run").iterdir())
    provider.answer = competent
    task = evaluate(*words)["basic_cleaning"]
    assert (task["mean_score"], task["episodes"], task["provider_failures"]) == (0.9, 6, 0)


@pytest.mark.parametrize("status", [401, 500])
def test_a_provider_that_keeps_failing_stops_the_run(evaluate, provider, status):
    provider.answer = script(Status(status))
    task = evaluate(*LLM, "--episodes", "500", "--retries", "0", status=1)["basic_cleaning"]
    assert (task["mean_score"], task["episodes"]) == (None, 0)
    assert 0 < len(provider.requests) < 100


def test_a_killed_run_resumes_without_repeating_or_losing_an_episode(evaluate, provider):
    words, stuck = (*LLM, "--episodes", "5", "--workers", "1", "--out", "run"), Event()

    def answer(request):
        return competent(request) if len(provider.requests) <= 5 else stuck.set() or HANG

    provider.answer = answer
    with subprocess.Popen([Path(sys.executable).with_name("data-cleaning"), "eval", *words]) as child:
        try:
            assert stuck.wait(60)
            assert "Another run" in evaluate(*words, status=2)
        finally:
            child.kill()
    kept = lines("run")
    assert seeds("run") == [0, 1]
    with Path("run/episodes.jsonl").open("a") as file:
        file.write(kept[0][:100])
    provider.answer, provider.requests = competent, []
    assert evaluate(*words)["basic_cleaning"]["episodes"] == 5
    assert (seeds("run"), len(provider.requests)) == ([0, 1, 2, 3, 4], 6)
    assert set(kept) < set(lines("run"))


@pytest.mark.parametrize(
    "change",
    [
        ("--agent", "rules"),
        ("--task", "easy"),
        ("--episodes", "2"),
        ("--seed", "1"),
        ("--temperature", "1"),
        ("--model", "b"),
    ],
)
def test_resuming_under_other_settings_is_refused(evaluate, provider, change):
    words = (*LLM, "--episodes", "1", "--out", "run")
    evaluate(*words)
    before = lines("run")
    assert "other settings" in evaluate(*words, *change, status=2)
    assert lines("run") == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--task", "esy"), "Valid tasks: basic_cleaning"),
        (("--task", "custom"), "data-cleaning clean"),
        (("--task", "repair_easy", "--rows", "5"), "'rows'"),
        (("--task", "easy", "--rows", "50"), "takes --rows"),
        (("--task", "easy", "--seed", str(2**63 - 1)), "'seed'"),
        (("--task", "easy", "--agent", "llm"), "No API key"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(evaluate, provider, monkeypatch, words, message):
    monkeypatch.delenv("API_KEY")
    assert message in evaluate("--agent", "rules", *words, status=2)
    assert not list(Path().iterdir())


def test_the_report_compares_runs_and_keeps_text_as_text(evaluate, provider):
    provider.answer = script(*["Hm."] * 12, Status(402, "<script>alert(1)</script>"))
    evaluate(*LLM, "--episodes", "3", "--workers", "1", "--model", "<img src=x>", "--out", "run", status=1)
    assert main(["report", str(SAMPLE), "run", "-o", "both.html"]) == 0
    page = Path("both.html").read_text()
    assert "-0.900 (-0.900 to -0.900; 2 seeds)" in page
    assert page.count("<circle") == 3
    assert all(text in page for text in ("&lt;img src=x&gt;", "&lt;script&gt;", "2 of 3"))
    assert not any(text in page for text in ("<img", "<script", "<link", "url("))


def test_a_newer_run_is_refused(capsys):
    Path("run.json").write_text((SAMPLE / "run.json").read_text().replace('"version": 1', '"version": 2'))
    assert main(["report", "."]) == 2
    assert "has version 2" in capsys.readouterr().err
