"""Formula files, with all that they include, to a `Program`."""

import itertools
import os
import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import entry_points
from pathlib import Path

from mln.language import stored, syntax
from mln.language.checker import check
from mln.language.program import Program
from mln.support.errors import Error, Location
from mln.support.files import PathLike, read_text

# Given a path from the main file's folder: the file's name for messages and its text, or None.
_Finder = Callable[[str], tuple[str, str] | None]


def load(path: PathLike, *, search: Sequence[PathLike] = ()) -> Program:
    """Read a formula file.

    An `#include` is sought beside its file, then in `search`, and then in the folders that
    installed packages offer through the entry point `mln.includes`.
    """

    def find(name: str) -> tuple[str, str] | None:
        for folder in itertools.chain([Path(path).parent], search, _offered_folders()):
            if os.path.isfile(included := Path(folder, name)):
                return str(included), read_text(included)
        return None

    return _program(Path(path).name, str(path), read_text(path), find)


def parse(text: str, name: str = "<text>", *, includes: Mapping[str, str] | None = None) -> Program:
    """Read a program from a string. `includes` has the text of each file that it may include."""
    texts = includes or {}
    return _program(name, name, text, lambda path: (path, texts[path]) if path in texts else None)


def _offered_folders() -> Iterator[Path]:
    for entry in entry_points(group="mln.includes"):
        yield entry.load()


def _program(name: str, file: str, text: str, find: _Finder) -> Program:
    sources: dict[str, str] = {}
    headers: dict[str, stored.Header | None] = {}  # of each file

    def read(name: str, file: str, text: str) -> Iterator[syntax.Domain | syntax.Sentence]:
        sources[name] = text
        header = headers[file] = stored.header_of(text, file)
        found = stored.statements(text, file, header) if header else syntax.statements(text, file)
        for statement in found:
            if not isinstance(statement, syntax.Include):
                yield statement
                continue
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), statement.path))
            if path == name:
                raise Error(f"{name} includes itself; give this file another name", statement.at)
            if path not in sources:  # a file counts once, however often it is included
                yield from read(path, *_included(path, statement.at, find))

    return replace(
        check(list(read(name, file, text)), sources),
        files=tuple(headers),
        learned=any(headers.values()),
        closed_world=any(header and header.closed_world for header in headers.values()),
    )


def _included(path: str, at: Location, find: _Finder) -> tuple[str, str]:
    if path.endswith(".cpp"):
        raise Error("functions linked from C++ are not supported", at)
    found = find(path)
    if found is None:
        raise Error(f"cannot find the included file {path}", at)
    return found
