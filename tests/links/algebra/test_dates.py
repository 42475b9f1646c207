"""Moments, the periods that values name, and their order."""

import numpy as np
import pytest

import mln
from temporal.algebra import dates, relations


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("1989-Q3", "1989-10-01", "BEFORE"),
        ("1989", "1989-Q3", "INCLUDES"),
        ("2015-12-12T19:00", "2015-12-12", "IS_INCLUDED"),
        ("2015-12-12T19:00", "2015-12-12T19:01", "BEFORE"),
        ("2020-W01", "2019-12-30", "INCLUDES"),
        ("2020-W01", "2020-01", "OVERLAP"),
        ("2020-W10-WE", "2020-03-08", "INCLUDES"),
        ("2020-SU", "2020-07-04", "INCLUDES"),
        ("2020-WI", "2020-SP", "BEFORE"),
        ("199", "1999", "INCLUDES"),
        ("199X", "2000", "BEFORE"),
        ("19980108", "1998-01-08", "SIMULTANEOUS"),
        ("2020-03-02TMO", "2020-03-02TEV", "BEFORE"),
        ("2019-XX", "2020-03", "BEFORE"),
        ("2020-WXX", "2020-03", None),
        ("PAST_REF", "2020-03-02", "BEFORE"),
        ("PAST_REF", "2019", None),
        ("2021", "PRESENT_REF", "AFTER"),
        ("PRESENT_REF", "2020-03-02", "INCLUDES"),
        ("FUTURE_REF", "PAST_REF", "AFTER"),
        ("P40Y", "2020", None),
        ("XXXX-WXX", "2020", None),
        ("2021-02-30", "2020", None),
        ("9999-12-31", "0000", None),
        ("BC0044-03-15", "BC0043", "BEFORE"),
        ("BC0001", "0001", "BEFORE"),
        ("BC047", "BC0479-SP", "INCLUDES"),
        ("BC03", "BC0400", "AFTER"),
        ("2020-03-02T10:00-08:00", "2020-03-02T15:00Z", "AFTER"),
        ("2020-03-02T20:30+0530", "2020-03-02T15:00Z", "SIMULTANEOUS"),
        ("2020-03-02T23:00-08:00", "2020-03-02", "IS_INCLUDED"),
    ],
)
def test_values_are_ordered_by_the_calendar(first, second, expected):
    assert dates.order(first, second, "2020-03-02") == expected
    assert dates.order(second, first, "2020-03-02") == (expected and relations.converse(expected))


def test_moments_are_numpys_seconds():
    moments = np.random.default_rng(0).integers(-3 * 10**11, 2 * 10**11, 300)
    for moment in moments.tolist():
        assert np.datetime64(dates.first_text(moment), "s").astype(int) == moment
        assert dates.moment_at(*dates.parts_of(moment)) == moment


@pytest.mark.parametrize(
    ("value", "mod", "first", "last"),
    [
        ("BC0044", None, "-0043-01-01", "-0043-12-31"),
        ("BC0001", None, "0000-01-01", "0000-12-31"),
        ("BC047", None, "-0478-01-01", "-0469-12-31"),
        ("BC00", None, "-0098-01-01", "0000-12-31"),
        ("00", None, "0001-01-01", "0099-12-31"),
        ("0079-08-24T13", None, "0079-08-24T13:00", "0079-08-24T13:59"),
        ("1969-12-31T23:59:30", None, "1969-12-31T23:59:30", "1969-12-31T23:59:30"),
        ("2012", "START", "2012-01-01", "2012-05-31"),
        ("2012", "MID", "2012-04-01", "2012-09-30"),
        ("2012", "END", "2012-08-01", "2012-12-31"),
        ("2012-02", "END", "2012-02-17", "2012-02-29"),
        ("198", "START", "1980-01-01", "1984-12-31"),
        ("BC046", "END", "-0463-01-01", "-0459-12-31"),
        ("2012-XX", "START", "2012-01-01", "2012-12-31"),
        ("1850", "APPROX", "1849-01-01", "1851-12-31"),
        ("2012-02-03T15:00", "APPROX", "2012-02-03T14:30", "2012-02-03T15:30"),
        ("2012", "BEFORE", None, "2012-12-31"),
        ("2012", "ON_OR_AFTER", "2012-01-01", None),
    ],
)
def test_a_period_is_written_as_iso_text_and_read_back(value, mod, first, last):
    period = dates.period(value, mod)
    assert dates.first_text(period.start) == first
    assert dates.last_text(period.end) == last
    assert period.start == (dates.first_moment(first) if first else dates.FAR_PAST)
    assert period.end == (dates.last_moment(last) if last else dates.FAR_FUTURE)


def test_a_time_of_day_is_written_and_read_on_the_given_clock():
    zone = -8 * dates.HOUR
    period = dates.period("2024-03-12T03:00Z", zone=zone)
    assert dates.first_text(period.start, zone) == "2024-03-11T19:00-08:00"
    assert dates.first_moment("2024-03-12T04:00+01:00", zone) == period.start
    assert dates.first_text(dates.moment_at(2024, 3, 12), zone) == "2024-03-12"


@pytest.mark.parametrize("text", ["", "soon", "2013-02-30", "2013-XX", "BC0044"])
def test_text_that_is_no_iso_date_is_refused(text):
    with pytest.raises(mln.Error, match="is not an ISO date"):
        dates.first_moment(text)


@pytest.mark.parametrize(
    ("start", "duration", "times", "expected"),
    [
        ("2023-10-31", "P4M", 1, "2024-02-29"),
        ("2024-01-01", "PT20M", -1, "2023-12-31T23:40"),
        ("2020-01-15", "P1Y6M", 1, "2021-07-15"),
        ("2020-01-15", "P1.5Y", 1, "2021-07-15"),
        ("2020-01-15", "P1W1DT12H", 1, "2020-01-23T12:00"),
        ("0005-03-01", "P1DE", -1, "-0005-03-01"),
        ("2020-01-15", "P999999999999ML", 1, None),
        ("2020-01-15", "PXD", 1, None),
        ("2020-01-15", "P", 1, None),
    ],
)
def test_a_moment_is_moved_by_a_duration(start, duration, times, expected):
    assert dates.first_text(dates.moved(dates.first_moment(start), duration, times)) == expected


@pytest.mark.parametrize(
    ("zone", "expected"),
    [("UTC", "Z"), ("+0530", "+05:30"), ("PST", "-08:00"), ("GMT+3", "+03:00"), ("", "")],
)
def test_a_documents_date_keeps_its_zone(zone, expected):
    assert dates.parse_date(f"22 March 2013 10:30 {zone}") == f"2013-03-22T10:30{expected}"
