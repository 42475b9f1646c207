"""The most probable world."""

import math
from collections.abc import Mapping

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
from mln.solving.answer import is_tight
from mln.solving.chain import solver_named
from mln.world import AtomLike, LazyConstraints, Solution, as_atom, at_least, at_most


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
    deadline = as_deadline(time_limit)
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
    if weights is None:
        weights = network.program.require_weights().values
    search = Search(Relaxation(network, weights, network.problem(weights)), constraints)
    held = {as_atom(atom): truth for atom, truth in (fixed or {}).items()}
    for atom in held:
        if not network.atoms.exists(atom):
            raise Error(f"there is no atom {atom} to fix: check its constants and its candidates")
    search.require([at_least(1, [a]) if truth else at_most(0, [a]) for a, truth in held.items()])
    deadline = as_deadline(time_limit)
    search.run(solver_named(solver), deadline)
    if search.bound == math.inf:
        hard = [*network.hard, *search.relaxation.hard]
        raise unsatisfiable(
            network.atoms, search.relaxation.problem.circuit, hard, search.constraints, deadline
        )
    if search.values is None:
        raise NoAnswerError("stopped before any world that keeps every hard formula was found")
    cost = max(search.cost, 0.0)  # no cost is negative, but for rounding
    bound = min(max(search.bound, 0.0), cost)
    if is_tight(cost, bound):
        return Solution(network.atoms, search.values, "optimal", cost, cost)
    return Solution(network.atoms, search.values, "feasible", cost, bound)
