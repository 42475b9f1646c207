"""Of some literals that cannot all be false, a part in which none can be left out.

Junker's QuickXplain finds it with about two solves for each literal that it keeps. Model rotation
(Marques-Silva and Lynce, 2011) spares most of those. A world in which only one of the literals
holds shows that this one is needed, and a world one step from it often shows the same of another.
So one solve explains a chain of a thousand implications.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from mln.network.circuit import holds
from mln.network.problem import Problem
from mln.solving import dispatch
from mln.solving.presolve import prune
from mln.support.arrays import NO_INTS, Ints, distinct, ranges
from mln.support.deadline import Deadline

_MOST_NEIGHBOURS = 50  # of a world, past which a solve is quicker than trying them
_TASK = "the hard formulas are unsatisfiable; narrowing down why"


def minimal_clash(base: Problem, literals: Ints, deadline: Deadline) -> list[int]:
    """The places of some literals that cannot all be false, though any fewer of them can."""
    search = _Search(base, literals, deadline)
    return sorted(_quick_explain(search.clash, NO_INTS, search.suspects, changed=False).tolist())


def _quick_explain(
    clash: Callable[[Ints], bool], kept: Ints, items: Ints, *, changed: bool
) -> Ints:
    """A minimal part of `items` that clashes, together with `kept`."""
    if changed and clash(kept):
        return NO_INTS
    if len(items) <= 1:
        return items
    first, second = np.array_split(items, 2)
    from_second = _quick_explain(clash, np.append(kept, first), second, changed=True)
    with_those = np.append(kept, from_second)
    from_first = _quick_explain(clash, with_those, first, changed=len(from_second) > 0)
    return np.append(from_first, from_second)


class _Search:
    """The `suspects` are the last places that clashed. Each question is about a part of those."""

    def __init__(self, base: Problem, literals: Ints, deadline: Deadline) -> None:
        self.suspects = np.arange(len(literals))
        self._base = base
        self._literals = literals
        self._deadline = deadline
        self._is_needed = np.zeros(len(literals), bool)

    def clash(self, places: Ints) -> bool:
        if np.count_nonzero(self._is_needed[places]) < np.count_nonzero(self._is_needed):
            return False
        values = self._world_without(places)
        if values is None:
            self.suspects = places
            return True
        self._rotate(values)
        return False

    def _world_without(self, places: Ints) -> Ints | None:
        """One in which none of these literals holds, if there is one."""
        problem = prune(self._base.charge(self._literals[places], math.inf))
        if problem.is_impossible:
            return None
        values = problem.cheapest_values
        is_tied = ~problem.is_alone
        values[is_tied] = dispatch.automatic(problem.part(is_tied), self._deadline).values
        if problem.cost(values) < math.inf:
            return values
        self._deadline.check(_TASK)
        return None

    def _rotate(self, start: Ints) -> None:
        """Mark the literals that this world, and those that follow from it, show to be needed."""
        literals = self._literals[self.suspects]
        waiting: deque[Iterable[Ints]] = deque([[start]])
        while waiting:
            self._deadline.check(_TASK)
            for values in waiting.popleft():
                truth = self._base.circuit.evaluate(self._base.starts + values)
                holding = self.suspects[holds(literals, truth)]
                if len(holding) == 1 and not self._is_needed[holding[0]]:
                    self._is_needed[holding] = True
                    waiting.append(self._neighbours(values, self._literals[holding]))

    def _neighbours(self, values: Ints, literals: Ints) -> Iterator[Ints]:
        """The worlds with another value for one variable that these literals read."""
        base = self._base
        variables = distinct(base.variable_of[base.circuit.inputs_under(literals)])
        slots = ranges(base.starts[variables], base.sizes[variables])
        if len(slots) > _MOST_NEIGHBOURS:
            return
        for slot in slots[base.unary[slots] < math.inf]:
            variable = base.variable_of[slot]
            value = slot - base.starts[variable]
            if value != values[variable]:
                changed = values.copy()
                changed[variable] = value
                yield changed
