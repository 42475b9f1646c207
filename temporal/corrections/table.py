"""The corrections in a CSV file, as a spreadsheet saves one of ours, or in plain data."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import mln
from temporal.corrections.sheet import (
    COLUMN,
    Cells,
    column_name,
    plain_cell,
    rows_in_file,
)
from temporal.corrections.wording import When, read_when, with_the_named_day
from temporal.reports import check
from temporal.reports.spreadsheet import SOURCES_JOINT
from temporal.support.gaps import is_missing

# A file; rows with its columns; or the dates of some ids or words, perhaps by document.
Given = mln.PathLike | Iterable[Mapping[str, Any]] | Mapping[str, Any]

_MOST_NAMED = 10  # rows or faults in one message
_ID = re.compile(r"[et]\d+")
_OFFSET = re.compile(r"(\d{1,9})(?:[.,]0{1,2})?")
_PLACE = re.compile(r" \((?P<words>[^()]{1,100}) at (?P<start>\d{1,9})\)(?:; |$)")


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
    sentence: str = ""
    excerpt: str = ""  # a part of its sentence, if the row has no more
    is_surely_named: bool = False  # its check shows that no spreadsheet has changed `document`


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
    """Those of any number of documents. It keeps track of the texts that have taken theirs."""

    def __init__(self, corrections: Iterable[Correction] = (), names: Iterable[str] = ()) -> None:
        """`names` has the documents of all the rows, corrected or not."""
        self._by_document: dict[str, list[Correction]] = defaultdict(list)
        for correction in corrections:
            self._by_document[correction.document].append(correction)
        self._names = set(map(_loosely, names))
        self._unsure: dict[str, list[str]] = defaultdict(list)
        for document, its in self._by_document.items():
            if not any(one.is_surely_named for one in its):
                self._unsure[_loosely(document)].append(document)
        self._takers: dict[str, str] = {}  # the text that each document's rows went to

    def __iter__(self) -> Iterator[Correction]:
        return (one for its in self._by_document.values() for one in its)

    def of(self, name: str) -> tuple[Correction, ...]:
        """Rows for "7" go to "007" too, and those for "battle" to "Battle", if no other fits."""
        name = as_cell(name)
        is_exact = name in self._by_document
        own: list[Correction] = []
        for document in [name] if is_exact else self._unsure.get(_loosely(name), ()):
            taker = self._takers.setdefault(document, name)
            if taker == name:
                own += self._by_document[document]
            elif taker != document:
                cause = f"{document!r} could be the input {taker!r} or {name!r}; rename one"
                refuse([fault(self._by_document[document], cause)])
        return tuple(own)

    def of_the_only(self, name: str | None) -> tuple[Correction, ...]:
        """For a text that is alone, so that its rows need not name it. None stands for no name."""
        named = [document for document in self._by_document if document]
        if name is None and len(named) == 1:
            return tuple(self)
        if name is None and named:
            raise mln.Error("the corrections are of several documents, so give this one's name")
        own = self.of("") + (self.of(name) if name else ())
        if name and named and not own and _loosely(as_cell(name)) not in self._names:
            raise mln.Error(f"no row of the corrections is for {name!r}; some are for {named[0]!r}")
        return own

    def check_named(self) -> None:
        """Among many texts, each row must say which it is about."""
        if nameless := self.of(""):
            refuse([fault(nameless, "there are many texts, so a row needs its document")])

    def check_used(self) -> None:
        """Once every text has asked for its own."""
        unused = [its for name, its in self._by_document.items() if name not in self._takers]
        named = [its for its in unused if its[0].document]
        refuse([fault(its, f"no input is named {its[0].document!r}") for its in named])


def _loosely(name: str) -> str:
    return check.shortest(name).casefold()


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
    names: set[str] = set()
    faults = []
    for number, cells in rows:
        names |= names_in(cells)
        if cause := misplaced_date(cells):
            faults.append(f"{origin}, row {number}: {cause}")
        try:
            found += _corrections(origin, number, cells) if cells.get(COLUMN) else []
        except mln.Error as error:
            faults.append(f"{origin}, row {number}: {error}")
    refuse(faults)
    return Corrections(found, names)


def name_in(cells: Cells) -> str:
    """A row's document, which a spreadsheet may have turned from 007 into 7."""
    return as_cell(check.as_written(cells, "document") or cells.get("document", ""))


def names_in(cells: Cells) -> set[str]:
    """Those of all a row's sources. A spreadsheet leaves a list of them alone."""
    sources = cells.get("sources", "").split(SOURCES_JOINT)
    return {name_in(cells), *(sources if len(sources) > 1 else ())} - {""}


def misplaced_date(cells: Cells) -> str | None:
    """What to tell a user who changed a row's date, and did not fill its correction."""
    changed = [column for column in check.DATES if check.is_changed(cells, column)]
    if not changed or (cells.get(COLUMN) and check.is_changed(cells, COLUMN)):
        return None
    return (
        f"its {changed[0]} was changed to {cells[changed[0]]!r:.40}, which corrects nothing; "
        f"write the date in the column {COLUMN!r}"
    )


def _rows_in_data(given: Any) -> Iterator[Cells]:
    if hasattr(given, "columns"):
        given = given.to_dict("records")
    elif isinstance(given, Mapping):
        given = _rows_in_mapping(given)
    for row in given if isinstance(given, Iterable) else [given]:
        if not isinstance(row, Mapping) or COLUMN not in map(column_name, row):
            raise mln.Error(f"a row of corrections is a dict with a {COLUMN!r}, not {row!r:.40}")
        filled = {name: cell for name, cell in row.items() if not is_missing(cell)}
        yield {column_name(name): plain_cell(cell) for name, cell in filled.items()}


def _rows_in_mapping(given: Mapping[Any, Any], document: str = "") -> Iterator[dict[str, Any]]:
    for key, said in given.items():
        if isinstance(said, Mapping):
            yield from _rows_in_mapping(said, key)
        else:
            column = "id" if _ID.fullmatch(str(key)) else "text"
            yield {"document": document, column: key, COLUMN: said}


def _corrections(origin: str, row: int, cells: Cells) -> Iterator[Correction]:
    """A merged row is about its own event, and about those that `also_at` names."""
    correction = Correction(
        origin,
        row,
        document=name_in(cells),
        id=cells.get("id", "").lower(),
        start=_offset(cells, "start"),
        end=_offset(cells, "end"),
        words=as_cell(cells.get("text", "")),
        said=" ".join(cells[COLUMN].split()),
        when=_when(cells),
        sentence=as_cell(cells.get("sentence", "")),
        is_surely_named=check.as_written(cells, "document") is not None,
    )
    if not (correction.id or correction.words or correction.start is not None):
        raise mln.Error("it needs a text, a start or an id, to say what it corrects")
    yield correction
    others = cells.get("also_at", "")
    told = (report.partition(": ") for report in cells.get("also_told", "").split(" | "))
    excerpts = {as_cell(source): as_cell(words) for source, _, words in told}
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
            sentence="",
            excerpt=excerpts.get(document) or as_cell(cells.get("what", "")),
            is_surely_named=True,
        )
        done = place.end()
    if others[done:]:
        raise mln.Error(
            f"its also_at was changed at {others[done:]!r:.40}; empty it, or put it back"
        )


def _when(cells: Cells) -> When:
    """It means the same for all of a row's reports, though only one of them may name the day."""
    when = read_when(cells[COLUMN])
    if not cells.get("also_at"):
        return when
    words = ". ".join(cells.get(column, "") for column in ("sentence", "what", "also_told"))
    ends = [check.as_written(cells, end) or cells.get(end, "") for end in ("earliest", "latest")]
    return with_the_named_day(when, words, ends)


def _offset(cells: Cells, column: str) -> int | None:
    cell = cells.get(column, "")
    if not cell:
        return None
    if found := _OFFSET.fullmatch(re.sub(r"[,. ](?=\d{3})", "", cell)):
        return int(found[1])
    raise mln.Error(f"its {column}, {cell!r:.40}, is not an offset into the text")
