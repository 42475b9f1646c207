"""Times that measure a figure against the past, and so are not what they seem.

"Third-quarter sales rose to $5 million from $4 million a year earlier."
    "a year earlier" is that quarter of the year before
"It was the worst flood in a decade."
    "a decade" is a length, and not ten years from now
"""

import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace

from temporal.document import Event
from temporal.languages.english.times import CUES, number
from temporal.mentions.times import tenses, values
from temporal.mentions.times.rules import Fields, Match

_REACH = 80  # characters from a time to the words that make it a comparison


def compared(matches: Sequence[Match], text: str, events: Sequence[Event]) -> Iterator[Match]:
    has_a_quarter = False
    for match in matches:
        if match.way == "ahead" and _ends_a_record(match, text, events):
            yield replace(match, way="duration")
        elif has_a_quarter and _is_a_year_back(match) and _is_by_a_figure(match, text):
            yield replace(match, fields={"year_back": True, "unit": "Q"})
        else:
            yield match
        has_a_quarter = has_a_quarter or names_a_quarter(match.fields)


def names_a_quarter(fields: Fields) -> bool:
    return "Q" in (fields.get("fraction"), fields.get("unit")) and "year_back" not in fields


def _is_a_year_back(match: Match) -> bool:
    fields = match.fields
    if match.way != "shift":
        return False
    if "year_back" in fields:
        return "unit" not in fields
    is_one_year = fields.get("unit") == "Y" and number(fields.get("count", 0)) == 1
    is_exact = {"mod", "unit2", "and_a_half"}.isdisjoint(fields)
    return is_one_year and is_exact and values.offset(fields) == -1


def _is_by_a_figure(match: Match, text: str) -> bool:
    return bool(CUES["figure"].search(text, max(match.start - _REACH, 0), match.end + _REACH))


def _ends_a_record(match: Match, text: str, events: Sequence[Event]) -> bool:
    """No verb may stand between, as one does in "the first train leaves in ten minutes"."""
    nearby = max(match.start - _REACH, 0)
    start = max(text.rfind(". ", nearby, match.start), nearby)
    if CUES["not_for_so_long"].search(text, start, match.start):
        return True
    records = list(CUES["record"].finditer(text, start, match.start))
    if not records or CUES["looking_forward"].search(text, start, match.start):
        return False
    end = records[-1].end()
    first = bisect.bisect(events, end, key=lambda event: event.start)
    last = bisect.bisect(events, match.start, key=lambda event: event.start)
    return not any(event.tense in tenses.FINITE for event in events[first:last])
