"""What the page shows of the tasks and of an episode."""

from collections.abc import Mapping
from typing import Any

import orjson

from data_cleaning_env.errors import InvalidAction, TooLarge, clip
from data_cleaning_env.operations import OPERATIONS, Finding
from data_cleaning_env.server.web.columns import summary
from data_cleaning_env.server.web.grid import position
from data_cleaning_env.server.web.offers import remedies
from data_cleaning_env.server.web.play import Play
from data_cleaning_env.tasks import Task, pairs
from data_cleaning_env.trajectories import Step
from data_cleaning_env.view import describe_change
from data_cleaning_env.wire import ActionFields

_PARAMS_CHARS, _REPLY_CHARS, _DOUBTS = 160, 2000, 30


def task_card(task: Task) -> dict[str, Any]:
    missing = task.family == "public" and not all((pairs.data_dir() / task.id / f).is_file() for f in pairs.FILES)
    return {
        "id": task.id,
        "family": task.family,
        "difficulty": task.difficulty,
        "description": pairs.PAIRS[task.id].subject if task.family == "public" else task.description,
        "max_steps": task.max_steps,
        "options": [*task.options, *(["seed"] if task.family in ("classic", "generated") else [])],
        "available": not missing,
    }


def _label(step: Step) -> dict[str, Any]:
    action = ActionFields.parse(step.action)
    params = ", ".join(
        f"{name}={orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS).decode()}"
        for name, value in (action.params or {}).items()
    )
    column = action.column if action.column != "__all__" else None
    return {
        "operation": clip(action.action_type),
        "column": column and clip(column),
        "params": clip(params, _PARAMS_CHARS),
        "invalid": step.invalid,
    }


def _history(play: Play) -> list[dict[str, Any]]:
    done = play.episode.done
    undos = {id(move): len(play.undoable) - at for at, move in enumerate(play.undoable)}
    return [
        {
            **_label(move.step),
            "player": move.player,
            "summary": move.report.partition("\n")[0],
            "reward": move.step.reward,
            "quality": move.quality,
            "net_repair": move.net_repair if done else None,
            "undone": move.undone,
            "undos": 0 if done else undos.get(id(move), 0),
        }
        for move in play.moves
    ]


def _result(play: Play) -> dict[str, Any] | None:
    final = play.episode.final
    if final is None:
        return None
    # As text, because JavaScript would round a large seed.
    return {**final._asdict(), "origin": {name: str(value) for name, value in play.episode.origin.items()}}


def _record(play: Play) -> dict[str, Any] | None:
    if play.record is None:
        return None
    saved = play.record.trajectory
    return {"player": clip(saved.model or saved.agent), "steps": [_label(step) for step in saved.steps]}


def screen(play: Play) -> dict[str, Any]:
    episode, last = play.episode, play.moves[-1] if play.moves else None
    table, referee = episode.table, episode.referee
    return {
        "id": episode.id,
        "task": task_card(episode.task),
        "fields": {name: play.fields[name] for name in ("task", "seed", "rows", "reward") if name in play.fields},
        "file": play.upload and {"name": play.upload.name, "notes": play.upload.document.notes},
        "brief": episode.instructions,
        "hides_truth": referee.hides_truth,
        "can_undo": "undo" in episode.task.operations,
        "can_submit": "submit" in episode.task.operations,
        "previews": play.is_quick,
        "rows": len(table),
        "changed_rows": len(play.grid.changed),
        "duplicate_rows": len(table.duplicates),
        "columns": [column.memo(summary) for column in table.columns],
        "pending": [{**issue, "remedies": remedies(issue)} for issue in referee.pending],
        "resolved": [issue for issue in referee.resolved if issue not in referee.pending],
        "first_quality": play.first_quality,
        "history": _history(play),
        "report": last and last.report,
        "examples": last.examples if last else [],
        "first_change": position(table, last.examples[0]["row"]) if last and last.examples else None,
        "reply": last and last.step.reply and clip(last.step.reply, _REPLY_CHARS),
        "agent_finished": play.agent_finished,
        "doubts": play.doubts[:_DOUBTS],
        "record": _record(play),
        "result": _result(play),
    }


def preview(play: Play, action: ActionFields) -> Mapping[str, Any]:
    """What a repair would do. It reads only what the grid shows anyway."""
    episode, name = play.episode, action.action_type
    if name not in episode.task.operations or OPERATIONS[name].kind != "repair" or not play.is_quick:
        return {}
    try:
        params = OPERATIONS[name].parse(action.column, action.params or {})
        episode.referee.permit(params)
        after = OPERATIONS[name].run(episode.table, params)
        if isinstance(after, Finding):
            return {}
        change = describe_change(episode.table, after.within(episode.limits))
    except (InvalidAction, TooLarge) as fault:
        return {"error": str(fault)}
    cells, rows = sum(change.data["cells_changed"].values()), change.data["rows_removed"]
    return {"cells": cells, "rows": rows, "idle": after.same_as(episode.table), "examples": change.data["examples"]}
