"""What a time leaves unsaid because its text says it: a month, a century, an era, an order.

"4-6 October"          4 October, 6 October
"1914-18"              1914, 1918
"8:15 to 9:45 p.m."    8:15 p.m., 9:45 p.m.
"490 BC ... in 480"    490 BC, 480 BC
"6/21 ... 6/4"         June 21, June 4
"""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from temporal.languages.english.times import number
from temporal.mentions.times import absolute, clocks, lengths, values
from temporal.mentions.times.day_order import is_ambiguous, order_day_and_month, text_has_day_first
from temporal.mentions.times.narrowing import may_be_afternoon
from temporal.mentions.times.rules import Fields, Match, is_gap
from temporal.mentions.times.stretches import Stretch, year_at
from temporal.mentions.times.symbols import Encoded

_YEARS_AHEAD = 15  # a year of two digits is no later than this
_SAME_ERA = 200  # years from a date BC, within which a bare year is BC too
_LONGEST_SHORT_RANGE = 60  # years
_LENGTH = ("count", "unit", "half", "and_a_half", "plural", "count2", "unit2", "count3", "unit3")
_BARE_YEAR = {"year", "short_year", "era"}


def completed(matches: Sequence[Match], text: Encoded, today: Stretch | None) -> list[Match]:
    matches = [replace(match, fields=dict(match.fields)) for match in matches]
    day_first = text_has_day_first(matches, today)
    for match in matches:
        order_day_and_month(match.fields, day_first)
        _spell_out(match.fields)
    ranges = [pair for pair in itertools.pairwise(matches) if is_gap("range", text, *pair)]
    for first, second in reversed(ranges):
        _share_backwards(first.fields, second.fields)
    for first, second in ranges:
        _share_forwards(first.fields, second.fields)
    _complete_years(matches, today)
    codes = {match.start for pair in ranges if _is_code(*pair) for match in pair}
    kept = [match for match in matches if match.start not in codes and not _is_number(match)]
    return [replace(match, way=_way(match)) for match in clocks.settled(kept, text)]


def _spell_out(fields: Fields) -> None:
    """Tonight is this night, and 48 hours later is two days later."""
    _set_distance_apart(fields)
    if "tonight" in fields:
        fields.update(shift=0, day_part=fields["tonight"])
    is_by_hours = fields.get("unit") == "TH" and "count" in fields and "unit2" not in fields
    if is_by_hours and "step" in fields and number(fields["count"]) % 24 == 0:
        fields.update(unit="D", count=str(number(fields["count"]) // 24))


def _set_distance_apart(fields: Fields) -> None:
    """So "a week ago last Friday" is read as "last Friday", and then moved by its `distance`."""
    is_from_a_day = not {"weekday", "tonight", "base_day"}.isdisjoint(fields)
    if "whole_week" in fields:
        fields["distance"] = (fields["whole_week"], 1)
    elif values.is_counted(fields) and is_from_a_day:
        fields["distance"] = (lengths.duration(fields), fields.pop("away", 1))
        for name in _LENGTH:
            fields.pop(name, None)


def _is_code(first: Match, second: Match) -> bool:
    """Such as 2024/1187, which is no range of years."""
    are_years = all({"year"} <= one.fields.keys() <= _BARE_YEAR for one in (first, second))
    if not are_years or second.start - first.end > 1:
        return False
    years = absolute.stated_year(second.fields) - absolute.stated_year(first.fields)
    return not 0 < years < (_LONGEST_SHORT_RANGE if "short_year" in second.fields else _SAME_ERA)


def _is_number(match: Match) -> bool:
    """One of two digits is a year only near those of its era."""
    fields = match.fields
    return "year" in fields and len(str(fields["year"])) <= 2 and "era" not in fields


def _way(match: Match) -> str:
    fields = match.fields
    lacks_century = "short_year" in fields and "year" not in fields and "month" not in fields
    if is_ambiguous(match) or lacks_century:
        return "unknown"
    if match.way == "day_of_month" and "month" in fields:
        return "calendar"
    if match.way == "clock" and "weekday" in fields:
        return "weekday"
    if match.way == "clock" and ("shift" in fields or "step" in fields):
        return "shift"
    return match.way


def _share_backwards(first: Fields, second: Fields) -> None:
    if "day" in first and "month" not in first and {"day", "month"} <= second.keys():
        spans_two_months = number(first["day"]) > number(second["day"])
        first["month"] = (
            (int(second["month"]) - 2) % 12 + 1 if spans_two_months else second["month"]
        )
        first["shares_month"] = True
    if "era" in second and ("year" in first or "century" in first):
        first.setdefault("era", second["era"])
    if may_be_afternoon(first) and "meridiem" in second:
        spans_noon = number(first["hour"]) > number(second["hour"]) % 12
        is_afternoon = second["meridiem"].startswith("p") != spans_noon
        first["meridiem"] = "pm" if is_afternoon else "am"
    if "hour" in first and "zone" in second:
        first.setdefault("zone", second["zone"])


def _share_forwards(first: Fields, second: Fields) -> None:
    if "day" in second and "month" not in second and {"day", "month"} <= first.keys():
        spans_two_months = number(first["day"]) > number(second["day"])
        second["month"] = int(first["month"]) % 12 + 1 if spans_two_months else first["month"]
        second["shares_month"] = True
    if "short_decade" in second and "decade" in first:
        latest = 10 * int(first["decade"]) + 99
        second["decade"] = _with_century(10 * int(second.pop("short_decade")), latest) // 10
    if "short_year" in second and "year" in first and "month" not in second:
        start = int(number(first["year"]))
        second["year"] = _with_century(int(second["short_year"]), latest=start + 99)


def _complete_years(matches: Sequence[Match], today: Stretch | None) -> None:
    """Years of two digits and years without an era go by the last year that the text stated."""
    this_year = year_at(today.start) if today else None
    last_year = None
    for match in matches:
        fields = match.fields
        if "spoken_year" in fields:
            fields["year"] = 100 * fields["spoken_century"] + int(number(fields["spoken_year"]))
        if "season_start" in fields and "year" not in fields:
            fields["year"] = int(fields["season_start"]) + 1
        is_written_out = "day" not in fields and last_year is not None
        near = last_year if is_written_out else this_year or last_year
        _complete_century(fields, near, this_year)
        if "year" not in fields:
            continue
        if last_year is not None and abs(abs(last_year) - number(fields["year"])) < _SAME_ERA:
            fields.setdefault("era", -1 if last_year <= 0 else 1)
        if not match.is_doubtful:
            last_year = absolute.stated_year(fields)


def _complete_century(fields: Fields, near: int | None, this_year: int | None) -> None:
    if "short_decade" in fields:
        latest = min((near or 1999) + 50, this_year or 1999)
        fields["decade"] = _with_century(10 * int(fields["short_decade"]), latest) // 10
    elif "short_year" in fields and "year" not in fields and near is not None:
        latest = min(near + 50, (this_year or near + 50) + _YEARS_AHEAD)
        fields["year"] = _with_century(int(fields["short_year"]), latest)


def _with_century(two_digits: int, latest: int) -> int:
    """The last year that ends in these digits, up to `latest`."""
    return latest - (latest - two_digits) % 100
