"""The dated rows by year and month, and the overview's stops."""

import itertools
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from temporal.algebra import dates
from temporal.chronology import Row, bounds_in_words, vocabulary
from temporal.dating.bounds import Bounds, by_limits

# A row's year, month and day, or as many of them as its date names
Place = tuple[int, ...]

_FEW_YEARS = 5  # that have rows. Only then does the overview start from months.
_MOST_STOPS = 20  # before any crowded one is split
_MOST_PARTS = 13  # into which a crowded one is split: the months, and the year as a whole
_CROWD = 40  # rows. A stop is crowded if it has more, and over a third of all.


class Month(NamedTuple):
    name: str  # empty for the rows that have only a year
    rows: list[Row]


class Year(NamedTuple):
    name: str
    months: list[Month]


class Stop(NamedTuple):
    label: str  # "14 Nov", or "1960"
    more: str  # "2012", or "to 1969"
    rows: list[Row]


class _Scale(NamedTuple):
    parts: int  # of a place that count
    years: int = 1

    def of(self, row: Row) -> Place:
        year, *rest = _place_of(row)[: self.parts]
        return year - year % self.years, *rest


_DAYS = _Scale(3)
_MONTHS = _Scale(2)
_YEARS = _Scale(1)
_SCALES = (_MONTHS, _YEARS, *(_Scale(1, years) for years in (5, 10, 25, 50, 100, 500, 1_000)))


def years_of(rows: Sequence[Row]) -> Iterator[Year]:
    for (year,), in_year in _grouped(rows, _YEARS):
        months = [Month(_month(place), some) for place, some in _grouped(in_year, _MONTHS)]
        yield Year(_year(year), months)


def stops_of(rows: Sequence[Row]) -> Iterator[Stop]:
    """Only periods that have rows get a stop, so a stray date costs the others no room."""
    has_few_years = len(_grouped(rows, _YEARS)) <= _FEW_YEARS
    scales = _SCALES if has_few_years else _SCALES[1:]
    return _stops(rows, scales, _MOST_STOPS, crowd=max(_CROWD, len(rows) // 3))


def _stops(rows: Sequence[Row], scales: Sequence[_Scale], most: int, crowd: int) -> Iterator[Stop]:
    """On the finest scale that gives few enough."""
    fitting = (scale for scale in scales if len(_grouped(rows, scale)) <= most)
    scale = next(fitting, scales[-1])
    for place, group in _grouped(rows, scale):
        if scale != _DAYS and (len(group) > crowd or len(group) == len(rows)):
            finer = _SCALES[: _SCALES.index(scale)] or [_DAYS]
            yield from _stops(group, finer, _MOST_PARTS, crowd)
        else:
            yield _stop(place, group)


def _stop(place: Place, rows: list[Row]) -> Stop:
    (first,) = _YEARS.of(rows[0])
    (last,) = _YEARS.of(rows[-1])
    if len(place) == 1:
        return Stop(_year(first), "" if first == last else f"to {_year(last)}", rows)
    day = f"{place[2]} " if place[2:] else ""
    return Stop(day + _month(place)[:3], _year(first), rows)


def _grouped(rows: Sequence[Row], scale: _Scale) -> list[tuple[Place, list[Row]]]:
    return [(place, list(group)) for place, group in itertools.groupby(rows, scale.of)]


def _place_of(row: Row) -> Place:
    """One that its text puts among other rows is under their heading."""
    return _place(row.bounds) if row.moved_to is None else dates.parts_of(row.moved_to)[:3]


@lru_cache(maxsize=4_096)
def _place(bounds: Bounds) -> Place:
    """By the earliest date, or else the latest. "From 1914 to 1918" has no month."""
    start = dates.first_moment(bounds.earliest) if bounds.earliest else dates.FAR_PAST
    end = dates.last_moment(bounds.latest) if bounds.latest else dates.FAR_FUTURE
    year, month, day = dates.parts_of(start if bounds.earliest else end - 1)[:3]
    if start <= dates.moment_at(year) and dates.moment_at(year + 1) <= end:
        return (year,)
    next_month = dates.moment_at(year + month // 12, month % 12 + 1)
    if start <= dates.moment_at(year, month) and next_month <= end:
        return year, month
    return year, month, day


def _month(place: Place) -> str:
    return vocabulary.MONTHS[place[1] - 1] if len(place) > 1 else ""


def _year(year: int) -> str:
    return bounds_in_words(by_limits((dates.moment_at(year), dates.moment_at(year + 1)), None))
