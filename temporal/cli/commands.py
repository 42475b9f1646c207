"""The `tlink` command."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

import mln
import temporal
from temporal.links.evidence import FORMULAS
from temporal.links.storage import SHIPPED, model_path
from temporal.reports import FORMATS, terminal

log = logging.getLogger("temporal")


def main(argv: Sequence[str] | None = None) -> int:
    return mln.support.run_command(_parser(), argv, ["mln", "temporal"])


def annotate(arguments: argparse.Namespace) -> int:
    options = {
        name: getattr(arguments, name)
        for name in ("form", "model", "date", "encoding", "lines", "jobs", "scheduler")
    }
    summary = temporal.annotate_all(arguments.texts, arguments.output, **options)
    if summary.written != 1 or summary.skipped or summary.failed:
        log.info(
            "%d documents done, %d already there, %d failed",
            summary.written,
            summary.skipped,
            summary.failed,
        )
    return int(summary.failed > 0)


def label(arguments: argparse.Namespace) -> None:
    corpus = temporal.read(arguments.input)
    name = arguments.model or corpus.default_model
    if (target := corpus.target(arguments.output)).exists():
        mln.support.check_output(target, [model_path(name)])
    model = temporal.load_model(name)
    labelled = [
        model.label(
            document, relabel=arguments.relabel, allow_contradictions=arguments.allow_contradictions
        )
        for document in tqdm(
            corpus.documents, "labelling", unit=" documents", leave=False, disable=None, delay=2
        )
    ]
    corpus.write(labelled, arguments.output)
    links = [link for document in corpus.documents for link in document.links]
    kept = 0 if arguments.relabel else sum(link.relation is not None for link in links)
    log.info(
        "kept %d links, decided %d%s",
        kept,
        len(links) - kept,
        "; --relabel decides them all" * bool(kept),
    )


def train(arguments: argparse.Namespace) -> None:
    program, corpora = (
        temporal.load_formulas(arguments.formulas),
        list(map(temporal.read, arguments.inputs + arguments.dev)),
    )
    encoder_files = Path(arguments.encoder).glob("*") if arguments.encoder else ()
    mln.support.check_output(
        arguments.output,
        [*program.files, *encoder_files, *(file for corpus in corpora for file in corpus.files)],
    )
    if mln.support.names_folder(arguments.output):
        raise mln.Error(f"a model is one file, but {arguments.output} is a folder")
    count = len(arguments.inputs)
    documents, development = (
        [d for corpus in some for d in corpus.documents]
        for some in (corpora[:count], corpora[count:])
    )
    options = {
        "spacy": arguments.spacy,
        "development": development,
        "epochs": arguments.epochs,
        "seed": arguments.seed,
    }
    checkpoint = Path(f"{arguments.output}.checkpoint")
    if arguments.encoder:
        start = temporal.load_model(arguments.start_from) if arguments.start_from else None
        model = temporal.train_with_encoder(
            documents, program, arguments.encoder, checkpoint=checkpoint, start=start, **options
        )
    elif arguments.start_from:
        raise mln.Error("--start-from goes with --encoder")
    else:
        model = temporal.train(documents, program, **options)
    temporal.save_model(model, arguments.output)
    if arguments.encoder:
        checkpoint.unlink()


def score(arguments: argparse.Namespace) -> None:
    gold, predicted = temporal.read(arguments.gold), temporal.read(arguments.predicted)
    found = temporal.score(gold.documents, predicted.documents)
    sys.stdout.write(terminal.score_json(found) if arguments.json else terminal.score_text(found))


def explain(arguments: argparse.Namespace) -> None:
    corpus = temporal.read(arguments.input)
    document = corpus.find(arguments.source, arguments.target, arguments.document)
    model = temporal.load_model(arguments.model or corpus.default_model)
    found = temporal.explain(
        model,
        document.unlabelled() if arguments.relabel else document,
        arguments.source,
        arguments.target,
    )
    sys.stdout.write(terminal.explanation_text(found))


def weights(arguments: argparse.Namespace) -> None:
    model = temporal.load_model(arguments.model)
    sys.stdout.writelines(
        f"// {mln.support.escape_controls(line)}\n" for line in model.note.splitlines()
    )
    sys.stdout.write(mln.dumps(model.program))


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number above zero")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tlink", description=temporal.__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    an_input, a_model = (
        "a TempEval-2 folder, a TimeML file or a folder of them",
        f"{', '.join(SHIPPED)}, or a model's file",
    )
    helps = {
        annotate: "find the events and times in plain text, and put them in order",
        label: "decide the links of annotated documents",
        train: "learn a model from labelled documents",
        score: "compare predicted links with gold ones",
        explain: "say why a link gets its label",
        weights: "print a model as a formula file, with its weights",
    }
    add = {}
    for run, summary in helps.items():
        command = commands.add_parser(run.__name__, help=summary, description=summary)
        command.set_defaults(run=run)
        add[run] = command.add_argument

    add[annotate](
        "texts",
        nargs="*",
        default=["-"],
        metavar="TEXT",
        help="text files, folders, .jsonl files, or - for standard input",
    )
    add[annotate]("--date", help="when the text was written, such as 2013-03-22")
    add[annotate]("--model", default="dense", metavar="NAME|PATH", help=a_model)
    add[annotate](
        "--format",
        dest="form",
        type=str.lower,
        choices=FORMATS,
        help="default: by the output's suffix",
    )
    add[annotate](
        "-o",
        "--output",
        help="a file; for many texts, a folder or a .jsonl file, which a stopped run resumes",
    )
    add[annotate]("--encoding", default="utf-8")
    add[annotate](
        "--jsonl",
        dest="lines",
        action="store_true",
        help="read JSON Lines, whatever the inputs' names",
    )
    add[annotate]("--jobs", type=_positive, default=1, help="worker processes")
    add[annotate]("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")

    for run in (label, explain):
        add[run]("input", metavar="INPUT", help=an_input)
        add[run](
            "--model",
            metavar="NAME|PATH",
            help=f"{a_model} (default: the shipped one for the format)",
        )
        add[run]("--relabel", action="store_true", help="decide the labelled links too")
    add[label](
        "--allow-contradictions",
        action="store_true",
        help="do not hold the labels to one time line",
    )
    add[label]("-o", "--output", required=True)
    add[explain]("source", metavar="SOURCE", help="the id of an event, an instance or a time")
    add[explain]("target", metavar="TARGET")
    add[explain]("--document", metavar="NAME", help="if several documents have such a link")

    add[train]("inputs", nargs="+", metavar="INPUT", help=an_input)
    add[train](
        "--formulas",
        required=True,
        metavar="NAME|FILE",
        help=f"{', '.join(FORMULAS)}, or a formula file",
    )
    add[train](
        "--spacy",
        metavar="PIPELINE",
        help="add tags, dependencies, roles and vectors from this pipeline",
    )
    add[train](
        "--encoder", metavar="MODEL", help="fine-tune this Hugging Face encoder, by name or folder"
    )
    add[train](
        "--start-from", metavar="NAME|PATH", help="begin with the encoder's adapters of this model"
    )
    add[train](
        "--dev",
        nargs="+",
        default=[],
        metavar="INPUT",
        help="documents to report accuracy and calibrate on",
    )
    add[train](
        "--epochs", type=_positive, help="of the perceptron, or with --encoder of the encoder"
    )
    add[train]("--seed", type=int, default=0)
    add[train]("-o", "--output", required=True, metavar="MODEL")

    add[score]("gold", metavar="GOLD", help=an_input)
    add[score]("predicted", metavar="PREDICTED")
    add[score]("--json", action="store_true")
    add[weights]("model", metavar="NAME|PATH", help=a_model)
    return parser
