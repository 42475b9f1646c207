"""Texts from files, folders, standard input and JSON Lines."""

import codecs
import io
import json
import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

import mln
from temporal.formats.ownership import JOURNAL
from temporal.languages.tokens import MAX_CHARACTERS

log = logging.getLogger("temporal")

STDIN = "-"
_LINES = (".jsonl", ".ndjson")
_TEXTS = (".txt", ".text", ".md", "", *_LINES)
_TIMEML = "this is TimeML or other XML, not plain text; tlink label decides a TimeML file's links"
_JSON = 'this is JSON, not plain text; give JSON Lines with a "text" in each record, with --jsonl'
_DOCUMENT = "this is not plain text; save it as text, with no markup"
_NOT_PLAIN = {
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
_TOO_LONG = f"it is far past the limit of {MAX_CHARACTERS:,} characters"
_UNDECODABLE = "it has another encoding; name that with --encoding, such as cp1252 or utf-16"


@dataclass(frozen=True)
class Item:
    """One text, or the reason why it could not be read."""

    name: str
    origin: str  # its file, and its line if the file holds many
    text: str = ""
    date: str | None = None
    error: str | None = None
    file: Path | None = None  # None for standard input


def is_collection(inputs: Sequence[mln.PathLike], *, lines: bool = False) -> bool:
    return (
        lines
        or len(inputs) != 1
        or Path(inputs[0]).is_dir()
        or Path(inputs[0]).suffix.lower() in _LINES
    )


def files(inputs: Sequence[mln.PathLike], output: Path | None = None) -> Iterator[tuple[Path, str]]:
    """Each input file with its document's name.

    A folder stands for the text files below it, but for hidden ones and the run's own output.
    """
    for path in map(Path, inputs):
        if not path.is_dir():
            yield path, "stdin" if str(path) == STDIN else path.stem
            continue
        for file in _texts_below(path, output):
            yield file, file.relative_to(path).with_suffix("").as_posix()


def _texts_below(folder: Path, output: Path | None) -> list[Path]:
    texts, others = [], []
    for path in sorted(_visible_below(folder)):
        if output and _is_result(path, output, folder):
            continue
        if path.suffix.lower() in _TEXTS and path.is_file():
            texts.append(path)
        elif not (output and path.resolve() == output.resolve()):
            others.append(path)
    if not texts:
        others_too = f"; name its other files, such as {others[0]}, to read them" if others else ""
        raise mln.Error(f"{folder} holds no .txt, .md or .jsonl file{others_too}")
    if others:
        log.warning(
            "skipped %d files in %s that are not .txt, .md or .jsonl files, such as %s; "
            "name them to have them read",
            len(others),
            folder,
            others[0],
        )
    return texts


def _visible_below(folder: Path) -> Iterator[Path]:
    """The files, and the links to folders."""

    def refuse(error: OSError) -> None:
        raise mln.Error(f"cannot read the folder {error.filename}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in names + links if not name.startswith("."))


def _is_result(file: Path, output: Path, folder: Path) -> bool:
    """Only outputs that can tell their own results from other contents are taken for results."""
    if output.is_dir():
        return (
            (output / JOURNAL).exists()
            and not output.samefile(folder)
            and file.parent.samefile(output)
        )
    return output.suffix.lower() in _LINES and output.exists() and file.samefile(output)


def read_items(
    named: Iterable[tuple[Path, str]],
    *,
    date: str | None = None,
    encoding: str = "utf-8",
    lines: bool = False,
) -> Iterator[Item]:
    """With `lines`, every input is JSON Lines, whatever its name. A record's own date wins."""
    try:
        "".encode(encoding)
    except (LookupError, UnicodeError):
        raise mln.Error(f"unknown encoding {encoding}") from None
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    for path, name in named:
        try:
            with _opened(path) as stream:
                if lines or path.suffix.lower() in _LINES:
                    items = _records(stream, path, name, date, codec)
                else:
                    items = iter([Item(name, str(path), _plain_text(stream, path, codec), date)])
                file = None if str(path) == STDIN else path
                yield from (replace(item, file=file) for item in items)
        except OSError as error:
            yield Item(name, str(path), error=f"cannot read it: {error.strerror}")
        except UnicodeError:
            yield Item(name, str(path), error=_UNDECODABLE)
        except mln.Error as error:
            yield Item(name, str(path), error=str(error))


def _opened(path: Path) -> AbstractContextManager[BinaryIO]:
    if str(path) != STDIN:
        return path.open("rb")
    if sys.stdin is None:
        raise mln.Error("standard input is closed")
    return nullcontext(sys.stdin.buffer)


def _plain_text(stream: BinaryIO, path: Path, codec: str) -> str:
    """Markup and data have words too, and would get a timeline that means nothing."""
    if cause := _NOT_PLAIN.get(path.suffix.lower()):
        raise mln.Error(cause)
    text = _decoded(stream.read(_MAX_BYTES + 1), codec)
    for start, cause in _NOT_PLAIN_STARTS.items():
        if re.match(start, text.strip()):
            raise mln.Error(cause)
    if text.count("\0") > len(text) / 10 + 1:  # UTF-16 with no byte order mark
        raise mln.Error(_UNDECODABLE)
    return text


def _decoded(data: bytes, codec: str) -> str:
    if len(data) > _MAX_BYTES:
        raise mln.TooLargeError(_TOO_LONG)
    try:
        return data.decode(codec)
    except UnicodeError:
        raise mln.Error(_UNDECODABLE) from None


def _records(
    stream: BinaryIO, path: Path, name: str, date: str | None, codec: str
) -> Iterator[Item]:
    lines = io.TextIOWrapper(
        stream, codec, errors="surrogateescape"
    )  # one bad line spoils no other
    for number, line in enumerate(iter(lambda: lines.readline(_MAX_BYTES), ""), 1):
        origin, default = f"{path}:{number}", f"{name}-{number}"
        if len(line) == _MAX_BYTES:
            while not line.endswith("\n") and (line := lines.readline(_MAX_BYTES)):
                pass
            yield Item(default, origin, error=_TOO_LONG)
        elif _SURROGATE.search(line):
            yield Item(default, origin, error=_UNDECODABLE)
        elif line.strip():
            try:
                yield _item(json.loads(line), default, origin, date)
            except (ValueError, RecursionError) as error:
                yield Item(
                    default, origin, error=f"this line is not JSON: {getattr(error, 'msg', error)}"
                )


def _item(record: object, default: str, origin: str, date: str | None) -> Item:
    fields = (
        {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else {}
    )
    given = fields.get("id")
    if isinstance(given, list | dict) or given != given:  # only NaN is not itself
        return Item(default, origin, error='an "id" is a string or a number')
    name = default if given in (None, "") else str(given)
    if not isinstance(fields.get("text"), str):
        return Item(name, origin, error='a record needs a "text" that is a string')
    if _SURROGATE.search(name + fields["text"]):
        return Item(default, origin, error="it has half of a surrogate pair, which is no character")
    return Item(name, origin, fields["text"], str(fields["date"]) if fields.get("date") else date)
