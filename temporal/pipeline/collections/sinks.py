"""Where results go. A folder and a JSON Lines file know what they hold, so a run can resume."""

import csv
import hashlib
import itertools
import json
import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TextIO
from urllib.parse import quote

import mln
from temporal.formats import ownership
from temporal.formats.ownership import JOURNAL, Written
from temporal.pipeline.collections.journal import Journal
from temporal.pipeline.collections.sources import Item
from temporal.reports import FORMATS

log = logging.getLogger("temporal")

_DIGEST = '{"digest": "'
_RESULT_STARTS = _DIGEST.encode(), b'{"version": '
_TABLE_HEADING = re.compile(r"(.*): \d+ events, \d+ times")
_CSV_HEADER = "document,id,text,"
_MAX_NAMED = 3


class TakenError(mln.Error):
    """One document's place in the output holds something that must not be lost."""


class _NothingToWriteError(Exception):
    pass


@dataclass(frozen=True)
class Sink:
    write: Callable[[Item, str, str], None]  # takes a document, its digest and its result
    done: dict[str, str] = field(default_factory=dict)  # the digest of each document that is there
    can_replace: bool = True  # a result that an earlier run made from other input
    keep: Callable[[Item], None] = lambda _: None  # takes a document that was already there


@contextmanager
def stream(output: Path | None, form: str, any_failed: Callable[[], bool]) -> Iterator[Sink]:
    """One result after another, to standard output or to a file that appears when all are done.

    The file stays as it is if there are no results, or if it has documents that these lack.
    """
    names: set[str] = set()

    def writer(file: TextIO) -> Sink:
        def write(item: Item, _digest: str, text: str) -> None:
            if names and form == "csv":
                text = text.partition("\n")[2]
            elif names and form == "table":
                text = f"\n{text}"
            file.write(text)
            file.flush()
            names.add(item.name)

        return Sink(write)

    if output is None:
        yield writer(sys.stdout)
        return
    with suppress(_NothingToWriteError), mln.support.replacing(output) as draft:
        with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
            yield writer(file)
        if not names and (any_failed() or output.is_file()):
            raise _NothingToWriteError
        earlier = _documents_in(output)
        if (len(earlier) > 1 or any_failed()) and (lost := earlier - names - _documents_in(draft)):
            some = ", ".join(sorted(lost)[:_MAX_NAMED])
            raise mln.Error(
                f"{output} has {len(lost):,} documents that this run lacks, such as {some}, so it "
                "was left as it is; delete it, or choose another output"
            )


def _documents_in(path: Path) -> set[str]:
    """The names in a table, a CSV or a JSON Lines file of our results; none in any other file."""
    if not path.is_file():
        return set()
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        first = file.readline(len(_CSV_HEADER) + 1000)
        if first.startswith(_CSV_HEADER):
            with suppress(csv.Error):
                return {row[0] for row in csv.reader(file) if row}
        elif _TABLE_HEADING.fullmatch(first.strip()):
            headings = (_TABLE_HEADING.fullmatch(s.strip()) for s in itertools.chain([first], file))
            return {heading[1] for heading in headings if heading}
        elif first.encode().startswith(_RESULT_STARTS):
            return set(Journal(path, _RESULT_STARTS).records(lambda result: str(result["id"])))
    return set()


def json_lines(output: Path, digest_of: Callable[[str, str | None], str]) -> Sink:
    """Each record is appended whole, with the digest of what it was made from.

    One that came from standard output has no digest, but gets that of its text and date.
    """

    def read(result: Any) -> tuple[str, str]:
        digest = result.get("digest") or digest_of(result["text"], result["date"])
        return _string(result["id"]), _string(digest)

    def write(_item: Item, digest: str, text: str) -> None:
        journal.append(f'{_DIGEST}{digest}", {text[1:]}')

    journal = Journal(output, _RESULT_STARTS)
    return Sink(write, dict(journal.records(read)), can_replace=False)


class _Entry(NamedTuple):
    """A line of a folder's journal. Format 1 has only the first three."""

    name: str
    digest: str
    form: str
    source: str = ""
    contents: str = ""  # the result's fingerprint
    text: str = ""  # the fingerprint of the text that it is about


def folder(output: Path, form: str) -> Sink:
    """A file for each document, and a hidden list of what each was made from."""
    output.mkdir(exist_ok=True)
    journal = Journal(output / JOURNAL, (b"[",))
    listed = journal.records(lambda fields: _Entry(*map(_string, fields)))
    entries = {entry.name: entry for entry in listed if entry.form == form}

    def write(item: Item, digest: str, result: str) -> None:
        path, data = output / file_name(item.name, form), result.encode()
        text = ownership.fingerprint(item.text.encode())
        source = (
            ownership.path_from(output, item.file)
            if item.file
            else f"{ownership.STANDARD_INPUT} {text}"
        )
        _make_room(path, data, entries.get(item.name), source, text)
        mln.support.write_text(path, result)
        entry = _Entry(item.name, digest, form, source, ownership.fingerprint(data), text)
        journal.append(json.dumps(entry) + "\n")

    def keep(item: Item) -> None:
        """Follow an input that has moved, so that its result can be redone later."""
        entry = entries[item.name]
        if item.file and entry.source and not (output / entry.source).exists():
            moved = entry._replace(source=ownership.path_from(output, item.file))
            journal.append(json.dumps(moved) + "\n")

    def is_there(name: str) -> bool:
        path = output / file_name(name, form)
        return path.is_file() and path.stat().st_size > 0

    done = {name: entry.digest for name, entry in entries.items() if is_there(name)}
    return Sink(write, done, keep=keep)


def _make_room(path: Path, data: bytes, entry: _Entry | None, source: str, text: str) -> None:
    if entry and not entry.source and path.is_file():  # format 1 does not say whose result it is
        kept = path.with_name(f"{path.name}.{entry.digest[:8]}.earlier")
        log.warning("the earlier %s is kept as %s", path, kept.name)
        path.rename(kept)
    earlier = entry and Written(source if entry.text == text else entry.source, entry.contents)
    try:
        ownership.check_replaceable(path, data, earlier, source)
    except mln.Error as error:
        raise TakenError(str(error)) from None


def file_name(name: str, form: str) -> str:
    """A name that stays inside the folder, whatever the document's id is."""
    safe = "".join(
        c if c.isalnum() or c in " -_.,()+" else quote(c, safe="", errors="replace") for c in name
    )
    safe = f"%2E{safe[1:]}" if safe.startswith(".") else safe
    if len(safe.encode()) > 200:
        safe = f"{safe[:40]}-{hashlib.sha256(safe.encode()).hexdigest()[:16]}"
    return safe + FORMATS[form].suffix


def _string(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
