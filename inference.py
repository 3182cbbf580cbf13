"""Play a language model on the tasks over HTTP, and print the lines that the hackathon evaluator reads."""

import argparse
import logging
import os
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

from data_cleaning_env.evaluation.evaluator import play_aloud
from data_cleaning_env.evaluation.options import add_model_options, between, chosen_model, http_url
from data_cleaning_env.evaluation.plan import FAMILIES, Plan
from data_cleaning_env.evaluation.playing import Player
from data_cleaning_env.evaluation.runs import Run, new_folder
from data_cleaning_env.server.launch import running
from data_cleaning_env.tasks import TASKS
from data_cleaning_env.tasks.classic import DEFAULT_SEED

DEADLINE_SECONDS = 18 * 60.0  # The evaluator allows 20 minutes.
DEFAULT_TASKS = ("classic", "generated")
log = logging.getLogger("data_cleaning_env")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add, playable = parser.add_argument, [*FAMILIES, *[name for name in TASKS if name != "custom"]]
    add("--task", nargs="+", action="extend", choices=playable, metavar="ID", help="default: classic and generated")
    add("--url", type=http_url, default=os.environ.get("ENV_URL") or None, help="default: $ENV_URL, else its own")
    add("--deadline", type=between(0.0, 1e6), default=DEADLINE_SECONDS, metavar="S", help="default: %(default)g s")
    add("--outputs", type=Path, default=Path(__file__).parent / "outputs", metavar="DIR", help="for evals/ and logs/")
    add_model_options(parser)
    return parser.parse_args()


def prepare(outputs: Path) -> Path:
    """Make the run's folder and start its log."""
    folder = new_folder(outputs / "evals", "inference")
    path = outputs / "logs" / f"{folder.name}.log"
    path.parent.mkdir(exist_ok=True)
    to_file, to_screen = logging.FileHandler(path, encoding="utf-8"), logging.StreamHandler()
    to_file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    to_screen.setLevel(logging.INFO)
    log.handlers, log.propagate = [to_file, to_screen], False
    log.setLevel(logging.DEBUG)
    return folder


def main() -> int:
    args = parse_arguments()
    model = chosen_model(args, deadline=time.monotonic() + args.deadline)
    plan = Plan.of(args.task or DEFAULT_TASKS, 1, DEFAULT_SEED)
    try:
        folder = prepare(args.outputs)
    except OSError as error:
        print(f"{error}. The results go to a temporary folder instead.", file=sys.stderr)
        folder = prepare(Path(tempfile.mkdtemp(prefix="data-cleaning-")))
    run = Run.begin(folder, plan.settings(Player("llm", model, args.url)))
    with nullcontext(args.url) if args.url else running() as url:
        for fields in plan.resets():
            run.add(play_aloud(Player("llm", model, url), fields))
            run.save_summary()
    failures = [result.failure.source for result in run.results if result.failure]
    scored = len(run.results) - len(failures)
    log.info("%d of %d tasks have a score. Results are in %s", scored, len(run.results), folder)
    # Stopping at the deadline with some tasks scored is how a slow model's run is meant to end.
    return int(not scored or any(source != "deadline" for source in failures))


if __name__ == "__main__":
    sys.exit(main())
