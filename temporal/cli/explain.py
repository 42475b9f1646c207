"""`tlink explain`"""

import argparse
import sys

import temporal
from temporal.cli.options import add_labelling_options
from temporal.reports.explanations import explanation_text


def add_options(parser: argparse.ArgumentParser) -> None:
    add_labelling_options(parser)
    parser.add_argument(
        "source", metavar="SOURCE", help="the id of an event, an instance or a time"
    )
    parser.add_argument("target", metavar="TARGET")
    parser.add_argument("--document", metavar="NAME", help="if several documents have such a link")


def run(arguments: argparse.Namespace) -> None:
    corpus = temporal.read(arguments.input, encoding=arguments.encoding)
    document = corpus.find(arguments.source, arguments.target, arguments.document)
    if arguments.relabel:
        document = document.unlabelled()
    model = temporal.load_model(corpus.model_for(arguments.model))
    explanation = temporal.explain(model, document, arguments.source, arguments.target)
    sys.stdout.write(explanation_text(explanation))
