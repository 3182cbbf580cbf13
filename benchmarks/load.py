"""Many open episodes, and small clients beside one with a huge table."""

import asyncio
import secrets
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from statistics import quantiles

import orjson

from benchmarks.harness import Figure, Server, serve
from benchmarks.players import Script, http, record, websocket
from benchmarks.tables import RECIPE, orders
from data_cleaning_env.agents.base import action
from data_cleaning_env.http_session import HttpSession

EPISODES, ROWS, NEIGHBOURS = 5000, 100_000, 8
THINK_SECONDS = 0.02


async def _open_episodes(server: Server) -> None:
    """Each has a seed of its own and is eight steps in: two looks, a removal of rows and five rewritten columns."""
    for _ in range(EPISODES):
        async with http(server.url) as send:
            first = await send("reset", {"task": "repair_medium", "seed": secrets.randbits(48)})
            names = [column["name"] for column in orjson.loads(first)["observation"]["columns"]]
            looks = [action("view_rows"), action("profile", names[1])]
            repairs = [action("format_text", name, case="upper") for name in names[-5:]]
            for move in (*looks, action("remove_duplicates"), *repairs):
                await send("step", move)


def _work_on_huge_tables(url: str) -> None:
    text = orders(ROWS, secrets.randbits(32))
    with HttpSession(url) as session:
        session.start({"task": "custom", "csv": text})
        for move in (action("view_rows", limit=ROWS), action("profile", "customer"), *RECIPE, action("undo")):
            session.move(move)
        session.export()
        session.start({"task": "repair_hard", "rows": ROWS})
        session.move(action("remove_duplicates"))
        session.grade()


async def _latencies(server: Server, scripts: list[Script]) -> list[float]:
    waits: list[float] = []
    with ProcessPoolExecutor(1) as pool:
        huge = pool.submit(_work_on_huge_tables, server.url)
        idle = server.cpu_seconds
        while server.cpu_seconds < idle + 0.03 and not huge.done():
            await asyncio.sleep(0.01)

        async def neighbour(number: int) -> None:
            async with (websocket if number % 2 else http)(server.url) as send:
                while not huge.done():
                    for kind, data in scripts[number].calls():
                        began = time.perf_counter()
                        await send(kind, data)
                        waits.append(time.perf_counter() - began)
                        await asyncio.sleep(THINK_SECONDS)

        await asyncio.gather(*map(neighbour, range(NEIGHBOURS)))
        huge.result()
    return waits


def measure() -> Iterator[Figure]:
    with serve() as server:
        asyncio.run(_open_episodes(server))
        threads = f"{server.process.num_threads()} threads"
        yield Figure(
            f"memory with {EPISODES:,} open repair_medium episodes", server.megabytes, "MB", None, 1000, threads
        )
    tasks = ("full_pipeline", "repair_easy", "repair_medium", "repair_hard")
    scripts = [record(task=tasks[at // 2], seed=at) for at in range(NEIGHBOURS)]
    with serve() as server:
        waits = [1000 * wait for wait in asyncio.run(_latencies(server, scripts))]
    detail = f"{len(waits):,} calls; the slowest took {max(waits):.0f} ms"
    yield Figure(f"others' p99 beside a {ROWS:,}-row table", quantiles(waits, n=100)[-1], "ms", None, 100, detail)
