"""`data-cleaning clean`: run an agent on a file."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from data_cleaning_env.agents.base import Agent
from data_cleaning_env.agents.loop import local_turns
from data_cleaning_env.agents.rules import Doubt, RuleAgent
from data_cleaning_env.cleaning import files
from data_cleaning_env.cleaning.play import REMOVE_REPEATS, start_episode
from data_cleaning_env.cleaning.summary import cell, describe_changes, describe_reading, describe_writing
from data_cleaning_env.errors import BadRequest, counted, quoted
from data_cleaning_env.recipes import FORMAT, Recipe, apply_step, make_recipe
from data_cleaning_env.table.atomic import drafted

# A model's steps cost money. The rule agent stops by itself.
_STEPS = {"rules": 100_000, "llm": 60}


def add_arguments(parser: ArgumentParser) -> None:
    files.add_file_arguments(parser)
    parser.add_argument("--recipe", metavar="R.json", type=Path, help="save the steps, for `replay` on another file")
    parser.add_argument("--drop-duplicates", action="store_true", help="remove repeated rows (default: keep every row)")
    parser.add_argument(
        "--agent",
        choices=tuple(_STEPS),
        default="rules",
        help="rules (the default) works on this machine; llm sends cells to MODEL_NAME at API_BASE_URL",
    )
    parser.add_argument("--brief", metavar="TEXT", help="llm: what a clean table looks like")
    parser.add_argument("--max-steps", metavar="N", type=int, help=f"the step budget (llm: {_STEPS['llm']} by default)")


def _agent(args: Namespace) -> Agent:
    if args.agent == "rules":
        if args.brief:
            raise BadRequest("Only a model reads --brief. Add --agent llm, or leave it out.")
        return RuleAgent(drop_rows=args.drop_duplicates, drop_junk=False)
    from data_cleaning_env.agents.llm import ModelSettings
    from data_cleaning_env.agents.registry import make_agent

    model = ModelSettings.from_env()
    model.check()
    files.say("Cells of the table will be sent to {name} at {endpoint}.".format_map(model.describe()))
    return make_agent("llm", model=model)


def _describe_doubts(doubts: Sequence[Doubt]) -> Iterator[str]:
    if doubts:
        yield "Left alone as doubtful:"
    for doubt in doubts:
        where = f"{cell(doubt.column)}, {counted(doubt.count, 'cell')}" if doubt.column else counted(doubt.count, "row")
        examples = f" ({' | '.join(map(cell, doubt.examples))})" if doubt.examples else ""
        reason = doubt.reason if doubt.reason.isprintable() else repr(doubt.reason)
        yield f"  {where}: {reason}{examples}"


def _is_recipe(path: Path) -> bool:
    with path.open("rb") as file:
        return FORMAT.encode() in file.read(4096)


def _save_recipe(recipe: Recipe, path: Path) -> None:
    with drafted(path) as file:
        file.write(recipe.dumps())
    files.say(f"Saved a recipe of {counted(len(recipe.steps), 'step')}.")
    if tied := recipe.tied_steps:
        files.say(f"  Tied to rows of this file: {counted(len(tied), 'step')}. On another, use --skip-row-steps.")


@files.rare_collections()
def run(args: Namespace) -> int:
    if args.max_steps is not None and args.max_steps < 1:
        raise BadRequest("--max-steps must be at least 1.")
    files.check_destinations([args.file], args.output, args.recipe)
    if args.recipe and args.recipe.is_file() and args.recipe.stat().st_size and not _is_recipe(args.recipe):
        raise BadRequest(f"{quoted(str(args.recipe))} exists and is not a recipe. Name another file.")
    agent, progress = _agent(args), files.Progress()
    progress.shown = args.agent == "llm"
    document = files.load(args, progress)
    files.say("\n".join(describe_reading(document)))

    episode = start_episode(document.table, args.brief, args.drop_duplicates, args.max_steps or _STEPS[args.agent])
    actions = []
    with progress.during("Looking for faults"):
        for action, _ in local_turns(agent, episode):
            actions.append(action)
            progress.tick(f"Step {episode.steps}: {cell(episode.history[-1]['action_type'])}")
    # Whatever the agent did, and whether or not this file has repeats, the flag holds for the recipe too.
    last_steps = [REMOVE_REPEATS] * args.drop_duplicates
    cleaned = replace(document, table=apply_step(episode.table, REMOVE_REPEATS) if last_steps else episode.table)

    files.save(cleaned, args, progress)
    lines = [*describe_changes(document.table, cleaned.table), *describe_writing(cleaned, files.output_format(args))]
    if isinstance(agent, RuleAgent):
        lines += _describe_doubts(agent.doubts)
    if episode.wrong_actions:
        lines.append(f"Refused as invalid or not allowed: {counted(episode.wrong_actions, 'step')} of the agent.")
    if episode.history[-1]["action_type"] != "submit":
        lines.append(f"The agent was stopped after {counted(episode.steps, 'step')}. Allow more with --max-steps.")
    files.say("\n".join(lines))
    if args.recipe:
        steps = make_recipe(episode.start, actions, episode.task.operations).steps
        _save_recipe(Recipe.of(episode.start, [*steps, *last_steps]), args.recipe)
    return 0
