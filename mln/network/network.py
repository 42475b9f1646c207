"""A `Network`: one world's ground formulas, which know their weights' places only."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mln.language.evidence import Evidence
from mln.language.program import Formula, Program
from mln.network.atoms import AtomTable
from mln.network.bindings import Bindings
from mln.network.circuit import Circuit, holds
from mln.network.costs import LARGEST_FLOAT_WEIGHT, Costs, exactly
from mln.network.factors import Features, LabelFactors, Penalties
from mln.network.problem import Problem, Tables
from mln.support.arrays import NO_INTS, Floats, Ints, distinct_rows
from mln.support.errors import Error


@dataclass(frozen=True, eq=False)
class HardFormulas:
    """Groundings of a hard formula, each with the literal that would break it."""

    formula: Formula
    rows: Bindings
    literals: Ints


@dataclass(frozen=True, eq=False)
class Network:
    atoms: AtomTable
    circuit: Circuit
    labelled: Sequence[LabelFactors]
    penalties: Sequence[Penalties]
    hard: Sequence[HardFormulas]
    lazy: Mapping[Formula, int]  # formulas left to cutting planes, each with its weight's place
    groundings: Sequence[int]  # by formula: those that the evidence leaves open (if lazy, about)

    @property
    def program(self) -> Program:
        return self.atoms.program

    @cached_property
    def forbidden(self) -> Ints:
        """The literals that no world may make true."""
        return np.concatenate([2 * self.atoms.forbidden, *(hard.literals for hard in self.hard)])

    @property
    def evidence(self) -> Evidence:
        """That it was grounded on, with the predicates that were opened for want of any."""
        return self.atoms.evidence

    def precise(self, weights: Floats) -> Costs:
        """The weights in a form that loses none of them in a sum: as they are, if none is large."""
        largest = abs(weights).max(initial=0)
        if largest * self._largest_scale <= LARGEST_FLOAT_WEIGHT:
            return weights
        scaled = (abs(batch.weigh(weights)).max() for batch in self._scaled)
        return exactly(weights) if max([largest, *scaled]) > LARGEST_FLOAT_WEIGHT else weights

    def problem(self, weights: Costs, *, hard: bool = True) -> Problem:
        """The costs under these weights, lazy formulas aside."""
        kind = weights.dtype
        problem = Problem.free(self.atoms.sizes, self.circuit, kind)
        constant, unary = problem.constant, problem.unary
        shapes, places = self._layout
        costs = {
            shape: np.zeros((len(scopes), np.prod(shape)), kind) for shape, scopes in shapes.items()
        }
        for factors, place in zip(self.labelled, places, strict=True):
            shape, weight = factors.pattern.shape, factors.features.weigh(weights)
            violated, groundings = factors.pattern.counts(weights)
            constant -= (np.minimum(weight, 0) @ groundings).sum()
            target = unary if len(shape) == 1 else costs[shape]
            target[place] += np.add.reduceat(weight, factors.runs) @ violated.T
        literals = [self.forbidden if hard else NO_INTS]
        prices = [np.full(len(literals[0]), np.inf, kind)]
        for penalties in self.penalties:
            weight = penalties.features.weigh(weights)
            constant -= np.minimum(weight, 0).sum()
            literals.append(penalties.literals.ravel())
            prices.append(weight.repeat(penalties.literals.shape[1]))
        tables = [Tables(shapes[shape], costs[shape].reshape(-1, *shape)) for shape in shapes]
        problem = replace(problem, unary=unary, tables=tables, constant=constant)
        if len(charged := np.concatenate(literals)):
            return problem.charge(charged, np.concatenate(prices))
        return problem

    def local_costs(self, predicate: str) -> dict[tuple[str, ...], dict[str, float]]:
        """What each open label of an exactly-one predicate costs, by the formulas on it alone."""
        position, atoms = self.program.predicate(predicate).label, self.atoms
        if position is None:
            raise Error(f"{predicate} has no ! argument, so it has no labels")
        unary = self.problem(self.program.require_weights().values, hard=False).unary
        literals, costs = (
            atoms.possible[predicate].numbers,
            defaultdict[tuple[str, ...], dict[str, float]](dict),
        )
        rows = atoms.rows(predicate, lambda literals: literals >= 0)
        for row, cost in zip(rows, unary[literals[literals >= 0] >> 1].tolist(), strict=True):
            costs[row[:position] + row[position + 1 :]][row[position]] = cost
        return dict(costs)

    def difference(self, values: Ints, others: Ints) -> tuple[Ints, Floats]:
        """Places in the weights, and how much more `values` violates each than `others` does.

        A place may be listed several times. Lazy formulas are not counted.
        """
        changes = []
        for factors in self.labelled:
            mine, theirs = factors.entries(values), factors.entries(others)
            if len(rows := (mine != theirs).nonzero()[0]):
                counts = (
                    factors.pattern.violated[mine[rows]] - factors.pattern.violated[theirs[rows]]
                )
                changes.append(factors.features[rows].gradient(counts))
        if self.penalties:
            truth, other_truth = (
                self.circuit.evaluate(self.atoms.starts + v) for v in (values, others)
            )
            for penalties in self.penalties:
                counts = penalties.violations(truth) - penalties.violations(other_truth)
                if len(rows := counts.nonzero()[0]):
                    changes.append(penalties.features[rows].gradient(counts[rows]))
        places, amounts = zip((NO_INTS, np.zeros(0)), *changes, strict=True)
        return np.concatenate(places), np.concatenate(amounts)

    def broken(self, true_slots: Ints) -> int:
        """How many ground hard formulas a world breaks, lazy formulas aside."""
        return int(holds(self.forbidden, self.circuit.evaluate(true_slots)).sum())

    @cached_property
    def _largest_scale(self) -> float:
        """The most by which a value or a vector can multiply a weight."""
        scales = (batch.scale for batch in self._scaled if batch.scale is not None)
        return max([1.0, *(abs(scale).sum(axis=1).max() for scale in scales)])

    @cached_property
    def _scaled(self) -> list[Features]:
        features = [b.features for b in self.labelled] + [b.features for b in self.penalties]
        return [batch for batch in features if batch.dimension]

    @cached_property
    def _layout(self) -> tuple[dict[tuple[int, ...], Ints], list[Ints]]:
        """The distinct scopes of each shape of table, and where each batch adds its costs."""
        shapes, places = {}, [NO_INTS] * len(self.labelled)
        for shape in dict.fromkeys(factors.pattern.shape for factors in self.labelled):
            batches = {
                i: f.scopes[f.runs] for i, f in enumerate(self.labelled) if f.pattern.shape == shape
            }
            if len(shape) == 1:
                found = [
                    self.atoms.starts[scopes] + np.arange(shape[0]) for scopes in batches.values()
                ]
            else:
                shapes[shape], place = distinct_rows(np.concatenate(list(batches.values())))
                found = np.split(
                    place, np.cumsum([len(scopes) for scopes in batches.values()])[:-1]
                )
            for number, place in zip(batches, found, strict=True):
                places[number] = place
        return shapes, places
