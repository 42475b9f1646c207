"""The page's headings, and the stops of its overview."""

from temporal import Chronology
from temporal.reports.page.periods import stops_of, years_of
from tests.text.reports.made import dated, event


def rows(*whens):
    words = [f"did{number:04}" for number in range(len(whens))]
    events = [event(word, when, "stated") for word, when in zip(words, whens, strict=True)]
    return Chronology.of(dated(". ".join(words), *events), all_events=True).dated


def labels(stops):
    return [f"{stop.label} {stop.more}".strip() for stop in stops]


def test_a_row_is_put_under_a_month_only_if_its_date_names_one():
    (year,) = years_of(rows("1914..1918", "1914-03", "1914-03-05", "1914-08-01..1915"))
    assert year.name == "1914"
    assert [month.name for month in year.months] == ["", "March", "August"]
    assert [len(month.rows) for month in year.months] == [1, 2, 1]


def test_early_years_are_named_in_words():
    assert [year.name for year in years_of(rows("-0043-03-15", "0410"))] == ["44 BC", "AD 410"]


def test_a_few_years_have_a_stop_for_each_month():
    assert labels(stops_of(rows("2012-11-14", "2012-11-16", "2013-01", "2015"))) == [
        "Nov 2012",
        "Jan 2013",
        "2015",
    ]


def test_one_month_has_a_stop_for_each_day():
    assert labels(stops_of(rows("2012-11-14", "2012-11-16"))) == ["14 Nov 2012", "16 Nov 2012"]


def test_many_years_share_stops():
    stops = list(stops_of(rows(*map(str, range(1800, 2000)))))
    assert len(stops) == 20
    assert labels(stops)[0] == "1800 to 1809"


def test_a_crowded_year_is_split_and_no_row_is_lost():
    crowd = [f"2013-{month:02}-09" for month in range(1, 11)] * 10
    found = rows(*map(str, range(1900, 1930)), *crowd)
    stops = list(stops_of(found))
    assert "Oct 2013" in labels(stops)
    assert [row for stop in stops for row in stop.rows] == found


def test_the_first_and_last_years_of_the_calendar_have_stops():
    stops = list(stops_of(rows("-9998", *(f"{year:04}" for year in range(1, 9999, 300)), "9999")))
    assert all(stop.label for stop in stops)
