"""Which files the inputs stand for."""

import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import mln
from temporal.formats.ownership import JOURNAL
from temporal.formats.texts.files import SUFFIXES
from temporal.pipeline.collections.our_results import is_table_or_page

log = logging.getLogger("temporal")

STDIN = "-"
JSON_LINES = (".jsonl", ".ndjson")
MAILBOX = ".mbox"

_TEXTS = (*SUFFIXES, *JSON_LINES, MAILBOX)
_PLAIN = (".txt", ".text", ".md", "")
_KINDS = ".txt, .md, .eml, .html, .pdf, .docx or .jsonl"
_HIDDEN = (".", "~$")  # Word marks an open file with one whose name starts with the latter


def is_collection(inputs: Sequence[mln.PathLike]) -> bool:
    if len(inputs) != 1:
        return True
    path = Path(inputs[0])
    return path.is_dir() or path.suffix.lower() in (*JSON_LINES, MAILBOX)


def named_files(inputs: Sequence[mln.PathLike], output: Path | None) -> list[tuple[Path, str]]:
    """Each input file with its document's name.

    A folder stands for the texts below it, but for hidden ones and our own results.
    """
    named = []
    for path in map(Path, inputs):
        if path.is_dir():
            for file in _texts_below(path, output):
                named.append((file, file.relative_to(path).with_suffix("").as_posix()))
        else:
            named.append((path, "stdin" if str(path) == STDIN else path.stem))
    return _told_apart(named)


def _told_apart(named: list[tuple[Path, str]]) -> list[tuple[Path, str]]:
    """Where a.pdf stands beside a.docx, their suffixes are part of their names.

    The first plain text keeps its name, so that a copy in another format never changes its id.
    """
    suffixes: dict[str, list[str]] = {}
    for path, name in named:
        if path.suffix.lower() not in JSON_LINES:  # their records have ids of their own
            suffixes.setdefault(name, []).append(path.suffix)

    def own_name(path: Path, name: str) -> str:
        rivals = suffixes.get(name, [])
        if path.suffix not in rivals or len(set(rivals)) == 1:
            return name
        first_plain = next((suffix for suffix in rivals if suffix.lower() in _PLAIN), None)
        return name if path.suffix == first_plain else name + path.suffix

    return [(path, own_name(path, name)) for path, name in named]


def _texts_below(folder: Path, output: Path | None) -> list[Path]:
    texts = []
    others = []
    for path in sorted(_visible_below(folder)):
        if output and _is_result(path, output, folder):
            continue
        if path.suffix.lower() in _TEXTS and path.is_file():
            if not is_table_or_page(path):
                texts.append(path)
        elif output is None or path.resolve() != output.resolve():
            others.append(path)
    if not texts:
        hint = f"; name its other files, such as {others[0]}, to read them" if others else ""
        raise mln.Error(f"{folder} holds no {_KINDS} file{hint}")
    if others:
        log.warning(
            "skipped %d files in %s that are not %s files, such as %s; name them to have them read",
            len(others),
            folder,
            _KINDS,
            others[0],
        )
    return texts


def _visible_below(folder: Path) -> Iterator[Path]:
    """The files, and the links to folders."""

    def refuse(error: OSError) -> None:
        raise mln.Error(f"cannot read the folder {error.filename}: {error.strerror}")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        # A browser saves the frames and pictures of a.html in a_files.
        pages = [Path(name) for name in files if name.lower().endswith((".html", ".htm"))]
        of_pages = {f"{page.stem}_files" for page in pages}
        folders[:] = [name for name in folders if not (name.startswith(".") or name in of_pages)]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in files + links if not name.startswith(_HIDDEN))


def _is_result(file: Path, output: Path, folder: Path) -> bool:
    """Only outputs that can tell their own results from other contents are taken for results."""
    if output.is_dir():
        holds_only_results = (output / JOURNAL).exists() and not output.samefile(folder)
        return holds_only_results and file.parent.samefile(output)
    return output.suffix.lower() in JSON_LINES and output.exists() and file.samefile(output)
