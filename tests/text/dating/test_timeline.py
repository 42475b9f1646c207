"""What follows from a document's links."""

from dataclasses import replace

import pytest

import temporal
from temporal import Document, Event, Link, Timeline, Timex
from tests.links.samples import graph
from tests.text.samples import STORY


def test_bounds_and_relations_follow_through_the_closure():
    links = [
        ("e0", "t1", "AFTER"),
        ("e0", "e1", "BEFORE"),
        ("e1", "t2", "IS_INCLUDED"),
        ("e2", "t0", "INCLUDES"),
        ("e0", "t2", "VAGUE"),
    ]
    timeline = Timeline(graph(4, links, ["2019-06", "2020"], "2021-01-05"))
    assert str(timeline.bounds("e0")) == "2019-07-01 to 2020-12-31"
    assert timeline.bounds("e1").earliest == "2020-01-01"
    assert timeline.bounds("e1").latest == "2020-12-31"
    assert timeline.bounds("e2") == (None, None, "2021-01-05", "2021-01-05")
    assert not any(timeline.bounds("e3"))
    assert timeline.relation("e0", "t0") == "BEFORE"
    assert timeline.relation("e1", "t1") == "AFTER"
    assert timeline.relation("e0", "e3") == "VAGUE"


def test_the_reduced_graph_says_all_that_the_links_say():
    timeline = temporal.annotate(STORY, "2013-03-22")
    reduced = Timeline(replace(timeline.document, links=timeline.reduced))
    place = {mention.id: number for number, mention in enumerate(timeline.order)}
    assert timeline.graph(reduced=True).number_of_edges() < timeline.graph().number_of_edges()
    for source, target, label in timeline.graph().edges(data="relation"):
        assert reduced.relation(source, target) == timeline.relation(source, target)
        assert label != "BEFORE" or place[source] < place[target]


def test_a_chain_is_drawn_without_its_shortcuts():
    chain = graph(5, [(f"e{i}", f"e{j}", "BEFORE") for i in range(5) for j in range(i + 1, 5)])
    assert set(Timeline(chain).reduced) == {Link(f"e{i}", f"e{i + 1}", "BEFORE") for i in range(4)}


@pytest.mark.parametrize(
    ("bounds", "words"),
    [
        (("2020-03-04", "2020-03-04", None, None), "2020-03-04"),
        (("2020-02-01", "2020-02-29", None, None), "2020-02"),
        (("2020-01-01", "2020-12-31", None, None), "2020"),
        (("2020-01-01", "2020-12-30", None, None), "2020-01-01 to 2020-12-30"),
        ((None, None, "2020-01-01", "2020-01-05"), "ongoing on 2020-01-05"),
        (("2020-01-01", None, None, None), "2020-01-01 or later"),
        ((None, "2020-01-01", None, None), "2020-01-01 or earlier"),
        ((None, None, "2020-01-01", None), "begun by 2020-01-01"),
        ((None, None, None, "2020-01-01"), "up to 2020-01-01 at least"),
        ((None, None, None, None), ""),
    ],
)
def test_bounds_read_as_words(bounds, words):
    assert str(temporal.Bounds(*bounds)) == words


def test_links_order_events_and_the_text_orders_the_rest():
    timeline = Timeline(graph(4, [("e2", "e1", "BEFORE")]))
    assert [event.id for event in timeline.events] == ["e0", "e2", "e1", "e3"]


def test_links_do_not_narrow_what_is_ongoing_in_a_plain_text():
    events = [Event("e1", 0, 1, basis="inferred"), Event("e2", 2, 3, basis="stated")]
    times = [Timex("t1", 4, 5, value="2020")]
    links = [Link("e1", "t0", "INCLUDES"), Link("e1", "t1", "AFTER")]
    document = Document("a b c", events, times, links, "2024-03-14", limits={"e2": (None, None)})
    assert str(Timeline(document).bounds("e1")) == "ongoing on 2024-03-14"
