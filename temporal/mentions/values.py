"""From what a rule matched to a TIMEX3 value. Nothing here reads the clock."""

import calendar
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from dateutil.relativedelta import FR, MO, SA, SU, TH, TU, WE, relativedelta

from temporal.algebra import dates
from temporal.mentions.rules import number

Fields = Mapping[str, Any]
PAST, PRESENT, FUTURE = -1, 0, 1
UNKNOWN = "XXXX-XX-XX"

_STEPS = {
    "D": relativedelta(days=1),
    "W": relativedelta(weeks=1),
    "WE": relativedelta(weeks=1),
    "M": relativedelta(months=1),
    "Q": relativedelta(months=3),
    "Y": relativedelta(years=1),
    "DE": relativedelta(years=10),
    "CE": relativedelta(years=100),
}
_PLACEHOLDERS = {
    "W": "XXXX-WXX",
    "WE": "XXXX-WXX-WE",
    "M": "XXXX-XX",
    "Q": "XXXX-QX",
    "Y": "XXXX",
    "DE": "XXX",
    "CE": "XX",
}
_SMALLER = {
    "CE": (100, "Y"),
    "DE": (10, "Y"),
    "Y": (12, "M"),
    "Q": (3, "M"),
    "M": (30, "D"),
    "W": (7, "D"),
    "D": (24, "TH"),
    "TH": (60, "TM"),
    "TM": (60, "TS"),
}
_WEEKDAYS = MO, TU, WE, TH, FR, SA, SU
_HALVES = {"MO": "a", "AF": "p", "EV": "p"}
_SEASON_STARTS = {"SP": 3, "SU": 6, "FA": 9, "WI": 0}


class AmbiguousError(Exception):
    """A date such as 03/04/2013. The argument is what is certain of its value."""


@dataclass
class Context:
    today: date | None
    tense: int = PAST
    earlier: tuple[str, ...] = ()  # the values of the last few dates in the text, the nearest first
    day_first: bool | None = None  # in this text's dates of digits, if some of them show it
    missed_today: bool = False

    def now(self) -> date | None:
        self.missed_today |= self.today is None
        return self.today


def value(way: str, fields: Fields, context: Context) -> str:
    """An impossible date has no calendar value."""
    try:
        return _WAYS[way](fields, context) if way in _WAYS else way
    except (ValueError, OverflowError):
        return UNKNOWN


def _at(day: date | None, unit: str) -> str:
    """The day, week, month or longer period that a day lies in."""
    if day is None:
        return _PLACEHOLDERS.get(unit, UNKNOWN)
    year, (week_year, week, _) = f"{day.year:04}", day.isocalendar()
    periods = {
        "W": f"{week_year:04}-W{week:02}",
        "WE": f"{week_year:04}-W{week:02}-WE",
        "M": f"{year}-{day.month:02}",
        "Q": f"{year}-Q{(day.month + 2) // 3}",
        "Y": year,
        "DE": year[:3],
        "CE": year[:2],
    }
    return periods.get(unit, day.isoformat())


def _year(
    fields: Fields, context: Context, month: int, day: int | None = None, months: int = 1
) -> str:
    """The year of a stretch that starts at this month: as written, or by the shift or the tense."""
    if "year" in fields:
        return str(fields["year"])
    if (today := context.now()) is None:
        return "XXXX"
    if "short_year" in fields:
        return str(_recent(int(fields["short_year"]), today.year + 20))
    if "shift_back" in fields or "of_year" in fields:
        return f"{today.year + fields.get('of_year', -1):04}"
    # How many months ahead it starts in each year; a stretch that has begun and not ended is now.
    ahead = {
        year: 12 * (year - today.year) + month - today.month + ((day or today.day) - today.day) / 32
        for year in range(today.year - 1, today.year + 3)
    }
    is_now = {year: -months < gap <= 0 and (day is None or gap == 0) for year, gap in ahead.items()}
    side = fields.get("shift", context.tense)  # "this September" is the nearest
    fitting = [
        y
        for y, gap in ahead.items()
        if (is_now[y] and not fields.get("shift")) or (not is_now[y] and gap * side >= 0)
    ]
    if "shift" not in fields and "season" not in fields:  # one close at hand is meant in any tense
        fitting += [year for year, gap in ahead.items() if -months - 1 < gap < 2]
    return f"{min(fitting or ahead, key=lambda year: abs(ahead[year] + (months - 1) / 2)):04}"


def _recent(two_digits: int, latest: int) -> int:
    return latest - (latest - two_digits) % 100


def _calendar(fields: Fields, context: Context) -> str:
    if "century" in fields:
        return f"{int(number(fields['century'])) - 1:02}"
    if "spoken_year" in fields:
        return f"{fields['spoken_century']}{int(number(fields['spoken_year']))}"
    if "decade" in fields:
        return str(fields["decade"])
    if "short_decade" in fields:
        return str(
            _recent(10 * int(fields["short_decade"]), context.today.year if context.today else 1999)
        )[:3]
    if "season" in fields:
        season = fields["season"]
        return f"{_year(fields, context, _SEASON_STARTS[season], months=3)}-{season}"
    if "ordinal" in fields or "quarter" in fields:
        part, nth = fields.get("fraction", "Q"), int(fields.get("ordinal") or fields["quarter"])
        months, nth = (3, nth) if part == "Q" else (6, min(nth, 2))
        return f"{_year(fields, context, months * (nth - 1) + 1, months=months)}-{part}{nth}"
    if "first" in fields:
        day, month = _day_and_month(fields, context)
    elif "holiday" in fields:
        month, day, *nth = fields["holiday"]
        if nth:
            year = _year(fields, context, month, 15)
            rule = relativedelta(
                month=month, day=1 if nth[0] > 0 else 31, weekday=_WEEKDAYS[day - 1](nth[0])
            )
            return f"XXXX-{month:02}-XX" if year == "XXXX" else str(date(int(year), 1, 1) + rule)
    elif "month" not in fields:
        return str(fields["year"])
    elif "day" not in fields:
        return f"{_year(fields, context, fields['month'])}-{fields['month']:02}"
    else:
        month, day = int(fields["month"]), int(number(fields["day"]))
    year = _year(fields, context, month, day)
    date(2000 if year == "XXXX" else int(year), month, day)  # raises if there is no such day
    return f"{year}-{month:02}-{day:02}" + (f"T{_time(fields)}" if "hour" in fields else "")


def _week(fields: Fields, context: Context) -> str:
    day = dates.period(_calendar(fields, context))
    return _at(day.start.date() if day else None, "W")


def _day_and_month(fields: Fields, context: Context) -> tuple[int, int]:
    first, other = int(fields["first"]), int(fields["other"])
    day_first = first > 12 if max(first, other) > 12 or first == other else context.day_first
    if day_first is None:
        raise AmbiguousError(f"{_year(fields, context, first)}-XX-XX")
    return (first, other) if day_first else (other, first)


def _day(fields: Fields, context: Context) -> str:
    """The day that a weekday or a shift by days names."""
    if (today := context.now()) is None:
        return f"XXXX-WXX-{fields['weekday']}" if "weekday" in fields else UNKNOWN
    shift = fields.get("shift", 0)
    if "weekday" not in fields:
        return str(today + timedelta(shift))
    weekday = _WEEKDAYS[fields["weekday"] - 1]
    if "of_week" in fields:
        return str(today + timedelta(7 * fields["of_week"] + weekday.weekday - today.weekday()))
    side = shift or context.tense or (FUTURE if "shift" in fields else PAST)
    return str(today + timedelta(shift) + relativedelta(weekday=weekday(side)))


def _with_part(day: str, fields: Fields) -> str:
    part = fields.get("day_part") or ("NI" if "tonight" in fields else None)
    return f"{day}T{part}" if part else day


def _weekday(fields: Fields, context: Context) -> str:
    return _with_part(_day(fields, context), fields)


def _moved(start: date | None, fields: Fields, context: Context) -> str:
    unit = fields.get("unit", "Y" if "year_end" in fields or "shift_back" in fields else "D")
    count, is_plain = number(fields.get("count", 1)), not {"shift", "count"} & set(fields)
    steps = count * fields.get("shift", "count" in fields)
    if unit not in _STEPS:  # hours or less, from a day whose hour is not known
        return f"{_at(start if count < 12 or unit != 'TH' else None, 'D')}TXX"
    if start is None:
        return _with_part(_at(None, unit), fields)
    # In the past tense, "the quarter" and "the weekend" are the last ones to have begun or ended.
    if is_plain and context.tense == PAST:
        steps = -(unit == "Q" or (unit == "WE" and start.weekday() < calendar.SATURDAY))
    step = _STEPS[unit]
    if steps % 1 and unit in _SMALLER and _SMALLER[unit][1] in _STEPS:
        steps, step = steps * _SMALLER[unit][0], _STEPS[_SMALLER[unit][1]]
    day = start + step * round(steps) - _STEPS["Y"] * ("shift_back" in fields)
    return _with_part(_at(day, "Y" if "count" in fields and unit in ("DE", "CE") else unit), fields)


def _shift(fields: Fields, context: Context) -> str:
    return _moved(context.now(), fields, context)


def _onward(fields: Fields, context: Context) -> str:
    """From the last date in the text that is no coarser than the unit."""
    step = _STEPS.get(fields.get("unit", "D"), _STEPS["D"])
    for found in filter(None, map(dates.period, context.earlier)):
        if found.exact:
            is_fine = found.end <= found.start + step
            return _moved(found.start.date() if is_fine else None, fields, context)
    return _shift(fields, context)


def _time(fields: Fields) -> str:
    hour, minutes = (
        int(number(fields["hour"])),
        int(fields.get("minute", 0)) + fields.get("past", 0),
    )
    half = str(fields.get("meridiem", _HALVES.get(fields.get("day_part", ""), "")))[:1]
    if fields.get("day_part") == "NI" and not half:
        half = "p" if 6 <= hour < 12 else "a"
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    hour, minutes = divmod(60 * hour + minutes, 60)
    if hour < 0 or (hour, minutes) > (24, 0):
        raise ValueError
    return f"{hour:02}:{minutes:02}" + (f":{fields['second']}" if "second" in fields else "")


def _clock(fields: Fields, context: Context) -> str:
    if "weekday" not in fields and "shift" not in fields and context.earlier:
        return f"{context.earlier[0][:10]}T{_time(fields)}"
    return f"{_day(fields, context)}T{_time(fields)}"


def _duration(fields: Fields, _context: Context) -> str:
    unit = "W" if fields["unit"] == "WE" else str(fields["unit"])
    count = number(fields["count"]) + 0.5 * ("and_a_half" in fields) if "count" in fields else None
    count = 0.5 if "half" in fields else 1 if count is None and "plural" not in fields else count
    if count and unit in _SMALLER and (count % 1 or unit in ("DE", "CE")):
        count, unit = count * _SMALLER[unit][0], _SMALLER[unit][1]
    amount = "X" if count is None else f"{count:.2f}".rstrip("0").rstrip(".")
    return f"PT{amount}{unit[1]}" if unit[0] == "T" else f"P{amount}{unit}"


def _set(fields: Fields, context: Context) -> str:
    if "frequency" in fields:
        return str(fields["frequency"])
    if "unit" in fields:
        return _duration({"count": "2", **fields} if "every_other" in fields else fields, context)
    if "month" in fields or "season" in fields:
        return f"XXXX-{fields.get('season') or format(fields['month'], '02')}"
    return _with_part(f"XXXX-WXX-{fields['weekday']}" if "weekday" in fields else UNKNOWN, fields)


_WAYS: dict[str, Callable[[Fields, Context], str]] = {
    "calendar": _calendar,
    "week": _week,
    "weekday": _weekday,
    "shift": _shift,
    "onward": _onward,
    "clock": _clock,
    "duration": _duration,
    "set": _set,
}
