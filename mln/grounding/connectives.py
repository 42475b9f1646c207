"""A formula's connectives as gates, over many groundings at once."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from mln.language import logic
from mln.network.circuit import FALSE, TRUE, CircuitBuilder
from mln.support.arrays import Bools, Ints


@dataclass(frozen=True)
class Connectives:
    """`leaf` gives the literals of an atom, a comparison or a quantifier, by grounding."""

    builder: CircuitBuilder
    leaf: Callable[[logic.Expression], Ints]
    size: int

    def literals(self, expression: logic.Expression) -> Ints:
        conjoin = self.builder.conjoin
        match expression:
            case logic.Not(body):
                return self.literals(body) ^ 1
            case logic.Connective("<=>", operands):
                left, right = map(self.literals, operands)
                return conjoin(conjoin(left, right ^ 1) ^ 1, conjoin(left ^ 1, right) ^ 1)
            case logic.Connective(operator):
                is_and = operator == "^"
                parts = logic.conjuncts(expression, is_and)
                columns = (self.literals(part) ^ (not truth) for part, truth in parts)
                return conjoin(*columns) ^ (not is_and)
        return self.leaf(expression)

    def violations(self, body: logic.Expression, certain: Collection[logic.Atom] = ()) -> Ints:
        """For each grounding, one or two literals that exclude each other and say that it is false.

        An equivalence is split into its two ways of failing, which keeps the gates flat. The
        `certain` atoms are known to be true.
        """
        columns = []
        ways = [[np.full(self.size, TRUE)]]
        for part, truth in logic.conjuncts(body, False):
            if isinstance(part, logic.Connective) and part.operator == "<=>" and len(ways) == 1:
                left, right = map(self.literals, part.operands)
                right = right ^ (not truth)
                ways = [[left, right], [left ^ 1, right ^ 1]]
            elif not (truth and part in certain):
                columns.append(self.literals(part) ^ (not truth))
        return np.column_stack([self.builder.conjoin(*columns, *way) for way in ways])


def is_undecided(violations: Ints) -> Bools:
    """Which of those groundings depend on the hidden atoms."""
    if violations.shape[1] == 1:
        return violations[:, 0] >= 0
    one, other = violations.T
    never = (one == FALSE) & (other == FALSE)
    always = (one == TRUE) | (other == TRUE) | (one == other ^ 1)
    return np.asarray(~(never | always))
