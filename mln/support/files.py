"""Reading users' files, and writing ours so that nothing is lost."""

import errno
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mln.support.errors import Error, Location

PathLike = str | os.PathLike[str]


def read_text(path: PathLike) -> str:
    """A UTF-8 file's text, without its byte order mark and with `\\n` for every line end."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        at = Location(str(path), line)
        raise Error("this is not UTF-8; save the file as UTF-8", at) from None


def names_folder(path: PathLike) -> bool:
    """Whether it is a folder, or ends in a slash and so is meant as one."""
    return os.fspath(path).endswith(("/", os.sep)) or Path(path).is_dir()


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
    target = Path(path)
    if names_folder(path):
        raise Error(f"cannot write {path}: it is a folder's name")
    try:
        writing = _sent_on(target) if _is_stream(target) else _renamed(target.resolve())
        with writing as draft:
            yield draft
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from None


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 text atomically, with its line ends as they are."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def _is_stream(path: Path) -> bool:
    """A rename would destroy a device or a pipe, or the file that /dev/stdout leads to."""
    names_descriptor = str(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return names_descriptor or path.is_char_device() or path.is_fifo()


@contextmanager
def _sent_on(stream: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, f"draft{stream.suffix}")
        yield draft
        with draft.open("rb") as source, stream.open("ab") as destination:
            shutil.copyfileobj(source, destination)


@contextmanager
def _renamed(target: Path) -> Iterator[Path]:
    """The new file has the old one's owner and mode before anything is written to it."""
    draft = target.with_name(f".{secrets.token_hex(4)}.part{target.suffix}")
    try:
        if target.is_file():
            if not os.access(target, os.W_OK):
                raise PermissionError(errno.EACCES, "it is read-only")
            draft.touch(0o600)
            with suppress(PermissionError, AttributeError):  # it takes privileges, and POSIX
                os.chown(draft, target.stat().st_uid, target.stat().st_gid)
            shutil.copymode(target, draft)
        yield draft
        draft.replace(target)
    finally:
        if draft.exists():
            draft.unlink()
