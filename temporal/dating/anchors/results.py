"""The dating model's answers, written into the document."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from temporal.dating.anchors.deciding import Answer
from temporal.dating.anchors.phrases import GUESSED, PLAIN, Phrase
from temporal.dating.anchors.roles import OWN
from temporal.dating.anchors.setting import Setting
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.document import INFERRED, STATED, Document, Event, Link


def dated_document(setting: Setting, answers: Sequence[Answer]) -> Document:
    """There is an answer for each event, in the text's order."""
    document = setting.outline.analysis.document
    events = []
    limits = {}
    links: list[Link] = []
    outline = setting.outline
    for event, token, answer in zip(outline.events, outline.heads, answers, strict=True):
        rests_on = setting.header_over(token) if answer.phrase is None else answer.phrase
        phrase = None if rests_on is None else setting.phrases[rests_on]
        stretch = _by_tense(answer.stretch, event, setting.today_at(token))
        dated = _with_basis(event, answer, phrase, document.date_id)
        if answer.role != "ONGOING":  # its link to the text's date bounds it
            limits[event.id] = stretch.limits
        events.append(dated)
        links += _links(setting, dated, answer._replace(stretch=stretch), phrase)
    return replace(document, events=events, limits=limits, links=links)


def _by_tense(stretch: Stretch, event: Event, today: Stretch | None) -> Stretch:
    """What happened "this year" was not after the text's date, and what will was not before."""
    if today is None or stretch == ALWAYS or not stretch.holds(today):
        return stretch
    if event.tense == "PAST" and stretch.start < today.start:
        return Stretch(stretch.start, today.end)
    if event.tense == "FUTURE" and today.end < stretch.end:
        return Stretch(today.start, stretch.end)
    return stretch


def _with_basis(event: Event, answer: Answer, phrase: Phrase | None, date_id: str) -> Event:
    if answer.stretch == ALWAYS and answer.role != "ONGOING":
        return event
    return replace(
        event,
        basis=STATED if answer.is_stated and phrase and phrase.kind != GUESSED else INFERRED,
        anchor=phrase.time if phrase else date_id,
        confidence=answer.chance * (phrase.confidence if phrase else 1.0),
    )


def _links(setting: Setting, event: Event, answer: Answer, phrase: Phrase | None) -> Iterator[Link]:
    """To its anchor and to the text's date, where the answer implies a label."""
    document = setting.outline.analysis.document
    if answer.role == "ONGOING":
        yield Link(event.id, document.date_id, "INCLUDES", confidence=answer.chance)
        return
    for time in dict.fromkeys([*([phrase.time] if phrase else []), document.date_id]):
        if label := _label(answer.stretch, setting.periods.get(time)):
            yield Link(event.id, time, label, confidence=event.confidence)
    is_unplaced = phrase and phrase.kind == PLAIN and phrase.stretch == ALWAYS
    if phrase and is_unplaced and answer.role in OWN and phrase.bound is None:
        yield Link(event.id, phrase.time, "IS_INCLUDED", confidence=answer.chance)


def _label(stretch: Stretch, period: Stretch | None) -> str | None:
    if period is None or not period.is_closed:
        return None
    if stretch.end <= period.start:
        return "BEFORE"
    if period.end <= stretch.start:
        return "AFTER"
    return "IS_INCLUDED" if period.holds(stretch) else None
