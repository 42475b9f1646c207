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
from temporal.support.arrays import Bools, Floats, Ints

_LIKELIEST = 6  # options that are weighed
_SUREST = 0.99  # the options themselves can be misread

# These were chosen on development data. Neighbours tend to err together, so the probabilities are
# flattened by a power when answers are compared.
_FLATTENING = 0.8
# A list has an entry for a stretch that is closed, open at one end, and open at both.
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

    def holds(self, other: "_Stretches") -> Bools:
        return (self.start <= other.start) & (other.end <= self.end)

    def equals(self, other: "_Stretches") -> Bools:
        return np.asarray((self.start == other.start) & (self.end == other.end))


def decide(probabilities: Floats, options: OptionTable, names: Sequence[str]) -> list[Answer]:
    """`probabilities` has a row for each event, and a column for each role that `names` has."""
    events = np.arange(len(probabilities))
    roles = np.argsort(-probabilities, axis=1, kind="stable")[:, :_LIKELIEST]
    chances = probabilities[events[:, None], roles]
    likely = _Stretches(options.start, options.end).at(events[:, None], roles)
    states = np.isin(names, STATING)[roles] & (chances > 0)
    answer, chance = _best(likely, chances, states)

    is_equal = answer.equals(likely)
    is_stated = is_equal & states
    merit = answer.holds(likely).astype(int) + is_equal + is_stated
    role = roles[events, merit.argmax(axis=1)]
    columns = (*answer, role, options.phrase[events, role], is_stated.any(axis=1), chance)
    rows = zip(*(column.ravel().tolist() for column in columns), strict=True)
    return [
        Answer(Stretch(start, end), names[role], phrase if phrase > NO_PHRASE else None, *rest)
        for start, end, role, phrase, *rest in rows
    ]


def _best(likely: _Stretches, chances: Floats, states: Bools) -> tuple[_Stretches, Floats]:
    """Each event's answer, as a column, and the chance that it is true."""
    events = np.arange(len(chances))
    candidates = _candidates(likely)
    truth, worth = _judged(candidates.at(..., None), likely.at(slice(None), None))
    gains = truth * worth + (1 - truth) * _WORTH_IF_FALSE
    best = (gains * chances[:, None] ** _FLATTENING).sum(axis=2).argmax(axis=1)

    is_like_the_first = likely.equals(likely.at(events, 0, None))
    is_first_stated = (states & is_like_the_first).any(axis=1)
    is_first_likely = (chances * is_like_the_first).sum(axis=1) >= 0.5
    best[is_first_stated & is_first_likely] = 0

    chance = (truth[events, best] * chances).sum(axis=1)
    return candidates.at(events, best, None), np.minimum(chance, _SUREST)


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
    meets = (answer.start < supported.end) & (supported.start < answer.end)
    if_part = meets * np.take(_TRUE_IF_PART, supported.open_ends())
    truth = np.where(answer.holds(supported), 1.0, if_part)

    open_ends = answer.open_ends()
    is_equal = answer.equals(supported)
    longest = 2 * (supported.end - supported.start) + DAY
    is_narrow = (open_ends == 0) & (answer.end - answer.start <= longest)
    worth = np.where(is_narrow, _WORTH_IF_NARROW, np.take(_WORTH_IF_WIDER, open_ends))
    return truth, np.where(is_equal, np.take(_WORTH_IF_EQUAL, open_ends), worth)
