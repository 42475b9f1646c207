"""Texts from files, folders, standard input and JSON Lines."""

import codecs
import io
import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import mln
from temporal.tokens import MAX_CHARACTERS

STDIN = "-"
JOURNAL = ".tlink-done"  # in an output folder
_LINES = (".jsonl", ".ndjson")
_TEXTS = (".txt", ".text", ".md", "", *_LINES)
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
        found = [
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in _TEXTS
            and file.is_file()
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
            and not (output and _is_result(file, output, path))
        ]
        if not found:
            raise mln.Error(f"{path} holds no .txt, .md or .jsonl file")
        yield from ((file, file.relative_to(path).with_suffix("").as_posix()) for file in found)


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
    except LookupError:
        raise mln.Error(f"unknown encoding {encoding}") from None
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    for path, name in named:
        try:
            with _opened(path) as stream:
                if lines or path.suffix.lower() in _LINES:
                    yield from _records(stream, path, name, date, codec)
                else:
                    yield Item(name, str(path), _decoded(stream.read(_MAX_BYTES + 1), codec), date)
        except OSError as error:
            yield Item(name, str(path), error=f"cannot read it: {error.strerror}")
        except UnicodeError:
            yield Item(name, str(path), error=_UNDECODABLE)
        except mln.Error as error:
            yield Item(name, str(path), error=str(error))


def _opened(path: Path) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if str(path) == STDIN else path.open("rb")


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
    name = default if fields.get("id") in (None, "") else str(fields["id"])
    if not isinstance(fields.get("text"), str):
        return Item(name, origin, error='a record needs a "text" that is a string')
    if _SURROGATE.search(name + fields["text"]):
        return Item(default, origin, error="it has half of a surrogate pair, which is no character")
    return Item(name, origin, fields["text"], str(fields["date"]) if fields.get("date") else date)
