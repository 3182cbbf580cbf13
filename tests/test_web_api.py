"""The calls behind the page, against a real server."""

import io
import re
import secrets
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import orjson
import pytest

from data_cleaning_env.operations import OPERATIONS
from data_cleaning_env.recipes import Recipe
from data_cleaning_env.server.web.forms import forms
from data_cleaning_env.table.reading import read_bytes
from data_cleaning_env.tasks import CLASSIC
from data_cleaning_env.trajectories import read_trajectories, replay

from support import action, serving

FILE = b"name,city,pay\nAda,Boston,10\nBen,boston ,9\nCleo,Denver,100\nDev,Boston,\nAda,Boston,10\n"
SUBMIT = action("submit")


def call(http, name, body=None):
    reply = http.post(f"/web/api/{name}", **{"content" if isinstance(body, bytes) else "json": body or {}})
    assert reply.status_code == 200, reply.text
    return reply.json()


def download(http, what):
    return http.get("/web/api/download", params={"what": what}).raise_for_status().content


def watch(http):
    while not ((seen := call(http, "advance"))["result"] or seen["agent_finished"]):
        pass
    return seen


def rows(http, **view):
    return call(http, "rows", {"view": view, "limit": 200})["rows"]


def ids(http, **view):
    return [row["id"] for row in rows(http, **view)]


@pytest.mark.parametrize("path", ["/web", "/web/"])
def test_the_page_names_only_files_that_are_served(http, path):
    page = http.get(path)
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors" not in policy
    links = [page.url.join(link) for link in re.findall(r'(?:href|src)="([^"]+)"', page.text)]
    assert len(links) > 10
    assert {(link.host, http.get(link).status_code) for link in links} == {(page.url.host, 200)}
    assert http.get(path, headers={"If-None-Match": page.headers["etag"]}).status_code == 304


def test_the_grid_and_the_graded_interface_cannot_reach_each_other(http):
    http.post("/reset", json={"task": "repair_easy"}).raise_for_status()
    assert http.get("/web/api/state").json() is None
    assert http.post("/web/api/rows", json={}).status_code == 409
    http.delete("/session")
    call(http, "start", {"task": "repair_easy"})
    assert http.post("/step", json=SUBMIT).status_code == 409
    assert http.get("/export", headers={"X-Session-Id": f"web {http.headers['X-Session-Id']}"}).status_code == 422


def test_a_cookie_alone_names_no_session_of_the_page(url):
    with httpx.Client(base_url=url) as client:
        client.post("/reset").raise_for_status()
        assert client.post("/web/api/start", json={}).status_code == 422


def test_the_truth_and_the_seed_are_shown_only_at_the_end(http):
    first = call(http, "start", {"task": "repair_easy"})
    column = first["columns"][1]["name"]
    before = [first, call(http, "step", action("set_cells", column, value="ruined", rows=list(range(1, 21))))]
    before += [rows(http), call(http, "inspect", {"column": column, "row": 1})]
    assert [ids(http, show=verdict) for verdict in ("fixed", "missed", "damaged")] == [[], [], []]
    assert before[1]["history"][0]["net_repair"] is None
    assert http.post("/web/api/code", json={"url": ""}).status_code == 409
    assert http.get("/web/api/download?what=trajectory").status_code == 409
    text = orjson.dumps(before).decode() + download(http, "recipe").decode()
    end = call(http, "step", SUBMIT)
    assert end["history"][0]["net_repair"] < 0
    for secret in (end["result"]["origin"]["seed"], '"expected"', '"verdict"'):
        assert secret not in text
        assert secret in orjson.dumps([end, rows(http)]).decode()


@pytest.mark.parametrize("seed", [1, 2])
def test_the_marked_cells_add_up_to_the_breakdown(http, seed):
    first = call(http, "start", {"task": "repair_medium", "seed": seed, "rows": 80})
    for _ in range(6):
        call(http, "advance")
    call(http, "step", action("set_cells", first["columns"][1]["name"], value="ruined", rows=ids(http)[:5]))
    call(http, "step", action("delete_rows", rows=ids(http)[10:13]))
    breakdown = call(http, "step", SUBMIT)["result"]["breakdown"]
    for verdict in ("fixed", "missed", "damaged"):
        marks = [mark for row in rows(http, show=verdict) for mark in (row, *row["cells"])]
        assert sum(mark.get("verdict") == verdict for mark in marks) == breakdown[verdict] > 0


def test_views_filter_and_sort_without_spending_a_step(http):
    call(http, "upload?name=a.csv", FILE)
    assert ids(http, sort="pay") == [2, 1, 5, 3, 4]
    assert ids(http, search="BOST", sort="name", descending=True) == [4, 2, 1, 5]
    assert ids(http, where=[{"column": "city", "value": ["Denver", "boston "]}]) == [2, 3]
    assert ids(http, show="duplicates") == [5]
    assert call(http, "try_out", action("format_text", "city", case="title"))["cells"] == 1
    assert http.get("/web/api/state").json()["history"] == []
    call(http, "step", action("format_text", "city", case="title"))
    call(http, "step", action("drop_duplicates"))
    changed, removed = rows(http, show="changed")
    assert changed["cells"][1] == {"text": "Boston", "old": "boston "}
    assert (removed["id"], removed["removed"]) == (5, True)


def test_the_history_follows_undo(http):
    call(http, "upload?name=a.csv", FILE)
    moves = [action("format_text", "city"), action("format_text", "name"), action("drop_duplicates"), action("nope")]
    history = [call(http, "step", move) for move in moves][-1]["history"]
    assert [move["undos"] for move in history] == [2, 0, 1, 0]
    history = call(http, "step", action("undo"))["history"]
    assert [(move["undos"], move["undone"]) for move in history[:3]] == [(1, False), (0, False), (0, True)]


@pytest.mark.parametrize("task", CLASSIC)
def test_the_first_offer_for_each_issue_solves_a_classic_task(http, task):
    seen = call(http, "start", {"task": task})
    while not seen["result"]:
        issue = next(issue for issue in seen["pending"] if not issue["depends_on"])
        column = issue["column"] if issue["column"] in [column["name"] for column in seen["columns"]] else None
        offers = {o["operation"]: o["params"] for o in call(http, "inspect", {"column": column})["offers"] if o["fits"]}
        name = next(name for name in issue["remedies"] if name in offers)
        seen = call(http, "step", action(name, **offers[name]))
    assert seen["result"]["score"] >= 0.9


def test_the_first_offer_suits_what_a_column_looks_like(http):
    text = "code,day,pay,city\n007,31/01/2024,$5,Rome\n012,2024-02-01,6,rome\n120,13/02/2024,7,Rome\n"
    columns = call(http, "upload?name=a.csv", text.encode())["columns"]
    assert [column["kind"] for column in columns] == ["text", "date", "number", "text"]
    for column in columns:
        first = call(http, "inspect", {"column": column["name"]})["offers"][0]
        call(http, "step", action(first["operation"], **first["params"]))
    cleaned = text.replace("2024-02-01", "01/02/2024").replace("$", "").replace("rome", "Rome")
    assert download(http, "csv").decode() == cleaned


def test_every_parameter_has_a_field():
    assert {name: {field["name"] for field in form["fields"]} for name, form in forms().items()} == {
        name: set(operation.params.model_fields) for name, operation in OPERATIONS.items()
    }


def test_the_agent_leaves_a_file_whole_and_open(http):
    call(http, "upload?name=a.csv", FILE)
    seen = watch(http)
    assert (seen["rows"], seen["result"]) == (5, None)
    assert not call(http, "step", action("drop_duplicates"))["agent_finished"]
    cleaned = list(read_bytes(download(http, "xlsx")).table.rows())
    *_, replayed = Recipe.loads(download(http, "recipe")).run(read_bytes(FILE).table)
    assert len(cleaned) == 4
    assert list(replayed.rows()) == cleaned


def test_a_saved_trajectory_replays_exactly_and_can_be_stepped_through(http):
    call(http, "start", {"task_id": "repair_easy"})
    tables = [rows(http)]
    while not (seen := call(http, "advance"))["result"]:
        tables.append(rows(http))
    saved = download(http, "trajectory")
    *_, episode = replay(next(read_trajectories(io.BytesIO(saved))))
    assert episode.final.score == seen["result"]["score"]
    assert len(call(http, "open_record", saved)["record"]["steps"]) == len(tables)
    for step in (len(tables) - 1, 1, 0):
        call(http, "seek", {"step": step})
        assert rows(http) == tables[step]
    assert call(http, "seek", {"step": 999})["result"] == seen["result"]


def test_overlapping_calls_never_play_one_choice_twice(http):
    call(http, "start", {"task": "full_pipeline"})
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: http.post("/web/api/advance"), range(12)))
    assert {reply.status_code for reply in replies} <= {200, 409}
    assert watch(http)["result"]["score"] == 0.9


@pytest.mark.parametrize(
    ("language", "own_file"),
    [("curl", False), ("curl", True), ("python", True), pytest.param("python", False, marks=pytest.mark.slow)],
)
def test_the_copied_code_plays_the_same_episode(http, url, tmp_path, language, own_file):
    if language == "curl" and not all(map(shutil.which, ["bash", "curl", *["jq"] * own_file])):
        pytest.skip("needs bash, curl and, for a file, jq")
    first = call(http, "upload?name=a.csv", FILE) if own_file else call(http, "start", {"task": "repair_easy"})
    call(http, "step", action("map_values", first["columns"][0]["name"], mapping={"it's $(exit 1) \\n é\n": '"'}))
    seen = watch(http)
    score = (seen if seen["result"] else call(http, "step", SUBMIT))["result"]["score"]
    (tmp_path / "original.csv").write_bytes(download(http, "original"))
    command = [sys.executable if language == "python" else "bash", "-c", call(http, "code", {"url": url})[language]]
    printed = orjson.loads(subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout)
    assert (printed if language == "python" else printed["score"]) == score > 0


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("upload?name=a.xlsx", b"PK\x03\x04junk"),
        ("upload?name=a.csv", b"only,a,header\n"),
        ("open_record", b""),
        ("open_record", FILE),
        ("start", b'{"task": "nope"}'),
        ("step", b'{"column": 3}'),
        ("seek", b'{"step": 1}'),
        ("rows", b'{"view": {"sort": "nope"}}'),
        ("rows", b'{"limit": 1000000}'),
        ("inspect", b'{"column": "nope"}'),
    ],
)
def test_bad_input_is_refused_and_loses_nothing(http, name, body):
    call(http, "upload?name=a.csv", FILE)
    before = call(http, "step", action("drop_duplicates"))
    reply = http.post(f"/web/api/{name}", content=body)
    assert reply.status_code in (409, 422)
    assert reply.json()["detail"]
    assert http.get("/web/api/state").json() == before


def test_a_table_with_no_rows_left_can_still_be_shown(http):
    call(http, "upload?name=a.csv", FILE)
    assert call(http, "step", action("delete_rows", rows=[1, 2, 3, 4, 5]))["rows"] == 0
    assert call(http, "inspect", {"column": "pay", "row": 2})["cell"]["removed"]
    assert watch(http)["agent_finished"]


def test_what_the_page_keeps_is_counted_and_expires():
    session = {"X-Session-Id": secrets.token_hex(16)}
    with serving(DATA_CLEANING_IDLE_SECONDS="2") as (url, _), httpx.Client(base_url=url, headers=session) as http:

        def held():
            return float(re.search(r"^data_cleaning_session_bytes (.+)", http.get("/metrics").text, re.M)[1])

        call(http, "start", {"task": "basic_cleaning"})
        before = held()
        call(http, "step", action("nope", text="x" * 100_000))
        assert held() > before + 100_000
        deadline = time.monotonic() + 30
        while held() and time.monotonic() < deadline:
            time.sleep(0.1)
        assert (held(), http.get("/web/api/state").json()) == (0, None)
