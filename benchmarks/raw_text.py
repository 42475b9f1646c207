"""The pipeline from plain text: its accuracy on documents that it never saw, and how it scales.

annotating.py has its speed, awareness.py scores its links, and ordering.py its order.
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import corpora
import harness
import numpy as np
import spans

import temporal
from temporal import Document, Link
from temporal.algebra import relations

BEST = {"events": 0.811, "times": 0.903, "values": 0.776}  # F1 of TempEval-3's best systems
# For each measure: the mentions, and the attribute that must be right too.
MEASURES = {
    "events": ("events", ""),
    "events with class": ("events", "cls"),
    "events with tense": ("events", "tense"),
    "events with aspect": ("events", "aspect"),
    "times": ("times", ""),
    "times with type": ("times", "type"),
    "values": ("times", "value"),
}


class Judged(NamedTuple):
    link: Link
    gold: str | None  # the label of the gold link between the same mentions, if there is one

    @property
    def is_right(self) -> bool:
        return self.link.relation == self.gold


def mentions(report: harness.Report, gold: Sequence[Document]) -> None:
    found = [temporal.find_mentions(document.text, document.date) for document in gold]
    rows = [
        (name, *spans.quality(gold, found, *measure), BEST.get(name, ""))
        for name, measure in MEASURES.items()
    ]
    header = ("", "precision", "recall", "F1", "TempEval-3's best")
    report.table("TempEval-3 platinum, relaxed matching", header, rows)


def links(report: harness.Report, gold: Sequence[Document], model: str | None) -> None:
    texts = [document.text for document in gold]
    dates = [document.date for document in gold]
    judged = []
    for document, timeline in zip(
        gold, temporal.annotate_many(texts, dates, model=model), strict=True
    ):
        judged += judge(timeline.document, document)
    definite = [one for one in judged if one.link.relation != relations.VAGUE and one.gold]
    decided = [one for one in definite if one.gold != relations.VAGUE]
    rows = [
        (name, len(some), np.mean([one.is_right for one in some]))
        for name, some in (("all", definite), ("those that the gold decides", decided))
    ]
    title = "Our links that are not VAGUE, between pairs of TimeBank-Dense's test documents"
    report.table(title, ("", "links", "accuracy"), rows)
    confidences(report, decided)


def judge(found: Document, gold: Document) -> list[Judged]:
    """A link is right if both its ends match gold mentions, and the gold has it with that label."""
    gold_id = spans.gold_ids(gold, found)
    labels = {(link.target, link.source): relations.converse(link.relation) for link in gold.links}
    labels |= {(link.source, link.target): link.relation for link in gold.links}
    return [
        Judged(link, labels.get((gold_id.get(link.source), gold_id.get(link.target))))
        for link in found.links
    ]


def confidences(report: harness.Report, judged: Sequence[Judged]) -> None:
    confidence = np.array([one.link.confidence for one in judged])
    is_right = np.array([one.is_right for one in judged])
    rows = [
        (f"fifth {number}", confidence[fifth].mean(), is_right[fifth].mean())
        for number, fifth in enumerate(np.array_split(confidence.argsort(), 5), 1)
    ]
    title = "Confidence, on the links that the gold decides"
    report.table(title, ("", "mean confidence", "accuracy"), rows)


def longer_text(report: harness.Report, documents: Sequence[Document]) -> None:
    short = "\n\n".join(document.text for document in documents[:4])

    def annotate(copies: int) -> str:
        return temporal.to_json(temporal.annotate("\n\n".join([short] * copies), documents[0].date))

    harness.scaling(report, "One longer text", lambda: annotate(1), lambda: annotate(10))


def larger_collection(report: harness.Report, documents: Sequence[Document]) -> None:
    runs = {
        (copies * len(documents), jobs): annotate_by_command(list(documents) * copies, jobs)
        for copies, jobs in ((5, 1), (50, 1), (50, 2))
    }
    rows = [(*size, run.seconds, round(run.megabytes)) for size, run in runs.items()]
    report.table("Collections, by the command", ("documents", "jobs", "seconds", "MB"), rows)
    few, many, shared = runs.values()
    report.figures(
        ten_times_the_documents=many.seconds / few.seconds,
        two_jobs_against_one=many.seconds / shared.seconds,
    )


def annotate_by_command(documents: Sequence[Document], jobs: int) -> harness.Run:
    records = (json.dumps({"text": document.text, "date": document.date}) for document in documents)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "texts.jsonl")
        source.write_text("".join(f"{record}\n" for record in records))
        output = Path(folder, "results.jsonl")
        return harness.process("-m", "temporal", "annotate", source, "--jobs", jobs, "-o", output)


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    platinum = corpora.timeml(arguments.data, "te3-platinum")
    if "accuracy" in arguments.parts:
        mentions(report, platinum)
        links(report, corpora.timebank_dense(arguments.data).test, arguments.model)
    if "scaling" in arguments.parts:
        longer_text(report, platinum)
        larger_collection(report, platinum)


def options(parser: argparse.ArgumentParser) -> None:
    parts = ["accuracy", "scaling"]
    parser.add_argument("--model", help="a pair model, to vote on the links")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)


if __name__ == "__main__":
    harness.main(run, __doc__, options)
