"""From the roles' probabilities to one answer for each event: the most useful that is likely true.

Roles that give the same days pool their probabilities. If none is likely enough, a wider answer
that covers several is worth more:

    LAST1     within May 1910       .5
    BETWEEN   May 1910 to 1911      .3      the answer, since it holds both
    NONE                            .2
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from temporal.algebra.dates import DAY, FAR_FUTURE, FAR_PAST
from temporal.dating.anchors.stretches import Stretch
from temporal.dating.anchors.world import OptionTable
from temporal.support.arrays import Floats, Ints

_LIKELIEST = 6  # options that are weighed
# An answer's worth is 1 if it is about as narrow as the truth.
LOOSE = 0.2  # if it is true, but wider
ONE_SIDED = 0.1
FALSE = -0.5
NARROW = 0.8
EQ1 = 0.6
EQ2 = 0.2
# The chance that an answer is true, if the text supports only something wider.
OVERLAPPING = 0.8
INSIDE_AN_OPEN_ONE = 0.3
UNSUPPORTED = 0.3


class Answer(NamedTuple):
    stretch: Stretch
    role: str  # the likeliest of those that give it, or else of those that it holds
    phrase: int | None  # the one that this role rests on
    is_widened: bool
    chance: float  # that it is true


def decide(probabilities: Floats, options: OptionTable, names: Sequence[str]) -> list[Answer]:
    """`probabilities` has a row for each event, and a column for each role that `names` has."""
    starts, ends, phrases, _ = options
    roles = np.argsort(-probabilities, axis=1, kind="stable")[:, :_LIKELIEST]
    chances = np.take_along_axis(probabilities, roles, axis=1)
    chances /= chances.sum(axis=1, keepdims=True)
    start = np.take_along_axis(starts, roles, axis=1)
    end = np.take_along_axis(ends, roles, axis=1)

    # The answers to weigh: each option, each together with the likeliest, and silence.
    silence = np.ones((len(roles), 1), np.int64)
    low = np.hstack([start, np.minimum(start, start[:, :1]), FAR_PAST * silence])
    high = np.hstack([end, np.maximum(end, end[:, :1]), FAR_FUTURE * silence])
    truth, worth = _judged(low[:, :, None], high[:, :, None], start[:, None], end[:, None])
    expected = ((truth * worth + (1 - truth) * FALSE) * chances[:, None]).sum(axis=2)
    best = expected.argmax(axis=1)

    events = np.arange(len(roles))
    low, high = low[events, best], high[events, best]
    is_held = (low[:, None] <= start) & (end <= high[:, None])
    is_equal = (low[:, None] == start) & (end == high[:, None])
    is_widened = ~is_equal.any(axis=1)
    place = np.where(is_widened, is_held.argmax(axis=1), is_equal.argmax(axis=1))
    chance = (truth[events, best] * chances).sum(axis=1)
    role = roles[events, place]
    columns = (low, high, role, phrases[events, role], is_widened, chance)
    return [
        Answer(Stretch(first, last), names[its_role], None if phrase < 0 else phrase, wide, sure)
        for first, last, its_role, phrase, wide, sure in zip(
            *(c.tolist() for c in columns), strict=True
        )
    ]


def _judged(low: Ints, high: Ints, start: Ints, end: Ints) -> tuple[Floats, Floats]:
    """If the text supports `start` to `end`: the chance that an answer is true, and its worth."""
    open_ends = (start == FAR_PAST).astype(int) + (end == FAR_FUTURE)
    holds = (low <= start) & (end <= high)
    meets = (low < end) & (start < high)
    partly = np.array([OVERLAPPING, INSIDE_AN_OPEN_ONE, UNSUPPORTED])[open_ends]
    truth = np.where(holds, 1.0, meets * partly)

    own_open_ends = (low == FAR_PAST).astype(int) + (high == FAR_FUTURE)
    is_narrow = (own_open_ends == 0) & (high - low <= 2 * (end - start) + DAY)
    worth = np.where(is_narrow, NARROW, np.array([LOOSE, ONE_SIDED, 0.0])[own_open_ends])
    is_equal = (low == start) & (end == high)
    worth = np.where(is_equal, np.array([1.0, EQ1, EQ2])[own_open_ends], worth)
    return truth, worth
