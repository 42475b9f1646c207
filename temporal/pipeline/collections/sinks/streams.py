"""One result after another, to standard output or to a file that appears when all are done."""

import csv
import itertools
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

import mln
from temporal.pipeline.collections.items import Item
from temporal.pipeline.collections.sinks.base import Sink
from temporal.pipeline.collections.sinks.journal import Journal
from temporal.pipeline.collections.sinks.json_lines import RESULT_STARTS

_TABLE_HEADING = re.compile(r"(?P<name>.*): \d+ events, \d+ times")
_CSV_HEADER = "document,id,text,"
_LONGEST_HEADING = 1000
_MAX_NAMED = 3


class _NothingToWriteError(Exception):
    """Raised to drop the draft."""


class _Stream(Sink):
    def __init__(self, file: TextIO, form: str) -> None:
        self.file = file
        self.form = form
        self.names: set[str] = set()

    def write(self, item: Item, digest: str, result: str) -> None:
        if self.names and self.form == "csv":
            _header, _, result = result.partition("\n")
        elif self.names and self.form == "table":
            result = f"\n{result}"
        self.file.write(result)
        self.file.flush()
        self.names.add(item.name)


@contextmanager
def stream(output: Path | None, form: str, any_failed: Callable[[], bool]) -> Iterator[Sink]:
    """A file stays as it is if there are no results, or if it has documents that these lack."""
    if output is None:
        yield _Stream(sys.stdout, form)
        return
    with suppress(_NothingToWriteError), mln.support.replacing(output) as draft:
        with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
            sink = _Stream(file, form)
            yield sink
        if not sink.names and (any_failed() or output.is_file()):
            raise _NothingToWriteError
        earlier = _documents_in(output)
        if len(earlier) > 1 or any_failed():  # one document's result may replace another's
            _refuse_to_lose(earlier - sink.names - _documents_in(draft), output)


def _refuse_to_lose(names: set[str], output: Path) -> None:
    if names:
        some = ", ".join(sorted(names)[:_MAX_NAMED])
        raise mln.Error(
            f"{output} has {len(names):,} documents that this run lacks, such as {some}, so it "
            "was left as it is; delete it, or choose another output"
        )


def _documents_in(path: Path) -> set[str]:
    """The names in a table, a CSV or a JSON Lines file of our results; none in any other file."""
    if not path.is_file():
        return set()
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        first = file.readline(_LONGEST_HEADING)
        if first.startswith(_CSV_HEADER):
            with suppress(csv.Error):
                return {row[0] for row in csv.reader(file) if row}
        elif _TABLE_HEADING.fullmatch(first.strip()):
            lines = map(str.strip, itertools.chain([first], file))
            return {found["name"] for found in map(_TABLE_HEADING.fullmatch, lines) if found}
        elif first.encode().startswith(RESULT_STARTS):
            return set(Journal(path, RESULT_STARTS).records(lambda record: str(record["id"])))
    return set()
