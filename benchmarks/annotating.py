"""The speed and memory of `tlink annotate`, beside spaCy's parser on the same texts.

Every figure is of a whole process, start-up included, and times are CPU time. The texts are from
TempEval-3's silver data. torch is hidden from all the processes, as in an install without the
`neural` extra: spaCy imports it whenever it is there, which would flatter our share of the time.
"""

import argparse
import json
import os
import resource
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import harness

import temporal
from temporal import Document
from temporal.languages.tokens import MAX_CHARACTERS

PARSER = "en_core_web_sm"
WORDS = 50_000
STORY = Path(__file__).parents[1] / "examples/story.txt"
_ANNOTATE = "-m", "temporal", "annotate"
_PARSE = f"""
import json, sys, spacy
nlp = spacy.load("{PARSER}", exclude=["ner", "lemmatizer"])
for doc in nlp.pipe(json.loads(line)["text"] for line in open(sys.argv[1])):
    pass
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    documents = silver_documents(arguments.data)
    with tempfile.TemporaryDirectory() as name, as_installed(Path(name)):
        folder = Path(name)
        start_up(report)
        collections(report, documents, folder)
        longest_text(report, documents, folder)


def collections(report: harness.Report, documents: Sequence[Document], folder: Path) -> None:
    articles = [(document.text, document.date) for document in with_words(documents, WORDS)]
    paragraphs = [
        (line, date) for text, date in articles for line in text.splitlines() if line.strip()
    ]
    rows = []
    for name, texts in (("articles", articles), ("paragraphs", paragraphs)):
        source = folder / f"{name}.jsonl"
        records = (json.dumps({"text": text, "date": date}) for text, date in texts)
        source.write_text("".join(f"{record}\n" for record in records), encoding="utf-8")
        theirs = cost("-c", _PARSE, source).seconds
        for suffix in ("jsonl", "csv"):
            ours = cost(*_ANNOTATE, source, "-o", folder / f"{name}.out.{suffix}").seconds
            rows.append((name, suffix, len(texts), ours, theirs, theirs / ours))
    header = ("as", "to", "texts", "seconds", f"{PARSER}'s seconds", "times its speed")
    report.table(f"Annotating {WORDS:,} words, beside tagging and parsing them", header, rows)


def start_up(report: harness.Report, repeats: int = 5) -> None:
    ours = []
    theirs = []
    for _ in range(repeats):
        ours.append(cost(*_ANNOTATE, STORY, "--date", "2013-03-22").seconds)
        theirs.append(cost("-c", "import spacy").seconds)
    row = (STORY.name, min(ours), min(theirs), min(ours) / min(theirs))
    header = ("", "seconds", "seconds to import spaCy", "times as long")
    report.table(f"Annotating a short story, the best of {repeats} runs", header, [row])


def longest_text(report: harness.Report, documents: Sequence[Document], folder: Path) -> None:
    text = "\n\n".join(document.text for document in documents)[:MAX_CHARACTERS]
    source = folder / "longest.txt"
    source.write_text(text, encoding="utf-8")
    ours = cost(*_ANNOTATE, source, "--date", documents[0].date, "-o", folder / "longest.json")
    row = (f"{len(text):,}", ours.seconds, round(ours.megabytes))
    report.table("Annotating the longest text allowed", ("characters", "seconds", "MB"), [row])


def silver_documents(data: Path) -> list[Document]:
    """The first, by name, that together make a text of the greatest length."""
    documents = []
    characters = 0
    for path in sorted((data / "tempeval3/silver").glob("*.tml")):
        (document,) = temporal.read(path).documents
        documents.append(document)
        characters += len(document.text)
        if characters >= MAX_CHARACTERS:
            return documents
    raise temporal.Error(f"{data} lacks TempEval-3's silver data; see docs/benchmarks.md")


def with_words(documents: Iterable[Document], words: int) -> Iterator[Document]:
    """The first that together have so many."""
    for document in documents:
        if words <= 0:
            return
        yield document
        words -= len(document.text.split())


@contextmanager
def as_installed(folder: Path) -> Iterator[None]:
    """The processes that start meanwhile find no torch, and keep their compiled modules."""
    (folder / "torch.py").write_text("raise ModuleNotFoundError(name='torch')\n")
    paths = filter(None, [str(folder), os.environ.get("PYTHONPATH")])
    with mock.patch.dict(os.environ, PYTHONPATH=os.pathsep.join(paths), PYTHONDONTWRITEBYTECODE=""):
        yield


def cost(*arguments: object) -> Cost:
    """Of running Python with these arguments."""
    before = _children_seconds()
    megabytes = harness.process(*arguments).megabytes
    return Cost(_children_seconds() - before, megabytes)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    harness.main(run, __doc__)
