"""`tlink label`"""

import argparse
import logging
from collections.abc import Sequence

import mln
import temporal
from temporal.cli.options import add_labelling_options
from temporal.links.storage import model_path
from temporal.support.progress import with_progress

log = logging.getLogger("temporal")


def add_options(parser: argparse.ArgumentParser) -> None:
    add_labelling_options(parser)
    parser.add_argument(
        "--allow-contradictions", action="store_true", help="do not make the labels consistent"
    )
    parser.add_argument("-o", "--output", required=True)


def run(arguments: argparse.Namespace) -> None:
    corpus = temporal.read(arguments.input, encoding=arguments.encoding)
    model_name = corpus.model_for(arguments.model)
    target = corpus.target(arguments.output)
    if target.exists():
        mln.support.check_output(target, [model_path(model_name)])
    model = temporal.load_model(model_name)
    corpus.check_labels(model.labels)
    labelled = model.label_all(
        corpus.documents,
        relabel=arguments.relabel,
        allow_contradictions=arguments.allow_contradictions,
    )
    documents = list(with_progress(labelled, "labelling", total=len(corpus.documents)))
    corpus.write(documents, arguments.output)
    log.info("%s", _summary(corpus.documents, relabel=arguments.relabel))


def _summary(given: Sequence[temporal.Document], *, relabel: bool) -> str:
    links = [link for document in given for link in document.links]
    kept = 0 if relabel else sum(link.relation is not None for link in links)
    summary = f"kept {kept} links, decided {len(links) - kept}"
    return f"{summary}; --relabel decides them all" if kept else summary
