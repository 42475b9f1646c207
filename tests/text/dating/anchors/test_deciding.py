import numpy as np
import pytest

from temporal.algebra.dates import DAY, FAR_FUTURE, FAR_PAST
from temporal.dating.anchors.deciding import decide
from temporal.dating.anchors.world import OptionTable

OPTIONS = {  # a start, an end and a phrase
    "OWN1": (50 * DAY, 51 * DAY, 2),
    "LAST1": (10 * DAY, 11 * DAY, 0),
    "LEAD": (10 * DAY, 11 * DAY, 0),
    "NEXT": (90 * DAY, 91 * DAY, 1),
    "BETWEEN": (10 * DAY, 91 * DAY, 0),
    "PAST": (FAR_PAST, 100 * DAY, -1),
    "NONE": (FAR_PAST, FAR_FUTURE, -1),
}


def answer(**chances):
    start, end, phrase = np.array(list(OPTIONS.values())).T[:, None]
    table = OptionTable(start, end, phrase, np.ones_like(start, bool))
    probabilities = np.array([[chances.get(role, 0.0) for role in OPTIONS]])
    (only,) = decide(probabilities, table, list(OPTIONS))
    return only


def test_a_likely_option_is_the_answer():
    found = answer(LAST1=0.9, NEXT=0.1)
    assert found.stretch == OPTIONS["LAST1"][:2]
    assert found.phrase == 0
    assert found.chance == pytest.approx(0.9)
    assert not found.is_stated


def test_roles_with_the_same_days_pool_their_probabilities():
    found = answer(LAST1=0.4, LEAD=0.4, NEXT=0.2)
    assert found.role == "LAST1"
    assert found.chance == pytest.approx(0.8)


def test_two_rivals_give_way_to_an_answer_that_holds_both():
    found = answer(LAST1=0.5, NEXT=0.5)
    assert found.stretch == (10 * DAY, 91 * DAY)
    assert found.chance == pytest.approx(0.99)


def test_a_date_that_is_likely_stated_is_not_widened():
    found = answer(OWN1=0.55, NEXT=0.45)
    assert found.stretch == OPTIONS["OWN1"][:2]
    assert found.is_stated


def test_nothing_is_said_of_an_event_that_likely_has_no_date():
    found = answer(NONE=0.7, LAST1=0.3)
    assert found.stretch == (FAR_PAST, FAR_FUTURE)
    assert found.phrase is None
