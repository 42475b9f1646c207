"""Where results go. A folder and a JSON Lines file know what they hold, so a run can resume."""

import hashlib
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

import mln
from temporal.batch.sources import JOURNAL
from temporal.reports import FORMATS

_DIGEST = '{"digest": "'


@dataclass(frozen=True)
class Sink:
    write: Callable[[str, str, str], None]  # takes a document's name, its digest and its result
    done: dict[str, str] = field(default_factory=dict)  # the digest of each document that is there
    can_replace: bool = True  # a result that an earlier run made from other input


@contextmanager
def stream(output: Path | None, form: str) -> Iterator[Sink]:
    """One result after another, to standard output or to a file that appears when all are done."""
    written = 0

    def writer(file: TextIO) -> Sink:
        def write(_name: str, _digest: str, text: str) -> None:
            nonlocal written
            later = text.partition("\n")[2] if form == "csv" else "\n" * (form == "table") + text
            file.write(later if written else text)
            file.flush()
            written += 1

        return Sink(write)

    if output is None:
        yield writer(sys.stdout)
        return
    with (
        mln.replacing(output) as draft,
        draft.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        yield writer(file)


@contextmanager
def json_lines(output: Path) -> Iterator[Sink]:
    """Each record is appended whole, with the digest of what it was made from."""
    done = {}
    with _journal(output, _DIGEST) as (lines, file):
        for number, line in enumerate(lines, 1):
            try:
                record = json.loads(line)
                done[record["id"]] = record["digest"]
            except (ValueError, KeyError):
                raise mln.Error(
                    "this line is damaged; delete it to go on", mln.Location(str(output), number)
                ) from None

        def write(_name: str, digest: str, text: str) -> None:
            file.write(f'{_DIGEST}{digest}", {text[1:]}')
            file.flush()

        yield Sink(write, done, can_replace=False)


@contextmanager
def folder(output: Path, form: str) -> Iterator[Sink]:
    """A file for each document, and a hidden list of what each was made from."""
    output.mkdir(exist_ok=True)
    with _journal(output / JOURNAL, "[") as (lines, journal):
        entries = map(json.loads, lines)
        done = {
            name: digest
            for name, digest, its_form in entries
            if its_form == form and (output / file_name(name, form)).exists()
        }

        def write(name: str, digest: str, text: str) -> None:
            mln.write_text(output / file_name(name, form), text)
            journal.write(json.dumps([name, digest, form]) + "\n")
            journal.flush()

        yield Sink(write, done)


def file_name(name: str, form: str) -> str:
    """A name that stays inside the folder, whatever the document's id is."""
    safe = "".join(
        c if c.isalnum() or c in " -_.,()+" else quote(c, safe="", errors="replace") for c in name
    )
    safe = f"%2E{safe[1:]}" if safe.startswith(".") else safe
    if len(safe.encode()) > 200:
        safe = f"{safe[:40]}-{hashlib.sha256(safe.encode()).hexdigest()[:16]}"
    return safe + FORMATS[form][0]


@contextmanager
def _journal(path: Path, start: str) -> Iterator[tuple[Iterator[bytes], TextIO]]:
    """A file's whole lines, and the file open for more. A killed run's half line goes."""
    with path.open("a", encoding="utf-8", newline="") as file:

        def lines() -> Iterator[bytes]:
            with path.open("rb") as earlier:
                length = 0
                for line in earlier:
                    if not start.encode().startswith(line[: len(start)]):
                        raise mln.Error(
                            f"{path} holds something other than our results; choose another output"
                        )
                    if line.endswith(b"\n"):
                        length += len(line)
                        yield line
            file.truncate(length)

        yield lines(), file
