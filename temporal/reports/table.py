"""A chronology as a table for a terminal of 100 columns."""

import itertools
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import wcwidth

from temporal.chronology import Chronology, Row, time_in_words
from temporal.dating.timeline import Timeline
from temporal.reports.terminal import printable

_HEADER = ("when", "basis", "what happened", "dated by")
_UNDATED = "No known date:"
_WIDTH = 100
_GAP = "  "
_WIDEST_DATE = 22  # a longer one gets a line of its own
_WIDEST_DATING = 19
_MOST_SOURCES = 6  # that a row names. The other formats have them all.


class _Entry(NamedTuple):
    when: str
    basis: str
    what: Sequence[str]  # its words, and any notes
    dated_by: str


def to_table(source: Timeline | Chronology, *, all_events: bool = False) -> str:
    """The dated rows in order, and then the rest."""
    chronology = Chronology.of(source, all_events=all_events)
    widths = _widths(chronology.rows)
    parts = [[_heading(chronology)]]
    for title, rows in (
        (_aligned(_HEADER, widths), chronology.dated),
        (_UNDATED, chronology.undated),
    ):
        if rows:
            entries = _entries(rows, chronology)
            parts.append([title, *(line for entry in entries for line in _lines(entry, widths))])
    if chronology.is_merged and chronology.timelines:
        parts.append(list(map(_source_line, chronology.timelines)))
    return "\n".join("".join(f"{line}\n" for line in part) for part in parts)


def _heading(chronology: Chronology) -> str:
    counts = f"{_counted(len(chronology.dated), 'dated event')}, {len(chronology.undated)} undated"
    if chronology.is_merged:
        return f"{_counted(len(chronology.timelines), 'document')}, {counts}"
    return f"{printable(chronology.timelines[0].document.name)}: {counts}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _source_line(timeline: Timeline) -> str:
    document = timeline.document
    date = time_in_words(document.dct) if document.date else "no date"
    return f"Source: {printable(document.name)} ({date})"


def _widths(rows: Sequence[Row]) -> list[int]:
    dates = (len(row.when) for row in rows if len(row.when) <= _WIDEST_DATE)
    datings = (min(len(row.lead.dated_by), _WIDEST_DATING) for row in rows)
    when = max([len(_HEADER[0]), *dates])
    basis = max([len(_HEADER[1]), *(len(_basis(row)) for row in rows)])
    dated_by = max([len(_HEADER[3]), *datings])
    return [when, basis, _WIDTH - when - basis - dated_by - 3 * len(_GAP), dated_by]


def _entries(rows: Iterable[Row], chronology: Chronology) -> Iterator[_Entry]:
    """Rows that would differ only in their marked word share an entry, which marks them all."""

    def all_but_the_mark(row: Row) -> tuple[object, ...]:
        lead = row.lead
        words = row if chronology.all_events else (lead.source, lead.span)
        notes = list(_notes(row, chronology))
        return words, row.when, _basis(row), lead.status, lead.dated_by, notes

    for _, alike in itertools.groupby(rows, all_but_the_mark):
        row, *others = alike
        lead = row.lead
        what = lead.marking([other.lead.event for other in others])
        if lead.status:
            what = f"({lead.status}) {what}"
        notes = _notes(row, chronology)
        yield _Entry(row.when, _basis(row), [what, *notes], lead.dated_by)


def _basis(row: Row) -> str:
    return f"{row.lead.basis}?" if row.lead.is_doubtful else row.lead.basis


def _lines(entry: _Entry, widths: Sequence[int]) -> Iterator[str]:
    when_width, _, what_width, dating_width = widths
    when = entry.when
    if len(when) > when_width:
        yield when
        when = ""
    what = [line for paragraph in entry.what for line in _wrapped(paragraph, what_width)]
    columns = [when], [entry.basis], what, _wrapped(entry.dated_by, dating_width)
    for cells in itertools.zip_longest(*columns, fillvalue=""):
        yield _aligned(cells, widths)


def _notes(row: Row, chronology: Chronology) -> Iterator[str]:
    credits = [f"written by {row.lead.writer}"] if row.lead.writer else []
    if chronology.is_merged:
        credits.append(_some(row.witnesses))
    if row.repeated_in:
        credits.append(f"repeated in {_some(row.repeated_in)}")
    if credits:
        yield f"— {'; '.join(credits)}"
    if versions := [f"{when} in {_some(names)}" for when, names in row.disagreement.items()]:
        yield f"The sources disagree: {'; '.join(versions)}"


def _some(sources: Sequence[str]) -> str:
    named = ", ".join(sources[:_MOST_SOURCES])
    more = len(sources) - _MOST_SOURCES
    return f"{named} and {more} more" if more > 0 else named


def _wrapped(text: str, width: int) -> list[str]:
    text = printable(text)
    if len(text) <= width:
        return [text]
    return textwrap.wrap(text, width, subsequent_indent=" ", break_on_hyphens=False)


def _aligned(cells: Sequence[str], widths: Sequence[int]) -> str:
    return _GAP.join(map(wcwidth.ljust, cells, widths)).rstrip()
