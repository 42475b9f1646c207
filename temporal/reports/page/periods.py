"""The dated rows by year and month, and the overview's stops."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from temporal.algebra import dates
from temporal.chronology import Row, bounds_in_words, vocabulary
from temporal.dating.bounds import by_limits

# A row's year, month and day, or as many of them as its date names
Place = tuple[int, ...]

_FEW_YEARS = 5  # that have rows. Only then does the overview start from months.
_MOST_STOPS = 20  # before any crowded one is split
_MOST_PARTS = 31  # into which a crowded one is split
_CROWD = 40  # rows. A stop is crowded if it has more, and over a quarter of all.


class Month(NamedTuple):
    name: str  # empty for the rows that have only a year
    rows: list[Row]


class Year(NamedTuple):
    name: str
    months: list[Month]


class Stop(NamedTuple):
    label: str  # short, as "14 Nov" is
    year: str  # if the label lacks it
    rows: list[Row]


class _Scale(NamedTuple):
    parts: int  # of a place that count
    years: int = 1

    def of(self, row: Row) -> Place:
        year, *rest = _place(row)[: self.parts]
        return year - year % self.years, *rest


_DAYS = _Scale(3)
_MONTHS = _Scale(2)
_YEARS = _Scale(1)
_SCALES = (
    _DAYS,
    _MONTHS,
    _YEARS,
    *(_Scale(1, years) for years in (5, 10, 25, 50, 100, 500, 1_000)),
)


def years_of(rows: Sequence[Row]) -> Iterator[Year]:
    for (year,), in_year in _grouped(rows, _YEARS):
        months = [Month(_month(place), in_month) for place, in_month in _grouped(in_year, _MONTHS)]
        yield Year(_years(year, 1), months)


def stops_of(rows: Sequence[Row]) -> Iterator[Stop]:
    """Only periods that have rows get a stop, so a stray date costs the others no room."""
    has_many_years = len(_grouped(rows, _YEARS)) > _FEW_YEARS
    scales = [scale for scale in _SCALES[1:] if scale != _MONTHS or not has_many_years]
    return _stops(rows, scales, _MOST_STOPS, crowd=max(_CROWD, len(rows) // 4))


def _stops(rows: Sequence[Row], scales: Sequence[_Scale], most: int, crowd: int) -> Iterator[Stop]:
    """On the finest scale that gives few enough."""
    fitting = (scale for scale in scales if len(_grouped(rows, scale)) <= most)
    scale = next(fitting, scales[-1])
    finer = _SCALES[1 : _SCALES.index(scale)] or [_DAYS]
    for place, group in _grouped(rows, scale):
        if scale != _DAYS and (len(group) > crowd or len(group) == len(rows)):
            yield from _stops(group, finer, _MOST_PARTS, crowd)
        elif len(place) == 1:
            yield Stop(_years(place[0], scale.years), "", group)
        else:
            label = " ".join([*map(str, place[2:]), _month(place)[:3]])
            yield Stop(label, _years(place[0], 1), group)


def _grouped(rows: Sequence[Row], scale: _Scale) -> list[tuple[Place, list[Row]]]:
    return [(place, list(group)) for place, group in itertools.groupby(rows, scale.of)]


def _place(row: Row) -> Place:
    """By its earliest date, or else its latest. "From 1914 to 1918" has no month."""
    earliest, latest, _, _ = row.bounds
    start = dates.first_moment(earliest) if earliest else dates.FAR_PAST
    end = dates.last_moment(latest) if latest else dates.FAR_FUTURE
    year, month, day = dates.parts_of(start if earliest else end - 1)[:3]
    if start <= dates.moment_at(year) and dates.moment_at(year + 1) <= end:
        return (year,)
    first_day = dates.moment_at(year, month)
    if start <= first_day and (dates.moved(first_day, "P1M") or end) <= end:
        return year, month
    return year, month, day


def _month(place: Place) -> str:
    return vocabulary.MONTHS[place[1] - 1] if len(place) > 1 else ""


def _years(first: int, count: int) -> str:
    limits = dates.moment_at(first), dates.moment_at(first + count)
    return bounds_in_words(by_limits(limits, None), lasting=True)
