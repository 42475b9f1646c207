"""A chronology as CSV."""

import csv
import io
from typing import Any

import mln
from temporal.chronology import Chronology, Row
from temporal.dating.timeline import Timeline
from temporal.reports.data import ATTRIBUTES, event_data

SOURCES_JOINT = "; "

_COLUMNS = ("document", "id", "text", "earliest", "latest", "when", "start", "end", "class")
_DATING = ("basis", "confidence", "anchor", "sentence", "correction")
_TELLING = ("what", "status", "sources", "disagreement")
_OUR_DATES = ("earliest", "latest")  # a year before AD 1 starts with a minus
_FORMULA_SIGNS = ("=", "+", "-", "@")


def to_csv(source: Timeline | Chronology, *, all_events: bool = False) -> str:
    """The dated rows in order, and then the rest. For Excel, save it as `utf-8-sig`."""
    table = io.StringIO()
    columns = (*_COLUMNS, *ATTRIBUTES, *_DATING, *_TELLING)
    writer = csv.DictWriter(table, columns, lineterminator="\r\n")
    writer.writeheader()
    for row in Chronology.of(source, all_events=all_events).rows:
        cells = _cells(row)
        guarded = {name: _harmless(cells[name]) for name in cells.keys() - _OUR_DATES}
        writer.writerow(cells | guarded)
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
    }


def _harmless(cell: object) -> object:
    """A spreadsheet would take a cell that starts with a sign for a formula."""
    if not isinstance(cell, str):
        return cell
    text = mln.support.escape_controls(cell, keep="\n")
    return f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) else text
