"""`tlink weights`"""

import argparse
import sys

import mln
import temporal
from temporal.cli.options import A_MODEL


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="NAME|PATH", help=A_MODEL)


def run(arguments: argparse.Namespace) -> None:
    model = temporal.load_model(arguments.model)
    for line in model.note.splitlines():
        print(f"// {mln.support.escape_controls(line)}")
    sys.stdout.write(mln.dumps(model.program))
