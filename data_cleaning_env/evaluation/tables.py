"""A summary as Markdown tables, which read well in a terminal and can be pasted into a paper or a README."""

from collections.abc import Mapping, Sequence
from typing import Any

from data_cleaning_env.evaluation.summary import VERDICTS

HEADINGS = ("task", "episodes", "score", "95% interval", "F1", "steps", "invalid", "tokens", "provider failures")


def figure(value: float | None, style: str = ".3f") -> str:
    return "-" if value is None else format(value, style)


def span(interval: Sequence[float] | None) -> str:
    return f"{interval[0]:.3f} to {interval[1]:.3f}" if interval else "-"


def task_cells(task: Mapping[str, Any], planned: int) -> list[str]:
    """The cells under `HEADINGS`, after the first."""
    return [
        str(planned) if task["episodes"] == planned else f"{task['episodes']} of {planned}",
        figure(task["mean_score"]),
        span(task["ci95"]),
        figure(task["f1"]),
        figure(task["mean_steps"], ".1f"),
        figure(task["invalid_share"], ".1%"),
        figure(task["prompt_tokens"] + task["completion_tokens"] or None, ","),
        figure(task["provider_failures"] or None, "d"),
    ]


def _markdown(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the heading. A column with nothing in it is left out."""
    columns = [column for column in zip(*rows, strict=True) if set(column[1:]) != {"-"}]
    padded = []
    for at, column in enumerate(columns):
        width = max(map(len, column))
        cells = [cell.rjust(width) if at else cell.ljust(width) for cell in column]
        padded.append([cells[0], "-" * (width - 1) + (":" if at else "-"), *cells[1:]])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*padded, strict=True))


def summary_text(summary: Mapping[str, Any]) -> str:
    tasks, planned = summary["tasks"], summary["settings"]["tasks"]
    tables = [[HEADINGS, *[[name, *task_cells(task, planned[name])] for name, task in tasks.items()]]]
    for name, task in tasks.items():
        if task["kinds"]:
            rows = [[kind, *[str(counts[verdict]) for verdict in VERDICTS]] for kind, counts in task["kinds"].items()]
            tables.append([[f"{name}: kind of error", *VERDICTS], *rows])
    return "\n\n".join(map(_markdown, tables))
