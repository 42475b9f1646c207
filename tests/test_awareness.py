"""The scorer of temporal awareness counts as TempEval-3's does."""

import awareness
import pytest

from tests.links.samples import graph

CHAIN = [("e0", "e1", "BEFORE"), ("e1", "e2", "BEFORE")]
SHORTCUT = ("e0", "e2", "BEFORE")


@pytest.mark.parametrize(
    ("gold", "ours", "precision", "recall"),
    [
        (CHAIN, [("e1", "e0", "AFTER"), ("e2", "e1", "AFTER")], 1, 1),
        (CHAIN, [SHORTCUT], 1, 0),
        ([SHORTCUT], CHAIN, 0, 1),
        ([*CHAIN, SHORTCUT], CHAIN[:1], 1, 1 / 2),
        ([SHORTCUT, *CHAIN], CHAIN[:1], 1, 1 / 3),
        (CHAIN, [*CHAIN, ("e0", "e2", "AFTER")], 2 / 3, 1),
        (CHAIN, [*CHAIN, ("e0", "e2", "VAGUE")], 1, 1),
        ([("e0", "e1", "DURING")], [("e0", "e1", "SIMULTANEOUS")], 1, 1),
        ([("e0", "e1", "IDENTITY")], [("e0", "e1", "INCLUDES")], 0, 0),
        ([("e0", "e1", "IBEFORE")], CHAIN[:1], 0, 0),
    ],
)
def test_each_side_is_judged_by_what_the_other_implies(gold, ours, precision, recall):
    found = awareness.tally([graph(3, gold)], [graph(3, ours)]).figures()
    assert found[0] == pytest.approx(precision)
    assert found[1] == pytest.approx(recall)
