"""Which files in an output folder a run may replace: only its own, and from the same source.

The user names the folder and not the files, so a hidden list records what we wrote there.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import mln

JOURNAL = ".tlink-done"
STANDARD_INPUT = "<standard input>"  # as a source, followed by its text's fingerprint


class Written(NamedTuple):
    source: str  # the input's path from the output folder, so that both can be moved together
    contents: str  # their fingerprint


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


def path_from(folder: Path, source: Path) -> str:
    try:
        return Path(os.path.relpath(source.resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return source.resolve().as_posix()


def check_replaceable(path: Path, data: bytes, earlier: Written | None, source: str) -> None:
    """Raise an error if writing this data to the path would lose anything."""
    if not os.path.lexists(path):
        return
    present = path.read_bytes() if path.is_file() else None
    was_emptied = earlier is not None and present == b""
    if present == data or was_emptied:
        return
    if earlier is None or present is None:
        cause = "is not a result that tlink wrote there"
    elif earlier.source != source and earlier.source.startswith(STANDARD_INPUT):
        cause = "is the result for another text from standard input"
    elif earlier.source != source:
        cause = f"is the result for {os.path.normpath(path.parent / earlier.source)}"
    elif earlier.contents != fingerprint(present):
        cause = "was changed after tlink wrote it"
    else:
        return
    raise mln.Error(f"{path} {cause}; move it away, or choose another output")


def write_all(folder: Path, contents: Mapping[Path, bytes], source: Path) -> None:
    """Write files in or below a folder, or none if one may not be replaced."""
    journal = _journal_of(folder)
    written = _read(journal)
    names = {path: path.relative_to(folder).as_posix() for path in contents}
    for path, data in contents.items():
        check_replaceable(path, data, written.get(names[path]), path_from(path.parent, source))
    try:
        for path, data in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with mln.support.replacing(path) as draft:
                draft.write_bytes(data)
            written[names[path]] = Written(path_from(path.parent, source), fingerprint(data))
    finally:
        mln.support.write_text(journal, json.dumps(written) + "\n")


def _journal_of(folder: Path) -> Path:
    """A folder that we make holds just the results, so its list stands beside it."""
    whole = folder.resolve()
    beside = whole.parent / f".{whole.name}{JOURNAL}"
    if beside.exists() or not folder.exists():
        return beside
    return folder / f"{JOURNAL}-labels"


def _read(journal: Path) -> dict[str, Written]:
    if not journal.exists():
        return {}
    try:
        entries = json.loads(mln.support.read_text(journal))
        return {name: Written(*map(str, entry)) for name, entry in entries.items()}
    except (AttributeError, TypeError, ValueError):
        raise mln.Error(f"{journal} is damaged; delete it to go on") from None
