"""A chronology as CSV."""

import csv
import io
import itertools
from collections.abc import Iterator
from typing import Any

import mln
from temporal.chronology import Chronology, Row, Telling, bounds_in_words, time_in_words
from temporal.dating.timeline import Timeline
from temporal.document import CORRECTED, Event, Mention
from temporal.reports.check import check_of
from temporal.reports.data import ATTRIBUTES, event_data

SOURCES_JOINT = "; "

_COLUMNS = ("document", "id", "text", "earliest", "latest", "when", "start", "end", "class")
_DATING = ("basis", "confidence", "anchor", "sentence", "correction")
_TELLING = ("what", "status", "sources", "disagreement", "also_at")
_WITNESSES = ("writer", "repeated_in", "also_told")
COLUMNS = (*_COLUMNS, *ATTRIBUTES, *_DATING, *_TELLING, *_WITNESSES, "check")
_OUR_DATES = ("earliest", "latest")  # a year before AD 1 starts with a minus
_FORMULA_SIGNS = ("=", "+", "-", "@")


def to_csv(source: Timeline | Chronology, *, all_events: bool = False) -> str:
    """The dated rows in order, and then the rest. For Excel, save it as `utf-8-sig`."""
    table = io.StringIO()
    writer = csv.DictWriter(table, COLUMNS, lineterminator="\r\n")
    writer.writeheader()
    chronology = Chronology.of(source, all_events=all_events)
    for cells in itertools.chain(map(_cells, chronology.rows), _other_corrections(chronology)):
        guarded = {name: _harmless(cells[name]) for name in cells.keys() - _OUR_DATES}
        written = cells | guarded
        writer.writerow(written | {"check": check_of(written)})
    return table.getvalue()


def _cells(row: Row) -> dict[str, Any]:
    """Those about one event are of the lead's, so that a correction finds its place in a text."""
    lead = row.lead
    event = event_data(lead.timeline, lead.event)
    versions = (f"{when} in {', '.join(names)}" for when, names in row.disagreement.items())
    return {
        "document": lead.source,
        **event,
        "when": row.when,
        "anchor": lead.dated_by,
        "sentence": " ".join(event["sentence"].split()),
        "correction": lead.event.correction,
        "what": lead.marked,
        "status": lead.status,
        "sources": SOURCES_JOINT.join(row.sources),
        "disagreement": SOURCES_JOINT.join(versions),
        "also_at": SOURCES_JOINT.join(map(_place, _corrected_together(row)[1:])),
        "writer": lead.writer,
        "repeated_in": SOURCES_JOINT.join(row.repeated_in),
        "also_told": " | ".join(f"{one.source}: {one.marked}" for one, *_ in row.reports[1:]),
    }


def _corrected_together(row: Row) -> list[Telling]:
    """Those that the row's `correction` stands for. The lead is the first."""
    return [one for one in row.tellings if one.event.correction == row.lead.event.correction]


def _place(telling: Telling) -> str:
    """As `corrections/table.py` reads it."""
    words = telling.timeline.document.words(telling.event.id)
    return f"{telling.source} ({words} at {telling.event.start})"


def _other_corrections(chronology: Chronology) -> Iterator[dict[str, Any]]:
    """A row for each correction that no other row holds, such as a time's, so that none is lost."""
    held = {
        (telling.source, telling.event.id)
        for row in chronology.rows
        for telling in _corrected_together(row)
    }
    for timeline in chronology.timelines:
        for mention in timeline.document.marked:
            if mention.correction and (timeline.document.name, mention.id) not in held:
                yield _cells_of_a_correction(timeline, mention)


def _cells_of_a_correction(timeline: Timeline, mention: Mention) -> dict[str, Any]:
    return {
        "document": timeline.document.name,
        "id": mention.id,
        "text": timeline.document.words(mention.id),
        "when": bounds_in_words(timeline.bounds(mention.id))
        if isinstance(mention, Event)
        else time_in_words(mention),
        "start": mention.start,
        "end": mention.end,
        "basis": CORRECTED,
        "sentence": " ".join(timeline.sentence(mention.id).split()),
        "correction": mention.correction,
    }


def _harmless(cell: object) -> object:
    """A spreadsheet would take a cell that starts with a sign for a formula."""
    if not isinstance(cell, str):
        return cell
    text = mln.support.escape_controls(cell, keep="\n")
    return f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) else text
