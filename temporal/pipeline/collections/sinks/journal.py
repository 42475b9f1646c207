"""A file of JSON records that only grows, a line at a time, and survives a killed run."""

import codecs
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import mln

T = TypeVar("T")


class Journal:
    """Each of our lines has one of these `starts`. The file is made when it is first written to."""

    def __init__(self, path: Path, starts: tuple[bytes, ...]) -> None:
        self.path = path
        self.starts = starts
        self._sound_length: int | None = None  # to cut the file to, if it ends in half a line
        self._lacks_line_end = False

    def records(self, read: Callable[[Any], T]) -> Iterator[T]:
        """What `read` makes of each line.

        It raises LookupError, TypeError or ValueError if it cannot use one.
        """
        if not self.path.is_file():
            return
        with self.path.open("rb") as file:
            for number, saved in enumerate(file, 1):
                line = saved.removeprefix(codecs.BOM_UTF8).strip()
                self._lacks_line_end = not saved.endswith(b"\n")
                if not line:
                    continue
                at = mln.Location(str(self.path), number)
                if not any(start.startswith(line[: len(start)]) for start in self.starts):
                    raise mln.Error("this is not one of our results; choose another output", at)
                try:
                    yield read(json.loads(line))
                except (LookupError, RecursionError, TypeError, ValueError) as error:
                    was_cut_short = self._lacks_line_end and isinstance(error, json.JSONDecodeError)
                    if not was_cut_short:
                        raise mln.Error("this line is damaged; delete it to go on", at) from None
                    self._sound_length = file.tell() - len(saved)
                    self._lacks_line_end = False

    def append(self, line: str) -> None:
        try:
            with self.path.open("a", encoding="utf-8", newline="") as file:
                if self._sound_length is not None:
                    file.truncate(self._sound_length)
                file.write(f"\n{line}" if self._lacks_line_end else line)
        except OSError as error:
            raise OSError(f"cannot write {self.path}: {error.strerror}") from None
        self._sound_length = None
        self._lacks_line_end = False


def as_string(field: object) -> str:
    """For a record's field that must be one."""
    if not isinstance(field, str):
        raise TypeError
    return field
