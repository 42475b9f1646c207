"""An integer program whose costs span more digits than a solver can tell apart, solved exactly.

The costs are split into their leading digits and the rest: `cost = unit * leading + rest`. The
solver finds the least that the leading digits can add up to. A better world can pass that only by
as much as the rest could win back, so a new row holds it to that, and a new column counts by how
much it passes. The next tier has the rest as its costs, and `unit` on the new column.

With `1e9 A` and `0.5 B`, the first tier counts the A that are broken. The second keeps that count,
and minimises over B alone.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from mln.network.costs import Costs, in_steps
from mln.solving.answer import Answer, Outcome, Result
from mln.solving.linear import LinearProgram
from mln.support.arrays import Floats, Ints

# Minimise a program whose costs are whole numbers, from a solution if there is one.
Run = Callable[[LinearProgram, Floats | None], Result]

_LEADING = 10_000  # the largest factor in a new row; larger ones would outgrow solvers' tolerances


@dataclass(frozen=True)
class _Tier:
    """A world's cost is `offset + step * (costs @ columns)`, for all that can still be best."""

    program: LinearProgram
    costs: Costs
    step: float
    offset: float
    rows: tuple[tuple[Costs, int], ...] = ()  # each earlier tier's leading digits, and their least

    @property
    def span(self) -> int:
        return int(abs(self.costs).max(initial=0))

    def columns(self, values: Ints) -> Costs:
        """The solution that stands for these values, in Python's integers."""
        columns = self.program.columns(values).astype(np.int64).astype(object)
        for leading, least in self.rows:
            columns = np.append(columns, np.array([leading @ columns - least], object))
        return columns

    def run(self, run: Run, costs: Costs, start: Ints | None) -> Result:
        program = replace(self.program, costs=costs.astype(float), offset=0.0)
        return run(program, None if start is None else self.columns(start).astype(float))

    def below(self, unit: int, leading: Costs, least: int, best: Ints) -> "_Tier":
        """The next tier, given the least sum of the leading digits and the best world so far."""
        rest = self.costs - unit * leading
        # No world can beat the best if its leading digits pass their least by more than `spare`.
        best_cost = self.costs @ self.columns(best)
        spare = (best_cost - _floor(rest, self.program)) // unit - least
        costs = np.append(rest, np.array([unit if spare else 0], object))
        divisor = int(np.gcd.reduce(abs(costs))) or 1
        return _Tier(
            program=_with_row(self.program, leading.astype(float), least, spare),
            costs=costs // divisor,
            step=self.step * divisor,
            offset=self.offset + self.step * unit * least,
            rows=(*self.rows, (leading, least)),
        )

    def bound(self, unit: int, leading: Costs, least: float) -> float:
        """No world costs less than this, if its leading digits add up to at least `least`."""
        rest = _floor(self.costs - unit * leading, self.program)
        return self.offset + self.step * (unit * math.floor(least) + rest)


def minimise(program: LinearProgram, start: Ints, run: Run, reach: float) -> Answer:
    """The best values. `run` can be trusted to the last unit with costs of up to `reach`."""
    problem = program.problem
    costs, step = in_steps(program.costs)
    tier = _Tier(program, costs.astype(object), step, program.offset)
    best = start
    bound = problem.floor
    while True:
        unit = 1 if tier.span <= reach else _unit(tier.span)
        leading = np.sign(tier.costs) * (abs(tier.costs) // unit)  # all pull the same way
        is_feasible = problem.cost(best) < math.inf
        result = tier.run(run, leading, best if is_feasible else None)
        if result.outcome is Outcome.INFEASIBLE:
            return Answer(best, bound if is_feasible else math.inf)
        found = None if result.columns is None else program.values(result.columns)
        if found is not None:
            best = problem.better(best, found)
        if math.isfinite(result.bound):
            bound = max(bound, tier.bound(unit, leading, result.bound))
        if found is None or not _is_proved(tier, leading, result, found, best):
            return Answer(best, bound)
        if unit == 1:
            return Answer(best)
        tier = tier.below(unit, leading, leading @ tier.columns(found), best)


def _is_proved(tier: _Tier, costs: Costs, result: Result, found: Ints, best: Ints) -> bool:
    """Whether the solver claims an optimum, and exact arithmetic finds nothing against it."""
    if result.outcome is not Outcome.OPTIMAL or tier.program.problem.cost(found) == math.inf:
        return False
    columns = tier.columns(found)
    added = slice(len(columns) - len(tier.rows), None)
    keeps_rows = ((columns[added] >= 0) & (columns[added] <= tier.program.upper[added])).all()
    return bool(keeps_rows and costs @ columns <= costs @ tier.columns(best))


def _floor(costs: Costs, program: LinearProgram) -> int:
    """No solution costs less than this."""
    return int(np.minimum(costs, 0) @ program.upper.astype(np.int64))


def _unit(span: int) -> int:
    """A power of ten, since typed weights are multiples of one, and so leave no rest."""
    unit = 10
    while unit * _LEADING < span:
        unit *= 10
    return unit


def _with_row(program: LinearProgram, factors: Floats, least: int, spare: int) -> LinearProgram:
    """With a new column from 0 to `spare`, and the row `factors @ columns - new <= least`."""
    row = sparse.csr_array(np.append(factors, -1.0)[None])
    new_column = sparse.csr_array((program.matrix.shape[0], 1))
    widened = sparse.hstack([program.matrix, new_column])
    return replace(
        program,
        matrix=sparse.vstack([widened, row], format="csr"),
        row_lower=np.append(program.row_lower, -np.inf),
        row_upper=np.append(program.row_upper, float(least)),
        lower=np.append(program.lower, 0.0),
        upper=np.append(program.upper, float(spare)),
        integer=np.append(program.integer, True),
    )
