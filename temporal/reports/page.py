"""One HTML page that needs nothing else: the text beside its timeline."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2

from temporal.algebra import relations
from temporal.dating.timeline import Timeline
from temporal.document import Event, Link, Timex
from temporal.reports.markup import segments
from temporal.reports.terminal import context

_ROW, _GUTTER = 30, 130  # pixels: the height of a row, and the room for arcs beside it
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
    shown = [
        m
        for m in timeline.order
        if isinstance(m, Event) or m.id in linked or (m.id == document.date_id and document.date)
    ]
    placed, loose = (
        [m for m in shown if (m.id in linked or isinstance(m, Timex)) == side]
        for side in (True, False)
    )
    place = {mention.id: number for number, mention in enumerate(placed)}
    script = _asset("page.js")
    page = _template().render(
        document=document,
        segments=list(segments(document)),
        placed=[_row(timeline, mention) for mention in placed],
        loose=[_row(timeline, mention) for mention in loose],
        arcs=[_arc(link, place) for link in timeline.reduced],
        size=(_GUTTER, _ROW * len(placed)),
        data={
            "names": {name: document.words(name) for name in document.mentions},
            "notes": {
                mention.id: _note(timeline, mention) for mention in document.mentions.values()
            },
            "links": [_link_data(timeline, *support) for support in supports],
        },
        style=_asset("page.css"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return _CONTROLS.sub(" ", page)


def _row(timeline: Timeline, mention: Event | Timex) -> dict[str, Any]:
    document = timeline.document
    if isinstance(mention, Timex):
        return {
            "id": mention.id,
            "kind": "time",
            "words": document.words(mention.id),
            "when": mention.value,
        }
    before, after = context(document, mention)
    when = str(timeline.bounds(mention.id))
    return {
        "id": mention.id,
        "kind": "event",
        "words": document.words(mention.id),
        "before": before,
        "after": after,
        "when": when,
    }


def _note(timeline: Timeline, mention: Event | Timex) -> str:
    if isinstance(mention, Timex):
        return f"{mention.type.lower()} · {mention.value}"
    traits = (
        trait.lower().replace("_", " ")
        for trait in (mention.cls, mention.tense, mention.aspect)
        if trait != "NONE"
    )
    return " · ".join(
        [
            str(timeline.bounds(mention.id)) or "no date is implied",
            *traits,
            *["negated"] * (mention.polarity == "NEG"),
        ]
    )


def _arc(link: Link, place: dict[str, int]) -> dict[str, str]:
    top, bottom = sorted(_ROW * place[end] + _ROW // 2 for end in (link.source, link.target))
    bulge = _GUTTER - min(16 * ((bottom - top) / _ROW) ** 0.7 + 6, _GUTTER * 1.25)
    path = f"M{_GUTTER} {top}C{bulge:.0f} {top} {bulge:.0f} {bottom} {_GUTTER} {bottom}"
    return {
        "path": path,
        "style": _STYLES.get(link.relation or "", "within"),
        "source": link.source,
        "target": link.target,
    }


def _link_data(
    timeline: Timeline, link: Link, through: tuple[str, str, str] | None
) -> dict[str, Any]:
    """A link, both ways round, with its formulas and a pair of links that implies it."""
    ends, label = (link.source, link.target), link.relation or relations.VAGUE
    return {
        "ends": ends,
        "labels": [label, relations.converse(label)],
        "confidence": link.confidence and round(link.confidence, 2),
        "reasons": [
            [round(weight, 3), formula] for weight, formula in timeline.reasons.get(ends, [])
        ],
        "through": through,
    }


def _asset(name: str) -> str:
    return files("temporal.reports").joinpath(name).read_text(encoding="utf-8")


@cache
def _template() -> jinja2.Template:
    return jinja2.Environment(autoescape=True, keep_trailing_newline=True).from_string(
        _asset("page.html")
    )
