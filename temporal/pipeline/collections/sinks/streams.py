"""Results for standard output, or for one file that appears when all are done."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

import mln
from temporal.chronology import merge
from temporal.dating.timeline import Timeline
from temporal.pipeline.collections.items import Item
from temporal.pipeline.collections.job import Job, Result
from temporal.pipeline.collections.sinks import earlier, edits
from temporal.pipeline.collections.sinks.base import Sink
from temporal.reports import FORMATS


class _NothingToWriteError(Exception):
    """Raised to drop the draft."""


class _Stream(Sink):
    """Each result is written when it comes, but a merged one must wait for the last."""

    def __init__(self, file: TextIO, job: Job) -> None:
        self.file = file
        self.job = job
        self.names: set[str] = set()
        self._to_merge: list[Timeline] = []

    def write(self, item: Item, digest: str, result: Result) -> None:
        if result.timeline:
            self._to_merge.append(result.timeline)
        else:
            self.file.write(self._as_a_sequel(result.text) if self.names else result.text)
            self.file.flush()
        self.names.add(item.name)

    def end(self) -> None:
        if self.job.merges:
            chronology = merge(self._to_merge, all_events=self.job.all_events)
            self.file.write(FORMATS[self.job.form].write(chronology))

    def _as_a_sequel(self, text: str) -> str:
        if self.job.form == "csv":
            _header, _, rows = text.partition("\n")
            return rows
        return f"\n{text}" if self.job.form == "table" else text


@contextmanager
def stream(output: Path | None, job: Job, any_failed: Callable[[], bool]) -> Iterator[Sink]:
    """A file stays as it is if there are no results, or if replacing it would lose something."""
    if output is None:
        sink = _Stream(sys.stdout, job)
        yield sink
        sink.end()
        return
    edits.check_unedited(output)
    with suppress(_NothingToWriteError), mln.support.replacing(output) as draft:
        with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
            file.write(FORMATS[job.form].file_start)
            sink = _Stream(file, job)
            yield sink
            sink.end()
        if not sink.names and (any_failed() or output.is_file()):
            raise _NothingToWriteError
        edits.check_unedited(output)  # again, since a run may be long
        if not job.rewrites_corrections:
            edits.check_corrections_kept(output, draft)
        earlier.check_nothing_lost(output, draft, sink.names, any_failed=any_failed())
