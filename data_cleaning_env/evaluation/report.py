"""One HTML page that compares runs. It has no script and loads nothing."""

from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from statistics import fmean
from typing import Any, NamedTuple

from jinja2 import Environment, StrictUndefined

from data_cleaning_env.evaluation.runs import Run
from data_cleaning_env.evaluation.summary import interval
from data_cleaning_env.evaluation.tables import HEADINGS, figure, span, task_cells
from data_cleaning_env.tasks import TASKS

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#999999")
_BINS = 50


class Entry(NamedTuple):
    label: str
    colour: str
    settings: dict[str, Any]
    tasks: dict[str, Any]


def _entries(runs: Sequence[Run]) -> list[Entry]:
    names = [run.settings["model"]["name"] if run.settings.get("model") else run.settings["agent"] for run in runs]
    entries = []
    for at, (run, name) in enumerate(zip(runs, names, strict=True)):
        label = name if names.count(name) == 1 else f"{name} ({run.folder.resolve().name})"
        entries.append(Entry(label, _COLOURS[at % len(_COLOURS)], run.settings, run.summary()["tasks"]))
    return entries


def _difference(task: str, entry: Entry, first: Entry) -> str:
    """The mean gain over the first run, on the tables that both played."""
    options = TASKS[task].options if task in TASKS else ("split", "rows")
    if entry is first or any(entry.settings.get(name) != first.settings.get(name) for name in ("release", *options)):
        return "-"
    ours, theirs = entry.tasks[task]["scores"], first.tasks[task]["scores"]
    gains = [score - theirs[seed] for seed, score in ours.items() if seed in theirs]
    if len(gains) < 2:
        return f"{gains[0]:+.3f} (1 seed)" if gains else "-"
    return f"{fmean(gains):+.3f} ({span(interval(gains, lowest=-1.0))}; {len(gains)} seeds)"


def _histogram(scores: Sequence[float]) -> list[tuple[float, float]]:
    """The middle and the relative height of each bar."""
    bins = Counter(min(_BINS - 1, int(score * _BINS)) for score in scores)
    return [((at + 0.5) / _BINS, count / max(bins.values())) for at, count in sorted(bins.items())]


def _section(task: str, entries: Sequence[Entry]) -> dict[str, Any]:
    played = [entry for entry in entries if task in entry.tasks]
    rows = [
        {
            "run": entry,
            "result": entry.tasks[task],
            "cells": task_cells(entry.tasks[task], entry.settings["tasks"][task]),
            "difference": _difference(task, entry, played[0]),
            "bars": _histogram(list(entry.tasks[task]["scores"].values())),
        }
        for entry in played
    ]
    return {
        "task": task,
        "rows": rows,
        "kinds": sorted({kind for entry in played for kind in entry.tasks[task]["kinds"]}),
    }


def render(runs: Sequence[Run]) -> bytes:
    entries = _entries(runs)
    tasks = dict.fromkeys(task for entry in entries for task in entry.tasks)
    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = templates.from_string(files(__package__).joinpath("report.html").read_text(encoding="utf-8"))
    sections = [_section(task, entries) for task in tasks]
    return template.render(runs=entries, sections=sections, headings=HEADINGS[1:], figure=figure).encode()
