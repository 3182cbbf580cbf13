"""The `data-cleaning` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from data_cleaning_env import __version__
from data_cleaning_env.errors import Refusal

# Each is a module in `commands` with add_arguments(parser) and run(args) -> exit status.
# Only the chosen one is imported, so --help answers at once.
COMMANDS = {
    "clean": "Clean a file, and optionally save the steps as a recipe.",
    "replay": "Apply a saved recipe to another file.",
    "eval": "Play an agent on tasks and report its scores.",
    "report": "Compare evaluation runs in one HTML page.",
    "trajectories": "Check saved episodes by replaying them, or export them for training.",
    "fetch": "Download the public benchmark tables.",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="data-cleaning", description="Clean tables, and evaluate agents that do.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = import_module(f"data_cleaning_env.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    try:
        status: int = args.run(args)
    except (Refusal, OSError) as error:
        print(f"data-cleaning: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status
