"""The options that several subcommands have."""

import argparse

from temporal.links.storage import SHIPPED

AN_INPUT = "a TempEval-2 folder, a TimeML file or a folder of them"
A_MODEL = f"{', '.join(SHIPPED)}, or a model's file"


def add_labelling_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help=AN_INPUT)
    parser.add_argument(
        "--model", metavar="NAME|PATH", help=f"{A_MODEL} (default: the shipped one for the format)"
    )
    parser.add_argument("--relabel", action="store_true", help="decide the labelled links too")
    add_encoding_option(parser)


def add_encoding_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", default="utf-8", help="of the files, such as latin-1 (default: utf-8)"
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number above zero")
    return int(text)
