"""Timelines that are dated by hand, so that no test rests on a model's guess."""

from temporal import Document, Event, Timeline, Timex
from temporal.algebra import dates


def dated(text, *mentions, date=None, links=(), name="text"):
    """The mentions come from `event` and `time`. Each has its words for an id."""
    events = []
    times = []
    limits = {}
    for kind, words, fields, its_limits in mentions:
        start = text.index(words)
        found = events if kind is Event else times
        found.append(kind(words, start, start + len(words), **fields))
        if its_limits:
            limits[words] = its_limits
    return Timeline(Document(text, events, times, links, date, name, limits=limits))


def event(words, when="..", basis="", anchor=None, **fields):
    """`when` is an ISO date, or two with ".." between them, or None if only links date it."""
    limits = None
    if when:
        first, last = when.split("..") if ".." in when else (when, when)
        limits = (
            dates.first_moment(first) if first else None,
            dates.last_moment(last) if last else None,
        )
    return Event, words, {"basis": basis, "anchor": anchor, "tense": "PAST", **fields}, limits


def time(words, value, anchor=None, **fields):
    kind = "DURATION" if value.startswith("P") and "REF" not in value else "DATE"
    return Timex, words, {"type": kind, "value": value, "anchor": anchor, **fields}, None
