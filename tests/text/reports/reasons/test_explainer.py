"""The sentences that say why an event has its date and its place."""

import itertools
import json
import re

import labelled
import networkx as nx
import pytest

import temporal
from temporal import Chronology, Link
from temporal.algebra import relations
from temporal.reports.reasons import Explainer, Name
from temporal.reports.reasons.wording import as_seen_from
from tests.text.reports.made import dated, event, time
from tests.text.samples import STORY


def explained(timeline, hidden=()):
    rows = Chronology.of(timeline, all_events=True).rows
    tellings = [row.lead for row in rows if row.lead.event.id not in hidden]
    explainer = Explainer(timeline, tellings)
    return {telling.event.id: explainer.of_event(telling) for telling in tellings}


def sentences(reasons):
    return [str(reason.sentence) for reason in reasons]


def why(timeline, name):
    return sentences(explained(timeline)[name].date)[0]


def names(reason):
    return [part.mention for part in reason.sentence.parts if isinstance(part, Name)]


STORM = dated(
    "It struck on November 14, 2012. Waves flooded it. They inspected it two days later. "
    "They argued. It reopened yesterday.",
    event("struck", "2012-11-14", "stated", "November 14, 2012"),
    event("flooded", "2012-11-14", "inferred", "November 14, 2012", confidence=0.8),
    event("inspected", "2012-11-16", "stated", "two days later"),
    event("argued", "2012-11-16..2013-03-21", "inferred", "two days later"),
    event("reopened", "2013-03-21", "stated", "yesterday"),
    time("November 14, 2012", "2012-11-14"),
    time("two days later", "2012-11-16", "November 14, 2012"),
    time("yesterday", "2013-03-21", "t0"),
    date="2013-03-22",
    links=[
        Link("struck", "flooded", "BEFORE", confidence=0.7),
        Link("struck", "inspected", "BEFORE"),
        Link("struck", "t0", "BEFORE"),
    ],
)


def test_a_stated_date_quotes_its_words():
    assert why(STORM, "struck") == "14 November 2012: 'November 14, 2012', in its own sentence."


def test_a_relative_time_says_what_it_leans_on():
    assert sentences(explained(STORM)["inspected"].date) == [
        "16 November 2012: 'two days later', after 'November 14, 2012'."
    ]
    assert why(STORM, "reopened") == (
        "21 March 2013: 'yesterday', going by the document's date (22 March 2013)."
    )


def test_an_inferred_date_names_the_words_and_the_event_that_they_were_told_with():
    (reason,) = explained(STORM)["flooded"].date
    assert str(reason.sentence) == (
        "14 November 2012: inferred from 'November 14, 2012' (told earlier, with 'struck')."
    )
    assert names(reason) == ["November 14, 2012", "struck"]
    assert reason.confidence == 0.8


def test_an_event_that_is_not_shown_is_not_named():
    found = explained(STORM, hidden=["struck"])["flooded"]
    assert names(found.date[0]) == ["November 14, 2012"]
    assert found.order == []


def test_a_date_between_two_others_names_both_and_then_explains_them():
    first, *rest = sentences(explained(STORM)["argued"].date)
    assert first.endswith(
        "inferred to be between 'two days later' (told earlier, with 'inspected') "
        "and 'yesterday' (told later, with 'reopened')."
    )
    assert rest[0] == "'two days later' is 16 November 2012, after 'November 14, 2012'."
    assert rest[1].startswith("'yesterday' is 21 March 2013")


def test_a_link_that_follows_from_the_dates_is_left_out():
    (reason,) = explained(STORM)["struck"].order
    assert str(reason.sentence) == "It is before 'flooded'."
    assert reason.confidence == 0.7
    assert sentences(explained(STORM)["flooded"].order) == ["It is after 'struck'."]


def test_a_time_lists_the_events_that_it_dates():
    explainer = Explainer(STORM, [row.lead for row in Chronology.of(STORM, all_events=True).rows])
    assert sentences(explainer.of_time(STORM.document.times[0]).date) == [
        "'November 14, 2012' is 14 November 2012.",
        "It dates 'struck', 'flooded'.",
    ]


@pytest.mark.parametrize(
    ("words", "when", "grounds"),
    [
        ("before 1914, not 1918", "..1913", "before '1914'"),
        ("by 1914, not 1918", "..1914", "no later than '1914'"),
        ("after 1914, not 1918", "1915..", "after '1914'"),
        ("from 1914, not 1918", "1914..", "no earlier than '1914'"),
        ("from 1914 to 1918", "1914..1918", "from '1914' to '1918'"),
        ("after 1914 and before 1918", "1915..1917", "after '1914', and before '1918'"),
        (
            "since 1914, not 1918",
            "1914..1920-05-01",
            "from '1914' to the document's date (1 May 1920)",
        ),
    ],
)
def test_a_stated_bound_says_which_side_it_gives(words, when, grounds):
    timeline = dated(
        f"She worked {words}.",
        event("worked", when, "stated", "1914"),
        time("1914", "1914"),
        time("1918", "1918"),
        date="1920-05-01",
    )
    assert why(timeline, "worked").endswith(f": {grounds}.")


@pytest.mark.parametrize(
    ("when", "grounds"),
    [
        ("2020-05-01", "inferred from"),
        ("..2020-05-01", "inferred to be no later than"),
        ("2020-05-01..", "inferred to be no earlier than"),
        (None, "inferred to be going on at"),
    ],
)
def test_a_date_can_come_from_the_documents_own(when, grounds):
    links = [] if when else [Link("works", "t0", "INCLUDES")]
    works = event("works", when, "inferred", "t0")
    timeline = dated("She works.", works, date="2020-05-01", links=links)
    assert why(timeline, "works").endswith(f": {grounds} the document's date (1 May 2020).")


def test_an_offset_names_the_event_that_it_counts_from():
    timeline = dated(
        "She left two days after the fire of 3 May 2020.",
        event("left", "2020-05-05", "stated", "two days"),
        event("fire", "2020-05-03", "stated", "3 May 2020"),
        time("two days", "P2D"),
        time("3 May 2020", "2020-05-03"),
    )
    assert why(timeline, "left") == "5 May 2020: 'two days' after 'fire'."


def test_a_vague_length_names_the_other_event_and_is_called_a_guess():
    timeline = dated(
        "She left days after the fire of 1 May 2020.",
        event("left", "2020-05-01..2020-05-11", "stated", "days"),
        event("fire", "2020-05-01", "stated", "1 May 2020"),
        time("days", "PXD"),
        time("1 May 2020", "2020-05-01"),
    )
    assert why(timeline, "left").endswith(
        ": 'days' after 'fire'. The length is a guess: up to 10 days."
    )


@pytest.mark.parametrize(
    ("words", "leaning"),
    [
        ("9 March", "whose year comes from 'the 12th'"),
        ("Tuesday", "going by 'the 12th' (12 March 2021)"),
        ("the previous Tuesday", "before 'the 12th'"),
    ],
)
def test_only_a_time_that_is_counted_from_another_is_before_or_after_it(words, leaning):
    timeline = dated(
        f"It was the 12th. She left on {words}.",
        event("left", "2021-03-09", "stated", words),
        time("the 12th", "2021-03-12"),
        time(words, "2021-03-09", "the 12th"),
    )
    assert why(timeline, "left") == f"9 March 2021: '{words}', {leaning}."


def test_an_offset_that_is_counted_back_names_the_time():
    timeline = dated(
        "On 5 May 2020, two days after the fire, she left.",
        event("fire", "2020-05-03", "stated", "two days"),
        event("left", "2020-05-05", "stated", "5 May 2020"),
        time("5 May 2020", "2020-05-05"),
        time("two days", "P2D"),
    )
    assert why(timeline, "fire").startswith("3 May 2020: 'two days' before ")
    assert "fire" not in why(timeline, "left")


def test_a_length_says_where_it_starts():
    timeline = dated(
        "She came in 1950. She stayed for ten years.",
        event("came", "1950", "stated", "1950"),
        event("stayed", "1950..1960", "stated", "ten years"),
        time("1950", "1950"),
        time("ten years", "P10Y"),
    )
    assert why(timeline, "stayed").endswith(
        ": 'ten years' from '1950' (told earlier, with 'came')."
    )


def test_bounds_that_no_time_accounts_for_are_not_given_a_false_account():
    timeline = dated(
        "It was 1950. She stayed.",
        event("stayed", "1940..1960", "inferred", "1950"),
        time("1950", "1950"),
    )
    assert why(timeline, "stayed").endswith(": inferred loosely from '1950' (told earlier).")


def test_a_correction_is_named_as_the_reason():
    timeline = dated(
        "She left. She wept. She wrote in May.",
        event("left", "1950", "corrected"),
        event("wept", "1950", "inferred", "left"),
        event("wrote", "1951-05", "stated", "May"),
        time("May", "1951-05", basis="corrected"),
    )
    assert why(timeline, "left") == "1950: set by a correction."
    assert why(timeline, "wept") == "1950: inferred from the corrected date of 'left'."
    assert why(timeline, "wrote") == "May 1951: 'May', as corrected."


def test_a_correction_is_quoted_with_the_words_that_it_completes():
    text = "The attack began on 1 July. The village fell."
    corrections = {"began": "1916", "fell": "no date"}
    timeline = temporal.annotate(text, "2023-12-01", corrections=corrections)
    ids = {timeline.document.words(one.id): one.id for one in timeline.events}
    assert why(timeline, ids["began"]) == "1 July 1916: set by the correction '1916', for '1 July'."
    assert why(timeline, ids["fell"]) == "No date: set by the correction 'no date'."


def test_an_event_with_no_date_says_so():
    timeline = dated(
        "She left on 1 May. She wept.", event("left"), event("wept"), time("1 May", "XXXX-05-01")
    )
    assert why(timeline, "left").startswith("No date: its sentence has '1 May', but")
    assert why(timeline, "wept").startswith("No date: the text states none")


def test_a_labelled_documents_dates_go_back_to_times_and_never_to_each_other():
    timeline = dated(
        "After 1990 it fell. Then it rose, in 1995. It shook.",
        *(event(word, None) for word in ("fell", "rose", "shook")),
        time("1990", "1990"),
        time("1995", "1995"),
        links=[
            Link("fell", "1990", "AFTER"),
            Link("rose", "fell", "AFTER"),
            Link("rose", "1995", "IS_INCLUDED"),
        ],
    )
    (reason,) = explained(timeline)["fell"].date
    assert str(reason.sentence).endswith("it is after '1990', and no later than '1995'.")
    assert list(map(str, reason.steps)) == [
        "'fell' is after '1990'.",
        "'fell' is before 'rose'.",
        "'rose' is during '1995'.",
    ]
    assert why(timeline, "rose") == "1995: by its links, it is within '1995'."
    assert why(timeline, "shook").startswith("No date: its links lead to no time")


def test_a_long_chain_of_links_is_cut_short():
    words = [f"did{number:02}" for number in range(30)]
    links = [
        Link(later, earlier, "AFTER") for earlier, later in itertools.pairwise(["1990", *words])
    ]
    events = [event(word, None) for word in words]
    timeline = dated(f"1990 {' '.join(words)}", *events, time("1990", "1990"), links=links)
    steps = explained(timeline)["did29"].date[0].steps
    assert len(steps) == 7
    assert str(steps[-1]) == "And so on, to '1990'."


def test_every_label_has_words():
    labels = set(relations.MEANINGS) - {relations.VAGUE}
    for label in labels:
        words, _ = as_seen_from("a", Link("a", "b", label))
        assert words.islower()


def test_a_timeline_that_is_read_back_has_the_same_reasons():
    timeline = temporal.annotate(STORY, "2013-03-22")
    again = temporal.from_data(json.loads(temporal.to_json(timeline)))
    for name, found in explained(again).items():
        assert sentences(found.date)[0] == why(timeline, name)


def test_no_reason_in_many_texts_is_circular_or_shows_a_code():
    documents = [text.document for text in labelled.texts()[::40]]
    texts = [document.text for document in documents]
    days = [document.date for document in documents]
    for timeline in temporal.annotate_many(texts, days, reasons=True):
        explains = nx.DiGraph()
        for name, found in explained(timeline).items():
            explains.add_edges_from((name, other) for other in names(found.date[0]))
            formulas = [formula for reason in found.order for _, formula in reason.formulas]
            words = " ".join([*sentences(found.date), *sentences(found.order), *formulas])
            assert not re.search(r"\b[et]\d+\b|_REF|\bP\d+[A-Z]\b|XX|[(,] ?\d+[,)]", words)
        assert explains.edges
        assert nx.is_directed_acyclic_graph(explains)


def test_many_days_are_given_no_guessed_length():
    timeline = dated(
        "She left many days after the fire of 1 May 2020.",
        event("left", "2020-05-01..2020-12-31", "stated", "many days"),
        event("fire", "2020-05-01", "stated", "1 May 2020"),
        time("many days", "PXD"),
        time("1 May 2020", "2020-05-01"),
    )
    assert "guess" not in why(timeline, "left")
