"""The corrections in a CSV file, as a spreadsheet saves one of ours, or in plain data."""

import csv
import io
import os
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import mln
from temporal.corrections.wording import When, read_when

# A file; rows with its columns; or the dates of some ids or words, perhaps by document.
Given = mln.PathLike | Iterable[Mapping[str, Any]] | Mapping[str, Any]
Cells = Mapping[str, str]

COLUMN = "correction"
_MAX_BYTES = 500_000_000
_DELIMITERS = ",;\t|"
_TITLE_ROWS = 20  # that may stand above the header
_MOST_NAMED = 10  # rows or faults in one message
_GUARD = re.compile(r"^'(?=\s*[-=+@\d])")
_ID = re.compile(r"[et]\d+")
_OFFSET = re.compile(r"(\d{1,9})(?:[.,]0{1,2})?")
_PLACE = re.compile(r" \((?P<words>[^()]{1,100}) at (?P<start>\d{1,9})\)(?:; |$)")
_GAPS = ("None", "nan", "NaT", "<NA>")


@dataclass(frozen=True)
class Correction:
    """A row. What it does not say of its event or time is empty, or None."""

    origin: str  # its file
    row: int  # as a spreadsheet counts
    document: str
    id: str
    start: int | None
    end: int | None
    words: str
    said: str  # as the user wrote it
    when: When


def fault(corrections: Sequence[Correction], cause: str) -> str:
    """A message's line about these rows."""
    *others, last = sorted({correction.row for correction in corrections})
    named = ", ".join(map(str, others[:_MOST_NAMED])) + ("..." if others[_MOST_NAMED:] else "")
    rows = f"rows {named} and {last}" if others else f"row {last}"
    return f"{corrections[0].origin}, {rows}: {cause}"


def refuse(faults: Sequence[str]) -> None:
    """One message for all of them, if there are any."""
    lines = list(faults[:_MOST_NAMED])
    if len(faults) > _MOST_NAMED:
        lines.append(f"and {len(faults) - _MOST_NAMED:,} more")
    if lines:
        raise mln.Error("\n".join(lines))


class Corrections:
    """Those of any number of documents."""

    def __init__(self, corrections: Iterable[Correction] = ()) -> None:
        self._by_document: dict[str, list[Correction]] = defaultdict(list)
        for correction in corrections:
            self._by_document[correction.document].append(correction)

    def __iter__(self) -> Iterator[Correction]:
        return (one for its in self._by_document.values() for one in its)

    def of(self, name: str) -> tuple[Correction, ...]:
        return tuple(self._by_document.get(as_cell(name), ()))

    def of_the_only(self, name: str | None) -> tuple[Correction, ...]:
        """For a text that is alone, so that its rows need not name it. None stands for no name."""
        named = [document for document in self._by_document if document]
        if name is None and len(named) == 1:
            return tuple(self)
        if name is None and named:
            raise mln.Error("the corrections are of several documents, so give this one's name")
        return self.of("") + (self.of(name) if name else ())

    def check_named(self) -> None:
        """Among many texts, each row must say which it is about."""
        if nameless := self.of(""):
            refuse([fault(nameless, "there are many texts, so a row needs its document")])

    def check_used(self, names: Container[str]) -> None:
        """`names` are those of all the texts, as cells."""
        unused = [its for name, its in self._by_document.items() if name and name not in names]
        refuse([fault(its, f"no input is named {its[0].document!r}") for its in unused])


def as_cell(text: str) -> str:
    """What is left of some text in a CSV of ours."""
    return " ".join(mln.support.escape_controls(text, keep="\n").split())


def read_corrections(given: Given | None) -> Corrections:
    """Any row that cannot be read is an error, since its correction would be lost."""
    if given is None:
        return Corrections()
    is_file = isinstance(given, str | os.PathLike)
    origin = str(given) if is_file else "corrections"
    rows = rows_in_file(Path(origin)) if is_file else enumerate(_rows_in_data(given), 1)
    found: list[Correction] = []
    faults = []
    for number, cells in rows:
        try:
            found += _corrections(origin, number, cells) if cells.get(COLUMN) else []
        except mln.Error as error:
            faults.append(f"{origin}, row {number}: {error}")
    refuse(faults)
    return Corrections(found)


def rows_in_file(path: Path) -> Iterator[tuple[int, Cells]]:
    """Each row below the header with its number. Columns are named in lower case."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise mln.Error(f"{path} is a workbook; save it as CSV, in UTF-8")
    if path.is_file() and path.stat().st_size > _MAX_BYTES:
        raise mln.TooLargeError(f"{path} is past the limit of {_MAX_BYTES:,} bytes")
    text = mln.support.read_text(path)
    delimiter, header_row, header = _header(text, path)
    number = 0
    csv.field_size_limit(_MAX_BYTES)  # a merged row can name any number of sources
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
        for number, row in enumerate(reader, 1):
            if any(map(str.strip, row[len(header) :])) and number > header_row:
                raise mln.Error(f"{path}, row {number}: it has more cells than the header")
            if number > header_row:
                yield number, dict(zip(header, map(_cell, row), strict=False))
    except csv.Error as error:
        raise mln.Error(f"{path}, row {number + 1}: this is not CSV: {error}") from None


def _header(text: str, path: Path) -> tuple[str, int, list[str]]:
    """The delimiter, the header's row, and its names."""
    for number, line in enumerate(islice(io.StringIO(text), _TITLE_ROWS), 1):
        for delimiter in _DELIMITERS:
            names = [_column(cell.strip().strip('"')) for cell in line.split(delimiter)]
            if names.count(COLUMN) > 1:
                raise mln.Error(f"{path} has two columns named {COLUMN}")
            if COLUMN in names:
                return delimiter, number, names
    raise mln.Error(f"{path} has no column named {COLUMN}; start from a CSV of tlink annotate")


def _rows_in_data(given: Any) -> Iterator[Cells]:
    if hasattr(given, "columns"):
        given = given.to_dict("records")
    elif isinstance(given, Mapping):
        given = _rows_in_mapping(given)
    for row in given if isinstance(given, Iterable) else [given]:
        if not isinstance(row, Mapping) or COLUMN not in map(_column, row):
            raise mln.Error(f"a row of corrections is a dict with a {COLUMN!r}, not {row!r:.40}")
        yield {_column(name): _cell(cell) for name, cell in row.items()}


def _rows_in_mapping(given: Mapping[Any, Any], document: str = "") -> Iterator[dict[str, Any]]:
    for key, said in given.items():
        if isinstance(said, Mapping):
            yield from _rows_in_mapping(said, key)
        else:
            column = "id" if _ID.fullmatch(str(key)) else "text"
            yield {"document": document, column: key, COLUMN: said}


def _column(name: object) -> str:
    return str(name).strip().lower()


def _cell(cell: object) -> str:
    """Without the `'` that keeps a spreadsheet from taking it for a formula or a number."""
    is_a_gap = not isinstance(cell, str) and str(cell) in _GAPS
    return "" if is_a_gap else _GUARD.sub("", str(cell).strip())


def _corrections(origin: str, row: int, cells: Cells) -> Iterator[Correction]:
    """A merged row is about its own event, and about those that `also_at` names."""
    correction = Correction(
        origin,
        row,
        document=as_cell(cells.get("document", "")),
        id=cells.get("id", "").lower(),
        start=_offset(cells, "start"),
        end=_offset(cells, "end"),
        words=as_cell(cells.get("text", "")),
        said=" ".join(cells[COLUMN].split()),
        when=read_when(cells[COLUMN]),
    )
    if not (correction.id or correction.words or correction.start is not None):
        raise mln.Error("it needs a text, a start or an id, to say what it corrects")
    yield correction
    others = cells.get("also_at", "")
    done = 0
    for place in _PLACE.finditer(others):
        document = as_cell(others[done : place.start()])
        yield replace(
            correction,
            document=document,
            id="",
            start=int(place["start"]),
            end=None,
            words=place["words"],
        )
        done = place.end()
    if others[done:]:
        raise mln.Error(
            f"its also_at was changed at {others[done:]!r:.40}; empty it, or put it back"
        )


def _offset(cells: Cells, column: str) -> int | None:
    cell = cells.get(column, "")
    if not cell:
        return None
    if found := _OFFSET.fullmatch(re.sub(r"[,. ](?=\d{3})", "", cell)):
        return int(found[1])
    raise mln.Error(f"its {column}, {cell!r:.40}, is not an offset into the text")
