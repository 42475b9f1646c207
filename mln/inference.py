"""The most probable world."""

import math
from collections.abc import Mapping

import numpy as np

from mln.arrays import Floats
from mln.cutting import Search
from mln.deadline import Deadline, as_deadline
from mln.errors import Error, NoAnswerError
from mln.evidence import Evidence
from mln.explaining.conflict import unsatisfiable
from mln.grounding.grounder import ground
from mln.grounding.lazy import Relaxation
from mln.grounding.query import Query
from mln.language.program import Program
from mln.network import Network
from mln.solving.chain import solver_named
from mln.world import AtomLike, LazyConstraints, Solution, held

_LARGE = 500_000  # groundings, whose weights take a noticeable time to add up
_GRACE = 0.5  # seconds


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
    deadline = as_deadline(time_limit)
    search = Search(_relaxation(network, weights, deadline), constraints)
    search.require(held(network.atoms, fixed))
    search.run(solver_named(solver), deadline)
    if search.bound == math.inf:
        hard = [*network.hard, *search.relaxation.hard]
        raise unsatisfiable(
            network.atoms, search.relaxation.problem.circuit, hard, search.constraints, deadline
        )
    if search.values is None:
        raise NoAnswerError("stopped before any world that keeps every hard formula was found")
    as_float = search.relaxation.problem.as_float
    cost = max(as_float(search.cost), 0.0)  # no cost is negative, but for rounding
    if search.is_proved:
        return Solution(network.atoms, search.values, "optimal", cost, cost)
    bound = min(max(as_float(search.bound), 0.0), cost)
    return Solution(network.atoms, search.values, "feasible", cost, bound)


def _relaxation(network: Network, weights: Floats | None, deadline: Deadline) -> Relaxation:
    own = network.program.require_weights().values if network.program.weights else None
    if weights is None:
        weights = network.program.require_weights().values
    elif not np.isfinite(weights).all() or (own is not None and np.shape(weights) != own.shape):
        raise Error("give a finite number for each of the program's weights")

    def work(_deadline: Deadline) -> Relaxation:
        precise = network.precise(np.asarray(weights, float))
        return Relaxation(network, precise, network.problem(precise))

    is_large = sum(network.groundings) + network.atoms.slots > _LARGE
    return deadline.wait_for(work, "adding up the weights", _GRACE) if is_large else work(deadline)
