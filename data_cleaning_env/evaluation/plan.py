"""Which episodes a run plays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from data_cleaning_env.agents.llm.settings import public_url
from data_cleaning_env.errors import BadRequest
from data_cleaning_env.evaluation.playing import Player
from data_cleaning_env.tasks import TASKS, ResetRequest, find_task

DEFAULT_EPISODES, DEFAULT_SPLIT = 10, "test"
FAMILIES = ("classic", "generated", "public")


def _expand(names: Sequence[str]) -> list[str]:
    tasks = []
    for name in names:
        tasks += [task.id for task in TASKS.values() if task.family == name] if name in FAMILIES else [name]
    for name in tasks:
        if find_task(ResetRequest(task=name)).family == "custom":
            raise BadRequest("The custom task has no tables of its own. Use `data-cleaning clean` for a file.")
    return list(dict.fromkeys(tasks))


@dataclass(frozen=True)
class Plan:
    """Episode k of each task is reset with seed `first_seed` + k, and with the options that the task takes."""

    tasks: Mapping[str, int]
    first_seed: int
    options: Mapping[str, Any]

    @classmethod
    def of(cls, names: Sequence[str], episodes: int | None, first_seed: int, **options: Any) -> "Plan":
        """`names` are task ids or families. An option that is None is left to its default."""
        tasks = [TASKS[name] for name in _expand(names)]
        chosen = {name: value for name, value in options.items() if value is not None}
        for name in chosen:
            # Generated tasks alone have splits, but any task can be asked for its test.
            if not any(name in task.options for task in tasks) and (name, chosen[name]) != ("split", DEFAULT_SPLIT):
                raise BadRequest(f"None of these tasks takes --{name}. It is for the generated tasks.")
        # A public pair is one table, so more episodes would only repeat it.
        counts = {task.id: episodes or (1 if task.family == "public" else DEFAULT_EPISODES) for task in tasks}
        plan = cls(counts, first_seed, {"split": DEFAULT_SPLIT, **chosen})
        for task, count in counts.items():
            ResetRequest.parse(plan.reset(task, first_seed + count - 1))
        return plan

    def reset(self, task: str, seed: int) -> dict[str, Any]:
        taken = {name: value for name, value in self.options.items() if name in TASKS[task].options}
        return {"task": task, "seed": seed, **taken}

    def resets(self) -> list[dict[str, Any]]:
        """The tasks take turns, so that a run which stops early has some of each."""
        turns = range(max(self.tasks.values()))
        return [self.reset(task, self.first_seed + k) for k in turns for task, count in self.tasks.items() if k < count]

    def settings(self, player: Player) -> dict[str, Any]:
        """Everything that decides the results."""
        return {
            "agent": player.agent,
            "model": player.model and player.model.describe(),
            "url": player.url and public_url(player.url),
            "tasks": self.tasks,
            "first_seed": self.first_seed,
            **self.options,
        }
