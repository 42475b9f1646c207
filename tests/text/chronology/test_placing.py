"""Rows keep their texts' order, as far as their dates allow."""

import itertools
import random

import pytest

import temporal
from temporal.chronology.placing import places
from temporal.reports.page.periods import years_of
from tests.text.chronology.samples import timeline

NIGHT = "{that night|2021-03-09TNI}"
DAY = "{9 March|2021-03-09}"
MONTH = "{March|2021-03}"


def words(chronology):
    return [row.lead.parts[1] for row in chronology.dated]


@pytest.mark.parametrize(("first", "second"), [(NIGHT, DAY), (DAY, MONTH), (MONTH, DAY)])
def test_rows_whose_dates_overlap_keep_their_texts_order(first, second):
    text = timeline(f"It [fell] on {first}. They [fled] on {second}.")
    assert words(temporal.merge([text])) == ["fell", "fled"]


def test_a_shared_row_keeps_its_place_in_each_text():
    one = timeline(f"Voss Hall [collapsed] on {DAY}. They [fled] on {DAY}.", "a")
    other = timeline(f"It [rained] on {NIGHT}. Voss Hall [collapsed] on {NIGHT}.", "b")
    assert words(temporal.merge([one, other])) == ["rained", "collapsed", "fled"]


def test_a_moved_row_does_not_split_the_pages_headings():
    text = f"It [fell] on {DAY}. They [fled] in {{2021|2021}}. It [sank] on {{then|2021-03-20}}."
    (year,) = years_of(temporal.merge([timeline(text)]).dated)
    assert [month.name for month in year.months] == ["March"]


@pytest.mark.parametrize("seed", range(5))
def test_dates_that_are_apart_stay_in_order_whatever_the_texts_say(seed):
    values = ["2021", "2021-03", "2021-04", "2021-03-09", "2021-03-09TNI", "2021-03-05", "2020"]
    text = timeline(" ".join(f"It [fell] in {{then|{value}}}." for value in values))
    leads = [row.lead for row in temporal.merge([text]).dated]
    shuffler = random.Random(seed)
    stories = [shuffler.sample(leads, len(leads)) for _ in range(2)]
    periods = [place.lead.period(None) for place in places(stories, None)]
    assert len(periods) == len(values)
    assert all(first.start < second.end for first, second in itertools.combinations(periods, 2))
