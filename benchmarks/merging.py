"""The time and memory of merging 1,000 documents, beside those of merging 100.

The first table is of `temporal.merge` and `to_csv` alone, and the second of the whole command.
Times are CPU time. Near copies are the hard case: the same things happen in them on the same days,
to people and firms whose names overlap.
"""

import argparse
import itertools
import json
import random
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import annotating
import harness
import labelled

import mln
import temporal

FEW, MANY = 100, 1_000

Text = tuple[str, str | None]  # with its date

_FIRST_NAMES = ("Ann", "Bram", "Cleo", "Dev", "Edda", "Finn", "Gita", "Hugo", "Ines", "Kofi")
_LAST_NAMES = ("Okafor", "Lindqvist", "Marchetti", "Novak", "Osei", "Petrov", "Szabo", "Tanaka")
_REPORT = (
    "{person} resigned on {day} May 2021. The board met on 3 May to discuss case {number}. "
    "Police arrested {other} in Harlow on 4 May. The warehouse closed on {day} May after {number} "
    "complaints. Branch {number} opened on 5 May. Brightwell paid invoice {number} on 5 May. "
    "The storm struck on 6 May."
)


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    mln.support.collect_seldom()  # as the command does
    collections = {
        "different texts": different_texts(),
        "near copies": near_copies(),
        "exact copies": near_copies()[:1] * MANY,
    }
    header = ("", "seconds", "for ten times as many", "ratio", "MB", "for those", "their ratio")
    for title, measure in ("Merging", merging), ("tlink annotate --merge", whole_command):
        rows = []
        for name, texts in collections.items():
            few = measure(texts[:: MANY // FEW])
            many = measure(texts)
            seconds = few.seconds, many.seconds, many.seconds / few.seconds
            megabytes = few.megabytes, many.megabytes, many.megabytes / few.megabytes
            rows.append((name, *seconds, *megabytes))
        report.table(f"{title}: {FEW} documents, and {MANY:,}", header, rows)


def different_texts() -> list[Text]:
    """By length, so that every tenth makes a tenth of the whole."""
    documents = itertools.cycle(text.document for text in labelled.texts())
    texts = [(one.text, one.date) for one in itertools.islice(documents, MANY)]
    return sorted(texts, key=lambda text: len(text[0]))


def near_copies() -> list[Text]:
    chance = random.Random(0)

    def person() -> str:
        return f"{chance.choice(_FIRST_NAMES)} {chance.choice(_LAST_NAMES)}"

    reports = (
        _REPORT.format(person=person(), other=person(), day=chance.randint(3, 6), number=number)
        for number in range(MANY)
    )
    return [(report, "2021-05-10") for report in reports]


def merging(texts: Sequence[Text]) -> annotating.Cost:
    documents = [one.document for one in temporal.annotate_many(*zip(*texts, strict=True))]
    work = partial(_merged, documents)
    seconds = min(harness.cpu_timed(work)[0] for _ in range(3))
    return annotating.Cost(seconds, harness.allocated(work))


def _merged(documents: Sequence[temporal.Document]) -> str:
    return temporal.to_csv(temporal.merge(map(temporal.Timeline, documents)))


def whole_command(texts: Sequence[Text]) -> annotating.Cost:
    with tempfile.TemporaryDirectory() as name, annotating.as_installed(Path(name)):
        source = Path(name, "texts.jsonl")
        records = (json.dumps({"text": text, "date": date}) for text, date in texts)
        source.write_text("".join(f"{record}\n" for record in records), encoding="utf-8")
        output = source.with_name("merged.csv")
        return annotating.cost("-m", "temporal", "annotate", source, "--merge", "-o", output)


if __name__ == "__main__":
    harness.main(run, __doc__, needs_data=False)
