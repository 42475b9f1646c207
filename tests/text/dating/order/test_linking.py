"""The links of a plain text: what its words say, within what its dates allow."""

import json
from dataclasses import replace

import numpy as np
import pytest

import temporal
from temporal import Link, Timeline
from temporal.algebra import dates, relations
from temporal.dating.order.facts import NearPairs
from temporal.dating.order.linking import link_all
from temporal.dating.order.model import LABELS
from temporal.dating.outline import Outline
from temporal.pipeline import stages
from tests.links.samples import scores_only
from tests.text.samples import STORY

NO_VOTES = replace(scores_only(relations.DENSE), calibration=(0.0, -9.0))
THREE_EVENTS = "It rained, it snowed and it thawed."


class FixedOrderModel:
    """Gives some pairs of ids their labels' probabilities, and leaves the others unlinked."""

    def __init__(self, chances):
        self.chances = chances

    def weigh(self, texts: list[NearPairs]):
        tables = []
        for text in texts:
            ids = text.document.mention_ids
            rows = [self.chances.get((ids[a], ids[b]), {"VAGUE": 1}) for a, b in text.ends.tolist()]
            tables.append(np.array([[row.get(label, 1e-6) for label in LABELS] for row in rows]))
        return tables


def linked(chances, years=(), pair_model=NO_VOTES) -> Timeline:
    """Three events, of which the first ones lie within these ranges of years."""
    ((document, analysis),) = stages.find_all([stages.Text(THREE_EVENTS)])
    limits = {
        event.id: (dates.period(str(first)).start, dates.period(str(last)).end)
        for event, (first, last) in zip(document.events, years, strict=False)
    }
    dated = replace(document, limits=limits)
    (timeline,) = link_all(
        [dated], [Outline(analysis)], pair_model, order_model=FixedOrderModel(chances)
    )
    return timeline


def voting_for(label, labels=relations.DENSE, log_odds=2.0):
    model = scores_only(labels, f"5 rel(a, b, {label})")
    return replace(model, calibration=(0.0, log_odds))


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("The pilot checked the fuel before she departed.", "checked", "departed"),
        ("The pilot departed after she checked the fuel.", "checked", "departed"),
        ("Before the pilot departed, she checked the fuel.", "checked", "departed"),
        ("After the pilot checked the fuel, she departed.", "checked", "departed"),
        ("The pilot checked the fuel and then departed.", "checked", "departed"),
        ("The crowd cheered until the singer returned.", "cheered", "returned"),
        ("The mayor resigned following the election.", "election", "resigned"),
        ("The mayor resigned prior to the election.", "resigned", "election"),
        ("The crowd cheered as soon as the singer returned.", "returned", "cheered"),
        ("Having signed the lease, they celebrated.", "signed", "celebrated"),
        ("They celebrated, having signed the lease.", "signed", "celebrated"),
        ("The nurse called the ward. The patient had vanished.", "vanished", "called"),
        ("The lights failed. Earlier, a digger severed the cable.", "severed", "failed"),
        ("The lights failed because a digger severed the cable.", "severed", "failed"),
        ("The school closed due to an outbreak.", "outbreak", "closed"),
        ("The union said that it had rejected the offer.", "rejected", "said"),
        ("The union said it would reject the offer.", "said", "reject"),
        ("He climbed the ladder. He painted the wall.", "climbed", "painted"),
    ],
)
def test_the_words_are_obeyed(text, first, second):
    timeline = temporal.annotate(text)
    ids = {timeline.document.words(event.id): event.id for event in timeline.events}
    assert [word for word in ids if word in (first, second)] == [first, second]
    assert timeline.relation(ids[first], ids[second]) == "BEFORE"


def test_a_link_that_is_not_likely_enough_is_vague():
    timeline = linked({("e1", "e2"): {"AFTER": 0.4, "BEFORE": 0.3, "INCLUDES": 0.3}})
    assert timeline.document.links == [Link("e1", "e2", "VAGUE")]
    assert [event.id for event in timeline.events] == ["e1", "e2", "e3"]


def test_a_confidence_is_the_labels_share_if_the_pair_is_linked():
    (link,) = linked({("e1", "e2"): {"AFTER": 0.35, "BEFORE": 0.15, "VAGUE": 0.5}}).document.links
    assert link.relation == "AFTER"
    assert link.confidence == pytest.approx(0.7, abs=0.001)


def test_a_pair_that_annotators_pass_over_gets_a_link_only_if_it_is_sure():
    likely = {"AFTER": 0.07, "BEFORE": 0.03, "VAGUE": 0.9}
    sure = {"AFTER": 0.09, "BEFORE": 0.01, "VAGUE": 0.9}
    timeline = linked({("e1", "e2"): likely, ("e2", "e3"): sure})
    assert timeline.document.links == [Link("e2", "e3", "AFTER")]


def test_the_least_likely_link_of_a_cycle_becomes_vague():
    timeline = linked(
        {
            ("e1", "e2"): {"BEFORE": 0.9, "AFTER": 0.1},
            ("e2", "e3"): {"BEFORE": 0.7, "AFTER": 0.3},
            ("e1", "e3"): {"AFTER": 0.8, "BEFORE": 0.2},
        }
    )
    assert Link("e2", "e3", "VAGUE") in timeline.document.links
    assert [event.id for event in timeline.events] == ["e3", "e1", "e2"]


def test_the_dates_outrank_any_guess():
    timeline = linked({("e1", "e2"): {"BEFORE": 0.99, "AFTER": 0.01}}, [(2001, 2001), (1999, 1999)])
    assert timeline.relation("e1", "e2") == "AFTER"
    assert not temporal.is_contradictory(timeline.document)


def test_a_guess_leaves_an_events_dates_as_they_were():
    timeline = linked({("e1", "e2"): {"AFTER": 0.8, "BEFORE": 0.2}}, [(2001, 2001), (2000, 2009)])
    assert str(timeline.bounds("e2")) == "2000-01-01 to 2009-12-31"


@pytest.mark.parametrize(
    ("label", "labels"), [("AFTER", relations.DENSE), ("STARTS_AFTER", relations.MATRES)]
)
def test_a_confident_pair_model_decides_an_open_pair(label, labels):
    chances = {("e1", "e2"): {"BEFORE": 0.55, "AFTER": 0.45}}
    assert linked(chances).relation("e1", "e2") == "BEFORE"
    assert linked(chances, pair_model=voting_for(label, labels)).relation("e1", "e2") == "AFTER"


def test_a_pair_model_that_is_seldom_right_has_no_say():
    chances = {("e1", "e2"): {"BEFORE": 0.55, "AFTER": 0.45}}
    doubtful = voting_for("AFTER", log_odds=-1.0)
    assert linked(chances, pair_model=doubtful).relation("e1", "e2") == "BEFORE"


def test_a_link_that_the_calendar_decides_is_certain():
    document = temporal.annotate("The mill opened in 1850 and closed in 1931.").document
    (link,) = [link for link in document.links if document.kind(link) == "T-T"]
    assert link.relation == "BEFORE"
    assert link.confidence == 1


def test_a_timeline_that_is_read_back_has_the_same_order():
    timeline = temporal.annotate(STORY, "2013-03-22")
    again = temporal.from_data(json.loads(temporal.to_json(timeline)))
    assert [event.id for event in again.events] == [event.id for event in timeline.events]


def test_each_link_between_events_has_formulas_for_its_own_label():
    timeline = temporal.annotate("She resigned after the firm collapsed.", reasons=True)
    formulas = [formula for _, formula in timeline.reasons["e1", "e2"]]
    assert formulas
    assert all(formula.endswith("AFTER)") for formula in formulas)


def test_one_long_sentence_gets_a_few_links_for_each_event():
    document = temporal.annotate("it fell in 1990 and it rose, " * 300, "2013-03-22").document
    assert len(document.events) >= 300
    assert len(document.links) < 10 * len(document.events)
    assert not temporal.is_contradictory(document)
