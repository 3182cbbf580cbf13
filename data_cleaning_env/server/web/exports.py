"""What a visitor can take away: the table, the recipe, the trajectory, and code that plays the episode again."""

import json
import secrets
import shlex
from collections.abc import Callable
from pprint import pformat
from typing import Any

from data_cleaning_env.errors import BadRequest
from data_cleaning_env.recipes import as_step, make_recipe
from data_cleaning_env.server.web.play import Play
from data_cleaning_env.table.writing import WRITERS, to_csv
from data_cleaning_env.trajectories import Trajectory

ORIGINAL = "original.csv"
_WIDTH = 100


def _recipe(play: Play) -> bytes:
    valid = [move.step.action for move in play.moves if not move.step.invalid]
    return make_recipe(play.episode.start, valid, play.episode.task.operations).dumps()


def _trajectory(play: Play) -> bytes:
    if play.upload:
        raise BadRequest("A trajectory would have to hold the whole file. Download the recipe instead.")
    fields, grade = play.reset_fields, play.episode.grade()
    saved = play.record.trajectory if play.record else None
    agent = saved.agent if saved else "rules" if all(move.player == "rules" for move in play.moves) else "person"
    return Trajectory(
        agent=agent,
        model=saved.model if saved else None,
        reset=fields,
        digest=play.first_digest,
        steps=[move.step for move in play.moves],
        score=grade.score,
        breakdown=grade.breakdown,
    ).line()


def _table(suffix: str) -> Callable[[Play], bytes]:
    return lambda play: b"".join(WRITERS[suffix](play.document()))


DOWNLOADS: dict[str, Callable[[Play], bytes]] = {
    **{suffix[1:]: _table(suffix) for suffix in WRITERS},
    "recipe": _recipe,
    "trajectory": _trajectory,
    "original": lambda play: to_csv(play.episode.start).encode(),
}


def _actions(play: Play) -> list[dict[str, Any]]:
    return [{name: value for name, value in as_step(move.step.action).items() if value} for move in play.moves]


def as_python(play: Play, url: str) -> str:
    fields = [f"{name}={value!r}" for name, value in play.reset_fields.items()]
    imports = "from data_cleaning_env import DataCleaningHttpClient"
    if play.upload:
        imports = f"from pathlib import Path\n\n{imports}"
        fields.append(f"csv=Path({ORIGINAL!r}).read_bytes().decode()")
    listed = [pformat(action, width=_WIDTH, sort_dicts=False, compact=True) for action in _actions(play)]
    actions = "".join("    " + text.replace("\n", "\n    ") + ",\n" for text in listed)
    return (
        f"{imports}\n\nactions = [\n{actions}]\n\n"
        f"with DataCleaningHttpClient({url!r}) as env:\n"
        f"    result = env.reset({', '.join(fields)})\n"
        "    for action in actions:\n"
        "        result = env.step(action)\n"
        "    print(result.observation.score)\n"
    )


def as_curl(play: Play, url: str) -> str:
    def post(path: str, body: object) -> str:
        # printf is a builtin, so a large action is not bound by the limit on a command's arguments.
        return f"printf %s {shlex.quote(json.dumps(body))} | post {path} > /dev/null"

    fields = play.reset_fields
    upload = f"jq -Rs '{{task: \"custom\", csv: .}}' {ORIGINAL} | post reset > /dev/null"
    lines = [
        f"url={shlex.quote(url)}",
        f"session={secrets.token_hex(16)}",
        'post() { curl -fsS "$url/$1" -H "X-Session-Id: $session" -H "Content-Type: application/json" -d @-; }',
        "",
        upload if play.upload else post("reset", fields),
        *(post("step", action) for action in _actions(play)),
        "post grader < /dev/null",
    ]
    return "\n".join(lines) + "\n"
