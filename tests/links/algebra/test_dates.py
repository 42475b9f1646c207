"""The order of two values on the calendar."""

import pytest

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
    ],
)
def test_values_are_ordered_by_the_calendar(first, second, expected):
    assert dates.order(first, second, "2020-03-02") == expected
    assert dates.order(second, first, "2020-03-02") == (expected and relations.converse(expected))
