"""Seeded fuzzing of actions, frames and the OpenAPI document. FUZZ_EXAMPLES makes a run longer."""

import json
import os
import subprocess
import sys
from pathlib import Path

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.sync.client import connect

from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import Refusal
from data_cleaning_env.operations import GENERAL, OPERATIONS
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.display import tokens
from data_cleaning_env.tasks import CLASSIC, ResetRequest
from data_cleaning_env.view import TableView
from data_cleaning_env.wire import ActionFields, ObservationFields

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "200"))
DIRTY = "a,b,c\n1,x,2024-01-31\n1,X ,9999-12-31\n,é,\n-0.5,x,0001-01-01\n1,x,2024-01-31\n99999999999999999999,0,$1\n"
NAMES = st.sampled_from(["a", "b", "c", "age", "salary", "rating", "city", "age_group", "__all__", "", "3", "0"])
TEXTS = NAMES | st.sampled_from(["x", ".*", "(.)(.*)", r"\C", "%Y-%m-%d", "%d", r"\1", "9" * 40]) | st.text(max_size=4)
SCALARS = TEXTS | st.none() | st.booleans() | st.integers() | st.floats()
ANY_JSON = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3))


def fitting(schema, definitions):
    """Values that mostly fit a schema and mostly name real columns, so that operations get past validation."""
    if "$ref" in schema:
        return fitting(definitions[schema["$ref"].rsplit("/")[-1]], definitions)
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    if "anyOf" in schema:
        return st.one_of([fitting(option, definitions) for option in schema["anyOf"]])
    if "properties" in schema:
        fields = {name: fitting(part, definitions) for name, part in schema["properties"].items()}
        fields |= {name: NAMES for name in ("column", "other") if name in fields}
        required = {name: fields.pop(name) for name in schema.get("required", ())}
        return st.fixed_dictionaries(required, optional=fields)
    if schema["type"] == "array":
        return st.lists(fitting(schema["items"], definitions), min_size=1, max_size=2)
    return {
        "object": st.dictionaries(TEXTS | st.sampled_from("123"), TEXTS, max_size=2),
        "string": TEXTS,
        "integer": st.integers(0, 6),
        "number": st.floats(-1e15, 1e15),
        "boolean": st.booleans(),
        "null": st.none(),
    }[schema["type"]]


def actions(names):
    schemas = {name: OPERATIONS[name].schema for name in names}
    return st.one_of(
        [
            st.fixed_dictionaries({"action_type": st.just(name), "params": params})
            for name, schema in schemas.items()
            for params in [fitting(schema, schema.get("$defs"))]
        ]
        + [st.fixed_dictionaries({"action_type": st.sampled_from(names), "column": NAMES, "params": ANY_JSON})]
    )


def check_moves(episode, moves):
    for move in moves:
        before, steps = episode.table, episode.steps
        try:
            episode.step(ActionFields.parse(move))
        except Refusal:
            assert episode.steps == steps
        if episode.error or episode.steps == steps:
            assert episode.table is before
        seen = ObservationFields.model_validate_json(orjson.dumps(episode.observe()))
        assert tokens(seen.current_text) <= 1500
        # Whatever was carried from step to step must equal what a fresh look at the cells gives.
        fresh = Table([Column(c.name, c.values, c.dtype) for c in episode.table.columns], episode.table.row_ids)
        view = TableView(fresh)
        assert (seen.data_preview, seen.model_dump()["columns"]) == (view.rows[:5], view.columns)
        assert seen.quality_score == episode.referee.inspect(fresh)[1]
    assert 0 <= episode.grade().score <= 1


@settings(max_examples=EXAMPLES)
@given(st.lists(actions([name for name in GENERAL if name != "submit"]), min_size=3, max_size=10), st.booleans())
def test_no_sequence_of_repairs_damages_an_episode(moves, graded):
    clean = DIRTY.replace("X ", "x") if graded else None
    check_moves(Episode(ResetRequest(task="custom", csv=DIRTY, clean_csv=clean)), moves)


@settings(max_examples=EXAMPLES // 2)
@given(st.sampled_from(CLASSIC), st.data())
def test_no_sequence_of_classic_actions_damages_an_episode(task, data):
    episode = Episode(ResetRequest(task=task))
    check_moves(episode, data.draw(st.lists(actions(episode.task.operations), max_size=8)))


def test_every_frame_gets_one_reply_and_the_episode_lives(url):
    fields = st.dictionaries(st.sampled_from(["action", "action_type", "params", "request_id", "x"]), ANY_JSON)
    frames = st.fixed_dictionaries(
        {"type": st.sampled_from(["step", "state"]) | ANY_JSON}, optional={"data": fields | ANY_JSON}
    )
    with connect(url.replace("http", "ws") + "/ws", proxy=None) as ws:

        @settings(max_examples=EXAMPLES)
        @given(frames.map(json.dumps) | ANY_JSON.map(json.dumps) | st.text() | st.binary())
        def send(frame):
            for message in ['{"type": "reset", "data": {"episode_id": "mine"}}', frame, '{"type": "state"}']:
                ws.send(message)
            _, reply, state = (json.loads(ws.recv(timeout=30)) for _ in range(3))
            assert state["data"]["episode_id"] == "mine"
            assert state["data"]["step_count"] == (reply["type"] == "observation")

        send()


def test_schemathesis_finds_nothing(url, tmp_path):
    pytest.importorskip("schemathesis", reason="schemathesis is in the dev group")
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = ["--checks", checks, "--max-examples", str(EXAMPLES // 20), "--seed", "1", "--phases", "examples,fuzzing"]
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{url}/openapi.json", *options]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-4000:]
