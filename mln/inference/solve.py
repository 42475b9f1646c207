"""The most probable world."""

import math
from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from mln.grounding.grounder import ground
from mln.grounding.query import Query
from mln.inference.conflict import unsatisfiable
from mln.inference.cutting import Search
from mln.inference.relaxation import Relaxation
from mln.inference.world import AtomLike, LazyConstraints, Solution, held
from mln.language.evidence import Evidence
from mln.language.program import Program
from mln.network.costs import UNIT, is_exact
from mln.network.network import Network
from mln.solving.chain import solver_named
from mln.support.arrays import Floats
from mln.support.deadline import Deadline, as_deadline
from mln.support.errors import Error, NoAnswerError

_LARGE = 500_000  # groundings, over which each pass takes a noticeable time
_GRACE = 2.0  # seconds past the limit, after which even an answer in the making is given up


def infer(
    program: Program,
    evidence: Evidence,
    query: Query = None,
    *,
    fixed: Mapping[AtomLike, bool] | None = None,
    constraints: LazyConstraints | None = None,
    solver: str = "auto",
    time_limit: Deadline | float | None = None,
) -> Solution:
    """`ground`, then `solve`, under one time limit."""
    program.require_weights()
    solver_named(solver)  # a misspelt name should not wait for the grounding
    deadline = None if time_limit is None else as_deadline(time_limit)
    network = ground(program, evidence, query, time_limit=deadline)
    return solve(network, fixed=fixed, constraints=constraints, solver=solver, time_limit=deadline)


def solve(
    network: Network,
    weights: Floats | None = None,
    *,
    fixed: Mapping[AtomLike, bool] | None = None,
    constraints: LazyConstraints | None = None,
    solver: str = "auto",
    time_limit: Deadline | float | None = None,
) -> Solution:
    """The best world that keeps the hard formulas, the `fixed` atoms and the lazy `constraints`.

    `constraints` is called with candidate worlds, and returns the constraints that each breaks.
    `weights` replaces `program.weights.values`. At the time limit the best world so far is
    returned as "feasible", or `NoAnswerError` is raised if there is none.
    """
    deadline, weights = as_deadline(time_limit), _checked(network, weights)
    if constraints is not None and not callable(constraints):
        raise Error("give constraints as a function from a world to those that it breaks")
    required, method = held(network.atoms, fixed), solver_named(solver)

    def work(deadline: Deadline) -> Solution:
        precise = network.precise(weights)
        search = Search(Relaxation(network, precise, network.problem(precise)), constraints)
        search.require(required)
        search.run(method, deadline)
        return _solution(search, deadline)

    is_large = sum(network.groundings) + network.atoms.slots > _LARGE
    if is_large and constraints is None:  # the caller's function stays in the caller's thread
        return deadline.wait_for(work, "solving", _GRACE)
    return work(deadline)


def _checked(network: Network, weights: Floats | None) -> Floats:
    if weights is None:
        return network.program.require_weights().values
    own, given = network.program.weights, np.asarray(weights, float)
    if not np.isfinite(given).all() or (own and given.shape != own.values.shape):
        raise Error("give a finite number for each of the program's weights")
    return given


def _solution(search: Search, deadline: Deadline) -> Solution:
    relaxation = search.relaxation
    network, problem = relaxation.network, relaxation.problem
    if search.bound == math.inf:
        hard = [*network.hard, *relaxation.hard]
        raise unsatisfiable(network.atoms, problem.circuit, hard, search.constraints, deadline)
    if search.values is None:
        raise NoAnswerError("stopped before any world that keeps every hard formula was found")
    cost = max(problem.as_float(search.cost), 0.0)  # no cost is negative, but for rounding
    exact = Fraction(search.cost) / UNIT if is_exact(problem.unary) else Fraction(cost)
    if search.is_proved:
        return Solution(network.atoms, search.values, "optimal", cost, cost, exact)
    bound = min(problem.as_float(search.bound), cost)
    return Solution(network.atoms, search.values, "feasible", cost, bound, exact)
