"""`tlink train`"""

from __future__ import annotations  # or `temporal.Corpus` would import lxml for every command

import argparse
from collections.abc import Sequence
from pathlib import Path

import mln
import temporal
from temporal.cli.options import AN_INPUT, add_encoding_option, positive
from temporal.links.formulas import FORMULAS
from temporal.links.storage import check_replaceable


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help=AN_INPUT)
    add(
        "--formulas",
        required=True,
        metavar="NAME|FILE",
        help=f"{', '.join(FORMULAS)}, or a formula file",
    )
    add("--language", default="en", metavar="CODE", help="such as es, it or zh (default: en)")
    add_encoding_option(parser)
    add(
        "--spacy",
        metavar="PIPELINE",
        help="add tags, dependencies, roles and vectors from this pipeline",
    )
    add("--encoder", metavar="MODEL", help="fine-tune this Hugging Face encoder, by name or folder")
    add("--start-from", metavar="NAME|PATH", help="begin with the encoder's adapters of this model")
    add(
        "--dev",
        nargs="+",
        default=[],
        metavar="INPUT",
        help="documents to report accuracy and calibrate on",
    )
    add("--epochs", type=positive, help="of the perceptron, or with --encoder of the encoder")
    add("--seed", type=int, default=0)
    add("-o", "--output", required=True, metavar="MODEL")


def run(arguments: argparse.Namespace) -> None:
    program = temporal.load_formulas(arguments.formulas)
    training = [temporal.read(path, encoding=arguments.encoding) for path in arguments.inputs]
    development = [temporal.read(path, encoding=arguments.encoding) for path in arguments.dev]
    _check(arguments, program, [*training, *development])
    options = {
        "language": arguments.language,
        "spacy": arguments.spacy,
        "development": _documents(development),
        "epochs": arguments.epochs,
        "seed": arguments.seed,
    }
    if not arguments.encoder:
        model = temporal.train(_documents(training), program, **options)
        temporal.save_model(model, arguments.output)
        return
    checkpoint = Path(f"{arguments.output}.checkpoint")
    start = temporal.load_model(arguments.start_from) if arguments.start_from else None
    model = temporal.train_with_encoder(
        _documents(training),
        program,
        arguments.encoder,
        checkpoint=checkpoint,
        start=start,
        **options,
    )
    temporal.save_model(model, arguments.output)
    checkpoint.unlink()


def _check(
    arguments: argparse.Namespace, program: mln.Program, corpora: Sequence[temporal.Corpus]
) -> None:
    """Training is slow, so a mistake in the options must show before it starts."""
    inputs: list[mln.PathLike] = [file for corpus in corpora for file in corpus.files]
    inputs += program.files
    if arguments.encoder:
        inputs += Path(arguments.encoder).glob("*")
    mln.support.check_output(arguments.output, inputs)
    if mln.support.names_folder(arguments.output):
        raise mln.Error(f"a model is one file, but {arguments.output} is a folder")
    check_replaceable(arguments.output)
    if arguments.start_from and not arguments.encoder:
        raise mln.Error("--start-from goes with --encoder")


def _documents(corpora: Sequence[temporal.Corpus]) -> list[temporal.Document]:
    return [document for corpus in corpora for document in corpus.documents]
