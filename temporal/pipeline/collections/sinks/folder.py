"""A file for each document, and a hidden journal of what each was made from."""

import hashlib
import json
import logging
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import mln
from temporal.formats import ownership
from temporal.pipeline.collections.items import Item
from temporal.pipeline.collections.job import Result
from temporal.pipeline.collections.sinks.base import Sink, TakenError
from temporal.pipeline.collections.sinks.journal import Journal, as_string
from temporal.reports import FORMATS

log = logging.getLogger("temporal")

_LONGEST_NAME = 200  # bytes


class _Entry(NamedTuple):
    """A line of the journal. Format 1 has only the first three."""

    name: str
    digest: str
    form: str
    source: str = ""
    contents: str = ""  # the result's fingerprint
    text: str = ""  # the fingerprint of the text that it is about


class Folder(Sink):
    def __init__(self, path: Path, form: str) -> None:
        path.mkdir(exist_ok=True)
        self.path = path
        self.form = form
        self._journal = Journal(path / ownership.JOURNAL, (b"[",))
        listed = self._journal.records(lambda fields: _Entry(*map(as_string, fields)))
        self._entries = {entry.name: entry for entry in listed if entry.form == form}
        self.done = {
            name: entry.digest for name, entry in self._entries.items() if self._has_result(name)
        }

    def write(self, item: Item, digest: str, result: Result) -> None:
        file = self._file(item.name)
        contents = FORMATS[self.form].file_start + result.text
        data = contents.encode()
        text = ownership.fingerprint(item.text.encode())
        if item.file:
            source = ownership.path_from(self.path, item.file)
        else:
            source = f"{ownership.STANDARD_INPUT} {text}"
        entry = _Entry(item.name, digest, self.form, source, ownership.fingerprint(data), text)
        _make_room(file, data, self._entries.get(item.name), entry)
        mln.support.write_text(file, contents)
        self._record(entry)

    def keep(self, item: Item) -> None:
        """Follow an input that has moved, so that its result can be redone later."""
        entry = self._entries[item.name]
        if item.file and entry.source and not (self.path / entry.source).exists():
            self._record(entry._replace(source=ownership.path_from(self.path, item.file)))

    def _record(self, entry: _Entry) -> None:
        self._journal.append(json.dumps(entry) + "\n")

    def _has_result(self, name: str) -> bool:
        file = self._file(name)
        return file.is_file() and file.stat().st_size > 0

    def _file(self, name: str) -> Path:
        return self.path / (_safe_name(name) + FORMATS[self.form].suffix)


def _make_room(file: Path, data: bytes, old: _Entry | None, new: _Entry) -> None:
    if old and not old.source and file.is_file():  # format 1 does not say whose result it is
        kept = file.with_name(f"{file.name}.{old.digest[:8]}.earlier")
        log.warning("the earlier %s is kept as %s", file, kept.name)
        file.rename(kept)
    earlier = None
    if old:
        source = new.source if old.text == new.text else old.source  # the same text may have moved
        earlier = ownership.Written(source, old.contents)
    try:
        ownership.check_replaceable(file, data, earlier, new.source)
    except mln.Error as error:
        raise TakenError(str(error)) from None


def _safe_name(name: str) -> str:
    """A name that stays inside the folder and is not hidden, whatever the document's id is."""
    safe = "".join(map(_safe_character, name))
    if safe.startswith("."):
        safe = f"%2E{safe[1:]}"
    if len(safe.encode()) > _LONGEST_NAME:
        safe = f"{safe[:40]}-{hashlib.sha256(safe.encode()).hexdigest()[:16]}"
    return safe


def _safe_character(character: str) -> str:
    if character.isalnum() or character in " -_.,()+":
        return character
    return quote(character, safe="", errors="replace")
