"""What a correction says."""

import pytest

import temporal
from temporal.chronology import bounds_in_words
from temporal.corrections.wording import read_when
from temporal.dating.bounds import by_limits


def limits_of(said):
    bounds = by_limits(read_when(said).stretch().limits, None)
    return bounds.earliest, bounds.latest


@pytest.mark.parametrize(
    "said",
    [
        "13 July 1916",
        " on  13th july 1916.",
        "July 13, 1916",
        "1916-07-13",
        "1916/07/13",
        "13.7.1916",
        "13-Jul-1916",
        "1916-07-13 00:00:00",
        "7/13/1916 0:00",
        "7/13/1916 12:00:00 AM",
    ],
)
def test_a_day_is_read_as_people_and_spreadsheets_write_it(said):
    assert limits_of(said) == ("1916-07-13", "1916-07-13")


@pytest.mark.parametrize(
    ("said", "earliest", "latest"),
    [
        ("1916", "1916-01-01", "1916-12-31"),
        ("1916.0", "1916-01-01", "1916-12-31"),
        ("may 1916", "1916-05-01", "1916-05-31"),
        ("44 BC", "-0043-01-01", "-0043-12-31"),
        ("-0043-03-15", "-0043-03-15", "-0043-03-15"),
        ("7:30 on 1 July 1916", "1916-07-01T07:30", "1916-07-01T07:30"),
        ("1914–1918", "1914-01-01", "1918-12-31"),
        ("November 14 to 16, 2012", "2012-11-14", "2012-11-16"),
        ("from 499 to 449 BC", "-0498-01-01", "-0448-12-31"),
        ("before 1916", None, "1915-12-31"),
        ("after July 1916", "1916-08-01", None),
        ("No date", None, None),
    ],
)
def test_a_correction_gives_its_bounds(said, earliest, latest):
    assert limits_of(said) == (earliest, latest)


@pytest.mark.parametrize("lasting", [False, True])
@pytest.mark.parametrize(
    "said",
    [
        "2012-11",
        "2012-11-14 to 2012-11-16",
        "2012-03 to 2012-05",
        "2012-03-03 to 2012-05-31",
        "2011-03-03 to 2012",
        "1960 to 1969",
        "1800 to 1899",
        "0793",
        "BC0044 to BC0030",
        "BC0027 to 0014",
        "by 2012",
        "by 2012-11-14",
        "since 2013-05",
        "2024-03-12T00:00",
        "2024-03-12T14:02:11Z",
        "2024-03-12T14:02+01:00 to 2024-03-12T15:10+01:00",
        "2024-03-12T23:50Z to 2024-03-13T00:20Z",
        "2024-03-12T14:02 to 2024-03-14",
        "2024-03-12TMO",
    ],
)
def test_whatever_the_when_column_says_is_read_back(said, lasting):
    when = read_when(said)
    zone = temporal.algebra.dates.zone_of(when.dates[0].value)
    stretch = when.stretch(zone)
    in_words = bounds_in_words(by_limits(stretch.limits, zone), lasting=lasting)
    assert read_when(in_words).stretch(zone) == stretch, in_words


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("03/04/2013", "day or the month first"),
        ("4/3/2013 14:02", "day or the month first"),
        ("1918 to 1914", "ends before it starts"),
        ("Jul-16", "whole year"),
        ("01-Jul-16", "whole year"),
        ("1 July", "whole year"),
        ("6027", "whole year"),
        ("31 February 2020", "not a date"),
        ("not 1916", "not a date"),
        ("1 to " * 5_000, "not a date"),
    ],
)
def test_what_is_no_date_or_could_be_two_is_refused(said, cause):
    with pytest.raises(temporal.Error, match=cause):
        read_when(said)
