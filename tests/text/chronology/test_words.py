"""Dates as a reader would say them."""

import pytest

from temporal import Bounds, Timex
from temporal.chronology import bounds_in_words, time_in_words


@pytest.mark.parametrize(
    ("earliest", "latest", "words"),
    [
        ("2012-11-14", "2012-11-14", "14 November 2012"),
        ("2012-01-01", "2012-01-01", "1 January 2012"),
        ("2012-11-01", "2012-11-30", "November 2012"),
        ("2012-01-01", "2012-12-31", "2012"),
        ("2012-11-14", "2012-11-16", "between 14 and 16 November 2012"),
        ("2012-01-01", "2012-03-22", "between 1 January and 22 March 2012"),
        ("2012-06-01", "2012-08-31", "between June and August 2012"),
        ("1914-01-01", "1918-11-11", "between 1914 and 11 November 1918"),
        ("1914-07-28", "1918-12-31", "between 28 July 1914 and the end of 1918"),
        ("1960-01-01", "1969-12-31", "the 1960s"),
        ("1900-01-01", "1909-12-31", "between 1900 and 1909"),
        ("1900-01-01", "1999-12-31", "the 20th century"),
        ("2000-01-01", "2099-12-31", "the 21st century"),
        ("0196-01-01", "0196-12-31", "AD 196"),
        ("-0043-03-15", "-0043-03-15", "15 March 44 BC"),
        ("-0478-01-01", "-0469-12-31", "the 470s BC"),
        ("-0026-01-01", "0014-12-31", "between 27 BC and AD 14"),
        ("2024-03-12T14:02Z", "2024-03-12T14:02Z", "12 March 2024, 14:02 UTC"),
        ("2024-03-12", "2024-03-12T00:00-08:00", "12 March 2024, 00:00 UTC-08:00"),
        ("2024-03-12T14:02", "2024-03-12T14:02:00", "12 March 2024, 14:02:00"),
        ("2024-03-12T14:02", "2024-03-12T15:10", "12 March 2024, between 14:02 and 15:10"),
        ("2024-03-12T05:00", "2024-03-12T11:59", "12 March 2024, morning"),
        ("2024-03-12T14:02", "2024-03-31", "between 12 March 2024, 14:02 and 31 March 2024"),
        (None, "2012-11-14", "by 14 November 2012"),
        (None, "2021-12-31", "by the end of 2021"),
        ("2013-01-01", None, "2013 or later"),
        (None, None, ""),
    ],
)
def test_bounds_are_said_in_words(earliest, latest, words):
    assert bounds_in_words(Bounds(earliest, latest, None, None)) == words


@pytest.mark.parametrize(
    ("earliest", "latest", "words"),
    [
        ("1914-01-01", "1918-12-31", "1914 to 1918"),
        ("1960-01-01", "1969-12-31", "1960 to 1969"),
        ("2012-10-04", "2012-10-06", "4 to 6 October 2012"),
    ],
)
def test_what_lasted_reads_differently_from_what_lies_between(earliest, latest, words):
    assert bounds_in_words(Bounds(earliest, latest, None, None), lasting=True) == words


def test_what_spans_a_day_is_ongoing():
    bounds = Bounds(None, None, "2013-03-31", "2013-03-31")
    assert bounds_in_words(bounds) == "ongoing on 31 March 2013"


@pytest.mark.parametrize(
    ("kind", "value", "mod", "words"),
    [
        ("DATE", "196", None, "the 1960s"),
        ("DATE", "BC0044", None, "44 BC"),
        ("DATE", "2012", "START", "early in 2012"),
        ("DATE", "2012-Q3", None, "the third quarter of 2012"),
        ("DATE", "2013-W12", None, "18 to 24 March 2013"),
        ("DATE", "1998-XX", None, "some time in 1998"),
        ("DATE", "XXXX-05-01", None, "1 May of an unknown year"),
        ("DATE", "XXXX-XX-XX", None, "an unknown date"),
        ("DATE", "nonsense", None, "an unknown date"),
        ("DATE", "PRESENT_REF", None, "the present"),
        ("TIME", "XXXX-XX-XXT14:02", None, "14:02 of an unknown day"),
        ("DURATION", "P4M", None, "4 months"),
        ("DURATION", "PT1H30M", "APPROX", "about 1 hour and 30 minutes"),
        ("DURATION", "PXY", None, "some years"),
        ("SET", "P1W", None, "every week"),
        ("SET", "XXXX-WXX-1", None, "every Monday"),
    ],
)
def test_a_times_value_is_said_in_words(kind, value, mod, words):
    assert time_in_words(Timex("t1", 0, 0, kind, value, mod)) == words
