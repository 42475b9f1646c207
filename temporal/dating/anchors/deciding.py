"""From the roles' probabilities to one answer for each event: the most useful that is likely true.

A date that the sentence most likely states is the answer. Otherwise each candidate is judged
against each likely option, as if that were all that the text supports. So options with the same
days pool their probabilities, and a wider answer wins if the narrow ones are too doubtful:

    LAST1     within May 1910       .4
    BETWEEN   May 1910 to 1911      .4      the answer, since it holds both
    NONE                            .2
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from temporal.algebra.dates import DAY, FAR_FUTURE, FAR_PAST
from temporal.dating.anchors.roles import NO_PHRASE, STATING
from temporal.dating.anchors.stretches import Stretch
from temporal.dating.anchors.world import OptionTable
from temporal.support.arrays import Floats, Ints

_LIKELIEST = 6  # options that are weighed

# These were chosen on development data. A list has an entry for a stretch that is closed, one that
# is open at one end, and one that is open at both.
_WORTH_IF_EQUAL = [1.0, 0.6, 0.2]  # to what the text supports
_WORTH_IF_NARROW = 0.8  # about as narrow as that
_WORTH_IF_WIDER = [0.2, 0.1, 0.0]
_WORTH_IF_FALSE = -0.8
_TRUE_IF_PART = [0.9, 0.3, 0.3]  # the chance that an answer is true, if it is only a part of that


class Answer(NamedTuple):
    stretch: Stretch
    role: str  # one that states it, or else the likeliest that gives it or lies within it
    phrase: int | None  # the one that this role rests on
    is_stated: bool
    chance: float  # that it is true


class _Stretches(NamedTuple):
    start: Ints
    end: Ints

    def at(self, *index: object) -> "_Stretches":
        return _Stretches(self.start[index], self.end[index])  # type: ignore[index]

    def open_ends(self) -> Ints:
        return (self.start == FAR_PAST).astype(np.int64) + (self.end == FAR_FUTURE)


def decide(probabilities: Floats, options: OptionTable, names: Sequence[str]) -> list[Answer]:
    """`probabilities` has a row for each event, and a column for each role that `names` has."""
    events = np.arange(len(probabilities))
    roles = np.argsort(-probabilities, axis=1, kind="stable")[:, :_LIKELIEST]
    chances = probabilities[events[:, None], roles]
    likely = _Stretches(options.start, options.end).at(events[:, None], roles)
    states = np.isin(names, STATING)[roles] & (chances > 0)

    candidates = _candidates(likely)
    truth, worth = _judged(candidates.at(..., None), likely.at(slice(None), None))
    expected = ((truth * worth + (1 - truth) * _WORTH_IF_FALSE) * chances[:, None]).sum(axis=2)
    is_like_the_first = (likely.start == likely.start[:, :1]) & (likely.end == likely.end[:, :1])
    is_surely_stated = (states & is_like_the_first).any(axis=1)
    is_surely_stated &= (chances * is_like_the_first).sum(axis=1) >= 0.5
    best = np.where(is_surely_stated, 0, expected.argmax(axis=1))
    chance = (truth[events, best] * chances).sum(axis=1)

    answer = candidates.at(events, best, None)
    is_held = (answer.start <= likely.start) & (likely.end <= answer.end)
    is_equal = (answer.start == likely.start) & (likely.end == answer.end)
    place = (is_held.astype(int) + is_equal + (is_equal & states)).argmax(axis=1)
    role = roles[events, place]
    is_stated = (is_equal & states).any(axis=1)
    columns = (*answer, role, options.phrase[events, role], is_stated, chance)
    return [
        Answer(Stretch(start, end), names[role], phrase if phrase > NO_PHRASE else None, *rest)
        for start, end, role, phrase, *rest in zip(
            *(c.ravel().tolist() for c in columns), strict=True
        )
    ]


def _candidates(likely: _Stretches) -> _Stretches:
    """Each option, each together with the likeliest, and silence."""
    start, end = likely
    column = np.ones((len(start), 1), np.int64)
    return _Stretches(
        np.hstack([start, np.minimum(start, start[:, :1]), FAR_PAST * column]),
        np.hstack([end, np.maximum(end, end[:, :1]), FAR_FUTURE * column]),
    )


def _judged(answer: _Stretches, supported: _Stretches) -> tuple[Floats, Floats]:
    """The chance that an answer is true, and what it is then worth."""
    holds = (answer.start <= supported.start) & (supported.end <= answer.end)
    meets = (answer.start < supported.end) & (supported.start < answer.end)
    truth = np.where(holds, 1.0, meets * np.take(_TRUE_IF_PART, supported.open_ends()))

    open_ends = answer.open_ends()
    is_equal = (answer.start == supported.start) & (answer.end == supported.end)
    longest = 2 * (supported.end - supported.start) + DAY
    is_narrow = (open_ends == 0) & (answer.end - answer.start <= longest)
    worth = np.where(is_narrow, _WORTH_IF_NARROW, np.take(_WORTH_IF_WIDER, open_ends))
    return truth, np.where(is_equal, np.take(_WORTH_IF_EQUAL, open_ends), worth)
