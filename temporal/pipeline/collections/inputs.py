"""Which files the inputs stand for."""

import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import mln
from temporal.formats.ownership import JOURNAL

log = logging.getLogger("temporal")

STDIN = "-"
JSON_LINES = (".jsonl", ".ndjson")
_TEXTS = (".txt", ".text", ".md", "", *JSON_LINES)


def is_collection(inputs: Sequence[mln.PathLike]) -> bool:
    if len(inputs) != 1:
        return True
    path = Path(inputs[0])
    return path.is_dir() or path.suffix.lower() in JSON_LINES


def named_files(inputs: Sequence[mln.PathLike], output: Path | None) -> Iterator[tuple[Path, str]]:
    """Each input file with its document's name.

    A folder stands for the text files below it, but for hidden ones and the run's own output.
    """
    for path in map(Path, inputs):
        if path.is_dir():
            for file in _texts_below(path, output):
                yield file, file.relative_to(path).with_suffix("").as_posix()
        else:
            yield path, "stdin" if str(path) == STDIN else path.stem


def _texts_below(folder: Path, output: Path | None) -> list[Path]:
    texts = []
    others = []
    for path in sorted(_visible_below(folder)):
        if output and _is_result(path, output, folder):
            continue
        if path.suffix.lower() in _TEXTS and path.is_file():
            texts.append(path)
        elif output is None or path.resolve() != output.resolve():
            others.append(path)
    if not texts:
        hint = f"; name its other files, such as {others[0]}, to read them" if others else ""
        raise mln.Error(f"{folder} holds no .txt, .md or .jsonl file{hint}")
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

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]  # not walked into
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in files + links if not name.startswith("."))


def _is_result(file: Path, output: Path, folder: Path) -> bool:
    """Only outputs that can tell their own results from other contents are taken for results."""
    if output.is_dir():
        holds_only_results = (output / JOURNAL).exists() and not output.samefile(folder)
        return holds_only_results and file.parent.samefile(output)
    return output.suffix.lower() in JSON_LINES and output.exists() and file.samefile(output)
