"""Where events go when their links and dates leave a choice."""

from dataclasses import replace

from temporal import Timeline
from temporal.algebra import dates
from tests.links.samples import graph


def order(values, links=(), date=None):
    """The events' numbers. Each event lies within its value, or from one value to another."""
    limits = {}
    for number, value in enumerate(values):
        if value:
            first, _, last = value.partition("..") if ".." in value else (value, "", value)
            start = dates.period(first).start if first else None
            limits[f"e{number}"] = start, dates.period(last).end
    document = replace(graph(len(values), links, date=date), limits=limits)
    return [int(event.id[1:]) for event in Timeline(document).events]


def test_an_undated_event_follows_the_one_told_before_it():
    assert order(["2005", None, "1999", None, "2010"]) == [2, 3, 0, 1, 4]


def test_undated_events_at_the_start_stay_with_the_first_dated_one():
    assert order([None, None, "2005", "1999"]) == [3, 0, 1, 2]


def test_a_widely_dated_event_keeps_its_place_in_the_telling():
    assert order(["2001-05", "2001", "2001-08"]) == [0, 1, 2]


def test_the_telling_goes_on_after_an_aside():
    assert order(["2001-05", "1999", "2001", "..2013"]) == [1, 0, 2, 3]


def test_a_link_moves_one_event_and_leaves_the_others_in_order():
    assert order([None] * 4, [("e3", "e0", "BEFORE")]) == [3, 0, 1, 2]


def test_links_to_an_unknown_date_reorder_nothing():
    assert order([None] * 3, [("e1", "t0", "BEFORE")]) == [0, 1, 2]
