"""The most probable world."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from mln.grounding.grounder import ground, ground_needed, network_of
from mln.grounding.plan import Lift
from mln.grounding.query import Query, without_formulas
from mln.inference.conflict import UNEXPLAINED, unsatisfiable
from mln.inference.constraints import Constraint, Fixed, as_fixed, held
from mln.inference.cutting import Search
from mln.inference.partial import PartialSolution
from mln.inference.relaxation import Relaxation
from mln.inference.world import LazyConstraints, Solution
from mln.language.evidence import Evidence
from mln.language.program import Program
from mln.network.costs import Costs
from mln.network.network import Network
from mln.solving.answer import Solver
from mln.solving.dispatch import solver_named
from mln.support.arrays import Floats
from mln.support.deadline import Deadline, as_deadline
from mln.support.errors import Error, NoAnswerError, TooLargeError, UnsatisfiableError

_LARGE = 500_000  # groundings, over which each pass takes a noticeable time
_GRACE = 2.0  # seconds past the limit, after which even an answer in the making is given up
_EXPLAINING_SECONDS = 60.0


class NoWorldError(UnsatisfiableError):
    """No world keeps the hard formulas. The cause is slow to find, so `explain` does it later."""

    def __init__(self, explain: Callable[[Deadline], Error]) -> None:
        super().__init__(UNEXPLAINED)
        self._explain = explain

    def explain(self, deadline: Deadline) -> Error:
        """The verdict is known, so even with no time limit it does not wait long for its cause."""
        has_limit = deadline.left < math.inf
        return self._explain(deadline if has_limit else deadline.share(1, _EXPLAINING_SECONDS))

    def explain_later(self) -> Error:
        """For when the call that had a time limit is over."""
        return self.explain(Deadline())


def infer(
    program: Program,
    evidence: Evidence,
    query: Query = None,
    *,
    fixed: Fixed | None = None,
    constraints: LazyConstraints | None = None,
    solver: str = "auto",
    time_limit: Deadline | float | None = None,
) -> Solution:
    """`ground`, then `solve`, under one time limit."""
    check_program(program)
    solver_named(solver)  # a misspelt name should not wait for the grounding
    deadline = None if time_limit is None else as_deadline(time_limit)
    query = without_formulas(program, query)
    if constraints is None:
        network = ground_needed(program, evidence, query, dict(as_fixed(fixed)), deadline)
    else:  # they may ask for any atom
        network = ground(program, evidence, query, time_limit=deadline)
    return solve(network, fixed=fixed, constraints=constraints, solver=solver, time_limit=deadline)


def solve(
    network: Network,
    weights: Floats | None = None,
    *,
    fixed: Fixed | None = None,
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
    check_constraints(constraints)
    weights = _checked(network, weights)
    required = held(network.atoms, fixed)
    method = solver_named(solver)
    try:
        return next(solve_batch(network, weights, method, deadline, constraints, required))
    except NoWorldError as error:
        raise error.explain(deadline) from None


def solve_batch(
    network: Network,
    weights: Floats,
    solver: Solver,
    deadline: Deadline,
    constraints: LazyConstraints | None = None,
    required: list[Constraint] | None = None,
) -> Iterator[Solution]:
    """A solution for each of the network's worlds. If they are several, all must be proved."""
    return _solutions(*searched(network, weights, solver, deadline, constraints, required))


def searched(
    network: Network,
    weights: Floats,
    solver: Solver,
    deadline: Deadline,
    constraints: LazyConstraints | None,
    required: list[Constraint] | None,
) -> tuple[Search, Costs]:
    """A search that has found values, and each world's share of its problem's constant."""

    def work(deadline: Deadline) -> tuple[Search, Costs]:
        precise = network.precise(weights)
        problem, shifts = network.problem_and_shifts(precise)
        search = Search(Relaxation(network, precise, problem), constraints, bound=0)
        search.require(required or [])
        search.run(solver, deadline)
        if search.bound == math.inf:
            raise NoWorldError(partial(_explained, search, weights, solver))
        if search.values is None or (network.atoms.batch.size > 1 and not search.is_proved):
            raise NoAnswerError("stopped before any world that keeps every hard formula was found")
        return search, shifts

    is_large = sum(network.groundings) + network.atoms.slots > _LARGE
    if is_large and constraints is None:  # the caller's function stays in the caller's thread
        return deadline.wait_for(work, "solving", _GRACE)
    return work(deadline)


def check_program(program: Program) -> None:
    if not isinstance(program, Program):
        raise Error(f"give a Program, such as load or parse gives, not {program!r:.60}")
    program.require_weights()


def check_constraints(constraints: object) -> None:
    if constraints is not None and not callable(constraints):
        raise Error("give constraints as a function from a world to those that it breaks")


def _checked(network: Network, weights: Floats | None) -> Floats:
    if weights is None:
        return network.program.require_weights().values
    own = network.program.weights
    given = np.array(weights, float)
    if own and (written := network.program.written):  # the weights of soft evidence come last
        given = np.append(given, own.values[len(written.require_weights().values) :])
    if not np.isfinite(given).all() or (own and given.shape != own.values.shape):
        raise Error("give a finite number for each of the program's weights")
    return given


def _solutions(search: Search, shifts: Costs) -> Iterator[Solution]:
    atoms = search.network.atoms
    problem = search.relaxation.problem
    assert search.values is not None
    assignment = search.assignment(search.values)
    if atoms.batch.size == 1:
        bound = None if search.is_proved else problem.as_float(search.bound)
        kind = PartialSolution if atoms.partial else Solution
        return iter([kind(assignment, 0, np.array(search.cost, shifts.dtype).item(), bound)])
    costs = problem.costs_by(atoms.world_of, atoms.batch.size, search.values)
    costs += shifts + search.relaxation.shifts
    return (Solution(assignment, number, cost) for number, cost in enumerate(costs.tolist()))


def _explained(search: Search, weights: Floats, solver: Solver, deadline: Deadline) -> Error:
    """Why a single world is impossible. Only gates can be traced back to their formulas."""
    network = search.network
    if not network.has_hard_tables:
        hard = [*network.hard, *search.relaxation.hard]
        circuit = search.relaxation.problem.circuit
        return unsatisfiable(network.atoms, circuit, hard, search.constraints, deadline)
    try:
        gates = network_of(network.atoms, deadline, lift=Lift.LABEL_VARIABLES)
        solve_batch(gates, 0 * weights, solver, deadline, required=search.constraints)
    except NoWorldError as error:
        return error.explain(deadline)
    except (NoAnswerError, TooLargeError):
        pass
    return UnsatisfiableError(UNEXPLAINED)
