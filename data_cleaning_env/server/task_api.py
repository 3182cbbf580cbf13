"""OpenEnv's Task API."""

from typing import Any

import orjson
from pydantic import BaseModel, ConfigDict, Field

from data_cleaning_env import ENV_NAME, splits
from data_cleaning_env.errors import Refusal
from data_cleaning_env.server.calls import Call, Reply, Route
from data_cleaning_env.tasks.request import Split


class SplitRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    split: Split


class TaskRequest(SplitRequest):
    index: int


class RangeRequest(SplitRequest):
    start: int | None = Field(None, examples=[0])
    stop: int | None = Field(None, examples=[3])


def _json(value: Any) -> Reply:
    return Reply(orjson.dumps(value))


async def list_environments(call: Call) -> Reply:
    """The one environment that this server has."""
    return _json([ENV_NAME])


async def list_splits(call: Call) -> Reply:
    """The splits of the generated tasks."""
    return _json([{"name": split, "type": split} for split in splits.SIZES])


async def list_tasks(call: Call) -> Reply:
    """The first thousand tasks of a split. Each is the body of the /reset that starts it."""
    return _json({"tasks": splits.list_tasks((await call.read(SplitRequest)).split), "env_name": ENV_NAME})


async def num_tasks(call: Call) -> Reply:
    """The size of a split."""
    return _json({"num_tasks": splits.num_tasks((await call.read(SplitRequest)).split)})


async def get_task(call: Call) -> Reply:
    """One task. An index outside the split is a 400."""
    request = await call.read(TaskRequest)
    try:
        return _json({"task": splits.get_task(request.split, request.index)})
    except IndexError as error:
        raise Refusal(str(error)) from None


async def get_task_range(call: Call) -> Reply:
    """Up to a thousand tasks, between the bounds of a Python slice."""
    request = await call.read(RangeRequest)
    return _json({"tasks": splits.get_task_range(request.split, request.start, request.stop)})


_DOCS = {"tags": ["Task API"]}
_TASK_DOCS = {**_DOCS, "responses": {"400": {"description": "The index is outside the split."}}}
ROUTES = (
    Route("GET", "/list_environments", list_environments, openapi=_DOCS),
    Route("GET", f"/{ENV_NAME}/splits", list_splits, openapi=_DOCS),
    Route("POST", f"/{ENV_NAME}/tasks", list_tasks, SplitRequest, openapi=_DOCS),
    Route("POST", f"/{ENV_NAME}/num_tasks", num_tasks, SplitRequest, openapi=_DOCS),
    Route("POST", f"/{ENV_NAME}/task", get_task, TaskRequest, openapi=_TASK_DOCS),
    Route("POST", f"/{ENV_NAME}/task_range", get_task_range, RangeRequest, openapi=_DOCS),
)
