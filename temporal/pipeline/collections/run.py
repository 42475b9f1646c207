"""From inputs to an output, one document at a time."""

import hashlib
import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

import mln
from temporal.links import storage
from temporal.pipeline.annotate import checked_date
from temporal.pipeline.collections import sinks, sources
from temporal.pipeline.collections.sources import Item
from temporal.pipeline.collections.workers import Job, Outcome, model_digest, outcomes
from temporal.reports import FORMATS

log = logging.getLogger("temporal")

_BY_SUFFIX = {suffix: form for form, (suffix, _) in FORMATS.items()}
_BY_SUFFIX |= {
    ".jsonl": "json",
    ".ndjson": "json",
    ".xml": "timeml",
    ".timeml": "timeml",
    ".htm": "html",
}
_MAX_WARNINGS = 10
_RESULTS = "0.1.0"  # the last release whose results a resumed run must not mix with earlier ones


@dataclass
class Summary:
    written: int = 0
    skipped: int = 0  # an earlier run had done them
    failed: int = 0


def annotate_all(
    inputs: Sequence[mln.PathLike],
    output: mln.PathLike | None = None,
    *,
    form: str | None = None,
    model: mln.PathLike = "dense",
    date: str | None = None,
    encoding: str = "utf-8",
    lines: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Summary:
    """What `tlink annotate` does. In a collection, a bad document is logged and left out."""
    many, target = sources.is_collection(inputs, lines=lines), Path(output) if output else None
    if output and target and mln.support.names_folder(output):
        mln.support.check_output(target, [])
        target.mkdir(exist_ok=True)
    form = form or _form(target, many)
    named = list(sources.files(inputs, target))
    items = sources.read_items(named, date=checked_date(date), encoding=encoding, lines=lines)
    model_file = storage.model_path(model)
    name = str(model if model in storage.SHIPPED else model_file.resolve())
    job = Job(name, model_digest(model_file), form)
    summary, warnings = Summary(), 0
    with (
        _sink([path for path, _ in named], target, job, many, summary) as sink,
        logging_redirect_tqdm([log]),
    ):
        results = outcomes(job, _to_do(items, job, sink, summary), jobs if many else 1, scheduler)
        for item, outcome in tqdm(
            results, "annotating", unit=" documents", leave=False, disable=None if many else True
        ):
            error = outcome.error or _write(sink, job, item, outcome)
            if error and not many:
                raise mln.Error(f"{item.origin}: {error}")
            for warning in outcome.warnings:
                if (warnings := warnings + 1) <= _MAX_WARNINGS:
                    log.warning("%s", warning)
            if error:
                summary.failed += 1
                log.error("%s: left out %s: %s", item.origin, item.name, error)
            else:
                summary.written += 1
    if warnings > _MAX_WARNINGS:
        log.warning("and %d more warnings", warnings - _MAX_WARNINGS)
    return summary


def _write(sink: sinks.Sink, job: Job, item: Item, outcome: Outcome) -> str | None:
    """Why the output cannot take this result, if it cannot."""
    try:
        sink.write(item, _digest(job, item.text, item.date), outcome.text)
    except sinks.TakenError as error:
        return str(error)
    return None


def _form(output: Path | None, many: bool) -> str:
    if output is None:
        return "table"
    if output.is_dir() or (many and not output.suffix):
        return "json"
    if output.suffix.lower() not in _BY_SUFFIX:
        raise mln.Error(
            f"cannot tell the format of {output}: give --format, or use {', '.join(_BY_SUFFIX)}"
        )
    return _BY_SUFFIX[output.suffix.lower()]


def _sink(
    read: Sequence[Path], output: Path | None, job: Job, many: bool, summary: Summary
) -> AbstractContextManager[sinks.Sink]:
    form, model = job.form, storage.model_path(job.model)
    if output:
        mln.support.check_output(
            output, [*(path for path in read if str(path) != sources.STDIN), model]
        )
    if output and (output.is_dir() or (many and output.suffix.lower() not in _BY_SUFFIX)):
        suffix, folder = FORMATS[form].suffix, output.resolve()
        if any(path.suffix == suffix and path.resolve().parent == folder for path in read):
            raise mln.Error(
                f"{output} holds inputs that end in {suffix}, like the results; choose another"
            )
        return nullcontext(sinks.folder(output, form))
    if output and output.suffix.lower() in (".jsonl", ".ndjson"):
        if form != "json":
            raise mln.Error(f"{output} is for JSON Lines, so it cannot take the format {form}")
        return nullcontext(sinks.json_lines(output, partial(_digest, job)))
    if many and (form in ("html", "timeml") or (output and form == "json")):
        raise mln.Error(
            f"many documents need a folder as their output{', or a .jsonl file' * (form == 'json')}"
        )
    return sinks.stream(output, form, lambda: summary.failed > 0)


def _to_do(items: Iterable[Item], job: Job, sink: sinks.Sink, summary: Summary) -> Iterator[Item]:
    """The items that the output does not hold yet, with errors for those that it cannot take."""
    seen: set[str] = set()
    for item in items:
        earlier, error = sink.done.get(item.name), None
        if item.error is None and item.name in seen:
            error = "another document has the same id"
        elif item.error is None and earlier == _digest(job, item.text, item.date):
            summary.skipped += 1
            sink.keep(item)
            seen.add(item.name)
            continue
        elif item.error is None and earlier and not sink.can_replace:
            error = (
                "the output already has it, from another text, date or model; choose another output"
            )
        if item.error is None:
            seen.add(item.name)
        yield Item(item.name, item.origin, error=error) if error else item


def _digest(job: Job, text: str, date: str | None) -> str:
    """Of all that decides a result, so that one from other input never passes for done."""
    decisive = [_RESULTS, job.model_digest, text, date]
    return hashlib.sha256(json.dumps(decisive).encode()).hexdigest()[:20]
