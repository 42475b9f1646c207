"""A timeline or a chronology as JSON, which can be read back."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import mln
from temporal.algebra import dates
from temporal.chronology import Chronology, Row, Telling, merge
from temporal.dating.timeline import Timeline
from temporal.document import CORRECTED, Document, Event, Limits, Link, Mention, Span, Timex

JSON_VERSION = 1
MERGED_VERSION = 2  # which holds timelines of format 1
ATTRIBUTES = ("tense", "aspect", "polarity", "pos")
_MODIFIERS = ("mod", "freq")
_TIME_OPTIONS = (*_MODIFIERS, "basis", "correction")  # written only for the times that have them


def to_json(source: Timeline | Chronology) -> str:
    """On one line, so that many make JSON Lines."""
    return json.dumps(to_data(source)) + "\n"


def to_data(source: Timeline | Chronology) -> dict[str, Any]:
    if isinstance(source, Timeline):
        return _timeline_data(source)
    return {
        "version": MERGED_VERSION,
        "all_events": source.all_events,
        "rows": list(map(_row_data, source.dated)),
        "undated": list(map(_row_data, source.undated)),
        "timelines": list(map(_timeline_data, source.timelines)),
    }


def _row_data(row: Row) -> dict[str, Any]:
    return {
        **_telling_data(row.lead),
        "sources": row.sources,
        "repeated_in": row.repeated_in,
        "disputed": row.is_disputed,
        "tellings": list(map(_telling_data, row.tellings)),
    }


def _telling_data(telling: Telling) -> dict[str, Any]:
    """Its ids and offsets are those of its document's timeline."""
    return {
        "document": telling.source,
        **_mention_data(telling.timeline.document, telling.event),
        "others": [event.id for event in telling.others],
        "what": telling.marked,
        "status": str(telling.status),
        "earliest": telling.bounds.earliest,
        "latest": telling.bounds.latest,
        "when": telling.when,
        "basis": telling.basis,
        "confidence": _rounded(telling.confidence),
        "dated_by": telling.dated_by,
        "writer": telling.writer,
    }


def _timeline_data(timeline: Timeline) -> dict[str, Any]:
    document = timeline.document
    return {
        "version": JSON_VERSION,
        "id": document.name,
        "text": document.text,
        "date": document.date,
        "dated_by": "model" if document.limits else "links",
        "events": [event_data(timeline, event) for event in document.events],
        "times": [_time_data(document, time) for time in document.times],
        "links": [_link_data(link) for link in document.links],
    }


def event_data(timeline: Timeline, event: Event) -> dict[str, Any]:
    bounds = timeline.bounds(event.id)
    return {
        **_mention_data(timeline.document, event),
        "class": event.cls,
        **{name: getattr(event, name) for name in ATTRIBUTES},
        "earliest": bounds.earliest,
        "latest": bounds.latest,
        "basis": timeline.basis(event.id),
        "confidence": _rounded(event.confidence),
        "anchor": event.anchor,
        "sentence": timeline.sentence(event.id),
        **({"correction": event.correction} if event.correction else {}),
    }


def _time_data(document: Document, time: Timex) -> dict[str, Any]:
    options = {name: getattr(time, name) for name in _TIME_OPTIONS if getattr(time, name)}
    return {
        **_mention_data(document, time),
        "type": time.type,
        "value": time.value,
        **options,
        "anchor": time.anchor,
        "confidence": _rounded(time.confidence),
    }


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else round(confidence, 3)


def _mention_data(document: Document, mention: Mention) -> dict[str, Any]:
    return {
        "id": mention.id,
        "start": mention.start,
        "end": mention.end,
        "text": document.text[mention.start : mention.end],
    }


def _link_data(link: Link) -> dict[str, Any]:
    return {
        "source": link.source,
        "target": link.target,
        "relation": link.relation,
        "confidence": _rounded(link.confidence),
    }


def from_data(data: Mapping[str, Any]) -> Timeline | Chronology:
    """What `to_data` was given, from its result or from what `json.load` reads of `to_json`'s."""
    if not isinstance(data, Mapping) or data.get("version") != MERGED_VERSION:
        return timeline_from_data(data)
    if not isinstance(data.get("timelines"), list):
        raise mln.Error("this is not a chronology's JSON, since it has no list of timelines")
    timelines = map(timeline_from_data, data["timelines"])
    return merge(timelines, all_events=bool(data.get("all_events")))


def timeline_from_data(data: Mapping[str, Any]) -> Timeline:
    try:
        return Timeline(_document(data))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise mln.Error(f"this is not a timeline's JSON: {error!r}") from None


def _document(data: Mapping[str, Any]) -> Document:
    if data["version"] != JSON_VERSION:
        raise mln.Error(
            f"this timeline has format {data['version']}, which needs a newer temporal-mln"
        )
    text = data["text"]
    if not isinstance(text, str):
        raise TypeError("its text is not a string")
    for mention in (*data["events"], *data["times"]):
        words = text[mention["start"] : mention["end"]]
        if mention.get("text", words) != words:
            raise ValueError(f"the offsets of {mention['id']} do not fit the text")
    events = [_event(event, text) for event in data["events"]]
    times = [_time(time) for time in data["times"]]
    links = [_link(link) for link in data["links"]]
    document = Document(text, events, times, links, data["date"], data.get("id", "text"))
    for mention in document.marked:
        if mention.anchor is not None and not isinstance(document.mentions[mention.anchor], Timex):
            raise ValueError(f"the anchor of {mention.id} is not a time")
    if data.get("dated_by") != "model":
        return document
    dated = [event for event in data["events"] if not _is_ongoing(event)]
    return replace(document, limits={one["id"]: _limits(one, document.zone) for one in dated})


def _is_ongoing(event: Mapping[str, Any]) -> bool:
    """Then it has a basis but no limits, and its links bound it."""
    is_dated = event.get("basis", "") not in ("", CORRECTED)
    return is_dated and not (event["earliest"] or event["latest"])


def _event(data: Mapping[str, Any], text: str) -> Event:
    attributes = {name: data[name] for name in ATTRIBUTES if name in data}
    return Event(
        data["id"],
        data["start"],
        data["end"],
        data["class"],
        **attributes,
        basis=_string(data, "basis"),
        correction=_string(data, "correction"),
        anchor=data.get("anchor"),
        confidence=_confidence(data),
        sentence=_sentence(data, text),
    )


def _sentence(data: Mapping[str, Any], text: str) -> Span | None:
    """Where the event's sentence stands around it, if it is given."""
    length = len(data.get("sentence", ""))
    if not length:
        return None
    start = text.find(data["sentence"], max(data["end"] - length, 0), data["start"] + length)
    return None if start < 0 else (start, start + length)


def _limits(data: Mapping[str, Any], zone: int | None) -> Limits:
    start = dates.first_moment(data["earliest"], zone) if data["earliest"] else None
    end = dates.last_moment(data["latest"], zone) if data["latest"] else None
    return start, end


def _time(data: Mapping[str, Any]) -> Timex:
    modifiers = {name: data.get(name) for name in _MODIFIERS}
    return Timex(
        data["id"],
        data["start"],
        data["end"],
        data["type"],
        data["value"],
        **modifiers,
        basis=_string(data, "basis"),
        correction=_string(data, "correction"),
        anchor=data.get("anchor"),
        confidence=_confidence(data),
    )


def _link(data: Mapping[str, Any]) -> Link:
    return Link(data["source"], data["target"], data["relation"], confidence=_confidence(data))


def _string(data: Mapping[str, Any], name: str) -> str:
    """A field of a mention that may be left out."""
    value = data.get(name, "")
    if not isinstance(value, str):
        raise TypeError(f"the {name} of {data['id']} is not a string")
    return value


def _confidence(data: Mapping[str, Any]) -> float | None:
    confidence: float | None = data.get("confidence")
    if confidence is not None and not 0 <= confidence <= 1:
        raise ValueError(f"a confidence is {confidence}")
    return confidence
