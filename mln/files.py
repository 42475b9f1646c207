"""Reading users' files, and writing ours so that nothing is lost."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mln.errors import Error, Location

PathLike = str | os.PathLike[str]


def read_text(path: PathLike) -> str:
    """A UTF-8 file's text, without its byte order mark and with `\\n` for every line end."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Error(
            "this is not UTF-8; save the file as UTF-8", Location(str(path), line)
        ) from None


def check_output(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse, before any work is done, an output that is an input or has no folder to go in."""
    target = Path(output)
    if not target.absolute().parent.is_dir():
        raise Error(f"cannot write {output}: there is no folder {target.parent}")
    if target.exists() and any(Path(path).exists() and target.samefile(path) for path in inputs):
        raise Error(f"the output {output} is also an input; choose another name")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if the block succeeds."""
    if Path(path).is_char_device() or Path(path).is_fifo():
        yield Path(path)  # such as /dev/null, which a rename would destroy
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(4)}.part{target.suffix}")
    try:
        yield draft
        draft.replace(target)
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 text atomically, with its line ends as they are."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")
