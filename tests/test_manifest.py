"""openenv.yaml says what the code does."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from data_cleaning_env import ENV_NAME, __version__, splits
from data_cleaning_env.agents.loop import local_turns
from data_cleaning_env.agents.oracle import OracleAgent
from data_cleaning_env.agents.reference import RandomAgent
from data_cleaning_env.episode import Episode
from data_cleaning_env.server.mcp.toolbox import list_tools
from data_cleaning_env.tasks import DEFAULT_TASK, TASKS, ResetRequest
from data_cleaning_env.tasks.generated import GENERATOR_VERSION

from support import ROOT

MANIFEST = yaml.safe_load((ROOT / "openenv.yaml").read_text())
DECLARED = MANIFEST["validation"]


def test_it_declares_every_task_and_pin():
    fields = ("id", "difficulty", "max_steps", "grader")
    assert MANIFEST["tasks"] == [{field: getattr(task, field) for field in fields} for task in TASKS.values()]
    assert (MANIFEST["name"], MANIFEST["version"]) == (ENV_NAME, __version__)
    assert DECLARED["task_distribution"]["dataset_version"] == str(GENERATOR_VERSION)
    assert DECLARED["capabilities"]["declared_task_count"] == splits.SIZES
    assert DECLARED["capabilities"]["declared_tools"] == [tool["name"] for tool in list_tools(TASKS[DEFAULT_TASK])]


@pytest.mark.parametrize("task", [task.id for task in TASKS.values() if task.family in ("classic", "generated")])
def test_rewards_stay_in_the_declared_range(task):
    low, high = DECLARED["reward"]["range"]
    request = ResetRequest(task=task, seed=2)
    for agent in (OracleAgent(request), RandomAgent(0), RandomAgent(1)):
        assert all(low <= seen["reward"] <= high for _, seen in local_turns(agent, Episode(request)))


def test_the_declared_oracle_reaches_the_top_on_a_server(url, tmp_path):
    env = {**os.environ, "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    script = ROOT / DECLARED["capabilities"]["oracle"]["location"]
    report = json.loads(subprocess.check_output(["sh", script, url], cwd=tmp_path, env=env))
    assert [task["mean_score"] for task in report["tasks"].values()] == [1, 1, 1]
    assert DECLARED["reward"]["range"][1] - DECLARED["reward"]["oracle_tolerance"] <= 1
