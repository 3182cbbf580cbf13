"""The wire: routes, sessions, and clients that must not meet."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import httpx
import pytest
from openenv.core import GenericEnvClient, create_app
from prometheus_client.parser import text_string_to_metric_families
from starlette.testclient import TestClient
from websockets.sync.client import connect

from data_cleaning_env import (
    DataCleaningAction,
    DataCleaningEnv,
    DataCleaningEnvironment,
    DataCleaningHttpClient,
    DataCleaningObservation,
)
from data_cleaning_env.agents.loop import local_turns
from data_cleaning_env.agents.rules import RuleAgent
from data_cleaning_env.episode import Episode
from data_cleaning_env.tasks import CLASSIC, TASKS, ResetRequest
from data_cleaning_env.wire import ObservationFields

from support import action, rule_agent_sees, visitor

IMPUTE = {"action": {"operation": "impute_mean"}}


def test_the_quick_start_with_no_session_named(url):
    with visitor(url, "127.0.1.1") as curl, visitor(url, "127.0.1.2") as stranger:
        assert curl.post("/grader").json()["score"] == 0.2
        assert curl.post("/reset", json={"task": "easy"}).json()["reward"] is None
        assert stranger.post("/step", json=IMPUTE).status_code == 409
        stranger.post("/reset")
        reply = curl.post("/step", json=IMPUTE).json()
        assert list(reply) == ["observation", "reward", "done", "info"]
        assert curl.get("/state").json() == reply["observation"]
        assert reply["observation"].keys() == ObservationFields.model_fields.keys()
        assert curl.post("/baseline").json()["scores"] == dict(zip(CLASSIC, [0.9, 0.9, 0.9, 1, 1, 1], strict=True))
        assert curl.post("/grader").json()["score"] == 0.6667
        assert curl.get("/export?format=csv").text.splitlines()[0] == "name,age,city"
        assert stranger.get("/state").json()["task"] == "basic_cleaning"


def test_the_cookie_and_the_header_name_the_same_session(url):
    with httpx.Client(base_url=url) as browser, httpx.Client(base_url=url) as other:
        name = browser.post("/reset", json={"task": "easy"}).headers["X-Session-Id"]
        other.post("/reset", json={"task": "hard"})
        assert browser.get("/state").json()["task"] == "easy"
        assert other.get("/state", headers={"X-Session-Id": name}).json()["task"] == "easy"
        assert other.get("/state", headers={"X-Session-Id": "short"}).status_code == 422


def test_an_episode_started_by_name_is_out_of_reach_of_nameless_calls(url):
    with visitor(url, "127.0.1.3") as curl:
        name = curl.post("/reset").headers["X-Session-Id"]
        curl.post("/reset", json={"task": "easy"}, headers={"X-Session-Id": name})
        assert curl.post("/step", json=IMPUTE).status_code == 409


def test_steps_may_be_bare_and_may_name_their_episode(http):
    http.post("/reset", json={"task": "easy", "episode_id": "mine"})
    assert http.post("/step", json={**IMPUTE, "episode_id": "theirs"}).status_code == 409
    wrong = http.post("/step", json={"operation": "dance", "episode_id": "mine"})
    assert wrong.json()["info"] == {"error": "invalid_action"}
    assert http.post("/step", json=IMPUTE["action"]).json()["observation"]["step_count"] == 2


BAD_BODIES = ["{", "[]", '{"action": NaN}', r'{"action_type": "\ud800"}', "[" * 5000, '{"action": 1e999}']


@pytest.mark.parametrize("body", BAD_BODIES, ids=range(len(BAD_BODIES)))
def test_bad_bytes_leave_the_episode_and_the_socket_alive(url, http, body):
    http.post("/reset", json={"task": "easy"})
    assert [http.post(path, content=body).status_code for path in ("/step", "/reset")] == [422, 422]
    assert http.post("/step", json=IMPUTE).json()["observation"]["step_count"] == 1
    with connect(url.replace("http", "ws") + "/ws", proxy=None) as socket:
        frames = ['{"type": "reset"}', body, f'{{"type": "step", "data": {body}}}', '{"type": []}', '{"type": "state"}']
        replies = [socket.send(frame) or json.loads(socket.recv()) for frame in frames]
    assert [reply["type"] for reply in replies] == ["observation", "error", "error", "error", "state"]
    assert replies[-1]["data"] == replies[0]["data"]["observation"]


def test_the_routes_that_describe_the_server(http):
    assert http.get("/").json()["name"] == http.get("/metadata").json()["name"] == "data_cleaning_env"
    assert http.get("/", headers={"Accept": "text/html"}, follow_redirects=True).url.path.startswith("/web")
    assert http.get("/health").json() == {"status": "healthy"}
    assert http.get("/schema").json()["action"]["title"] == "DataCleaningAction"
    assert http.post("/mcp", json={}).json()["jsonrpc"] == "2.0"
    assert http.get("/reset").status_code == 405
    tasks = {task["id"]: task for task in http.get("/tasks").json()["tasks"]}
    assert list(tasks) == list(TASKS)
    easy = tasks["easy"]["action_schema"]["properties"]["action_type"]["enum"]
    assert easy == ["impute_mean", "impute_mode", "drop_missing_rows"]


def test_the_documented_examples_are_accepted(http):
    schemas = http.get("/openapi.json").json()["components"]["schemas"]
    for path, model in [("/reset", "ResetRequest"), ("/step", "StepRequest")]:
        assert {http.post(path, json=example).status_code for example in schemas[model]["examples"]} == {200}


@pytest.mark.parametrize("open_client", [DataCleaningHttpClient, lambda url: DataCleaningEnv(url).sync()])
def test_64_clients_at_once_see_what_each_would_see_alone(url, open_client):
    requests = [{"task": CLASSIC[at % 6], "seed": at, "episode_id": f"e{at}"} for at in range(64)]
    all_started = Barrier(len(requests), timeout=120)

    def together(fields):
        with open_client(url) as client:
            return rule_agent_sees(client, fields, all_started.wait)

    def alone(fields):
        return json.loads(json.dumps([seen for _, seen in local_turns(RuleAgent(), Episode(ResetRequest(**fields)))]))

    with ThreadPoolExecutor(len(requests)) as pool:
        assert list(pool.map(together, requests)) == list(map(alone, requests))


def test_openenvs_generic_client_finishes_an_episode(url):
    with GenericEnvClient(base_url=url).sync() as client:
        assert "impute_mean" in client.reset(task="easy").observation["metadata"]["valid_operations"]
        result = client.step({"operation": "drop_missing_rows"})
    assert (result.done, result.reward, result.observation["score"]) == (True, 1.01, 1)


def test_openenvs_stock_server_can_serve_the_environment():
    app = create_app(DataCleaningEnvironment, DataCleaningAction, DataCleaningObservation, max_concurrent_envs=2)
    with TestClient(app) as client, client.websocket_connect("/ws") as socket:
        assert client.post("/reset", json={}).json()["observation"]["task"] == "basic_cleaning"
        for kind, data in [("reset", {"task": "easy"}), ("step", action("drop_missing_rows"))]:
            socket.send_json({"type": kind, "data": data})
            reply = socket.receive_json()
    assert (reply["data"]["done"], reply["data"]["observation"]["score"]) == (True, 1)


def test_metrics_count_each_call_once(url):
    def readings():
        families = text_string_to_metric_families(httpx.get(f"{url}/metrics").text)
        wanted = {"transport": "http", "call": "/reset", "status": "422"}.items()
        samples = [sample for family in families for sample in family.samples if wanted <= sample.labels.items()]
        return Counter({(sample.name.split("_")[-1], sample.labels.get("le")): sample.value for sample in samples})

    before = readings()
    for _ in range(3):
        httpx.post(f"{url}/reset", json={"task": "none"})
    added = readings() - before
    assert added["count", None] == added["bucket", "+Inf"] == 3
    assert added["sum", None] > 0
