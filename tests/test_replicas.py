"""Two replicas behind real nginx, with the configuration that the project ships."""

import shutil
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from threading import Barrier

import httpx
import pytest

from data_cleaning_env import DataCleaningEnv, DataCleaningHttpClient
from data_cleaning_env.errors import Conflict
from data_cleaning_env.tasks import CLASSIC

from support import ROOT, action, rule_agent_sees, serving, visitor

pytestmark = pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")


@pytest.fixture
def cluster(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        front = f"127.0.0.1:{probe.getsockname()[1]}"
    with serving() as first, serving() as second:
        text = (ROOT / "deploy/nginx.conf").read_text().replace("127.0.0.1:7860", front)
        for port, (url, _) in [(7861, first), (7862, second)]:
            text = text.replace(f"127.0.0.1:{port}", url.removeprefix("http://"))
        (tmp_path / "nginx.conf").write_text(text)
        with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "errors"]) as nginx:
            try:
                while nginx.poll() is None:
                    with suppress(httpx.ConnectError):
                        httpx.get(f"http://{front}/health").raise_for_status()
                        break
                    time.sleep(0.05)
                yield f"http://{front}", first, second
            finally:
                nginx.terminate()


def test_200_clients_get_what_one_server_gives(cluster, url):
    requests = [{"task": CLASSIC[at % 6], "seed": at, "episode_id": f"e{at}"} for at in range(200)]

    def results(address):
        all_started = Barrier(len(requests), timeout=120)

        def play(fields):
            with DataCleaningHttpClient(address) if fields["seed"] % 4 else DataCleaningEnv(address).sync() as client:
                return rule_agent_sees(client, fields, all_started.wait)

        with ThreadPoolExecutor(len(requests)) as pool:
            return list(pool.map(play, requests))

    assert results(cluster[0]) == results(url)
    for replica, _ in cluster[1:]:
        metrics = httpx.get(f"{replica}/metrics").text
        assert 'call="/step"' in metrics
        assert 'call="step"' in metrics


def test_an_id_from_a_nameless_reset_finds_its_replica(cluster):
    with visitor(cluster[0], "127.0.0.1") as curl:
        for number in range(12):
            name = curl.post("/reset", json={"episode_id": f"e{number}"}).headers["X-Session-Id"]
            for headers in [{}, {"X-Session-Id": name}, {"Cookie": f"data_cleaning_session={name}"}]:
                assert curl.get("/state", headers=headers).json()["episode_id"] == f"e{number}"


def test_killing_a_replica_ends_only_its_own_episodes(cluster):
    front, (survivor, _), (_, victim) = cluster
    with ExitStack() as stack:
        clients = [stack.enter_context(DataCleaningHttpClient(front)) for _ in range(30)]
        for client in clients:
            client.reset(task="easy")
        direct = stack.enter_context(httpx.Client(base_url=survivor))
        safe = [direct.get("/state", headers={"X-Session-Id": c.session_id}).json()["task"] for c in clients]
        assert set(safe) == {"easy", None}
        victim.kill()
        victim.wait()
        for client, survives in zip(clients, safe, strict=True):
            if not survives:
                with pytest.raises(Conflict, match="gone"):
                    client.step(action("drop_missing_rows"))
                client.reset(task="easy")
            assert client.step(action("drop_missing_rows")).observation.score == 1
