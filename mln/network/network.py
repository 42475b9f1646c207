"""A `Network`: the ground formulas of a batch of worlds, which know their weights' places only."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mln.language.evidence import Evidence
from mln.language.program import Formula, Program
from mln.network.atoms import AtomTable
from mln.network.bindings import Bindings
from mln.network.circuit import TRUE, Circuit, holds
from mln.network.costs import LARGEST_FLOAT_WEIGHT, Costs, exactly
from mln.network.factors import BundleFactors, Features, LabelFactors, Penalties
from mln.network.problem import Problem
from mln.network.stacks import Stack, TableWeigher, add_by_world, stacks_of
from mln.support.arrays import NO_INTS, Floats, Ints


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
    bundled: Sequence[BundleFactors]
    penalties: Sequence[Penalties]
    hard: Sequence[HardFormulas]  # those that are gates
    lazy: Mapping[Formula, int]  # formulas left to cutting planes, each with its weight's place
    groundings: Sequence[int]  # by formula: those that the evidence leaves open (if lazy, about)

    @property
    def program(self) -> Program:
        return self.atoms.program

    @property
    def evidence(self) -> Evidence:
        """That it was grounded on, with the predicates that were opened for want of any."""
        return self.atoms.evidence()

    @cached_property
    def forbidden(self) -> Ints:
        """The literals that no world may make true."""
        return np.concatenate([2 * self.atoms.ruled_out, *(hard.literals for hard in self.hard)])

    @property
    def has_hard_tables(self) -> bool:
        return any(factors.places is None for factors in self.bundled)

    @property
    def has_hard_formulas(self) -> bool:
        """Lazy formulas aside."""
        return self.has_hard_tables or len(self.forbidden) > 0

    @property
    def scopes(self) -> list[Ints]:
        """Of the tables that its problem has, whatever the weights."""
        return [stack.scopes for stack in self._stacks if len(stack.shape) > 1]

    def precise(self, weights: Floats) -> Costs:
        """The weights in a form that loses none of them in a sum: as they are, if none is large."""
        own = self.program.weights
        largest = own.largest if own and weights is own.values else abs(weights).max(initial=0)
        if largest * self._largest_scale <= LARGEST_FLOAT_WEIGHT:
            return weights
        scaled = [abs(some.weigh(weights)).max() for some in self._scaled]
        return exactly(weights) if max([largest, *scaled]) > LARGEST_FLOAT_WEIGHT else weights

    def problem(self, weights: Costs, *, hard: bool = True) -> Problem:
        """The costs under these weights, lazy formulas aside."""
        return self.problem_and_shifts(weights, hard=hard)[0]

    def problem_and_shifts(
        self, weights: Costs, *, hard: bool = True, shifted: bool = True
    ) -> tuple[Problem, Costs]:
        """With each world's share of the problem's constant, which is 0 unless it is `shifted`."""
        shifts = np.zeros(self.atoms.batch.size, weights.dtype)
        problem = Problem.free(self.atoms.sizes, self.circuit, weights.dtype)
        weigher = TableWeigher(weights, self.atoms, shifts if shifted else None, hard)
        problem = weigher.filled(problem, self._stacks)
        literals = [self.forbidden if hard else NO_INTS]
        prices = [np.full(len(literals[0]), np.inf, weights.dtype)]
        for penalties in self.penalties:
            (weight,) = penalties.features.weigh(weights)
            literals.append(penalties.literals.ravel())
            prices.append(weight.repeat(penalties.literals.shape[1]))
            if shifted:
                add_by_world(shifts, penalties.worlds, -np.minimum(weight, 0))
        problem = replace(problem, constant=problem.constant + shifts.sum())
        if len(literals[0]) or self.penalties:
            problem = problem.charge(np.concatenate(literals), np.concatenate(prices))
        return problem, shifts

    def hard_tables(self) -> Problem:
        """The problem in which only the hard formulas that are tables cost anything."""
        weigher = TableWeigher(np.zeros(0), self.atoms, None, hard=True, soft=False)
        return weigher.filled(Problem.free(self.atoms.sizes, self.circuit), self._stacks)

    @property
    def broken_by_evidence(self) -> int:
        """How many ground hard formulas are false whatever the variables' values."""
        count = np.count_nonzero(self.forbidden == TRUE)
        for factors in self.bundled:
            if factors.places is None and not factors.pattern.shape:
                count += factors.pattern.tables(factors.multipliers)[factors.multipliers_of].sum()
        return int(count)

    def local_costs(self, predicate: str) -> dict[tuple[str, ...], dict[str, float]]:
        """What each open label of an exactly-one predicate costs, by the formulas on it alone."""
        position = self.program.predicate(predicate).label_position
        unary = self.problem(self.program.require_weights().values, hard=False).unary.tolist()
        literals = self.atoms.possible(predicate).literals[:-1].tolist()
        costs: dict[tuple[str, ...], dict[str, float]] = defaultdict(dict)
        for row, literal in zip(self.atoms.spelt(predicate), literals, strict=True):
            if literal >= 0:
                costs[row[:position] + row[position + 1 :]][row[position]] = unary[literal >> 1]
        return dict(costs)

    def broken(self, true_slots: Ints) -> int:
        """How many of the ground hard formulas that are gates a world breaks."""
        return int(holds(self.forbidden, self.circuit.evaluate(true_slots)).sum())

    @cached_property
    def _stacks(self) -> list[Stack]:
        return stacks_of([*self.labelled, *self.bundled], len(self.atoms.sizes))

    @cached_property
    def _scaled(self) -> list[Features | BundleFactors]:
        features = [some.features for some in self.labelled]
        features += [some.features for some in self.penalties]
        bundles = [some for some in self.bundled if some.places is not None]
        return [*(some for some in features if some.dimension), *bundles]

    @cached_property
    def _largest_scale(self) -> float:
        """The most by which a value or a vector can multiply a weight."""
        largest = 1.0
        for some in self._scaled:
            if isinstance(some, BundleFactors):
                largest = max(largest, abs(some.multipliers).max())
            elif some.scale is not None:
                largest = max(largest, some.dimension * abs(some.scale).max())
        return largest
