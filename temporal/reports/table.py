"""A chronology as a table for a terminal of 100 columns."""

import itertools
from collections.abc import Iterator, Sequence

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


def to_table(source: Timeline | Chronology, *, all_events: bool = False) -> str:
    """The dated rows in order, and then the rest."""
    chronology = Chronology.of(source, all_events=all_events)
    widths = _widths(chronology.rows)
    dated = [line for row in chronology.dated for line in _lines(row, widths, chronology)]
    undated = [line for row in chronology.undated for line in _lines(row, widths, chronology)]
    parts = [[_heading(chronology)]]
    if dated:
        parts.append([_aligned(_HEADER, widths), *dated])
    if undated:
        parts.append([_UNDATED, *undated])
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
    basis = max([len(_HEADER[1]), *(len(row.lead.basis) for row in rows)])
    dated_by = max([len(_HEADER[3]), *datings])
    return [when, basis, _WIDTH - when - basis - dated_by - 3 * len(_GAP), dated_by]


def _lines(row: Row, widths: Sequence[int], chronology: Chronology) -> Iterator[str]:
    lead = row.lead
    when_width, _, what_width, dating_width = widths
    when = row.when
    if len(when) > when_width:
        yield when
        when = ""
    what = _wrapped(f"({lead.status}) {lead.marked}" if lead.status else lead.marked, what_width)
    if chronology.is_merged:
        what += [line for note in _notes(row) for line in _wrapped(note, what_width)]
    columns = [when], [lead.basis], what, _wrapped(lead.dated_by, dating_width)
    for cells in itertools.zip_longest(*columns, fillvalue=""):
        yield _aligned(cells, widths)


def _notes(row: Row) -> Iterator[str]:
    yield f"in {_some(row.sources)}"
    for when, sources in row.disagreement.items():
        yield f"disputed: {when} in {_some(sources)}"


def _some(sources: Sequence[str]) -> str:
    named = ", ".join(sources[:_MOST_SOURCES])
    more = len(sources) - _MOST_SOURCES
    return f"{named} and {more} more" if more > 0 else named


def _wrapped(text: str, width: int) -> list[str]:
    return wcwidth.wrap(printable(text), width, subsequent_indent=" ", break_on_hyphens=False)


def _aligned(cells: Sequence[str], widths: Sequence[int]) -> str:
    return _GAP.join(map(wcwidth.ljust, cells, widths)).rstrip()
