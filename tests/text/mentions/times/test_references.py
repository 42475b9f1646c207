"""What a time leans on. The document's date is Friday, 22 March 2013."""

import pytest

import temporal
from temporal.facts import Tokens
from temporal.mentions.times import references
from temporal.mentions.times.model import shipped_time_model
from temporal.mentions.times.reading import Reading

DATE = "2013-03-22"
HISTORY = "The fleet sailed on 3 May 1804. It landed on 9 June. Two days later the fort fell."


def times(text, date=DATE):
    return temporal.find_mentions(text, date).times


@pytest.mark.parametrize(
    ("text", "last_value"),
    [
        (HISTORY, "1804-06-11"),
        ("She sailed in November 1921. In February she reached Lima.", "1922-02"),
        ("She sailed in August 1921. The following spring she came home.", "1922-SP"),
        ("She sailed in 1921, and married in May of the next year.", "1922-05"),
        ("The fort fell on 9 June 1804. On the 14th the town gave in.", "1804-06-14"),
        ("The firm was founded in 1961. It said on Tuesday that it will close.", "2013-03-19"),
        (
            "On March 12 it failed. At 09:40 UTC we fixed it. It rose 25 minutes later.",
            "2013-03-12T10:05Z",
        ),
        ("On March 12 the alarm rang at 23:50. At 00:20 the crew arrived.", "2013-03-13T00:20"),
        ("From: Ann\nSent: Tuesday, May 8, 2012 9:14 AM\n\nI called them yesterday.", "2012-05-07"),
        ("On Tue, 8 May 2012, Ann wrote:\n> I will call them tomorrow.", "2012-05-09"),
        ("She left on Monday, March 28.", "XXXX-03-28"),
        ("They met in January 1999. She had left on Monday, December 28.", "1998-12-28"),
    ],
)
def test_a_time_leans_on_the_right_reference(text, last_value):
    assert times(text)[-1].value == last_value


def test_a_message_of_an_unknown_day_leans_on_nothing_outside_it():
    text = (
        "We met on 5 March 2013.\n\nDate: unknown\n\nIt failed yesterday. It leaked on 2 February."
        "\n\nDate: 8 May 2012\n\nI called them yesterday."
    )
    values = [time.value for time in times(text)]
    assert values == ["2013-03-05", "XXXX-XX-XX", "XXXX-02-02", "2012-05-08", "2012-05-07"]


def test_a_time_names_its_anchor():
    whole, partial, relative = times(HISTORY)
    assert whole.anchor is None
    assert partial.anchor == whole.id
    assert relative.anchor == partial.id
    assert times("She left yesterday.")[0].anchor == "t0"


def test_a_time_is_no_surer_than_what_it_leans_on():
    whole, partial, relative = times(HISTORY)
    assert whole.confidence == 1
    assert 0.5 < relative.confidence <= partial.confidence < 1


def test_a_narrative_needs_no_date(caplog):
    assert times(HISTORY, None)[-1].value == "1804-06-11"
    assert not caplog.records


def test_days_are_counted_even_if_the_year_is_unknown():
    assert times("She left on May 3 and came back two days later.", None)[-1].value == "XXXX-05-05"


def test_a_day_that_is_counted_from_a_year_is_as_coarse():
    assert times("The war ended in 1815. The next day he sailed.")[-1].value == "1815"


def test_a_corrected_value_spreads_to_the_times_that_lean_on_it():
    reading = Reading.of(Tokens.of(HISTORY), [], DATE)
    (decision,) = shipped_time_model().decide_all([reading])
    corrected = ["1805-05-03"]
    for number in (1, 2):
        choice = decision.choices[number]
        corrected.append(references.chosen_value(reading, number, choice, corrected))
    assert corrected == ["1805-05-03", "1805-06-09", "1805-06-11"]


def test_texts_in_a_batch_do_not_lean_on_each_other():
    texts = [HISTORY, "It rained.", "She left on 9 March. Two days later she wrote."]
    together = [timeline.document.times for timeline in temporal.annotate_many(texts, DATE)]
    assert together == [times(text) for text in texts]
    assert together[2][-1].value == "2013-03-11"
