"""Timelines whose events and dates are marked by hand, so that no model's guess decides a test."""

import re

from temporal import Document, Event, Timeline, Timex
from temporal.algebra import dates

_MARK = re.compile(
    r"\[(?P<word>[^|\]]+)(?P<traits>[^\]]*)\]|\{(?P<words>[^|]+)\|(?P<value>[^}]+)\}"
)
_FORMS = {"n": "NONE", "s": "PRESENT", "to": "INFINITIVE", "ing": "PRESPART", "en": "PASTPART"}


def timeline(marked, name="text", date="2024-06-01"):
    """As in "She [left] on {3 May|2021-05-03} to [work|to|?]."

    An event is a past verb, stated to be within the nearest time of its sentence, or else within
    the last time by inference. It may say that it is a noun (n), is in the present (s) or is not
    finite (to, ing, en); that it has no date (?) or is only before the text's (<); or which time
    it has (t2).
    """
    text = _MARK.sub(lambda mark: mark["word"] or mark["words"], marked)
    times = []
    marks = []
    removed = 0
    for mark in _MARK.finditer(marked):
        start = mark.start() - removed
        end = start + len(mark["word"] or mark["words"])
        removed = mark.end() - end
        if mark["word"]:
            marks.append((start, end, mark["traits"].split("|")))
        else:
            kind = "DURATION" if mark["value"].startswith("P") else "DATE"
            times.append(Timex(f"t{len(times) + 1}", start, end, kind, mark["value"]))
    plain = Document(text, (), times, (), date, name)
    dated = [_dated(plain, f"e{number}", *mark) for number, mark in enumerate(marks, 1)]
    limits = {event.id: its_limits for event, its_limits in dated}
    return Timeline(Document(text, [one for one, _ in dated], times, (), date, name, limits=limits))


def _dated(document, name, start, end, traits):
    tense = next((_FORMS[trait] for trait in traits if trait in _FORMS), "PAST")
    fields = {"tense": tense, "pos": "NOUN" if "n" in traits else "VERB"}
    if "<" in traits:
        limits = None, dates.period(document.date).end
        return Event(name, start, end, **fields, basis="inferred", anchor="t0"), limits
    own = [time for time in document.times if _in_one_sentence(document.text, start, time.start)]
    named = [time for time in document.times if time.id in traits]
    earlier = [time for time in document.times if time.start < start][-1:]
    time = min(named or own or earlier, key=lambda time: abs(time.start - start), default=None)
    period = time and document.period(time)
    if "?" in traits or not period:
        return Event(name, start, end, **fields), (None, None)
    basis = "stated" if time in own else "inferred"
    return Event(name, start, end, **fields, basis=basis, anchor=time.id), period[:2]


def _in_one_sentence(text, one, other):
    return not re.search(r"[.?]\s|\n\n", text[min(one, other) : max(one, other)])
