"""The routes that describe the server and need no session."""

from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel

from data_cleaning_env import catalog

router = APIRouter(tags=["About"])


class Health(BaseModel):
    status: Literal["healthy"] = "healthy"


class Metadata(BaseModel):
    name: str
    description: str
    version: str


class Schemas(BaseModel):
    action: dict[str, Any]
    observation: dict[str, Any]
    state: dict[str, Any]


class TaskInfo(BaseModel):
    id: str
    family: str
    difficulty: str
    description: str
    max_steps: int
    grader: str
    reset_options: list[str]
    operations: list[str]
    action_schema: dict[str, Any]


class TaskList(BaseModel):
    tasks: list[TaskInfo]


@router.get("/", response_model=Metadata)
async def root(request: Request) -> object:
    """What this is. A browser is sent on to the page."""
    return RedirectResponse("web") if "text/html" in request.headers.get("accept", "") else catalog.METADATA


@router.get("/health")
async def health() -> Health:
    return Health()


@router.get("/metadata", response_model=Metadata)
async def metadata() -> object:
    return catalog.METADATA


@router.get("/schema", response_model=Schemas)
async def schema() -> object:
    """The JSON schemas of actions, observations and state."""
    return catalog.schemas()


@router.get("/tasks", response_model=TaskList)
async def tasks() -> object:
    return catalog.task_list()


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(request: Request) -> Response:
    """Prometheus metrics."""
    return Response(request.app.service.metrics.render(), media_type=CONTENT_TYPE_LATEST)
