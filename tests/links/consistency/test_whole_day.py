"""A document's date with a time of day stands for its whole day, unless the links say otherwise."""

from dataclasses import replace

import pytest

import temporal
from temporal import Timeline
from temporal.algebra import dates, relations
from tests.links.samples import graph, scores_only

DATE = "2020-03-02T14:26"
TODAY = "2020-03-02"
MORNING = "2020-03-02T09:00"
MODEL = scores_only(relations.DENSE)


def preferring(*labels):
    return {("t1", "t0"): {label: -place for place, label in enumerate(labels)}}


@pytest.mark.parametrize("date", [DATE, "2020-03-02t14:26:00", "2020-03-02T23:30-08:00"])
def test_today_may_be_simultaneous_with_the_date(date):
    document = graph(0, [("t1", "t0")], [TODAY], date)
    labelled = MODEL.label(document, scores=preferring("SIMULTANEOUS", "INCLUDES"))
    assert labelled.links[0].relation == "SIMULTANEOUS"
    assert labelled.date == date
    assert not temporal.is_contradictory(labelled)


def test_the_morning_is_within_the_date():
    document = graph(0, [("t1", "t0")], [MORNING], DATE)
    labelled = MODEL.label(document, scores=preferring("BEFORE", "IS_INCLUDED"))
    assert labelled.links[0].relation == "IS_INCLUDED"


def test_links_that_follow_the_clock_keep_it(caplog):
    links = [("t1", "t0"), ("e0", "t1", "SIMULTANEOUS"), ("e0", "t0", "BEFORE")]
    document = graph(1, links, [MORNING], DATE)
    labelled = MODEL.label(document, scores=preferring("IS_INCLUDED", "BEFORE"))
    assert labelled.links[0].relation == "BEFORE"
    assert not temporal.is_contradictory(labelled)
    assert not caplog.text


def test_links_that_need_both_readings_are_contradictory():
    links = [("t1", "t0", "BEFORE"), ("t2", "t0", "SIMULTANEOUS")]
    assert temporal.is_contradictory(graph(0, links, [MORNING, TODAY], DATE))


def test_an_explanation_says_how_the_date_was_read():
    document = graph(0, [("t1", "t0")], [MORNING], DATE)
    scores = preferring("BEFORE", "IS_INCLUDED")
    explanation = temporal.explain(MODEL, document, "t1", "t0", scores=scores)
    assert any("whole day" in line for line in explanation.ruled_out_by)


def test_a_timeline_keeps_the_clock():
    assert Timeline(graph(0, [], [MORNING], DATE)).relation("t1", "t0") == "BEFORE"


def test_a_document_with_limits_has_only_the_clock():
    document = graph(1, [("t1", "t0", "SIMULTANEOUS")], [TODAY], DATE)
    limited = replace(document, limits={"e0": (dates.moment_at(2019), None)})
    assert temporal.is_contradictory(limited)


def test_a_timeline_of_labels_for_the_whole_day_loses_no_date():
    links = [("t1", "t0", "SIMULTANEOUS"), ("e0", "t0", "IS_INCLUDED")]
    assert str(Timeline(graph(1, links, [TODAY], DATE)).bounds("e0")) == TODAY


def test_formulas_see_the_order_of_a_time_to_the_whole_day():
    gold = graph(0, [("t1", "t0", "SIMULTANEOUS"), ("t2", "t0", "INCLUDES")], [TODAY, "2020"], DATE)
    evidence = temporal.train([gold], "dense").evidence(gold)
    assert evidence.constants("dateOrder", 2) == {"SIMULTANEOUS", "INCLUDES"}
