"""`tlink score`"""

import argparse
import sys

import temporal
from temporal.cli.options import AN_INPUT, add_encoding_option
from temporal.reports.scores import score_json, score_text


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help=AN_INPUT)
    parser.add_argument("predicted", metavar="PREDICTED")
    parser.add_argument("--json", action="store_true")
    add_encoding_option(parser)


def run(arguments: argparse.Namespace) -> None:
    gold = temporal.read(arguments.gold, encoding=arguments.encoding)
    predicted = temporal.read(arguments.predicted, encoding=arguments.encoding)
    score = temporal.score(gold.documents, predicted.documents)
    sys.stdout.write(score_json(score) if arguments.json else score_text(score))
