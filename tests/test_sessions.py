"""Slots, expiry, retries and shutdown, on real servers."""

import asyncio
import json
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
from websockets.sync.client import connect

from data_cleaning_env import DataCleaningEnv, DataCleaningHttpClient
from data_cleaning_env.errors import Conflict, ServerFull
from data_cleaning_env.server.launch import running
from data_cleaning_env.settings import Settings

from support import ROOT, action, serving, visitor

IMPUTE = action("impute_mean")


def open_socket(url):
    return connect(url.replace("http", "ws") + "/ws", proxy=None, max_size=None)


def ask(connection, kind, **data):
    connection.send(json.dumps({"type": kind, "data": data}))
    return json.loads(connection.recv())


def wait_for_metric(url, line):
    for _ in range(1200):
        if line in httpx.get(f"{url}/metrics").text:
            return
        time.sleep(0.05)
    pytest.fail(f"never saw {line}")


def test_a_full_server_refuses_newcomers_and_keeps_episodes_in_play():
    with running(Settings(max_sessions=2)) as url, ExitStack() as stack:
        player, thinker, newcomer = (stack.enter_context(DataCleaningHttpClient(url)) for _ in range(3))
        player.reset(task="easy")
        player.step(IMPUTE)
        thinker.reset(task="easy")
        refused = httpx.post(f"{url}/reset")
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
        assert ask(stack.enter_context(open_socket(url)), "reset")["data"]["code"] == "CAPACITY_REACHED"
        assert thinker.step(IMPUTE).observation.step_count == 1
        assert player.step(action("impute_mode")).done
        # A finished episode makes way, and its owner is not handed the default task's grade instead.
        newcomer.reset()
        with pytest.raises(Conflict, match="gone"):
            player.grade()


def test_health_probes_lock_nobody_out():
    with running(Settings(max_sessions=3)) as url, visitor(url, "127.0.1.1") as probe, ExitStack() as stack:
        for _ in range(2):
            assert {probe.post("/reset", json={}).status_code for _ in range(10)} == {200}
            player = stack.enter_context(DataCleaningHttpClient(url))
            player.reset(task="easy")
            assert {probe.post("/reset", json={}).status_code for _ in range(10)} == {200}
            assert player.step(IMPUTE).observation.step_count == 1


def test_named_sessions_that_never_play_make_way_after_a_while():
    with running(Settings(max_sessions=1, unplayed_seconds=0)) as url, DataCleaningHttpClient(url) as player:
        httpx.post(f"{url}/reset", headers={"X-Session-Id": "a-probe-with-a-name"})
        assert player.reset().observation.task == "basic_cleaning"


def test_memory_is_a_limit_too_and_a_refused_reset_keeps_the_old_episode():
    with running(Settings(max_memory_bytes=1_000_000)) as url, DataCleaningHttpClient(url) as client:
        client.reset(task="easy")
        with pytest.raises(ServerFull, match="max_memory_bytes"):
            client.reset(task="repair_medium", rows=2000)
        assert client.step(IMPUTE).observation.error is None


def test_finished_episodes_make_way_for_one_that_grows():
    with running(Settings(max_memory_bytes=1_000_000)) as url, DataCleaningHttpClient(url) as client:
        client.reset(task="custom", csv="a,b\n" + "".join(f"x{at},1\n" for at in range(100)))
        for _ in range(30):
            headers = {"X-Session-Id": httpx.post(f"{url}/reset", json={"task": "easy"}).headers["X-Session-Id"]}
            httpx.post(f"{url}/step", json=action("drop_missing_rows"), headers=headers)
        for _ in range(3):
            assert client.step(action("replace", "a", pattern="^", replacement="y" * 1000)).observation.error is None


def test_a_lost_episode_is_not_given_the_default_grade(url):
    with DataCleaningHttpClient(url) as client:
        client.reset(task="easy")
        client.call("DELETE", "/session")
        with pytest.raises(Conflict, match="gone"):
            client.grade()


def test_the_reply_to_an_abandoned_call_is_not_taken_for_the_next(url):
    async def play():
        async with DataCleaningEnv(url) as env:
            with pytest.raises(asyncio.TimeoutError):
                await asyncio.wait_for(env.reset(task="repair_medium", rows=30_000), 0.02)
            return (await env.reset(task="easy")).observation.task, (await env.step(IMPUTE)).observation.step_count

    assert asyncio.run(play()) == ("easy", 1)


def test_idle_sessions_expire_and_say_so():
    with running(Settings(idle_seconds=1)) as url, DataCleaningHttpClient(url) as client, open_socket(url) as ws:
        client.reset()
        ask(ws, "reset")
        wait_for_metric(url, "data_cleaning_sessions 0.0")
        wait_for_metric(url, "data_cleaning_session_bytes 0.0")
        with pytest.raises(Conflict, match="gone"):
            client.step(IMPUTE)
        assert "gone" in ask(ws, "step", **IMPUTE)["data"]["message"]
        assert ask(ws, "reset")["type"] == "observation"


def test_a_killed_client_frees_its_slot():
    with running() as url, open_socket(url) as ws:
        ask(ws, "reset")
        wait_for_metric(url, "data_cleaning_sessions 1.0")
        ws.socket.shutdown(socket.SHUT_RDWR)
        wait_for_metric(url, "data_cleaning_sessions 0.0")


def test_a_retried_step_applies_once(http):
    http.post("/reset", json={"task": "easy"})
    first, second = ({"action": action(name), "request_id": name} for name in ("impute_mean", "impute_mode"))
    assert http.post("/step", json=first).json() == http.post("/step", json=first).json()
    assert http.post("/step", json={**second, "request_id": "impute_mean"}).status_code == 409
    assert http.post("/step", json=second).json() == http.post("/step", json=second).json()
    assert http.post("/step", json=first).status_code == 409
    assert http.get("/state").json()["step_count"] == 2
    http.post("/reset")
    deep = '{"action_type": "x", "request_id": "r", "metadata": {"a": ' + "[" * 1000 + "]" * 1000 + "}}"
    assert [http.post("/step", content=deep).json()["observation"]["step_count"] for _ in range(2)] == [1, 1]


def test_requests_at_once_on_one_session_apply_in_turn(http):
    http.post("/reset", json={"task": "custom", "csv": "id,n\n" + "".join(f"r{at},0\n" for at in range(5000))})
    add_one = action("rescale", "n", offset=1)
    with ThreadPoolExecutor(12) as pool:
        seen = [
            reply.json()["observation"] for reply in pool.map(lambda _: http.post("/step", json=add_one), range(12))
        ]
    assert sorted((step["step_count"], int(step["data_preview"][0]["n"])) for step in seen) == [
        (n, n) for n in range(1, 13)
    ]


def test_a_users_table_is_reached_only_by_name_and_stays_out_of_metrics(url):
    with visitor(url, "127.0.1.9") as curl:
        curl.post("/reset")
        name = curl.post("/reset", json={"task": "custom", "csv": "secret,n\nclassified,1\n"}).headers["X-Session-Id"]
        assert [curl.get("/export").status_code, curl.get("/state").json()["task"]] == [409, None]
        curl.post("/step", json=action("classified", "secret"), headers={"X-Session-Id": name})
        assert "classified" in curl.get("/export", headers={"X-Session-Id": name}).text
        assert "classified" not in curl.get("/metrics").text


def test_sigterm_finishes_the_calls_in_flight():
    big = {"task": "repair_hard", "seed": 1, "rows": 30_000}
    with serving() as (url, server), open_socket(url) as ws, ThreadPoolExecutor() as pool:
        over_http = pool.submit(httpx.post, f"{url}/reset", json=big, timeout=120)
        over_ws = pool.submit(ask, ws, "reset", **{**big, "seed": 2})
        wait_for_metric(url, "data_cleaning_sessions 2.0")
        server.send_signal(signal.SIGTERM)
        assert (over_http.result().status_code, over_ws.result()["type"]) == (200, "observation")


def test_several_workers_on_one_port_refuse_to_start():
    command = [sys.executable, "-m", "uvicorn", "server.app:app", "--port", "0", "--workers", "2"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as uvicorn:
        verdict = next(line for line in uvicorn.stderr if "startup complete" in line or "RuntimeError:" in line)
        uvicorn.terminate()
    assert "one worker" in verdict


@pytest.mark.slow
def test_a_client_that_blocks_for_two_minutes_keeps_its_episode(url):
    with DataCleaningHttpClient(url) as client:
        # A stopped process answers no pings, like one that is busy generating.
        code = (
            "import os, signal, sys; from data_cleaning_env import DataCleaningEnv\n"
            "with DataCleaningEnv(sys.argv[1]).sync() as env:\n"
            "    env.reset(task='easy'); print(flush=True); os.kill(os.getpid(), signal.SIGSTOP)\n"
            "    print(env.step({'operation': 'drop_missing_rows'}).done)"
        )
        client.reset(task="easy")
        with subprocess.Popen([sys.executable, "-c", code, url], stdout=subprocess.PIPE, text=True) as blocked:
            blocked.stdout.readline()
            time.sleep(125)
            blocked.send_signal(signal.SIGCONT)
            assert blocked.stdout.read() == "True\n"
        assert client.step(IMPUTE).observation.step_count == 1
