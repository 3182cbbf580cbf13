"""Start-up: ours in the image's dependency set, against the stock server as `pip install openenv-core` leaves it."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.harness import BIN, ROOT, Figure, run, serve, stock

ROUNDS = 5


def _install(folder: Path, *arguments: str) -> Path:
    subprocess.run(["uv", "venv", "-q", "--python", BIN / "python", folder], check=True)
    install = ["uv", "pip", "install", "-q", "--compile-bytecode", "--python", str(folder), *arguments]
    subprocess.run(install, cwd=ROOT, check=True)
    return folder / "bin"


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        ours = _install(Path(folder, "ours"), "--constraint", "requirements.txt", ".")
        theirs = _install(Path(folder, "stock"), "--no-config", "openenv-core")
        seconds, megabytes, helps = [], [], []
        for _ in range(ROUNDS):
            for command in ([ours / "server"], stock(theirs / "python")):
                with serve(command) as server:
                    seconds.append(server.seconds_to_health)
                    megabytes.append(server.megabytes)
            helps.append(run(ours / "data-cleaning", "--help").seconds)
    for name, unit, readings in (("time to a healthy server", "s", seconds), ("idle memory", "MB", megabytes)):
        mine, stocks = median(readings[::2]), median(readings[1::2])
        yield Figure(name, mine / stocks, "x", at_most=0.5, detail=f"{mine:.1f} against {stocks:.1f} {unit}")
    yield Figure("data-cleaning --help", median(helps), "s", at_most=0.4)
