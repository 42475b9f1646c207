"""A timeline as JSON, which can be read back, and as CSV."""

import csv
import io
import json
from collections.abc import Mapping
from typing import Any

import mln
from temporal.dating.timeline import Timeline
from temporal.document import Document, Event, Link, Mention, Timex

JSON_VERSION = 1
_ATTRIBUTES = ("tense", "aspect", "polarity", "pos")
_COLUMNS = (
    "document",
    "id",
    "text",
    "earliest",
    "latest",
    "when",
    "start",
    "end",
    "class",
    *_ATTRIBUTES,
)


def to_data(timeline: Timeline) -> dict[str, Any]:
    document = timeline.document
    return {
        "version": JSON_VERSION,
        "id": document.name,
        "text": document.text,
        "date": document.date,
        "events": [_event(timeline, event) for event in document.events],
        "times": [
            {**_span(document, time), "type": time.type, "value": time.value}
            for time in document.times
        ],
        "links": [
            {
                "source": link.source,
                "target": link.target,
                "relation": link.relation,
                "confidence": None if link.confidence is None else round(link.confidence, 3),
            }
            for link in document.links
        ],
    }


def from_data(data: Mapping[str, Any]) -> Timeline:
    """The timeline that `to_data` gave, or that `json.load` reads from `to_json`'s text."""
    try:
        if data["version"] != JSON_VERSION:
            raise mln.Error(
                f"this timeline has format {data['version']}, which needs a newer temporal-mln"
            )
        events = [
            Event(
                e["id"],
                e["start"],
                e["end"],
                e["class"],
                **{key: e[key] for key in _ATTRIBUTES if key in e},
            )
            for e in data["events"]
        ]
        times = [Timex(t["id"], t["start"], t["end"], t["type"], t["value"]) for t in data["times"]]
        links = [
            Link(
                k["source"], k["target"], k["relation"], confidence=_confidence(k.get("confidence"))
            )
            for k in data["links"]
        ]
        if not isinstance(data["text"], str):
            raise TypeError("its text is not a string")
        for mention in (*data["events"], *data["times"]):
            words = data["text"][mention["start"] : mention["end"]]
            if mention.get("text", words) != words:
                raise ValueError(f"the offsets of {mention['id']} do not fit the text")
        return Timeline(
            Document(data["text"], events, times, links, data["date"], data.get("id", "text"))
        )
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise mln.Error(f"this is not a timeline's JSON: {error!r}") from None


def to_json(timeline: Timeline) -> str:
    """On one line, so that many make JSON Lines."""
    return json.dumps(to_data(timeline)) + "\n"


def to_csv(timeline: Timeline) -> str:
    """A row for each event, in an order that time allows."""
    table = io.StringIO()
    writer = csv.DictWriter(table, _COLUMNS, lineterminator="\r\n")
    writer.writeheader()
    for event in timeline.events:
        row = {
            "document": timeline.document.name,
            **_event(timeline, event),
            "when": str(timeline.bounds(event.id)),
        }
        writer.writerow({column: _as_text(cell) for column, cell in row.items()})
    return table.getvalue()


def _confidence(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1:
        raise ValueError(f"a confidence is {value}")
    return value


def _as_text(cell: object) -> object:
    """A spreadsheet would take a cell that starts with a sign for a formula."""
    if not isinstance(cell, str):
        return cell
    text = mln.support.escape_controls(cell, keep="\n")
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _span(document: Document, mention: Mention) -> dict[str, Any]:
    return {
        "id": mention.id,
        "start": mention.start,
        "end": mention.end,
        "text": document.text[mention.start : mention.end],
    }


def _event(timeline: Timeline, event: Event) -> dict[str, Any]:
    bounds = timeline.bounds(event.id)
    attributes = {"class": event.cls, **{name: getattr(event, name) for name in _ATTRIBUTES}}
    return {
        **_span(timeline.document, event),
        **attributes,
        "earliest": bounds.earliest,
        "latest": bounds.latest,
    }
