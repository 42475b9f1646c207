"""What a correction says.

1 July 1916                         within that day
between 14 and 16 November 2012     from the start of the one to the end of the other
before 1916                         over by the end of 1915
no date                             nothing is known
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import mln
from temporal.algebra import dates
from temporal.algebra.dates import FAR_FUTURE, FAR_PAST
from temporal.algebra.dates.iso import zone_text
from temporal.chronology.vocabulary import PARTS_OF_DAY
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.mentions.times import absolute, completing, day_order, rules, values
from temporal.mentions.times.symbols import Encoded
from temporal.support.resources import shipped_table

WITHIN, LENGTH, NO_DATE = "within", "length", "no date"

_WORDING = shipped_table("corrections")
_LONGEST = 120  # characters
_PART_OF_DAY = {name: code for code, name in PARTS_OF_DAY.items()}
# Such a number as 6027 is a spreadsheet's count of days.
_ISO = re.compile(r"(?![3-9]\d+$)-?\d{4}(?:-\d\d(?:-\d\d(?:T.+)?)?)?")
_YEAR_OR_MONTH = re.compile(r"\d{4}(?:-\d\d)?")
_TIMEX3 = re.compile(r"BC\d{4}\S*|\d{4}-[A-Z]\S+")
_UNREADABLE = "is not a date with its whole year; write it like 1916, 1 July 1916 or 1914 to 1918"
_AMBIGUOUS = "could have the day or the month first; write the month's name"


class Date(NamedTuple):
    value: str  # TIMEX3's
    mod: str | None = None


class When(NamedTuple):
    kind: str  # WITHIN, LENGTH, NO_DATE, or one of the bounds of corrections.toml
    dates: tuple[Date, ...] = ()  # two for a range

    @property
    def single(self) -> Date | None:
        """The one date or length that it is, unless it is a range, a bound or no date."""
        return self.dates[0] if self.kind in (WITHIN, LENGTH) and len(self.dates) == 1 else None

    def stretch(self, zone: int | None = None) -> Stretch:
        """On the clock that has this zone."""
        periods = [found for date in self.dates if (found := dates.period(*date, zone))]
        if not periods:
            return ALWAYS
        start, end = periods[0].start, periods[-1].end
        return {
            WITHIN: Stretch(start, end),
            "before": Stretch(FAR_PAST, start),
            "after": Stretch(end, FAR_FUTURE),
            "by": Stretch(FAR_PAST, end),
            "from": Stretch(start, FAR_FUTURE),
        }[self.kind]


@lru_cache(maxsize=4_096)
def read_when(said: str) -> When:
    """Raises an error that says why, if the words are no date or could be two."""
    words = " ".join(said.split()).removesuffix(".")
    try:
        if len(words) > _LONGEST or (when := next(_readings(words), None)) is None:
            raise mln.Error(_UNREADABLE)
    except mln.Error as error:
        raise mln.Error(f"{said!r:.60} {error}") from None
    return when


def with_the_named_day(when: When, words: str, ends: Sequence[str]) -> When:
    """A year or a month, narrowed to a day or a month that some words name and that holds `ends`.

    "2023" with "4 March: roof collapsed", on a row of 2024-03-04, is 4 March 2023.
    """
    date = when.single
    if date is None or date.mod or not _YEAR_OR_MONTH.fullmatch(date.value):
        return when
    year = date.value[:4]
    fitting = [date.value]
    for match in rules.matches(Encoded.of(words)):
        if match.way != "calendar" or "month" not in match.fields:
            continue
        value = values.attempt(partial(absolute.in_year, int(year), match.fields)) or ""
        day = value.partition("T")[0]
        is_the_rows = all(f"{year}{end[4:]}".startswith(day) for end in ends)
        if is_the_rows and day.startswith(date.value):
            fitting.append(day)
    return When(WITHIN, (Date(max(fitting, key=len)),))


def _readings(words: str) -> Iterator[When]:
    if re.fullmatch(_WORDING["no_date"], words, re.IGNORECASE):
        yield When(NO_DATE)
    if date := _date(words):
        yield When(LENGTH if date.value.startswith("P") else WITHIN, (date,))
    for kind, patterns in _WORDING["bounds"].items():
        for pattern in patterns:
            found = re.fullmatch(pattern, words, re.IGNORECASE)
            if found and (date := _end(found[1])):
                yield When(kind, (date,))
    yield from _ranges(_without("opening", words))


def _ranges(words: str) -> Iterator[When]:
    is_backwards = False
    for joint in re.finditer(_WORDING["joint"], words, re.IGNORECASE):
        for first, last in _both_ends(words[: joint.start()], words[joint.end() :]):
            when = When(WITHIN, (first, last))
            if when.stretch(dates.zone_of(last.value)).length > 0:
                yield when
            is_backwards = True
    if is_backwards:
        raise mln.Error("ends before it starts")


def _both_ends(first: str, last: str) -> Iterator[tuple[Date, Date]]:
    """What they share may be said once, as in "4 to 6 May 2012" or "1 May 2012, 9:00 to 9:30"."""
    first_words = first.split()
    last_words = last.split()
    endings = [last_words[place:] for place in range(len(last_words), 0, -1)]
    openings = [first_words[:place] for place in range(len(first_words))]
    starts = [_end(" ".join([first, *ending])) for ending in endings]
    ends = [_end(" ".join([*opening, last])) for opening in openings]
    for start, end in itertools.product(filter(None, starts), filter(None, ends)):
        yield _in_zone_of(start, end), end


def _in_zone_of(start: Date, end: Date) -> Date:
    if re.search(r"T[\d:]+$", start.value):
        return Date(start.value + zone_text(dates.zone_of(end.value)), start.mod)
    return start


def _end(words: str) -> Date | None:
    """A bound, or an end of a range."""
    date = _date(_without("end_of", words))
    return date if date and dates.period(date.value) else None


def _date(words: str) -> Date | None:
    words = re.sub(_WORDING["padding"], "", _without("filler", words), flags=re.IGNORECASE)
    day, _, part = words.rpartition(", ")
    if part.lower() in _PART_OF_DAY and (date := _end(day)):
        return _checked(Date(f"{date.value}T{_PART_OF_DAY[part.lower()]}"))
    return _as_a_value(words.upper()) or _by_the_rules(words.upper()) or _with_a_clock(words)


def _as_a_value(words: str) -> Date | None:
    """ISO 8601's, or TIMEX3's."""
    if dates.moved(0, words) is not None:
        return Date(words)
    if _TIMEX3.fullmatch(words):
        return _checked(Date(words))
    if _ISO.fullmatch(words):
        length = 5 if words.startswith("-") else 4
        return _checked(Date(dates.year_value(int(words[:length])) + words[length:]))
    return None


def _by_the_rules(words: str) -> Date | None:
    """One time that leans on no other. The rules take a bare number for a year after "in"."""
    text = Encoded.of(f"in {words}.")
    matches = completing.completed(rules.matches(text), text, None)
    if len(matches) != 1:
        return None
    (match,) = matches
    is_all_of_it = text.text[match.start : match.end].removesuffix(".") == words
    if not is_all_of_it or {"short_year", "short_decade"} & match.fields.keys():
        return None
    if day_order.is_ambiguous(match) and "year" in match.fields:
        raise mln.Error(_AMBIGUOUS)
    value = values.alone(match)
    date = Date(value, values.mod_of(match, value))
    return date if match.way in ("duration", "ahead") else _checked(date)


def _with_a_clock(words: str) -> Date | None:
    """Such as "7:30 on 1 July 1916", which the rules take for two times."""
    clocks = re.findall(r"\d(?::\d\d)+(?: ?[ap]\.?m)?|\d ?[ap]\.?m", words, re.IGNORECASE)
    value = dates.parse_date(words) if len(clocks) == 1 else None
    return Date(value) if value else None


def _checked(date: Date) -> Date | None:
    period = dates.period(date.value)
    return date if period and period.exact else None


def _without(name: str, words: str) -> str:
    """An entry of corrections.toml, where it starts the words or follows their day."""
    return re.sub(f"(?:^|(?<=, )){_WORDING[name]}", "", words, flags=re.IGNORECASE)
