"""`data-cleaning report`: compare runs in one HTML page."""

import argparse
import sys
from pathlib import Path

from data_cleaning_env.errors import BadRequest
from data_cleaning_env.evaluation.report import render
from data_cleaning_env.evaluation.runs import REPORT, Run, write_whole


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="folders of runs; the first is the baseline")
    parser.add_argument("-o", "--output", type=Path, default=Path(REPORT), metavar="FILE", help="default: %(default)s")


def run(args: argparse.Namespace) -> int:
    if args.output.exists() and args.output.suffix not in (".html", ".htm"):
        raise BadRequest(f"{args.output} exists and is not an HTML file. Choose another name.")
    write_whole(args.output, render([Run(folder) for folder in args.runs]))
    print(f"Report: {args.output}", file=sys.stderr)
    return 0
