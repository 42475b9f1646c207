"""The labels' meanings and the time line, against brute force over small intervals."""

import itertools
import logging
import random
from dataclasses import replace

import pytest

import mln
import temporal
from temporal import Document, Event, Link, Model, Timex
from temporal.algebra import dates, relations
from temporal.consistency.order import KnownOrder

# Written apart from relations.toml: each takes two (start, end) pairs.
HOLDS = {
    "BEFORE": lambda a, b: a[1] <= b[0],
    "AFTER": lambda a, b: b[1] <= a[0],
    "INCLUDES": lambda a, b: a[0] <= b[0] and b[1] <= a[1],
    "IS_INCLUDED": lambda a, b: b[0] <= a[0] and a[1] <= b[1],
    "SIMULTANEOUS": lambda a, b: a == b,
    "OVERLAP": lambda a, b: a[0] < b[1] and b[0] < a[1],
    "BEFORE-OR-OVERLAP": lambda a, b: a[0] < b[1],
    "OVERLAP-OR-AFTER": lambda a, b: b[0] < a[1],
    "STARTS_BEFORE": lambda a, b: a[0] < b[0],
    "STARTS_AFTER": lambda a, b: a[0] > b[0],
    "STARTS_WITH": lambda a, b: a[0] == b[0],
    "VAGUE": lambda a, b: True,
}
INTERVALS = list(itertools.combinations(range(6), 2))
SCHEMES = [relations.DENSE, relations.TEMPEVAL2, relations.MATRES]


def graph(events, links, times=(), date=None):
    text = " ".join(["x"] * (events + len(times)))
    mentions = [Event(f"e{i}", 2 * i, 2 * i + 1) for i in range(events)]
    timexes = [
        Timex(f"t{i + 1}", 2 * (events + i), 2 * (events + i) + 1, value=value)
        for i, value in enumerate(times)
    ]
    return Document(
        text,
        mentions,
        timexes,
        [Link(*link) for link in links],
        date,
        sentences=[[(m.start, m.end) for m in mentions + timexes]],
    )


def scores_only(labels):
    text = (
        f"relation = {{{', '.join(labels)}}}\n"
        "pair(m, m)\n"
        "score(m, m, relation) real\n"
        "rel(m, m, relation!) for pair\n"
        "1 rel(a, b, r) * score(a, b, r)"
    )
    return Model(mln.parse(text))


@pytest.mark.parametrize("labels", SCHEMES)
def test_a_triangle_is_contradictory_exactly_when_no_intervals_fit_it(labels):
    possible = {
        triple
        for a, b, c in itertools.product(INTERVALS, repeat=3)
        for triple in itertools.product(
            *([r for r in labels if HOLDS[r](*pair)] for pair in ((a, b), (b, c), (a, c)))
        )
    }
    for first, second, third in itertools.product(labels, repeat=3):
        document = graph(3, [("e0", "e1", first), ("e1", "e2", second), ("e0", "e2", third)])
        assert temporal.is_contradictory(document) == ((first, second, third) not in possible)


@pytest.mark.parametrize("label", HOLDS)
def test_the_converse_swaps_the_ends(label):
    assert all(
        HOLDS[label](a, b) == HOLDS[relations.converse(label)](b, a)
        for a, b in itertools.product(INTERVALS, repeat=2)
    )


def test_finer_relations_become_the_strongest_label_that_they_entail():
    finer = ["IBEFORE", "BEGINS", "ENDED_BY", "DURING", "IDENTITY", "OVERLAP"]
    assert [relations.coarsen(label, relations.DENSE) for label in finer] == [
        "BEFORE",
        "IS_INCLUDED",
        "INCLUDES",
        "IS_INCLUDED",
        "SIMULTANEOUS",
        "VAGUE",
    ]
    assert [relations.coarsen(label, relations.TEMPEVAL2) for label in finer] == [
        "BEFORE",
        *["OVERLAP"] * 5,
    ]


def test_a_cycle_of_four_is_seen_though_no_triangle_shows_it():
    links = [
        ("e0", "e1", "BEFORE"),
        ("e1", "e2", "BEFORE"),
        ("e2", "e3", "BEFORE"),
        ("e3", "e0", "BEFORE"),
    ]
    assert temporal.is_contradictory(
        graph(4, [*links, ("e0", "e2", "VAGUE"), ("e1", "e3", "VAGUE")])
    )


def adversarial(seed, labels, events, pairs):
    rng = random.Random(seed)
    values = rng.sample(
        ["2020", "2020-03", "2020-03-02", "2020-W10", "2021-XX", "2019-Q4", "P1D"], 2
    )
    blank = graph(events, [], values, rng.choice(["2020-03-02", None]))
    links = [
        Link(*rng.sample(pair, 2))
        for pair in rng.sample(list(itertools.combinations(blank.mentions, 2)), pairs)
    ]
    scores = {
        (k.source, k.target): {r: -5.0 if r == "VAGUE" else rng.gauss(0, 2) for r in labels}
        for k in links
    }
    return replace(blank, links=links), scores


@pytest.mark.parametrize("seed", range(24))
def test_decoding_finds_the_best_labels_that_fit_one_time_line(seed):
    labels = SCHEMES[seed % 3]
    document, scores = adversarial(seed, labels, events=2, pairs=4)

    def total(labelled):
        return sum(scores[link.source, link.target][link.relation] for link in labelled.links)

    choices = (
        replace(
            document,
            links=[replace(k, relation=r) for k, r in zip(document.links, choice, strict=True)],
        )
        for choice in itertools.product(labels, repeat=4)
    )
    best = next(
        choice
        for choice in sorted(choices, key=total, reverse=True)
        if not temporal.is_contradictory(choice)
    )
    assert total(scores_only(labels).label(document, scores=scores)) == pytest.approx(total(best))


@pytest.mark.parametrize("seed", range(18))
def test_adversarial_scores_never_give_a_contradiction(seed):
    name, labels = [("dense", relations.DENSE), ("document", relations.TEMPEVAL2)][seed % 2]
    document, scores = adversarial(seed, labels, events=5, pairs=19)
    scores = {
        pair: {label: 10 * score for label, score in row.items()} for pair, row in scores.items()
    }
    assert temporal.is_contradictory(temporal.label_by_scores(document, scores))
    assert not temporal.is_contradictory(temporal.load_model(name).label(document, scores=scores))


def test_a_document_that_runs_out_of_time_is_still_consistent(monkeypatch, caplog):
    monkeypatch.setattr(Model, "patience", lambda *_: 0.01)
    document, scores = adversarial(0, relations.DENSE, events=14, pairs=130)
    assert not temporal.is_contradictory(
        scores_only(relations.DENSE).label(document, scores=scores)
    )
    assert "consistent" in caplog.text


@pytest.mark.parametrize("seed", range(20))
def test_the_kept_part_of_contradictory_links_is_maximal(seed):
    document, scores = adversarial(seed, relations.DENSE, events=5, pairs=16)
    document = replace(
        temporal.label_by_scores(document, scores),
        date=None,
        times=[replace(t, value="P1D") for t in document.times],
    )
    dropped = [document.links[number] for number in KnownOrder.of(document).dropped]
    kept = [link for link in document.links if link not in dropped]
    assert not temporal.is_contradictory(replace(document, links=kept))
    assert all(
        temporal.is_contradictory(replace(document, links=[*kept, link])) for link in dropped
    )


def test_given_links_are_kept_and_outrank_the_dates_with_one_warning(caplog):
    document = graph(
        1,
        [("t1", "t2", "AFTER"), ("e0", "t2", "BEFORE"), ("e0", "t1", None)],
        ["2019", "2020"],
        "2021-01-01",
    )
    scores = {("e0", "t1"): {"AFTER": 9.0, "BEFORE": 1.0}}
    with caplog.at_level(logging.WARNING):
        labelled = scores_only(relations.DENSE).label(document, scores=scores)
    assert [link.relation for link in labelled.links] == ["AFTER", "BEFORE", "BEFORE"]
    assert len(caplog.records) == 1
    assert "'x' (t1, 2019) AFTER 'x' (t2, 2020)" in caplog.text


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
