"""The registry of tasks."""

from data_cleaning_env.errors import BadRequest, listing, quoted
from data_cleaning_env.tasks import custom, employee, generated, mini, pairs
from data_cleaning_env.tasks.request import ResetRequest
from data_cleaning_env.tasks.task import Setup, Task

DEFAULT_TASK = "basic_cleaning"
TASKS: dict[str, Task] = {
    task.id: task for task in (*employee.TASKS, *mini.TASKS, *generated.TASKS, *pairs.TASKS, *custom.TASKS)
}
CLASSIC = tuple(task.id for task in TASKS.values() if task.family == "classic")
_COMMON_FIELDS = ("task", "seed", "episode_id")


def find_task(request: ResetRequest) -> Task:
    """The task that the request names, once it is known to take all the request's fields."""
    name = DEFAULT_TASK if request.task is None else request.task
    if request.task is None and (request.split or request.index is not None):
        # A split takes the levels in turn, so that an index alone picks one table.
        name = generated.TASKS[(request.index or 0) % len(generated.TASKS)].id
    if name not in TASKS:
        raise BadRequest(f"Unknown task {quoted(name)}. Valid tasks: {listing(TASKS)}.")
    task = TASKS[name]
    for field in sorted(request.model_fields_set.difference(_COMMON_FIELDS, task.options)):
        if getattr(request, field) is not None:
            takers = listing([other.id for other in TASKS.values() if field in other.options])
            valid = listing(_COMMON_FIELDS + task.options)
            raise BadRequest(f"Task {name!r} does not take {field!r}. Valid fields: {valid}. It is for: {takers}.")
    return task


__all__ = ["CLASSIC", "DEFAULT_TASK", "TASKS", "ResetRequest", "Setup", "Task", "find_task"]
