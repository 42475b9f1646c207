"""What English settles, whatever the model has learned. The date is Friday, 14 June 2024."""

import pytest

import temporal
from temporal.facts import Tokens
from temporal.mentions.times import references
from temporal.mentions.times.reading import Reading

DATE = "2024-06-14"


def last_options(text):
    """The values among which the model may choose for the text's last time."""
    events = temporal.find_mentions(text, DATE).events
    reading = Reading.of(Tokens.of(text), events, DATE)
    offers = references.offers(reading, lambda *time: references.first_guess(reading, *time))
    return {option.value for option in offers.options[len(reading.sites) - 1] if option.ways}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Ann joined in 2017. The club will meet again on 9 November.", "2024-11-09"),
        ("On Monday she said that the mill would close in December.", "2024-12"),
        ("It fell on 2 May 1940. On June 10 1940 it ran; two days later it hid.", "1940-06-12"),
        ("It has fallen since August.", "2023-08"),
        ("Dad arrives on Thursday.", "2024-06-20"),
        ("Leeds, who won the cup in 1972, travel to Hull on Tuesday.", "2024-06-18"),
        ("Her fever had resolved by Friday.", "2024-06-07"),
        ("[2024-03-05 17:40] ann: I will call tomorrow", "2024-03-06"),
        ("It crashed at 23:50 on 3 June 2024 and recovered at 00:20.", "2024-06-04T00:20"),
    ],
)
def test_only_one_value_is_left(text, value):
    assert last_options(text) == {value}


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("The war began in March 1813. He was defeated in October.", "1812-10", "1813-10"),
        ("We landed on July 5, 2019. On the 10th we drove north.", "2019-06-10", "2019-07-10"),
        ("The king died in January 1936. That December his son left.", "1935-12", "1936-12"),
    ],
)
def test_a_story_does_not_step_back(text, wrong, right):
    assert wrong not in last_options(text)
    assert right in last_options(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("The war began in March 1813. He had fled in October.", "1812-10"),
        ("She will sue the firm that fired her in March.", "2024-03"),
        ("He will miss the final after a knock in March.", "2024-03"),
        ("In 1805 the army is in Ulm, and takes it. It will enter Linz on 3 May.", "1805-05-03"),
        ("They praised the visit on Tuesday.", "2024-06-11"),
        ("They watched Leeds play on Tuesday.", "2024-06-11"),
    ],
)
def test_the_past_stays_open_where_the_grammar_allows_it(text, value):
    assert value in last_options(text)


def test_a_bare_year_in_a_later_sentence_is_no_reference():
    times = temporal.find_mentions("The club met on 12 May. Ann joined in 2017.", DATE).times
    assert times[0].value == "2024-05-12"
