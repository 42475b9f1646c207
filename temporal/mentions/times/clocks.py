"""What a whole text says of its clock times.

"0700 ... 1345"                1345 is a clock time, and no year
"14:15 ... 7:15 PDT"           7:15 is in the morning
"All times UTC ... 14:02"      14:02 UTC
"born in 1935 ... at 6"        6 is an age
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from temporal.languages.english.times import CUES, number
from temporal.mentions.times.narrowing import may_be_afternoon
from temporal.mentions.times.rules import Match
from temporal.mentions.times.symbols import Encoded

_SAME_LIFE = 400  # characters after a word such as "born"


def settled(matches: Sequence[Match], encoded: Encoded) -> list[Match]:
    text = encoded.text
    matches = list(_with_log_entries(matches, text))
    matches = list(_on_24_hours(matches, text))
    return list(_with_stated_zones(_without_ages(matches, text)))


def _starts_line(match: Match, text: str) -> bool:
    return match.start == 0 or text[match.start - 1] == "\n"


def _with_log_entries(matches: Sequence[Match], text: str) -> Iterator[Match]:
    """If some line starts with a time such as 0700, then 1345 at a line's start is one too."""

    def has_four_digits(match: Match) -> bool:
        return match.end - match.start == 4 and text[match.start : match.end].isdigit()

    clocks = (one for one in matches if one.way == "clock" and has_four_digits(one))
    entries = [one for one in clocks if _starts_line(one, text)]
    model = next(iter(entries), None)
    if model and len(entries) == 1 and text[model.start] != "0":  # such as "2300 Russians died"
        yield from (match for match in matches if match is not model)
        return
    for match in matches:
        if model and has_four_digits(match) and (match.way == "clock" or _starts_line(match, text)):
            digits = text[match.start : match.end]
            fields = {"hour": digits[:2], "minute": digits[2:]}
            yield replace(match, rule=model.rule, way="clock", fields=fields)
        else:
            yield match


def _on_24_hours(matches: Sequence[Match], text: str) -> Iterator[Match]:
    """Where a text has 14:15, its entries and zoned times mean the hour that they say."""
    clocks = [match.fields for match in matches if "minute" in match.fields]
    late = sum(number(fields["hour"]) > 12 for fields in clocks)
    has_24_hours = late > sum("meridiem" in fields for fields in clocks)
    for match in matches:
        fields = match.fields
        is_formal = "minute" in fields and ("zone" in fields or _starts_line(match, text))
        if has_24_hours and is_formal and may_be_afternoon(fields):
            yield replace(match, fields={**fields, "meridiem": "am"})
        else:
            yield match


def _without_ages(matches: Sequence[Match], text: str) -> Iterator[Match]:
    """A bare hour is an age in the story of a life, unless the time before it has an hour too."""
    follows_clock = False
    for match in matches:
        is_bare = match.is_doubtful and match.fields.keys() - {"mod"} == {"hour"}
        since = max(match.start - _SAME_LIFE, 0)
        if is_bare and not follows_clock and CUES["life"].search(text, since, match.start):
            continue
        follows_clock = not {"hour", "noon", "day_part"}.isdisjoint(match.fields)
        yield match


def _with_stated_zones(matches: Iterator[Match]) -> Iterator[Match]:
    zone = None
    for match in matches:
        if match.way == "zone":
            zone = match.fields["zone"]
        elif zone and ("hour" in match.fields or "noon" in match.fields):
            yield replace(match, fields={"zone": zone, **match.fields})
        else:
            yield match
