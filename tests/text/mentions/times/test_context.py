"""Times whose neighbours change what they mean. The date is Thursday, 14 March 2024."""

import pytest

import temporal

DATE = "2024-03-14"


def values(text, date=DATE):
    return [time.value for time in temporal.find_mentions(text, date).times]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It was built in the 12th and 13th centuries.", ["11", "12"]),
        ("Between the 3rd and 5th centuries it grew.", ["02", "04"]),
        ("It grew in the second and third centuries.", ["01", "02"]),
        ("It grew in the 4th, 3rd and 2nd centuries BC.", ["BC03", "BC02", "BC01"]),
        ("Fire broke out on the 2nd and 3rd floors.", []),
        ("They finished 2nd and 3rd.", []),
        ("He led the 1st, 2nd and 5th Divisions.", []),
        ("Sales fell in the first and second quarters of 2020.", ["2020-Q1", "2020-Q2"]),
        ("Sales fell in the 2nd and 3rd quarters of 2020.", ["2020-Q2", "2020-Q3"]),
        ("It grew in the 1860s and '70s.", ["186", "187"]),
        ("It rained on the 11th and 12th.", ["2024-03-11", "2024-03-12"]),
    ],
)
def test_ordinals_share_a_later_noun(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('He recorded his first album, "Midnight in June," in 1959.', ["1959"]),
        ("She wrote “A Week in December” in 2009.", ["2009"]),
        ('"Yesterday" was released in 1965.', ["1965"]),
        ("He recorded the album Midnight in June in 1959.", ["1959"]),
        ("She directed The Day After Tomorrow in 2004.", ["2004"]),
        ("He starred in the film Saturday Night Fever.", []),
        ("He released the album Harbour Lights in February.", ["2024-02"]),
        ('"Tomorrow," he said.', ["2024-03-15"]),
        ('She said, "Tomorrow."', ["2024-03-15"]),
        ("She met Ann Moss Tuesday.", ["2024-03-12"]),
        ("Council Votes Today On New Budget", ["2024-03-14"]),
    ],
)
def test_a_title_has_no_times(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The factory closed a week ago last Friday.", ["2024-03-01"]),
        ("It will close a week on Friday.", ["2024-03-22"]),
        ("We meet a week on Friday at 3pm.", ["2024-03-22", "2024-03-22T15:00"]),
        ("It will close Friday week.", ["2024-03-22"]),
        ("It will close two weeks from Monday.", ["2024-04-01"]),
        ("It closed a year ago today.", ["2023-03-14"]),
        ("It closed two weeks ago yesterday.", ["2024-02-28"]),
        ("It will close a week tomorrow.", ["2024-03-22"]),
        ("It will close a week from today.", ["2024-03-21"]),
        ("It closed a week ago on Friday.", ["XXXX-XX-XX"]),
        ("It will close for two weeks from Monday.", ["P2W", "2024-03-18"]),
        ("He was jailed for two weeks on Monday.", ["P2W", "2024-03-11"]),
    ],
)
def test_a_length_counts_from_the_day_after_it(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    ("sentence", "value"),
    [
        ("Norvik is scheduled to report results on Feb. 9.", "2021-02-09"),
        ("Norvik will report results on Feb. 9.", "2021-02-09"),
        ("The results are due on Feb. 9.", "2021-02-09"),
        ("It will then be pulled down in February.", "2022-02"),
    ],
)
def test_a_coming_date_is_the_next_one_unless_it_is_in_a_sequence(sentence, value):
    text = f"Workers accepted a pay freeze in April.\n\nThe plant will close in June. {sentence}"
    assert values(text, "2021-01-05")[-1] == value


@pytest.mark.parametrize(
    ("title", "week"),
    [
        ("Minutes of the meeting held on 12 March 2024", "2024-W10"),
        ("Oak Council\nMinutes of a meeting held on 12 March 2024 at 7pm in the hall", "2024-W10"),
        ("Notes from call, 12 March 2024", "2024-W10"),
        ("Board meeting - 12 March 2024", "2024-W10"),
        ("Board meeting - 28 March 2024", "2024-W11"),
        ("We missed the meeting on 12 March 2024.", "2024-W11"),
    ],
)
def test_minutes_speak_from_the_day_in_their_title(title, week):
    text = f"{title}\n\nCllr Moss reported that the swings had been repaired last week."
    assert values(text, "2024-03-20")[-1] == week


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("He pledged to hand over power in January.", "2017-01"),
        ("They agreed to hold elections in March.", "2017-03"),
        ("She is expected to resign in October.", "2017-10"),
        ("He was due to stand trial in February.", "2017-02"),
        ("In November he promised to pay in October.", "2017-10"),
        ("The firm agreed to buy its rival in March.", "2016-03"),
        ("He agreed to resign on Thursday.", "2016-12-01"),
        ("The loss was due to a strike in March.", "2016-03"),
    ],
)
def test_what_is_promised_or_planned_lies_ahead(text, value):
    assert values(text, "2016-12-03")[-1] == value


@pytest.mark.parametrize(
    ("step", "value", "mod"),
    [
        ("41 minutes later", "1976-06-01", None),
        ("ten hours later", "1976-06-01", "AFTER"),
        ("30 hours later", "1976-06-02", "AFTER"),
        ("less than a year later", "1976-06-01", "AFTER"),
        ("less than a month later", "1976-06-01", "AFTER"),
        ("less than 30 days later", "1976-07-01", "APPROX"),
        ("nearly a year later", "1977", "APPROX"),
    ],
)
def test_a_step_that_cannot_be_counted_stays_by_its_reference(step, value, mod):
    time = temporal.find_mentions(f"The dam opened on 1 June 1976. It failed {step}.", DATE).times[
        1
    ]
    assert time.value == value
    assert time.mod == mod


def test_each_depth_of_a_thread_keeps_its_own_heading():
    long_line = "The pump is old and loud and it leaks. " * 8
    thread = (
        "On 8 March 2024, Ann wrote:\n"
        "> On 1 March 2024, Bob wrote:\n"
        f"> > {long_line}I called yesterday.\n"
        ">\n"
        f"> {long_line}I called yesterday.\n"
        "\n"
        "I called yesterday.\n"
    )
    assert values(thread)[2:] == ["2024-02-29", "2024-03-07", "2024-03-13"]
