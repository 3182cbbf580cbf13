"""A run's folder: its settings, each episode as soon as it ends, and its summary."""

import os
import time
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import orjson

from data_cleaning_env import __version__
from data_cleaning_env.errors import BadRequest, Conflict, clip
from data_cleaning_env.evaluation.summary import Result, summarize
from data_cleaning_env.table.atomic import drafted
from data_cleaning_env.trajectories import Trajectory, check_version, read_trajectories

FORMAT, VERSION = "data-cleaning-run", 1
SETTINGS, EPISODES, FAILURES = "run.json", "episodes.jsonl", "failures.jsonl"
SUMMARY, REPORT = "summary.json", "report.html"


def new_folder(parent: Path, name: str) -> Path:
    stem = f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    parent.mkdir(parents=True, exist_ok=True)
    for attempt in count(1):
        folder = parent / (stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            folder.mkdir()
            break
        except FileExistsError:
            continue
    return folder


def write_whole(path: Path, content: bytes) -> None:
    with drafted(path) as file:
        file.write(content)


def _json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _whole_lines(path: Path) -> Iterator[bytes]:
    """A last line with no end is an episode that a kill cut short."""
    if path.exists():
        with path.open("rb") as file:
            yield from (line for line in file if line.endswith(b"\n"))


class Run:
    """Reads a folder. `settings` is whatever decides the results, with the list of `tasks` among it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            stored = orjson.loads((folder / SETTINGS).read_bytes())
        except (FileNotFoundError, NotADirectoryError, orjson.JSONDecodeError):
            raise BadRequest(f"{folder} is not the folder of a run: it has no readable {SETTINGS}.") from None
        check_version(stored, FORMAT, VERSION, str(folder / SETTINGS))
        self.settings: dict[str, Any] = stored.get("settings")
        if not isinstance(self.settings, dict) or not {"agent", "tasks"} <= self.settings.keys():
            raise BadRequest(f"{folder / SETTINGS} does not name an agent and its tasks.")
        self.results: list[Result] = []
        for path in (folder / FAILURES, folder / EPISODES):
            try:
                self.results += map(Result.of, read_trajectories(_whole_lines(path)))
            except BadRequest as error:
                raise BadRequest(f"{path}: {error}") from None

    @classmethod
    def begin(cls, folder: Path, settings: Mapping[str, Any]) -> "Run":
        """Start a run in an empty folder, or take up the one that is there if its settings are the same."""
        wanted, path = orjson.loads(_json({**settings, "release": __version__})), folder / SETTINGS
        if not path.exists():
            if any((folder / name).exists() for name in (EPISODES, FAILURES, SUMMARY, REPORT)):
                raise Conflict(f"{folder} holds results but no {SETTINGS}. Choose another folder.")
            write_whole(path, _json({"format": FORMAT, "version": VERSION, "settings": wanted}))
        run = cls(folder)
        changes = [
            f"{name} was {clip(repr(run.settings.get(name)), 200)} and is now {clip(repr(wanted.get(name)), 200)}"
            for name in {**run.settings, **wanted}
            if run.settings.get(name) != wanted.get(name)
        ]
        if changes:
            raise Conflict(f"{folder} holds a run with other settings: {'; '.join(changes)}. Choose another folder.")
        for lines in (folder / EPISODES, folder / FAILURES):
            if lines.exists():
                os.truncate(lines, sum(map(len, _whole_lines(lines))))
        return run

    def add(self, episode: Trajectory) -> None:
        with (self.folder / (FAILURES if episode.failure else EPISODES)).open("ab") as file:
            file.write(episode.line())
        self.results.append(Result.of(episode))

    def summary(self) -> dict[str, Any]:
        tasks = summarize(self.settings["tasks"], self.results)
        return {"format": "data-cleaning-summary", "version": VERSION, "settings": self.settings, "tasks": tasks}

    def save_summary(self) -> dict[str, Any]:
        write_whole(self.folder / SUMMARY, _json(summary := self.summary()))
        return summary
