"""What the dates say of a label, against every way to place two mentions."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from temporal.algebra import dates
from temporal.consistency.points import Points
from temporal.dating.order import calendar
from temporal.dating.order.model import LABELS
from tests.links.samples import HOLDS, graph

YEARS = [(2000, 2000), (2001, 2001), (2000, 2001), (2001, 2002), (2000, 2002)]
STEPS = 4  # in a year


def limits(years):
    return dates.period(str(years[0])).start, dates.period(str(years[1])).end


def intervals(years):
    return list(itertools.combinations(range(STEPS * years[0], STEPS * (years[1] + 1) + 1), 2))


def check(document, ones, others):
    verdicts = calendar.verdicts(Points(document), np.array([[0, 1]]))
    for number, label in enumerate(LABELS[:-1]):
        truths = [HOLDS[label](one, other) for one in ones for other in others]
        assert verdicts.may_hold[0, number] == any(truths), label
        assert verdicts.holds[0, number] == all(truths), label


@pytest.mark.parametrize(("first", "second"), list(itertools.product(YEARS, repeat=2)))
def test_two_events_can_lie_anywhere_within_their_limits(first, second):
    document = replace(graph(2, []), limits={"e0": limits(first), "e1": limits(second)})
    check(document, intervals(first), intervals(second))


@pytest.mark.parametrize("years", YEARS)
def test_a_time_fills_its_period(years):
    document = replace(graph(1, [], ["2001"]), limits={"e0": limits(years)})
    check(document, intervals(years), [(STEPS * 2001, STEPS * 2002)])
