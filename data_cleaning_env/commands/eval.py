"""`data-cleaning eval`: play an agent on tasks and report its scores."""

import argparse
import json
import os
import shlex
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from threading import Event
from typing import get_args

from filelock import FileLock, Timeout
from tqdm import tqdm

from data_cleaning_env.agents.registry import AGENTS
from data_cleaning_env.errors import Conflict
from data_cleaning_env.evaluation.options import add_model_options, between, chosen_model, http_url
from data_cleaning_env.evaluation.plan import DEFAULT_EPISODES, DEFAULT_SPLIT, FAMILIES, Plan
from data_cleaning_env.evaluation.playing import Player
from data_cleaning_env.evaluation.pools import LOCAL_RAY, Fields, on_processes, on_ray, on_threads
from data_cleaning_env.evaluation.report import render
from data_cleaning_env.evaluation.runs import REPORT, Run, new_folder, write_whole
from data_cleaning_env.evaluation.tables import summary_text
from data_cleaning_env.tasks.request import MAX_SEED, Split
from data_cleaning_env.trajectories import Trajectory

WAITING_WORKERS = 4
FAILURES_IN_A_ROW = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, families = parser.add_argument, ", ".join(FAMILIES)
    add("--agent", required=True, choices=AGENTS)
    add("--task", required=True, nargs="+", action="extend", metavar="ID", help=f"task ids, or families: {families}")
    add("--episodes", type=between(1, 10**6), metavar="N", help=f"per task; default: {DEFAULT_EPISODES}, 1 if public")
    add("--split", choices=get_args(Split), help=f"of the generated tasks; default: {DEFAULT_SPLIT}")
    add("--seed", type=between(0, MAX_SEED), default=0, metavar="N", help="the first episode's seed; default: 0")
    add("--rows", type=int, metavar="N", help="the size of generated tables")
    add("--url", type=http_url, help="play against this server instead of in process")
    add(
        "--workers", type=between(1, 4096), metavar="N", help=f"default: one a core, {WAITING_WORKERS} for llm or --url"
    )
    add(
        "--ray", nargs="?", const=LOCAL_RAY, metavar="ADDRESS", help="play on a Ray cluster; with no address, start one"
    )
    add("--out", type=Path, metavar="DIR", help="the folder to fill or resume; default: a new one in outputs/evals")
    add("--json", action="store_true", help="print the summary as JSON")
    add_model_options(parser)


def _episodes(args: argparse.Namespace, player: Player, resets: Sequence[Fields], stop: Event) -> Iterator[Trajectory]:
    if args.ray:
        return on_ray(player, resets, args.workers or (WAITING_WORKERS if player.model else None), stop, args.ray)
    if player.model or player.url:
        return on_threads(player, resets, args.workers or WAITING_WORKERS, stop)
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return on_processes(player, resets, min(args.workers or cores, len(resets)), stop)


def _fill(record: Run, plan: Plan, player: Player, args: argparse.Namespace) -> Counter[str]:
    """Play the episodes that have no score yet, and count the reasons why some still have none."""
    planned = plan.resets()
    scored = {(result.task, result.seed) for result in record.results if result.score is not None}
    resets = [fields for fields in planned if (fields["task"], fields["seed"]) not in scored]
    reasons: Counter[str] = Counter()
    stop, streak = Event(), 0
    pace = 0.1 if sys.stderr.isatty() else 30
    with tqdm(total=len(planned), initial=len(scored), unit="episode", mininterval=pace, maxinterval=30) as bar:
        for episode in _episodes(args, player, resets, stop) if resets else ():
            record.add(episode)
            streak = streak + 1 if episode.failure else 0
            if failure := episode.failure:
                reasons[f"{failure.source} failure: {failure.message}"] += 1
                bar.set_postfix(failed=reasons.total(), refresh=False)
                # A refused key fails every task, but a table that is missing fails only its own.
                if (failure.lasting and failure.source == "provider") or streak == FAILURES_IN_A_ROW:
                    stop.set()
            bar.update()
    return reasons


def run(args: argparse.Namespace) -> int:
    plan = Plan.of(args.task, args.episodes, args.seed, split=args.split, rows=args.rows)
    player = Player(args.agent, chosen_model(args) if args.agent == "llm" else None, args.url)
    if player.model:
        player.model.check()
    folder: Path = args.out or new_folder(Path("outputs/evals"), args.agent)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", blocking=False), redirect_stdout(sys.stderr):
            record = Run.begin(folder, plan.settings(player))
            print(f"To resume this run, repeat the command with --out {shlex.quote(str(folder))}", flush=True)
            reasons = _fill(record, plan, player, args)
            summary = record.save_summary()
            write_whole(folder / REPORT, render([record]))
    except Timeout:
        raise Conflict(f"Another run is writing to {folder}.") from None
    print(json.dumps({**summary, "folder": str(folder)}) if args.json else summary_text(summary), flush=True)
    for reason, times in reasons.most_common(10):
        print(f"{times} x {reason}", file=sys.stderr)
    if missing := sum(plan.tasks.values()) - sum(task["episodes"] for task in summary["tasks"].values()):
        print(f"Episodes without a score: {missing}. They are in no mean; resuming plays them.", file=sys.stderr)
    print(f"Report: {folder / REPORT}", file=sys.stderr)
    return int(missing > 0)
