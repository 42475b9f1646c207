"""Learning what times lean on from their values."""

import pytest

from temporal import Document, Timex
from temporal.facts import Tokens
from temporal.mentions.times import Source, find_times, training
from temporal.mentions.times.reading import Reading

DATE = "2013-11-22"


def text(year):
    return f"We opened in April {year}. We closed in June."


def lesson(year, value):
    start = text(year).index("June")
    gold = Document(text(year), times=[Timex("t1", start, start + 4, value=value)], date=DATE)
    return training.Lesson(Reading.of(Tokens.of(gold.text), [], DATE), gold)


@pytest.mark.parametrize(("taught", "expected"), [("{year}-06", "1950-06"), ("2013-06", "2013-06")])
def test_a_model_leans_as_its_lessons_do(taught, expected):
    model = training.train([lesson(year, taught.format(year=year)) for year in range(1900, 1930)])
    (times,) = find_times([Source(Tokens.of(text(1950)), [], DATE, "text")], model)
    assert times[-1].value == expected
