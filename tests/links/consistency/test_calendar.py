"""How mods, zones, early years and limits bear on a document's order and bounds."""

import csv
import json
from dataclasses import replace

import pytest

import temporal
from temporal import Document, Event, Link, Timeline, Timex
from temporal.algebra import dates
from temporal.consistency.order import KnownOrder

TEXT = "fell rose then later"
EVENTS = [Event("e1", 0, 4), Event("e2", 5, 9)]
WITHIN = [Link("e1", "t1", "IS_INCLUDED"), Link("e2", "t2", "IS_INCLUDED")]


def two_times(first, second, links=WITHIN, date=None, mods=(None, None)):
    times = [Timex("t1", 10, 14, value=first, mod=mods[0])]
    times.append(Timex("t2", 15, 20, value=second, mod=mods[1]))
    return Document(TEXT, EVENTS, times, links, date)


def year(number):
    return dates.moment_at(number), dates.moment_at(number + 1)


def test_early_in_a_year_may_be_before_late_in_it():
    before = [Link("t1", "t2", "BEFORE")]
    assert temporal.is_contradictory(two_times("1997", "1997", before))
    assert not temporal.is_contradictory(two_times("1997", "1997", before, mods=("START", "END")))


def test_an_open_time_gives_one_bound():
    timeline = Timeline(two_times("1997", "1999", mods=("BEFORE", "AFTER")))
    assert str(timeline.bounds("e1")) == "1997-12-31 or earlier"
    assert str(timeline.bounds("e2")) == "1999-01-01 or later"


def test_times_are_read_on_the_clock_of_the_first_zone():
    timeline = Timeline(two_times("2024-03-12T10:00-08:00", "2024-03-12T15:00Z"))
    assert timeline.relation("e1", "e2") == "AFTER"
    assert str(timeline.bounds("e2")) == "2024-03-12T07:00-08:00"


def test_the_dates_zone_comes_first():
    document = two_times("2024-03-12T10:00-08:00", "2024-03-12T15:00", date="2024-03-13T09:00Z")
    assert Timeline(document).bounds("e1").earliest == "2024-03-12T18:00Z"
    assert Timeline(document).bounds("e2").earliest == "2024-03-12T15:00Z"


def test_a_late_hour_in_a_western_zone_is_within_its_day():
    timeline = Timeline(two_times("2024-03-12", "2024-03-12T23:00-08:00"))
    assert timeline.relation("t1", "t2") == "INCLUDES"


def test_years_before_christ_are_ordered_and_written_as_iso_dates():
    timeline = Timeline(two_times("BC0044", "BC0049-01"))
    rows = list(csv.DictReader(temporal.to_csv(timeline).splitlines()))
    assert [row["id"] for row in rows] == ["e2", "e1"]
    assert [row["earliest"] for row in rows] == ["-0048-01-01", "-0043-01-01"]
    assert [row["when"] for row in rows] == ["January 49 BC", "44 BC"]


def test_the_moment_zero_is_a_date_like_any_other():
    timeline = Timeline(two_times("1971", "1970"))
    assert [event.id for event in timeline.events] == ["e2", "e1"]
    assert str(timeline.bounds("e2")) == "1970"


def test_mod_and_freq_are_written_and_read_back(tmp_path):
    times = [Timex("t1", 10, 14, value="1997", mod="END"), Timex("t2", 15, 20, "SET", "P1W")]
    times[1] = replace(times[1], freq="2X")
    timeline = Timeline(Document(TEXT, EVENTS, times, date="2000-01-01"))
    assert temporal.from_data(json.loads(temporal.to_json(timeline))).document.times == times
    path = tmp_path / "text.tml"
    path.write_text(temporal.to_timeml(timeline))
    (read,) = temporal.read(path).documents
    assert read.times == times


def test_limits_give_bounds_and_pass_along_links():
    links = [Link("e1", "e2", "BEFORE")]
    timeline = Timeline(Document(TEXT, EVENTS, links=links, limits={"e1": year(1970)}))
    assert str(timeline.bounds("e1")) == "1970"
    assert str(timeline.bounds("e2")) == "1970-01-01 or later"


@pytest.mark.parametrize(
    ("first", "second", "wrong"), [(1980, 1990, "AFTER"), (1990, 1980, "BEFORE")]
)
def test_decoding_obeys_the_limits(first, second, wrong):
    model = temporal.train([Document(TEXT, EVENTS, links=[Link("e1", "e2", wrong)])], "dense")
    document = Document(TEXT, EVENTS, links=[Link("e1", "e2")])
    limited = replace(document, limits={"e1": year(first), "e2": year(second)})
    assert model.label(document).links[0].relation == wrong
    assert model.label(limited).links[0].relation != wrong


def test_a_limit_that_contradicts_the_links_is_described():
    document = replace(two_times("1997", "1999"), limits={"e1": (None, dates.moment_at(1990))})
    known = KnownOrder.of(document)
    assert "'fell' (e1) is over by 1989-12-31" in known.describe(known.cycle)


def test_limits_that_end_before_they_start_are_refused():
    with pytest.raises(temporal.Error, match="end before they start"):
        Document(TEXT, EVENTS, limits={"e1": year(1990)[::-1]})


def test_limits_must_name_an_event():
    with pytest.raises(temporal.Error, match="limits for t0, which is not an event"):
        Document(TEXT, EVENTS, limits={"t0": (0, None)})
