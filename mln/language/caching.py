"""Checked programs and the parser's tables on disk, which a command would make at every start.

They are pickles. They go with this package's bytecode, which is trusted just as far, and not to a
place that all users can write to. Nothing is kept where Python keeps no bytecode. Each file starts
with a digest of its name, the code that wrote it and its contents, and is ignored if that is wrong.
"""

import hashlib
import pickle
import sys
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

from mln.language.program import Program
from mln.support.errors import Error
from mln.support.files import replacing

_PLACES = 256  # a name chooses one, so the files of a kind are never more than this
_DIGEST_SIZE = hashlib.sha256().digest_size


def recall(name: str, sources: Mapping[str, str]) -> Program | None:
    """The program that was kept, if this very code made it from these very texts."""
    if data := read("program", name):
        with suppress(Exception):  # another version of NumPy can raise anything
            program: Program = pickle.loads(data)
            if program.sources.items() <= sources.items():
                return program
    return None


def keep(name: str, program: Program) -> None:
    write("program", name, pickle.dumps(program))


def read(kind: str, name: str) -> bytes | None:
    try:
        stored = _path(kind, name).read_bytes()
    except OSError:
        return None
    data = stored[_DIGEST_SIZE:]
    return data if stored[:_DIGEST_SIZE] == _digest(name, data) else None


def write(kind: str, name: str, data: bytes) -> None:
    if sys.dont_write_bytecode:
        return
    path = _path(kind, name)
    with suppress(Error, OSError):
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as draft:
            Path(draft).write_bytes(_digest(name, data) + data)


def _path(kind: str, name: str) -> Path:
    place = zlib.crc32(ascii(name).encode()) % _PLACES
    return Path(cache_from_source(__file__)).with_suffix(f".{place}.{kind}")


def _digest(name: str, data: bytes) -> bytes:
    return hashlib.sha256(ascii((name, _code_stamp())).encode() + data).digest()


@cache
def _code_stamp() -> list[tuple[str, int]]:
    files = (path for path in Path(__file__).parent.iterdir() if path.is_file())
    return sorted((path.name, path.stat().st_mtime_ns) for path in files)
