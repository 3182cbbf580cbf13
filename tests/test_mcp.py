"""/mcp, through the official MCP client, OpenEnv's tool client and plain HTTP."""

import asyncio
import json
from contextlib import asynccontextmanager

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from openenv.core.mcp_client import MCPToolClient
from websockets.sync.client import connect

from data_cleaning_env.operations import EMPLOYEE, GENERAL, OPERATIONS
from data_cleaning_env.tasks import TASKS
from data_cleaning_env.tools import describe_tool

from support import serving

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
EASY = TASKS["easy"].operations
FILL_AGE, FILL_SALARY = ({"column": column, "strategy": "median"} for column in ("age", "salary"))


def wire(model):
    """The same names whichever major version of the library made the model."""
    return model.model_dump(by_alias=True, exclude_none=True)


@asynccontextmanager
async def official(url, query=""):
    async with streamable_http_client(f"{url}/mcp{query}") as streams, ClientSession(*streams[:2]) as session:
        yield session, (await session.initialize()).instructions


def rpc(http, method, session=None, query="", **params):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return http.post(f"/mcp{query}", json=body, headers={"Mcp-Session-Id": session} if session else {})


def start(http, query=""):
    return rpc(http, "initialize", query=query, **HELLO).headers["mcp-session-id"]


def call(http, session, name, **arguments):
    return rpc(http, "tools/call", session, name=name, arguments=arguments).json()["result"]


def open_sessions(http):
    return float(http.get("/metrics").text.split("\ndata_cleaning_sessions ")[1].split()[0])


def test_the_official_client_plays_to_the_score_in_isolation(url):
    async def play():
        async with official(url) as (first, brief), official(url, "?task=easy") as (second, _):
            assert "basic_cleaning" in brief
            assert [tool.name for tool in (await first.list_tools()).tools] == ["read_task", *EMPLOYEE]
            assert [tool.name for tool in (await second.list_tools()).tools] == ["read_task", *EASY]
            untouched = wire(await second.call_tool("read_task"))
            await first.call_tool("fill_missing", FILL_AGE)
            last = wire(await first.call_tool("fill_missing", FILL_SALARY))
            assert last["structuredContent"]["score"] == 0.9
            assert last["content"][0]["text"].endswith("Done, with score 0.9.")
            assert wire(await first.call_tool("fill_missing", FILL_AGE))["isError"]
            assert wire(await second.call_tool("read_task")) == untouched

    asyncio.run(play())


def test_a_client_that_tries_the_sessionless_protocol_first_falls_back(url):
    client = pytest.importorskip("mcp.client.client", reason="mcp 1 has no such client").Client

    async def play():
        async with client(f"{url}/mcp?task=basic_cleaning&seed=3") as session:
            await session.call_tool("fill_missing", FILL_AGE)
            return wire(await session.call_tool("fill_missing", FILL_SALARY))

    assert asyncio.run(play())["structuredContent"]["score"] == 0.9


@pytest.mark.parametrize("over_http", [False, True])
def test_openenvs_tool_client_plays_to_the_score_in_isolation(url, over_http):
    async def play():
        first, second = MCPToolClient(url), MCPToolClient(url)
        first.use_production_mode = second.use_production_mode = over_http
        async with first, second:
            await first.reset()
            await second.reset()
            assert [tool.name for tool in await first.list_tools()] == ["read_task", *EMPLOYEE]
            assert (await first.get_tool("fill_missing")).input_schema["required"] == ["column", "strategy"]
            await first.call_tool("fill_missing", **FILL_AGE)
            assert (await second.call_tool("fill_missing", column="nope"))["invalid"]
            assert (await first.call_tool("fill_missing", **FILL_SALARY))["score"] == 0.9
            with pytest.raises(RuntimeError, match="done"):
                await first.call_tool("fill_missing", **FILL_AGE)
            assert "'age'" in (await second.call_tool("read_task"))["text"]

    asyncio.run(play())


def test_a_reset_on_the_socket_chooses_the_task_of_an_openenv_session(url, http):
    name = rpc(http, "openenv/session/create").json()["result"]["session_id"]
    with connect(f"ws{url[4:]}/ws?session_id={name}") as socket:
        socket.send(json.dumps({"type": "reset", "data": {"task": "easy"}}))
        socket.recv()
        assert [tool["name"] for tool in rpc(http, "tools/list", session_id=name).json()["result"]["tools"]][1:] == [
            *EASY
        ]
        rpc(http, "tools/call", session_id=name, name="impute_mode")
        socket.send(json.dumps({"type": "state"}))
        assert json.loads(socket.recv())["data"]["step_count"] == 1
        socket.send(json.dumps({"type": "close"}))
        assert not list(socket)
    assert "no episode" in rpc(http, "tools/list", session_id=name).json()["error"]["message"]


@pytest.mark.parametrize("name", OPERATIONS)
def test_every_operation_is_a_typed_tool(name):
    schema = describe_tool(name)["inputSchema"]
    Draft202012Validator.check_schema(schema)
    assert list(schema["properties"]) == list(OPERATIONS[name].params.model_fields)


def test_tools_are_listed_without_a_session(http):
    tools = rpc(http, "tools/list", query="?task=repair_easy").json()["result"]["tools"]
    assert [tool["name"] for tool in tools] == ["read_task", *GENERAL]


def test_tool_output_is_the_same_whatever_the_hidden_truth_and_its_dense_reward(http):
    outputs = []
    for truth in ("Oslo", "Rome"):
        query = httpx.QueryParams(task="custom", csv="id,city\n1,x\n2,y\n", clean_csv=f"id,city\n1,{truth}\n2,y\n")
        session = start(http, f"?{query}&reward=dense")
        moved = call(http, session, "map_values", column="city", mapping={"x": "Oslo"})
        outputs.append((moved, call(http, session, "read_task"), call(http, session, "submit")))
    assert outputs[0][:2] == outputs[1][:2]
    assert [output[2]["structuredContent"]["score"] for output in outputs] == [1, 0]


def test_no_tool_restarts_an_episode(http):
    session = start(http, "?task=repair_easy&split=test&index=4")
    left = call(http, session, "read_task")["structuredContent"]["steps_remaining"]
    for spent, name in enumerate(("reset", "state", "grader", "export"), 1):
        result = call(http, session, name)
        assert (result["isError"], result["structuredContent"]["steps_remaining"]) == (True, left - spent)
    assert call(http, session, "submit")["structuredContent"]["score"] == 0
    assert call(http, session, "undo")["isError"]
    assert call(http, session, "read_task")["structuredContent"]["done"]


def test_an_mcp_session_is_out_of_reach_of_the_other_routes(url, http):
    session = start(http, "?task=easy")
    created = rpc(http, "openenv/session/create").json()["result"]["session_id"]
    for name in (session, created):
        assert http.get("/export", headers={"X-Session-Id": name}).status_code == 409
    assert http.get("/export", headers={"X-Session-Id": f"mcp {session}"}).status_code == 422
    assert "error" in rpc(http, "tools/call", session_id=session, name="read_task").json()
    with connect(f"ws{url[4:]}/ws?session_id={session}") as socket:
        socket.send(json.dumps({"type": "state"}))
        assert json.loads(socket.recv())["data"]["task"] is None
    assert "Task easy" in call(http, session, "read_task")["content"][0]["text"]


def test_sessions_share_the_servers_limits_and_give_their_slots_back():
    with serving(DATA_CLEANING_MAX_SESSIONS="2") as (url, _), httpx.Client(base_url=url, timeout=60) as http:
        assert "error" in rpc(http, "initialize").json()
        assert "repair_easy" in rpc(http, "initialize", query="?task=nope", **HELLO).json()["error"]["message"]
        assert "Valid fields" in rpc(http, "initialize", query="?tusk=easy", **HELLO).json()["error"]["message"]
        assert open_sessions(http) == 0
        first, _ = start(http), start(http)
        full = rpc(http, "initialize", **HELLO)
        assert (full.status_code, full.headers["retry-after"]) == (503, "5")
        assert http.delete("/mcp", headers={"Mcp-Session-Id": first}).status_code == 200
        assert rpc(http, "ping", first).status_code == 404
        assert rpc(http, "ping", start(http)).json()["result"] == {}


def test_a_page_of_another_site_is_refused(url, http):
    assert http.post("/mcp", json={}, headers={"Origin": "https://example.org"}).status_code == 403
    assert http.post("/mcp", json={}, headers={"Origin": url}).status_code == 200


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.sampled_from(["", "age", "x" * 5000]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["column", "y" * 5000]), inner),
    max_leaves=3,
)
MESSAGES = st.fixed_dictionaries(
    {
        "jsonrpc": st.just("2.0"),
        "method": st.sampled_from(["tools/call", "tools/list", "initialize", "ping", "openenv/session/close", "other"]),
    },
    optional={
        "id": st.just(1) | VALUES,
        "params": st.dictionaries(st.sampled_from(["name", "arguments", "session_id", "_meta", "cursor"]), VALUES),
    },
)


def test_any_message_gets_a_short_json_rpc_answer(http):
    @given(MESSAGES | VALUES, st.booleans())
    def check(message, in_session):
        reply = http.post("/mcp", json=message, headers={"Mcp-Session-Id": start(http)} if in_session else {})
        assert reply.status_code in (200, 202, 400)
        assert reply.status_code == 202 or reply.json()["jsonrpc"] == "2.0"
        assert "x" * 300 not in reply.text and "y" * 300 not in reply.text

    check()
    deep = json.loads("[" * 400 + "]" * 400)
    assert "nested" in rpc(http, "ping", start(http), _meta=deep).json()["error"]["message"]
    assert "nested" in call(http, start(http), "fill_missing", strategy=deep)["content"][0]["text"]
    assert http.post("/mcp", content=b"{").json()["error"]["code"] == -32700
