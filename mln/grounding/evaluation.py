"""An expression at many bindings at once: a literal for each, with gates where evidence ends."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mln.grounding import guards, joins
from mln.language import logic
from mln.network.atoms import AtomTable
from mln.network.bindings import Bindings
from mln.network.circuit import TRUE, CircuitBuilder, constant
from mln.support.arrays import NO_INTS, Bools, Ints, distinct_rows
from mln.support.deadline import Deadline
from mln.support.errors import Location, TooLargeError

MAX_QUANTIFIED = 50_000_000
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_PARENT = "#"  # a column that no variable can be named like


@dataclass(frozen=True)
class Evaluator:
    atoms: AtomTable
    builder: CircuitBuilder
    at: Location  # of the formula, for messages
    deadline: Deadline
    certain: frozenset[logic.Atom] = frozenset()  # the join has already found these to be true

    def violations(self, body: logic.Expression, rows: Bindings) -> Ints:
        """For each row, one or two literals that exclude each other, and say that `body` is false.

        An equivalence is split into its two ways of failing, which keeps the gates flat.
        """
        columns, ways = [], [[np.full(rows.size, TRUE)]]
        for part, truth in logic.conjuncts(body, False):
            if isinstance(part, logic.Connective) and part.operator == "<=>" and len(ways) == 1:
                left, right = (self.literals(operand, rows) for operand in part.operands)
                right = right ^ (not truth)
                ways = [[left, right], [left ^ 1, right ^ 1]]
            elif not (truth and part in self.certain):
                columns.append(self.literals(part, rows) ^ (not truth))
        return np.column_stack([self.builder.conjoin(*columns, *way) for way in ways])

    def literals(self, expression: logic.Expression, rows: Bindings) -> Ints:
        match expression:
            case logic.Atom(predicate, terms):
                return self.atoms.possible[predicate](rows.matrix(terms, self.atoms))
            case logic.Comparison():
                return constant(self.compare(expression, rows))
            case logic.Not(body):
                return self.literals(body, rows) ^ 1
            case logic.Quantified():
                return self.count(expression, rows)
            case logic.Connective("<=>", operands):
                left, right = (self.literals(operand, rows) for operand in operands)
                conjoin = self.builder.conjoin
                return conjoin(conjoin(left, right ^ 1) ^ 1, conjoin(left ^ 1, right) ^ 1)
            case logic.Connective(connective):
                is_and = connective == "^"
                parts = logic.conjuncts(expression, is_and)
                columns = (self.literals(part, rows) ^ (not truth) for part, truth in parts)
                return self.builder.conjoin(*columns) ^ (not is_and)

    def compare(self, comparison: logic.Comparison, rows: Bindings) -> Bools:
        sides: list[Any]
        if comparison.operator not in ("=", "!="):
            sides = [
                self.atoms.integers(rows.columns[term.name], self.at)
                if isinstance(term, logic.Variable)
                else float(term.name)
                for term in comparison.terms
            ]
        elif logic.free_variables(comparison):
            sides = list(rows.matrix(comparison.terms, self.atoms).T)
        else:
            sides = [term.name for term in comparison.terms]
        return np.broadcast_to(OPERATORS[comparison.operator](*sides), rows.size)

    def count(self, quantified: logic.Quantified, rows: Bindings) -> Ints:
        """Every quantifier counts: FORALL says that there is no counterexample."""
        free = {variable.name: variable for variable in logic.free_variables(quantified)}
        contexts, context_of = distinct_rows(rows.matrix(list(free.values()), self.atoms))
        size = len(contexts)
        start = Bindings(
            size, {**dict(zip(free, contexts.T, strict=True)), _PARENT: np.arange(size)}
        )
        row, literals = self.instances(quantified, start)

        def at_least(need: int) -> Ints:
            return self.builder.at_least(need, row, literals, size)

        count = quantified.count or 0
        match quantified.kind:
            case "EXIST":
                result = at_least(1)
            case "ATLEAST":
                result = at_least(count)
            case "FORALL" | "ATMOST":
                result = at_least(count + 1) ^ 1
            case _:
                result = self.builder.conjoin(at_least(count), at_least(count + 1) ^ 1)
        return result[context_of]

    def instances(self, quantified: logic.Quantified, start: Bindings) -> tuple[Ints, Ints]:
        """The literals that a quantifier counts, with the row of `start` that each belongs to."""
        body = logic.Not(quantified.body) if quantified.kind == "FORALL" else quantified.body
        needed = guards.both(
            guards.guards(body, True), guards.candidates(body, self.atoms.program.predicates)
        )
        sample = list(joins.join(self.atoms, needed, quantified.bound, start, sample=True))
        if (size := joins.estimate(sample)) > MAX_QUANTIFIED:
            cause = f"a quantifier here has about {size:,} terms; the limit is {MAX_QUANTIFIED:,}"
            raise TooLargeError(cause, self.at)
        chunks = (
            sample
            if joins.is_whole(sample)
            else joins.join(self.atoms, needed, quantified.bound, start)
        )
        parents, literals = [NO_INTS], [NO_INTS]
        for rows in chunks:
            self.deadline.check(f"grounding {self.at}")
            parents.append(rows.columns[_PARENT])
            literals.append(self.literals(body, rows))
        return np.concatenate(parents), np.concatenate(literals)
