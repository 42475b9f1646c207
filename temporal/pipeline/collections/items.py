"""The texts in plain files, in JSON Lines, and on standard input."""

import codecs
import io
import json
import math
import re
import select
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, TextIO

import mln
from temporal.corrections.table import Correction
from temporal.languages.tokens import MAX_CHARACTERS
from temporal.pipeline.collections.inputs import JSON_LINES, STDIN

_TIMEML = "this is TimeML or other XML, not plain text; tlink label decides a TimeML file's links"
_JSON = 'this is JSON, not plain text; give JSON Lines with a "text" in each record, with --jsonl'
_DOCUMENT = "this is not plain text; save it as text, with no markup"
_TOO_LONG = f"it is far past the limit of {MAX_CHARACTERS:,} characters"
_UNDECODABLE = "it has another encoding; name that with --encoding, such as cp1252 or utf-16"

_NOT_PLAIN_SUFFIXES = {
    **dict.fromkeys((".tml", ".timeml", ".xml"), _TIMEML),
    ".json": _JSON,
    **dict.fromkeys((".csv", ".tsv", ".tab"), "this is a table; give its texts as JSON Lines"),
    **dict.fromkeys((".html", ".htm", ".pdf", ".doc", ".docx", ".odt", ".rtf"), _DOCUMENT),
}
_NOT_PLAIN_STARTS = {
    r"(?i)<(!DOCTYPE html|html\b)|\{\\rtf|%PDF-": _DOCUMENT,
    r"<(\?xml|TimeML)\b": _TIMEML,
    r'(?s)(\[\s*)?\{\s*"[^"\n]*"\s*:.*[}\]]\Z|\[\s*".*"\s*\]\Z': _JSON,
}
_MAX_BYTES = 12 * MAX_CHARACTERS  # JSON may spell one character in twelve bytes
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Item:
    """One text, or the reason why it could not be read."""

    name: str
    origin: str  # its file, and its line if the file holds many
    text: str = ""
    date: str | None = None
    error: str | None = None
    corrections: tuple[Correction, ...] = ()
    file: Path | None = None  # None for standard input
    is_last_for_now: bool = False  # it came down a pipe, whose writer may wait for its result


def read_items(
    files: Iterable[tuple[Path, str]],
    *,
    date: str | None = None,
    encoding: str = "utf-8",
    lines: bool = False,
) -> Iterator[Item]:
    """With `lines`, every input is JSON Lines, whatever its name. A record's own date wins."""
    codec = _codec(encoding)
    for path, name in files:
        blank = Item(name, str(path), date=date, file=None if str(path) == STDIN else path)
        try:
            with _opened(path) as stream:
                if lines or path.suffix.lower() in JSON_LINES:
                    yield from _records(stream, codec, blank)
                else:
                    yield replace(blank, text=_plain_text(stream, path, codec))
        except OSError as error:
            yield replace(blank, error=f"cannot read it: {error.strerror}")
        except UnicodeError:
            yield replace(blank, error=_UNDECODABLE)
        except mln.Error as error:
            yield replace(blank, error=str(error))


def _codec(encoding: str) -> str:
    """UTF-8 may start with a byte order mark."""
    try:
        "".encode(encoding)
    except (LookupError, UnicodeError):
        raise mln.Error(f"unknown encoding {encoding}") from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _opened(path: Path) -> AbstractContextManager[BinaryIO]:
    if str(path) != STDIN:
        return path.open("rb")
    if sys.stdin is None:
        raise mln.Error("standard input is closed")
    return nullcontext(sys.stdin.buffer)


def _plain_text(stream: BinaryIO, path: Path, codec: str) -> str:
    """Markup and data have words too, and would get a timeline that means nothing."""
    if cause := _NOT_PLAIN_SUFFIXES.get(path.suffix.lower()):
        raise mln.Error(cause)
    data = stream.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise mln.TooLargeError(_TOO_LONG)
    text = data.decode(codec)
    for start, cause in _NOT_PLAIN_STARTS.items():
        if re.match(start, text.strip()):
            raise mln.Error(cause)
    if text.count("\0") > len(text) / 10 + 1:  # UTF-16 with no byte order mark
        raise mln.Error(_UNDECODABLE)
    return text


def _records(stream: BinaryIO, codec: str, whole: Item) -> Iterator[Item]:
    """Bytes that do not decode become surrogates, so that one bad line spoils no other."""
    reader = io.TextIOWrapper(stream, codec, errors="surrogateescape")
    for number, line in enumerate(_lines(reader), 1):
        blank = replace(
            whole,
            name=f"{whole.name}-{number}",
            origin=f"{whole.origin}:{number}",
            is_last_for_now=_would_wait(stream),
        )
        if line is None:
            yield replace(blank, error=_TOO_LONG)
        elif line.strip():
            yield _record(line, blank)


def _lines(reader: TextIO) -> Iterator[str | None]:
    """None stands for a line that is too long to hold."""
    while line := reader.readline(_MAX_BYTES):
        if len(line) < _MAX_BYTES:
            yield line
            continue
        while line and not line.endswith("\n"):
            line = reader.readline(_MAX_BYTES)
        yield None


def _would_wait(stream: BinaryIO) -> bool:
    try:
        ready, _, _ = select.select([stream], [], [], 0)
    except (OSError, ValueError):  # Windows cannot tell, and a stream in memory never waits
        return False
    return not ready


def _record(line: str, blank: Item) -> Item:
    if _SURROGATE.search(line):
        return replace(blank, error=_UNDECODABLE)
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        return replace(blank, error=f"this line is not JSON: {getattr(error, 'msg', error)}")
    if not isinstance(record, dict):
        record = {}
    fields = {key.lower(): value for key, value in record.items()}

    given_id = fields.get("id")
    is_nan = isinstance(given_id, float) and math.isnan(given_id)
    if isinstance(given_id, list | dict) or is_nan:
        return replace(blank, error='an "id" is a string or a number')
    name = blank.name if given_id in (None, "") else str(given_id)
    text = fields.get("text")
    if not isinstance(text, str):
        return replace(blank, name=name, error='a record needs a "text" that is a string')
    if _SURROGATE.search(name + text):
        return replace(blank, error="it has half of a surrogate pair, which is no character")
    date = str(fields["date"]) if fields.get("date") else blank.date
    return replace(blank, name=name, text=text, date=date)
