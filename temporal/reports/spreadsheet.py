"""A timeline as CSV."""

import csv
import io

import mln
from temporal.dating.timeline import Timeline
from temporal.reports.data import ATTRIBUTES, event_data

_COLUMNS = ("document", "id", "text", "earliest", "latest", "when", "start", "end", "class")
_DATING = ("basis", "confidence", "anchor", "sentence", "correction")
_OUR_DATES = ("earliest", "latest", "when")  # a year before AD 1 starts with a minus
_FORMULA_SIGNS = ("=", "+", "-", "@")


def to_csv(timeline: Timeline) -> str:
    """A row for each event, in an order that time allows. Its anchor is given in words."""
    table = io.StringIO()
    writer = csv.DictWriter(table, (*_COLUMNS, *ATTRIBUTES, *_DATING), lineterminator="\r\n")
    writer.writeheader()
    for event in timeline.events:
        row = {
            "document": timeline.document.name,
            **event_data(timeline, event),
            "when": str(timeline.bounds(event.id)),
            "anchor": event.anchor and timeline.document.words(event.anchor),
            "sentence": " ".join(timeline.sentence(event.id).split()),
        }
        writer.writerow(row | {name: _harmless(row[name]) for name in row.keys() - _OUR_DATES})
    return table.getvalue()


def _harmless(cell: object) -> object:
    """A spreadsheet would take a cell that starts with a sign for a formula."""
    if not isinstance(cell, str):
        return cell
    text = mln.support.escape_controls(cell, keep="\n")
    return f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) else text
