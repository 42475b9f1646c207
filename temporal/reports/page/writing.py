"""The template, filled in."""

import base64
import hashlib
import re
from collections import defaultdict
from functools import cache
from importlib.resources import files

import jinja2

from temporal.chronology import Chronology, Telling
from temporal.dating.timeline import Timeline
from temporal.reports.page.periods import stops_of, years_of
from temporal.reports.page.script_data import script_data
from temporal.reports.page.sources import Source

_MANY_ROWS = 3_000  # beyond which the browser lays out only what is in view
# HTML has no place for these, and a terminal would obey some.
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def to_html(source: Timeline | Chronology, *, all_events: bool = False) -> str:
    chronology = Chronology.of(source, all_events=all_events)
    sources = _sources(chronology)
    script = _asset("page.js")
    page = _template().render(
        chronology=chronology,
        sources=sources,
        years=years_of(chronology.dated),
        stops=list(stops_of(chronology.dated)),
        is_large=len(chronology.rows) > _MANY_ROWS,
        data=script_data(sources.values()),
        style=_asset("page.css"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return _CONTROLS.sub(" ", page)


def _sources(chronology: Chronology) -> dict[Timeline, Source]:
    tellings: dict[Timeline, list[Telling]] = defaultdict(list)
    for row in chronology.rows:
        for telling in row.tellings:
            tellings[telling.timeline].append(telling)
    sources = {}
    for number, timeline in enumerate(chronology.timelines, 1):
        prefix = f"s{number}-" if chronology.is_merged else ""
        sources[timeline] = Source(timeline, tellings[timeline], prefix)
    return sources


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    return environment.from_string(_asset("page.html"))
