"""The pipeline from plain text: its accuracy on documents that it never saw, and its speed."""

import argparse
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

import corpora
import harness
import numpy as np
import spans

import temporal
from temporal import Document
from temporal.algebra import relations
from temporal.languages.tokens import load_pipeline
from temporal.links.scoring import Quality

BEST = {"events": 0.811, "times": 0.903, "values": 0.776}  # F1 of TempEval-3's best systems


def mentions(report: harness.Report, gold: Sequence[Document]) -> None:
    found = [temporal.find_mentions(document.text, document.date) for document in gold]
    measures = {
        "events": ("events", ""),
        **{
            f"events with {name}": ("events", field)
            for name, field in (("class", "cls"), ("tense", "tense"), ("aspect", "aspect"))
        },
        "times": ("times", ""),
        "times with type": ("times", "type"),
        "values": ("times", "value"),
    }
    rows = [
        (name, *spans.quality(gold, found, *measure), BEST.get(name, ""))
        for name, measure in measures.items()
    ]
    report.table(
        "TempEval-3 platinum, relaxed matching",
        ("", "precision", "recall", "F1", "TempEval-3's best"),
        rows,
    )


def links(report: harness.Report, gold: Sequence[Document], model: str) -> None:
    """A link is right if both its ends match gold mentions, and the gold has it with that label."""
    outcomes, expected = [], []
    for document in gold:
        found = temporal.annotate(document.text, document.date, model=model).document
        pairs = (
            *spans.matched(document.events, found.events),
            *spans.matched(document.times, found.times),
        )
        ids = {mine.id: theirs.id for theirs, mine in pairs} | {found.date_id: document.date_id}
        labels = {(k.target, k.source): relations.converse(k.relation) for k in document.links}
        labels |= {(k.source, k.target): k.relation for k in document.links}
        outcomes += [(k, labels.get((ids.get(k.source), ids.get(k.target)))) for k in found.links]
        expected += [link.relation for link in document.links]
    rows = []
    for name, ignored in (("all labels", None), ("without VAGUE", relations.VAGUE)):
        answers = [link.relation == label for link, label in outcomes if link.relation != ignored]
        rows.append(
            (
                name,
                *Quality.of(
                    sum(answers), len(answers), sum(label != ignored for label in expected)
                ),
            )
        )
    report.table(
        "Links from plain text, on TimeBank-Dense's test documents",
        ("", "precision", "recall", "F1"),
        rows,
    )
    sure, right = np.array(
        [(k.confidence, k.relation == label) for k, label in outcomes if label and k.confidence]
    ).T
    rows = [
        (f"fifth {i + 1}", sure[part].mean(), right[part].mean())
        for i, part in enumerate(np.array_split(sure.argsort(), 5))
    ]
    report.table(
        "Confidence, on the links that the gold has too", ("", "mean confidence", "accuracy"), rows
    )


def speed(report: harness.Report, documents: Sequence[Document], spacy: str) -> None:
    parser, texts = load_pipeline(spacy), [document.text for document in documents]
    words = sum(len(text.split()) for text in texts)
    ours, _ = harness.timed(
        lambda: [temporal.to_json(temporal.annotate(d.text, d.date)) for d in documents], 5
    )
    theirs = min(
        harness.timed(parse, 3)[0]
        for parse in (lambda: list(map(parser, texts)), lambda: list(parser.pipe(texts)))
    )
    report.figures(
        words_a_second=round(words / ours),
        parser_words_a_second=round(words / theirs),
        against_the_parser=theirs / ours,
    )
    short, date = "\n\n".join(texts[:4]), documents[0].date
    harness.scaling(
        report,
        "One longer text",
        *(
            lambda n=n: temporal.to_json(temporal.annotate("\n\n".join([short] * n), date))
            for n in (1, 10)
        ),
    )

    runs = {}
    with tempfile.TemporaryDirectory() as folder:
        for copies, jobs in ((5, 1), (50, 1), (50, 2)):
            source, target = (
                Path(folder, f"{copies}.jsonl"),
                Path(folder, f"{copies}-{jobs}.out.jsonl"),
            )
            records = (
                {"id": f"{d.name}-{copy}", "text": d.text, "date": d.date}
                for copy in range(copies)
                for d in documents
            )
            source.write_text("".join(f"{json.dumps(record)}\n" for record in records))
            runs[copies * len(documents), jobs] = harness.process(
                "-m", "temporal", "annotate", source, "--jobs", jobs, "-o", target
            )[:2]
    few, many, shared = runs.values()
    report.table(
        "Collections, by the command",
        ("documents", "jobs", "seconds", "MB"),
        [(*key, s, round(mb)) for key, (s, mb) in runs.items()],
    )
    report.figures(
        ten_times_the_documents=many[0] / few[0], two_jobs_against_one=many[0] / shared[0]
    )


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    platinum = corpora.timeml(arguments.data, "te3-platinum")
    if "accuracy" in arguments.parts:
        mentions(report, platinum)
        links(report, corpora.timebank_dense(arguments.data).test, arguments.model)
    if "speed" in arguments.parts:
        speed(report, platinum, arguments.spacy)


def options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="dense", help="for the links' accuracy")
    parser.add_argument("--spacy", default="en_core_web_sm", help="the parser to race")
    parser.add_argument(
        "--parts", nargs="+", choices=["accuracy", "speed"], default=["accuracy", "speed"]
    )


if __name__ == "__main__":
    harness.main(run, __doc__, options)
