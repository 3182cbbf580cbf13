"""Each limit gives a clear refusal and leaves the episode as it was."""

import resource
import socket
import sys
from urllib.parse import urlsplit

import httpx
import pytest

from data_cleaning_env import DataCleaningEnv, DataCleaningEnvironment, DataCleaningHttpClient
from data_cleaning_env.errors import TooLarge
from data_cleaning_env.server.launch import running
from data_cleaning_env.settings import MIB, Settings

from support import action, serving

TIGHT = Settings(
    max_body_bytes=20_000,
    max_action_bytes=2000,
    max_rows=50,
    max_columns=5,
    max_cells=120,
    max_cell_chars=100,
    max_table_chars=3000,
    max_undo=2,
)


def csv(rows, columns, cell="x"):
    return "\n".join([",".join(f"c{at}" for at in range(columns)), *[",".join([cell] * columns)] * rows])


@pytest.fixture(scope="module")
def tight():
    with running(TIGHT) as url:
        yield url


@pytest.mark.parametrize("open_client", [DataCleaningHttpClient, lambda url: DataCleaningEnv(url).sync()])
def test_input_past_each_limit_is_refused_by_name(tight, open_client):
    tables = {
        "max_body_bytes": csv(1, 2, "x" * 15_000),
        "max_rows": csv(51, 2),
        "max_columns": csv(2, 6),
        "max_cells": csv(41, 3),
        "max_cell_chars": csv(2, 2, "x" * 101),
        "max_table_chars": csv(20, 2, "x" * 90),
    }
    with open_client(tight) as client:
        before = client.reset(task="easy").observation
        for limit, text in tables.items():
            with pytest.raises((TooLarge, RuntimeError), match=limit):
                client.reset(task="custom", csv=text)
        with pytest.raises((TooLarge, RuntimeError), match="max_action_bytes"):
            client.step(action("impute_mean", "x" * 2000))
        assert client.state().model_dump() == before.model_dump()


@pytest.mark.parametrize(
    ("move", "limit"),
    [
        (action("set_cells", "c0", values={"1": "y" * 101}), "max_cell_chars"),
        (action("map_values", "c0", mapping={"x": "y" * 100}), "max_table_chars"),
        (action("derive", "c0", operator="join", operands=["c1"] * 8, separator="-" * 20), "max_cell_chars"),
    ],
)
def test_an_action_cannot_grow_a_table_past_the_limits(move, limit):
    env = DataCleaningEnvironment(TIGHT)
    before = env.reset(task="custom", csv=csv(40, 2))
    after = env.step(move)
    assert limit in after.error
    assert (after.data_preview, after.columns) == (before.data_preview, before.columns)


def test_undo_history_is_bounded():
    env = DataCleaningEnvironment(TIGHT)
    env.reset(task="custom", csv=csv(2, 2, "0"))
    for _ in range(4):
        env.step(action("rescale", "c0", offset=1))
    undone = [env.step(action("undo")) for _ in range(3)]
    assert [seen.data_preview[0]["c0"] for seen in undone] == ["3", "2", "2"]
    assert "last 2 changes" in undone[-1].error


def test_settings_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("DATA_CLEANING_MAX_ROWS", "7")
    assert Settings.from_env() == Settings(max_rows=7)
    monkeypatch.setenv("DATA_CLEANING_MAX_ROWS", "many")
    with pytest.raises(ValueError, match="DATA_CLEANING_MAX_ROWS"):
        Settings.from_env()


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_the_default_limits_hold_under_a_memory_cap():
    with serving(MALLOC_ARENA_MAX="2") as (url, server), DataCleaningHttpClient(url) as client:
        resource.prlimit(server.pid, resource.RLIMIT_DATA, (600 * MIB, 600 * MIB))
        client.reset(task="custom", csv="a,b\n" + "".join(f"{at:090},1\n" for at in range(20_000)))
        for move in [
            action("replace", "a", pattern=".", replacement="y" * 100),
            action("set_cells", "b", value="y" * 10_000, where={"test": "not_blank"}),
        ]:
            assert "max_table_chars" in client.step(move).observation.error
        with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as raw:
            raw.sendall(b"POST /reset HTTP/1.1\r\nHost: x\r\nContent-Length: 9000000000\r\n\r\n")
            assert raw.recv(100).startswith(b"HTTP/1.1 413")
        assert httpx.post(f"{url}/reset", content=(b" " * MIB for _ in range(700)), timeout=120).status_code == 413
        for bomb in [
            b'{"task": [' + b"[]," * (15 * MIB) + b"0]}",
            b'{"task": "custom", "csv": "' + b"1," * (20 * MIB) + b'"}',
        ]:
            assert httpx.post(f"{url}/reset", content=bomb, timeout=120).status_code in (413, 422)
        assert client.state().step_count == 2
