"""The shipped model, through `annotate`, and the learning of another."""

import json
import random

import pytest

import temporal
from temporal.algebra import dates
from temporal.consistency.order import is_contradictory
from temporal.dating.anchors import dater
from temporal.dating.anchors.lessons import Lesson, Truth
from temporal.dating.anchors.stretches import Stretch
from temporal.dating.outline import Outline
from temporal.facts import Analysis
from tests.text.samples import STORY

DATE = "2024-03-14"
TEN_DAYS = "1976-05-01 to 1976-05-11"


def event(timeline, word):
    return next(one for one in timeline.document.events if timeline.document.words(one.id) == word)


def when(text, word, date=DATE):
    timeline = temporal.annotate(text, date)
    return str(timeline.bounds(event(timeline, word).id))


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("On March 11, 2024, the login page failed.", "failed", "2024-03-11"),
        ("The bank was founded in 1871. It collapsed in 1931.", "collapsed", "1931"),
        ("In April 1917 she enlisted. On 2 May she sailed.", "sailed", "1917-05-02"),
        ("She taught in Leeds from 1951 to 1959.", "taught", "1951-01-01 to 1959-12-31"),
        ("The consul was murdered in 44 BC.", "murdered", "BC0044"),
        ("They did not return until June 1999.", "return", "1999-06"),
        (
            "She was admitted on 2 May 2020. Three days after that she walked.",
            "walked",
            "2020-05-05",
        ),
        ("The deed was signed before 1 May 2023.", "signed", "2023-04-30 or earlier"),
        ("She returned to Graz after 1945.", "returned", "1946-01-01 to 2024-03-14"),
        ("She ran the firm until her death in 1934.", "ran", "1934-12-31 or earlier"),
        ("Ten years after she retired in 2005, she died.", "died", "2015"),
        ("He joined in 1990 and stayed for ten years.", "stayed", "1990-01-01 to 2000-12-31"),
        ("Sales rose in the year ended 30 June 2021.", "rose", "2020-07-01 to 2021-06-30"),
        ("He died in 1934. He had lived here since 1891.", "lived", "1891-01-01 to 1934-12-31"),
        ("Prior to joining Acme in 2011, she taught.", "taught", "2011-12-31 or earlier"),
        ("The mill was built no later than 1850.", "built", "1850-12-31 or earlier"),
        ("The ship sank on 7 May 1915, six days after it left.", "left", "1915-05-01"),
        (
            "Within five years of his arrival in 1850, he founded a bank.",
            "founded",
            "1850-01-01 to 1855-12-31",
        ),
        (
            "It failed on 12 March 2024.\n\nMarch 11\n16:40 - We deployed the release.",
            "deployed",
            "2024-03-11T16:40",
        ),
        ("Not until 1961 did she return.", "return", "1961"),
        ("The rent is due within 30 days of 1 May 2024.", "due", "2024-05"),
        ("After Saturday's defeat he resigned.", "resigned", "2024-03-09"),
        ("It sank on 9 May 1915. A few days later he died.", "died", "1915-05-09 to 1915-05-19"),
        ("It sank on 9 May 1915. Many days later he died.", "died", "1915-05-09 to 2024-03-14"),
        ("We discussed the deed signed on 3 May 2021.", "signed", "2021-05-03"),
        ("We discussed the deed signed on 3 May 2021.", "discussed", "2024-03-14 or earlier"),
        ("I am writing to complain. I will call you.", "call", "2024-03-14 or later"),
        ("It survived the great storm of 1987.", "storm", "1987"),
        ("He moved out before the end of 2022.", "moved", "2022-12-31 or earlier"),
        ("She left after the start of 2020.", "left", "2020-01-01 to 2024-03-14"),
        ("He died shortly before 25 May 2020.", "died", "2020-05-15 to 2020-05-25"),
        ("It began just after midnight on 2 May 1666.", "began", "1666-05-02"),
        ("He died less than ten days after he fell on 1 May 1976.", "died", TEN_DAYS),
        ("He won in 1995, 1997 and again in 2003.", "won", "1995-01-01 to 2003-12-31"),
        ("You did not come on 21 January.", "come", "2024-01-21"),
        ("He was in Paris on 5 February 2021.", "was", "2021-02-05"),
        ("Hannibal crossed the Alps.", "crossed", "2024-03-14 or earlier"),
        ("1 May 2020\nWe dug the pond.\n\n9 May 2020\nWe sold the car.", "sold", "2020-05-09"),
        ("The van crashed on 2 May 2020. The driver climbed out.", "climbed", "2020-05-02"),
        ("Mill closes\n\nThe mill closed on Tuesday, its owner said.", "closes", "2024-03-12"),
    ],
)
def test_an_event_gets_the_date_that_the_text_gives(text, word, expected):
    assert when(text, word) == expected


def test_what_is_past_does_not_take_a_time_that_is_to_come():
    assert when("We booked a table on Friday of next week.", "booked").startswith(DATE)
    assert when("He died on 3 May 2025.", "died") == "2025-05-03"


def test_nothing_happens_on_the_day_that_was_given_up():
    assert "04-04" not in when("The hearing was postponed from 4 April to 9 May.", "hearing")


def test_a_biographys_opening_dates_the_birth_and_the_death():
    opening = "Ann Ames (12 May 1891 – 3 August 1967) was an engineer. She was born in Leeds."
    assert when(opening, "born") == "1891-05-12"
    assert when(f"{opening} She died in Bath.", "died") == "1967-08-03"
    assert when(f"{opening} She died, and was buried on 8 August.", "died") == "1967-08-03"
    assert when(f"{opening} Her father died in Bath.", "died") != "1967-08-03"


def test_a_sentence_that_only_gives_the_date_has_no_event():
    assert temporal.annotate("It was 3 May 2020. Today is Thursday.", DATE).events == []


def test_a_plan_is_not_made_at_the_time_that_it_is_for():
    text = "It will close in May, and plans to open a museum in 2026."
    assert when(text, "open") == "2026"
    assert "2026" not in when(text, "plans")


@pytest.mark.parametrize(
    "quoted",
    [
        "On 3 March 2024, Ann wrote:\n> I am writing to complain. I will call you.",
        "From: Ann\nSent: 3 March 2024 16:52\n\nI am writing to complain. I will call you.",
    ],
)
def test_a_quoted_message_has_its_own_today(quoted):
    text = f"I have paid it.\n\n{quoted}"
    assert when(text, "writing") == "2024-03-03"
    assert when(text, "call") == "2024-03-03 or later"


def test_a_message_of_an_unknown_day_does_not_take_the_texts_date():
    text = "I paid it yesterday.\n\nFrom: Ann\nDate: unknown\n\nI am writing to complain."
    assert when(text, "writing") == ""


def test_a_reply_below_a_quotation_has_the_texts_date():
    text = "On 3 March 2024, Ann wrote:\n> I am writing to complain.\n\nI will call you."
    assert when(text, "call") == "2024-03-14 or later"


def test_a_past_event_is_not_after_the_texts_date():
    assert when("The firm hired ten people this year.", "hired") == "2024-01-01 to 2024-03-14"


def test_an_event_has_its_basis_anchor_and_confidence():
    timeline = temporal.annotate("The van crashed on 2 May 2020. The driver climbed out.", DATE)
    crashed = event(timeline, "crashed")
    climbed = event(timeline, "climbed")
    assert crashed.basis == "stated"
    assert climbed.basis == "inferred"
    assert timeline.document.words(climbed.anchor) == "2 May 2020"
    assert 0.5 < climbed.confidence < crashed.confidence <= 1
    assert timeline.sentence(climbed.id) == "The driver climbed out."


def test_an_offset_from_an_event_with_no_date_is_not_stated():
    text = "She won a medal in 1971. Her papers were donated a year after her death."
    timeline = temporal.annotate(text, DATE)
    assert event(timeline, "donated").basis != "stated"


def test_an_event_that_nothing_dates_has_no_basis():
    timeline = temporal.annotate("She resigned.")
    assert timeline.basis("e1") == ""
    assert timeline.document.events[0].anchor is None
    assert not any(timeline.bounds("e1"))


def test_a_time_without_a_value_keeps_its_event_from_the_narratives():
    text = "The case opened on 1 May 2019. The judge ruled on 03/04/2021."
    assert not when(text, "ruled").startswith("2019-05-01")


def test_json_keeps_the_dates_and_how_they_were_found():
    timeline = temporal.annotate(STORY, "2013-03-22")
    data = json.loads(temporal.to_json(timeline))
    again = temporal.from_data(data)
    assert temporal.to_data(again) == data
    for one in timeline.events:
        assert again.bounds(one.id) == timeline.bounds(one.id)


def test_a_text_in_several_worlds_still_has_its_stated_dates(monkeypatch):
    text = " ".join(f"She won in {year}." for year in range(1950, 1990))
    monkeypatch.setattr(dater, "_WORLD_SIZE", 7)
    timeline = temporal.annotate(text, DATE)
    assert [str(timeline.bounds(one.id)) for one in timeline.events] == [
        str(year) for year in range(1950, 1990)
    ]


PIECES = [
    "he left", "she had resigned", "the attack", "will open", "after", "before", "and", ",", ".",
    "two days", "in 1990", "since 2001", "on Monday", "at 14:02 UTC", "until 300 BC", "\n\n", "(",
    '"', "from", "to", "3 hours", "PT", "next year", "which", "said", "within a week of",
    "a few days earlier", "weeks later", "the year ended", "for 0 days", "prior to", "by",
]  # fmt: skip


@pytest.mark.parametrize("seed", range(8))
def test_any_jumble_is_dated_consistently_and_alike_alone_or_in_a_batch(seed):
    rng = random.Random(seed)
    texts = [" ".join(rng.choices(PIECES, k=rng.randrange(40))) for _ in range(12)]
    days = [rng.choice([DATE, None, "2024-03-14T10:00-08:00"]) for _ in texts]
    for text, day, timeline in zip(texts, days, temporal.annotate_many(texts, days), strict=True):
        assert not is_contradictory(timeline.document)
        assert timeline.document.limits == temporal.annotate(text, day).document.limits


def test_a_model_learns_the_habit_of_its_lessons():
    """These take the next time, which the shipped model would not."""

    def analysis(year):
        text = f"It opened in {year}. She resigned. It closed in {year + 20}."
        return Analysis.of(temporal.find_mentions(text, DATE))

    def whole(year):
        return Stretch(dates.moment_at(year), dates.moment_at(year + 1))

    years = range(1900, 1930)
    lessons = [Lesson(analysis(year), {"e2": Truth(whole(year + 20))}) for year in years]
    (dated,) = dater.Dater.train(lessons, l2=0.1).date_all([Outline(analysis(1960))])
    assert dated.limits["e2"] == whole(1980)
