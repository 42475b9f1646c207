"""The `tlink` command. Each subcommand is a module with `add_options` and `run`."""

import argparse
from collections.abc import Sequence

import mln
import temporal
from temporal.cli import annotate, explain, label, score, startup, train, weights

_COMMANDS = {
    "annotate": (annotate, "find the events and times in plain text, and put them in order"),
    "label": (label, "decide the links of annotated documents"),
    "train": (train, "learn a model from labelled documents"),
    "score": (score, "compare predicted links with gold ones"),
    "explain": (explain, "say why a link gets its label"),
    "weights": (weights, "print a model as a formula file, with its weights"),
}


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # and so this is the command's own process
        startup.put_off_spacys_commands()
    parser = argparse.ArgumentParser(prog="tlink", description=temporal.__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module, summary) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=module.run)
        module.add_options(command)
    return mln.support.run_command(parser, argv, ["mln", "temporal"])
