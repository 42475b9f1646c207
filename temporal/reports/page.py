"""One HTML page that needs nothing else: the text beside its timeline."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2

from temporal.algebra import relations
from temporal.dating.reduction import Detour
from temporal.dating.timeline import Timeline
from temporal.document import Event, Link, Mention, Timex
from temporal.formats.segments import segments
from temporal.reports.context import words_after, words_before

_ROW = 30  # a row's height, in pixels
_GUTTER = 130  # the room for arcs beside the rows
_STYLES = {
    "BEFORE": "order",
    "AFTER": "order",
    "SIMULTANEOUS": "same",
    "INCLUDES": "within",
    "IS_INCLUDED": "within",
}
# HTML has no place for these, and a terminal would obey some.
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def to_html(timeline: Timeline) -> str:
    document = timeline.document
    supports = timeline.supports()
    linked = {end for link, _ in supports for end in (link.source, link.target)}
    placed, loose = _placed_and_loose(timeline, linked)
    row_of = {mention.id: number for number, mention in enumerate(placed)}
    data = {
        "names": {name: document.words(name) for name in document.mentions},
        "notes": {name: _note(timeline, mention) for name, mention in document.mentions.items()},
        "links": [_link_data(timeline, link, through) for link, through in supports],
    }
    script = _asset("page.js")
    page = _template().render(
        document=document,
        segments=list(segments(document)),
        placed=[_row(timeline, mention) for mention in placed],
        loose=[_row(timeline, mention) for mention in loose],
        arcs=[_arc(link, row_of) for link in timeline.reduced],
        size=(_GUTTER, _ROW * len(placed)),
        data=data,
        style=_asset("page.css"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return _CONTROLS.sub(" ", page)


def _placed_and_loose(timeline: Timeline, linked: set[str]) -> tuple[list[Mention], list[Mention]]:
    """The mentions that the drawing shows, and the events that nothing orders."""
    document = timeline.document
    placed: list[Mention] = []
    loose: list[Mention] = []
    for mention in timeline.order:
        is_known_date = mention.id == document.date_id and document.date
        is_dated = isinstance(mention, Event) and mention.basis
        if mention.id in linked or is_known_date or is_dated:
            placed.append(mention)
        elif isinstance(mention, Event):
            loose.append(mention)
    return placed, loose


def _row(timeline: Timeline, mention: Mention) -> dict[str, str]:
    document = timeline.document
    row = {"id": mention.id, "words": document.words(mention.id)}
    if isinstance(mention, Timex):
        return {**row, "kind": "time", "when": mention.value}
    return {
        **row,
        "kind": "event",
        "when": str(timeline.bounds(mention.id)),
        "before": words_before(document, mention),
        "after": words_after(document, mention),
    }


def _note(timeline: Timeline, mention: Mention) -> str:
    if isinstance(mention, Timex):
        return f"{mention.type.lower()} · {mention.value}"
    notes = [str(timeline.bounds(mention.id)) or "no date is implied"]
    for trait in (mention.cls, mention.tense, mention.aspect):
        if trait != "NONE":
            notes.append(trait.lower().replace("_", " "))
    if mention.polarity == "NEG":
        notes.append("negated")
    return " · ".join(notes)


def _arc(link: Link, row_of: dict[str, int]) -> dict[str, str]:
    """A longer arc bulges further, so that it goes around the shorter ones."""
    top, bottom = sorted(_ROW * row_of[end] + _ROW // 2 for end in (link.source, link.target))
    rows_spanned = (bottom - top) / _ROW
    bulge = _GUTTER - min(16 * rows_spanned**0.7 + 6, _GUTTER * 1.25)
    return {
        "path": f"M{_GUTTER} {top}C{bulge:.0f} {top} {bulge:.0f} {bottom} {_GUTTER} {bottom}",
        "style": _STYLES.get(link.relation or "", "within"),
        "source": link.source,
        "target": link.target,
    }


def _link_data(timeline: Timeline, link: Link, through: Detour | None) -> dict[str, Any]:
    """A link, both ways round, with its formulas and a pair of links that implies it."""
    ends = link.source, link.target
    label = link.relation or relations.VAGUE
    reasons = timeline.reasons.get(ends, [])
    return {
        "ends": ends,
        "labels": [label, relations.converse(label)],
        "confidence": None if link.confidence is None else round(link.confidence, 3),
        "reasons": [[round(weight, 3), formula] for weight, formula in reasons],
        "through": through,
    }


def _asset(name: str) -> str:
    return files("temporal.reports").joinpath(name).read_text(encoding="utf-8")


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, keep_trailing_newline=True)
    return environment.from_string(_asset("page.html"))
