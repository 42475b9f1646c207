"""Which day a time takes as its today, and when it leaves that day for the story's."""

import pytest

import temporal
from temporal.facts import Tokens
from temporal.mentions.times import references
from temporal.mentions.times.reading import Reading
from tests.text.mentions.times.test_grammar import DATE, last_options

FORWARDED = (
    "It came yesterday.\n\nFrom: Ann Lee\nSent: Tuesday, January 19, 2021 9:30 AM\nTo: Bo\n\n"
)
QUOTED = "It came yesterday.\n\nOn 19 January 2021, Ann Lee wrote:\n> "


def values(text, date=DATE):
    return [time.value for time in temporal.find_mentions(text, date).times]


@pytest.mark.parametrize("header", [FORWARDED, QUOTED])
@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("We mended it last October.", "2020-10"),
        ("I paid him last month.", "2020-12"),
        ("We bought it two years ago.", "2019"),
        ("The roof collapsed on 9 March.", "2020-03-09"),
        ("We will meet on 9 March.", "2021-03-09"),
    ],
)
def test_a_message_has_its_own_today(header, words, value):
    assert last_options(header + words) == {value}


def test_the_reply_under_a_quotation_has_the_documents_today():
    assert values(QUOTED + "Is it paid?\n\nI paid him last month.")[-1] == "2024-05"


def test_the_date_of_an_announced_event_is_no_today():
    assert "2024-05" in last_options("Party\nDate: 9 August 2024\n\nWe booked it last month.")


@pytest.mark.parametrize("headline", ["", "Boss arrested over deaths\n"])
@pytest.mark.parametrize("date", [None, "2021-09-16", DATE])
def test_a_dateline_is_the_texts_today(headline, date):
    story = "Police arrested him on Tuesday. The car park collapsed on 9 March."
    text = f"{headline}Easton Courier, 16 September 2021\n\n{story}"
    assert values(text, date)[1:] == ["2021-09-14", "2021-03-09"]


def test_the_date_of_a_battle_is_no_dateline():
    text = "Battle of Hastings, 14 October 1066\n\nHe was crowned on 25 December."
    assert "1066-12-25" in last_options(text)


@pytest.mark.parametrize(
    "words", ["He deleted emails on 10 August.", "On 10 August he deleted emails."]
)
def test_what_happened_is_not_after_today(words):
    assert last_options(f"They raided it on 3 May 2024. {words}") == {"2023-08-10"}


@pytest.mark.parametrize("words", ["She booked a table on", "They postponed it until"])
def test_what_was_arranged_may_be_after_today(words):
    assert "2024-08-10" in last_options(f"{words} 10 August.")


@pytest.mark.parametrize(
    "text",
    [
        "The army landed in January 1945. It rested. The city fell in March.",
        "I read it yesterday. They landed in January 1945 and seized the city in March.",
    ],
)
def test_an_old_story_does_not_take_the_documents_year(text):
    assert last_options(text) <= {"1944-03", "1945-03"}
    assert values(text)[-1] == "1945-03"


def test_a_history_does_not_open_in_the_documents_year():
    text = "On 12 April the king died. The army had landed in 1944. It left in January 1945."
    assert values(text)[0] in ("XXXX-04-12", "1944-04-12", "1945-04-12")


@pytest.mark.parametrize(
    "text",
    [
        "Born in 1931, she died on 3 May.",
        "She was born in June 1931 and died on 3 May.",
        "On 3 May we reviewed the 1962 lease.",
    ],
)
def test_an_old_year_does_not_make_a_history(text):
    assert "2024-05-03" in values(text)


def test_a_statement_in_a_report_is_not_in_the_week_of_an_older_event():
    text = "They met on 12 March. She resigned last week. It was wrong, a lawyer said on Thursday."
    assert min(last_options(text)) > "2024-05"
    assert values(text)[-1] == "2024-06-13"


@pytest.mark.parametrize(
    ("period", "step", "value", "mod"),
    [
        ("1951", "Six months later", "1951", "AFTER"),
        ("1951", "Eighteen months later", "1952", "AFTER"),
        ("1951", "Six months earlier", "1951", "BEFORE"),
        ("1951", "Two days later", "1951", None),
        ("March 1951", "Six weeks later", "1951-04", "AFTER"),
    ],
)
def test_a_step_counts_from_a_coarser_time(period, step, value, mod):
    text = f"She married on 4 June 1920. Her husband died in {period}. {step} she retired."
    time = temporal.find_mentions(text, DATE).times[-1]
    assert time.value == value
    assert time.mod == mod
    assert time.anchor == "t2"


def test_a_step_does_not_count_from_a_year_in_passing():
    text = "On 3 May 1940 they took a fort that was built in 1850. Two days later they left."
    assert values(text)[-1] == "1940-05-05"


def test_a_ranges_end_follows_a_start_that_got_its_year_late():
    reading = Reading.of(Tokens.of("It was cleared between 4 and 22 April."), [], DATE)
    found = ["2022-04-04", None]
    (choice,) = references.tied_choices(reading, 1, found)
    assert references.chosen_value(reading, 1, choice, found) == "2022-04-22"


def test_the_ends_of_a_range_share_their_year():
    text = "The trial opened on 3 October. The site was cleared between 4 and 22 April."
    assert values(text, "2022-12-17")[1:] == ["2022-04-04", "2022-04-22"]
