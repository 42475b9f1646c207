"""Programs from files and from strings."""

import itertools
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from mln.language import caching
from mln.language.program import Program
from mln.support.files import PathLike, read_text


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


def parse(
    text: str,
    name: str = "<text>",
    *,
    includes: Mapping[str, str] | None = None,
    cache: bool = False,
) -> Program:
    """Read a program from a string. `includes` has the text of each file that it may include.

    With `cache`, the last program of each name is kept on disk, as Python keeps bytecode.
    """

    def find(path: str) -> tuple[str, str] | None:
        return (path, includes[path]) if includes and path in includes else None

    program = caching.recall(name, {**(includes or {}), name: text}) if cache else None
    if program is None:
        program = _program(name, name, text, find)
        if cache:
            caching.keep(name, program)
    return program


def _offered_folders() -> Iterator[Path]:
    from importlib.metadata import entry_points  # noqa: PLC0415 - it is slow, and seldom needed

    for entry in entry_points(group="mln.includes"):
        yield entry.load()


def _program(
    name: str, file: str, text: str, find: Callable[[str], tuple[str, str] | None]
) -> Program:
    from mln.language.reading import read_program  # noqa: PLC0415 - a cached program needs no parser

    return read_program(name, file, text, find)
