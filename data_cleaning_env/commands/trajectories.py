"""`data-cleaning trajectories`: check saved episodes by replaying them, or export them for training."""

import argparse
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

import orjson

from data_cleaning_env.errors import BadRequest, Refusal
from data_cleaning_env.evaluation.chat import chat_examples
from data_cleaning_env.evaluation.options import between
from data_cleaning_env.evaluation.runs import EPISODES
from data_cleaning_env.table.atomic import drafted
from data_cleaning_env.trajectories import Trajectory, read_trajectories, replay


def add_arguments(parser: argparse.ArgumentParser) -> None:
    verbs = parser.add_subparsers(dest="verb", required=True)
    check = verbs.add_parser("check", help="replay each episode and compare every observation and the score")
    export = verbs.add_parser("export", help="write one chat example for each valid step, as JSON Lines")
    for verb in (check, export):
        verb.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a trajectory file, or a run's folder")
    export.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    export.add_argument("--min-score", type=between(0.0, 1.0), default=0.0, metavar="X", help="skip episodes below it")


def _episodes(paths: Sequence[Path]) -> Iterator[tuple[str, Trajectory]]:
    for path in paths:
        with path.open("rb") as file:
            try:
                for number, trajectory in enumerate(read_trajectories(file), 1):
                    yield f"{path}, episode {number}", trajectory
            except BadRequest as error:
                raise BadRequest(f"{path}: {error}") from None


def _check(paths: Sequence[Path]) -> int:
    total = differing = 0
    for place, trajectory in _episodes(paths):
        total += 1
        try:
            deque(replay(trajectory), maxlen=0)
        except Refusal as error:
            differing += 1
            print(f"{place}: {error}")
    print(f"{total - differing} of {total} episodes replay to the same observations and score.")
    return int(differing > 0 or total == 0)


def _export(paths: Sequence[Path], output: Path | None, min_score: float) -> int:
    if output and output.exists() and (output.name == EPISODES or any(map(output.samefile, paths))):
        raise BadRequest(f"The export would overwrite the episodes in {output}. Choose another name.")
    episodes = examples = 0
    with drafted(output) if output else nullcontext(sys.stdout.buffer) as file:
        for place, trajectory in _episodes(paths):
            if trajectory.score is not None and trajectory.score >= min_score:
                try:
                    found = chat_examples(trajectory)
                except Refusal as error:
                    raise Refusal(f"{place}: {error}") from None
                file.writelines(orjson.dumps(example, option=orjson.OPT_APPEND_NEWLINE) for example in found)
                episodes, examples = episodes + 1, examples + len(found)
        if not examples:
            raise Refusal(f"Nothing to export: no episode with a score of at least {min_score:g} has a valid step.")
    print(f"Exported {examples} examples from {episodes} episodes.", file=sys.stderr)
    return 0


def run(args: argparse.Namespace) -> int:
    paths = [path / EPISODES if path.is_dir() else path for path in args.paths]
    return _check(paths) if args.verb == "check" else _export(paths, args.output, args.min_score)
