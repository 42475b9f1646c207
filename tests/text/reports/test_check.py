"""Which cells of a CSV row a person has changed."""

import pytest

from temporal.reports.check import check_of, is_changed


def changed(written, saved):
    return is_changed({"when": saved, "check": check_of({"when": written})}, "when")


@pytest.mark.parametrize(
    ("written", "saved"),
    [
        ("1916-07-02", "02/07/1916"),
        ("1916-07-02", "7/2/16"),
        ("1916-07-02", "1916-07-02 00:00:00"),
        ("2 July 1916", "02-Jul-16"),
        ("2 July 1916", "July 2, 1916"),
        ("2 March 1916", "02. Mär 16"),
        ("2 July", "02-Jul"),
        ("July 1916", "Jul-16"),
        ("July 1916", "1916-07-01"),
        ("1916", "1916.0"),
        ("2024-03-12T14:02", "03/12/24 02:02 PM"),
        ("2024-03-12T14:02Z", "2024-03-12 14:02:00+00:00"),
        ("-0043-03-15", "-61"),
    ],
)
def test_a_spreadsheets_spelling_is_no_change(written, saved):
    assert not changed(written, saved)


@pytest.mark.parametrize(
    ("written", "saved"),
    [
        ("2023-07-02", "02/07/1923"),
        ("2023-03-04", "2023-04-03"),
        ("2 July 1916", "03-Jul-16"),
        ("July 1916", "1 July 1916"),
        ("1916", "1917"),
        ("2024-03-12T14:02", "2024-03-12T15:02"),
        ("", "1916"),
        ("1916", ""),
    ],
)
def test_another_date_is_a_change(written, saved):
    assert changed(written, saved)
