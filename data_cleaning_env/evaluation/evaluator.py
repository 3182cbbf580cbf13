"""The hackathon evaluator's lines: one block of [START], [STEP] and [END] for each task."""

import json
import logging
from collections.abc import Mapping
from typing import Any

from data_cleaning_env import ENV_NAME
from data_cleaning_env.agents.base import Action, Observation
from data_cleaning_env.evaluation.playing import Player
from data_cleaning_env.trajectories import Trajectory

log = logging.getLogger(__name__)
SUCCESS = 0.5


def _number(value: float) -> str:
    # The evaluator rejects 0 and 1. The saved results keep the true values.
    return f"{min(0.99, max(0.01, value)):.2f}"


def _flag(value: bool) -> str:
    return "true" if value else "false"


def _say(line: str) -> None:
    # ASCII on one line, whatever the terminal's encoding and whatever a model or a table put in it.
    print(" ".join(line.split()).encode("ascii", "backslashreplace").decode(), flush=True)


def _field(text: str) -> str:
    """A model's words, with nothing left in them that reads as one of the line's own fields or tags."""
    for mark in ("=", "[START]", "[STEP]", "[END]"):
        text = text.replace(mark, f"\\u{ord(mark[0]):04x}{mark[1:]}")
    return "".join(character if character.isprintable() else " " for character in text)


def play_aloud(player: Player, fields: Mapping[str, Any]) -> Trajectory:
    """Play one episode and print its block. An episode that failed has no score, and prints the lowest."""
    rewards: list[str] = []
    score = 0.0

    def show(action: Action, seen: Observation) -> None:
        rewards.append(_number(seen["reward"]))
        given = {key: part for key, part in action.items() if part}
        written = _field(json.dumps(given, separators=(",", ":")).replace(" ", "\\u0020"))
        result = f"reward={rewards[-1]} done={_flag(seen['done'])} error={_field(seen['error'] or 'null')}"
        _say(f"[STEP] step={len(rewards)} action={written} {result}")

    _say(f"[START] task={fields['task']} env={ENV_NAME} model={player.model.model if player.model else player.agent}")
    try:
        episode = player.play(fields, show)
        score = episode.score or 0.0
    finally:
        result = f"steps={len(rewards)} score={_number(score)} rewards={','.join(rewards)}"
        _say(f"[END] success={_flag(score >= SUCCESS)} {result}")
    if episode.failure:
        log.error("%s has no score: %s failure. %s", fields["task"], episode.failure.source, episode.failure.message)
    else:
        log.info("%s scored %.4g in %d steps.", fields["task"], score, len(rewards))
    for number, step in enumerate(episode.steps, 1):
        log.debug("%s step %d: reply %r, result %r", fields["task"], number, step.reply, step.outcome)
    return episode
