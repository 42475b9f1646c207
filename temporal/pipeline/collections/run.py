"""From inputs to an output: skip what is done, annotate the rest, and write each result in turn."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

import mln
from temporal.corrections.table import Given
from temporal.pipeline.collections import inputs as input_files
from temporal.pipeline.collections import outputs, sinks, workers
from temporal.pipeline.collections.correcting import Correcting
from temporal.pipeline.collections.items import Item, as_plain_text, read_items
from temporal.pipeline.collections.job import Job, Result
from temporal.pipeline.stages import checked_date
from temporal.support.progress import with_progress

log = logging.getLogger("temporal")

_MAX_WARNINGS = 10
_OUTDATED = "%d results are an earlier release's, and were kept; choose another output to redo them"
_STALE = (
    "the output already has it, from another text, date or model, or with other corrections; "
    "choose another output"
)


@dataclass
class Summary:
    written: int = 0
    skipped: int = 0  # an earlier run had done them
    failed: int = 0


def annotate_all(
    inputs: mln.PathLike | Iterable[mln.PathLike],
    output: mln.PathLike | None = None,
    *,
    form: str | None = None,
    model: mln.PathLike | None = None,
    date: str | None = None,
    encoding: str = "utf-8",
    lines: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    merge: bool = False,
    all_events: bool = False,
    corrections: Given | None = None,
) -> Summary:
    """What `tlink annotate` does. In a collection, a bad document is logged and left out."""
    inputs = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    many = lines or input_files.is_collection(inputs)
    if merge:
        outputs.check_mergeable(output, form)
    target = outputs.prepared(output)
    form = form or outputs.default_form(target, many and not merge)
    files = list(input_files.named_files(inputs, target))
    date = checked_date(date)
    items = read_items(files, date=date, encoding=encoding, lines=lines)
    correcting = Correcting(corrections, target, form)
    items = correcting.given_to(items, many=many)
    job = Job.of(model, form, all_events=all_events, merges=merge)
    job = replace(job, rewrites_corrections=correcting.rewritten is not None)
    summary = Summary()
    paths = [path for path, _ in files]
    with outputs.opened(target, paths, job, many, any_failed=lambda: summary.failed > 0) as sink:
        run = _Run(job, sink, summary, many, date, encoding)
        results = workers.results(job, run.to_do(items), jobs if many else 1, scheduler)
        counted = with_progress(results, "annotating") if many else results
        with closing(results):
            for item, result in counted:
                run.finish(item, result)
        correcting.check_nothing_lost(any_failed=summary.failed > 0)
    if run.warnings > _MAX_WARNINGS:
        log.warning("and %d more warnings", run.warnings - _MAX_WARNINGS)
    if run.outdated:
        log.warning(_OUTDATED, run.outdated)
    correcting.check_used()
    return summary


@dataclass
class _Run:
    job: Job
    sink: sinks.Sink
    summary: Summary
    is_collection: bool
    date: str | None  # for the texts that have none
    encoding: str
    warnings: int = 0
    outdated: int = 0  # the results that an earlier release made

    def to_do(self, items: Iterable[Item]) -> Iterator[Item]:
        """The items that the output does not hold yet, with errors for those it cannot take."""
        seen: set[str] = set()
        for item in items:
            if item.error:
                yield item
                continue
            earlier = self.sink.done.get(item.name)
            if item.name in seen:
                yield replace(item, text="", error="another document has the same id")
            elif earlier == self.job.digest(item.text, item.date, item.corrections):
                self.summary.skipped += 1
                self.sink.keep(item)
            elif earlier and not item.corrections and earlier in self._earlier_digests(item):
                self.summary.skipped += 1
                self.outdated += 1
                self.sink.keep(item)
            elif earlier and not self.sink.can_replace:
                yield replace(item, text="", error=_STALE)
            else:
                yield item
            seen.add(item.name)

    def _earlier_digests(self, item: Item) -> Iterator[str]:
        yield from self.job.earlier_digests(item.text, item.date)
        if (text := as_plain_text(item, self.encoding)) is not None:
            yield from self.job.earlier_digests(text, self.date)

    def finish(self, item: Item, result: Result) -> None:
        error = result.error or self._write(item, result)
        if error and not self.is_collection:
            raise mln.Error(f"{item.origin}: {error}")
        for warning in (*item.warnings, *result.warnings):
            self.warnings += 1
            if self.warnings <= _MAX_WARNINGS:
                log.warning("%s", warning)
        if error:
            self.summary.failed += 1
            log.error("%s: left out %s: %s", item.origin, item.name, error)
        else:
            self.summary.written += 1

    def _write(self, item: Item, result: Result) -> str | None:
        """Returns why the output cannot take this result, if it cannot."""
        try:
            digest = self.job.digest(item.text, item.date, item.corrections)
            self.sink.write(item, digest, result)
        except sinks.TakenError as error:
            return str(error)
        return None
