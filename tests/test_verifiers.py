"""A rollout of verifiers' OpenEnv integration, with a loopback model."""

import json
import shutil
import subprocess

import pytest
from fake_provider import FakeProvider, Handler

from data_cleaning_env import DataCleaningEnvironment
from data_cleaning_env.agents.rules import RuleAgent

from support import ROOT


class Streaming(Handler):
    """verifiers asks for a stream. This one has a single chunk."""

    def send(self, code, reply):
        choices = [{"delta": choice.pop("message"), **choice} for choice in reply["choices"]]
        chunk = json.dumps({**reply, "object": "chat.completion.chunk", "choices": choices})
        self.send_response(code)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {chunk}\n\ndata: [DONE]\n\n".encode())


@pytest.mark.slow
def test_verifiers_scores_each_rollout_with_the_sum_of_its_rewards(url, tmp_path):
    # verifiers pins its own mcp and brings its own OpenEnv, so it has a virtual environment to itself.
    command = shutil.which("vf-eval") or pytest.skip("vf-eval, of verifiers[openenv], is not on PATH")
    agents, actions = {}, {}

    def model(request):
        seen = json.loads(request["messages"][-1]["content"])["observation"]
        move = agents.setdefault(seen["task"], RuleAgent()).act(seen)
        actions.setdefault(seen["task"], []).append(move)
        return move

    with FakeProvider(model) as provider:
        provider.RequestHandlerClass = Streaming
        places = ["--client.base-url", provider.url, "--env.taskset.base-url", url, "--output-dir", tmp_path]
        arguments = ["@", ROOT / "examples/verifiers.toml", "--model", "fake-model", "--no-rich", *places]
        subprocess.run([command, *arguments], env=provider.environ(), cwd=tmp_path, check=True, timeout=600)

    episodes = [json.loads(line) for line in next(tmp_path.rglob("traces.jsonl")).read_text().splitlines()]
    assert len(episodes) == 2
    for episode in episodes:
        (trace,) = episode["traces"]
        env, fields = DataCleaningEnvironment(), trace["task"]["data"]["reset"]
        env.reset(**fields)
        steps = [env.step(move) for move in actions[fields["task"]]]
        assert steps[-1].done and steps[-1].score > 0
        assert trace["rewards"]["openenv_reward"]["score"] == pytest.approx(sum(step.reward for step in steps))
