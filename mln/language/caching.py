"""Checked programs on disk, for a command that would otherwise parse the same ones at every start.

They are pickles. They go with this package's bytecode, which is trusted just as far, and not to a
place that all users can write to. Where nothing can be written, nothing is kept.
"""

import pickle
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

from mln.language.program import Program
from mln.support.errors import Error
from mln.support.files import replacing

_PLACES = 256  # a program's name chooses one, so the files are never more than this


def beside_bytecode(suffix: str) -> Path:
    path = Path(cache_from_source(__file__)).with_suffix(suffix)
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
    return path


def recall(name: str, sources: Mapping[str, str]) -> Program | None:
    """The program that was kept, if this very code made it from these very texts."""
    with suppress(Exception), _path(name).open("rb") as file:  # damage can raise anything
        if pickle.load(file) == (name, _code_stamp()):
            program: Program = pickle.load(file)
            if program.sources.items() <= sources.items():
                return program
    return None


def keep(name: str, program: Program) -> None:
    with suppress(Error, OSError), replacing(_path(name)) as draft:
        Path(draft).write_bytes(pickle.dumps((name, _code_stamp())) + pickle.dumps(program))


def _path(name: str) -> Path:
    return beside_bytecode(f".{zlib.crc32(ascii(name).encode()) % _PLACES}.program")


@cache
def _code_stamp() -> list[tuple[str, int]]:
    files = (path for path in Path(__file__).parent.iterdir() if path.is_file())
    return sorted((path.name, path.stat().st_mtime_ns) for path in files)
