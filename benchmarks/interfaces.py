"""One client through each interface, on a small and a large table. Times are on the clock and include the client."""

import asyncio
import secrets
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import BIN, Figure, run, serve
from benchmarks.players import TRANSPORTS, Script, Transport, mcp, record
from benchmarks.replay import write_case
from data_cleaning_env import DataCleaningEnvironment

# Each case with its reset fields and its number of episodes.
CASES: dict[str, tuple[dict[str, str | int], int]] = {
    "repair_medium": ({"task": "repair_medium"}, 30),
    "repair_medium at 100,000 rows": ({"task": "repair_medium", "rows": 100_000}, 1),
}


def _in_process(scripts: list[Script]) -> float:
    env, began = DataCleaningEnvironment(), time.perf_counter()
    for script in scripts:
        env.reset(**script.reset)
        for action in script.actions:
            env.step(action)
    return time.perf_counter() - began


async def _remote(transport: Transport, url: str, scripts: list[Script]) -> float:
    async with transport(url) as send:
        await send("reset", {"task": "easy"})
        began = time.perf_counter()
        for script in scripts:
            for kind, data in script.calls():
                await send(kind, data)
        return time.perf_counter() - began


def measure() -> Iterator[Figure]:
    for case, (fields, episodes) in CASES.items():
        # Another process records, so that no interface finds its starting table in a cache.
        with ProcessPoolExecutor(1) as pool:
            jobs = [pool.submit(record, **fields, seed=secrets.randbits(48)) for _ in range(episodes)]
        scripts = [job.result() for job in jobs]
        calls = sum(len(script.observations) for script in scripts)
        yield Figure(f"{case}, in process", 1000 * _in_process(scripts) / calls, "ms", detail="a call")
        for name, transport in {**TRANSPORTS, "MCP": mcp}.items():
            with serve() as server:
                seconds = asyncio.run(_remote(transport, server.url, scripts))
            yield Figure(f"{case}, {name}", 1000 * seconds / calls, "ms", detail="a call")
    with TemporaryDirectory() as folder:
        usage = {}
        for rows in (200, 10_000, 100_000):
            _, dirty = write_case(folder, rows)
            usage[rows] = run(BIN / "data-cleaning", "clean", dirty, "-o", Path(folder, f"{rows}.out.csv"))
            yield Figure(f"data-cleaning clean, {rows:,} x 20", usage[rows].seconds, "s", at_most=30)
    yield Figure("its peak memory at 100,000 rows", usage[100_000].megabytes, "MB", at_most=1000)
    yield Figure(
        "its time at 100,000 rows, against 10,000", usage[100_000].seconds / usage[10_000].seconds, "x", at_most=13
    )
