"""The integer program in any solver that PuLP can call. PuLP 3 and PuLP 4 both work."""

import itertools
import math
import warnings
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np
import pulp

from mln.network.problem import Problem
from mln.solving import local, tiers, worker
from mln.solving.answer import NO_RESULT, Answer, Outcome, Result
from mln.solving.linear import LinearProgram, linear_program
from mln.support.arrays import Floats
from mln.support.deadline import Deadline
from mln.support.errors import Error, NoAnswerError, nearest

_REACH = 1e6  # the largest whole cost beside which every solver tells 1 from 0
_SOLVER_SHARE = 0.8  # of the time; local search gets the rest, in case the solver gives nothing
_OWN_LIMIT_SHARE = 0.7  # of the solver's time, so that it may stop by itself with its best world
_PROVED = 1, -7  # PuLP's Optimal; and PuLP 4's GapLimit, since the gap that we ask for is zero
_INFEASIBLE = -1


def find_solver(name: str, seconds: float = math.inf) -> Any:
    """A quiet and exact solver by PuLP's name for it, in any case, with its suffix or not."""
    known = _known_solvers()
    if name.lower() not in known:
        raise Error(f"unknown solver {name}{nearest(name, ['auto', *known])}")
    for full_name in known[name.lower()]:
        solver = _configured(full_name, seconds)
        if solver.available():
            return solver
    hint = "; get it with: pip install 'temporal-mln[cbc]'" if name.lower() == "cbc" else ""
    raise Error(f"the solver {name} is not installed{hint}")


def _known_solvers() -> dict[str, list[str]]:
    """For each name that a user may give, PuLP's solvers that it can mean."""
    known = {full_name.lower(): [full_name] for full_name in pulp.listSolvers()}
    for full_name in pulp.listSolvers():
        short_name = full_name.lower().removesuffix("_cmd").removesuffix("_py")
        if short_name in ("pulp_cbc", "coin"):
            short_name = "cbc"
        known.setdefault(short_name, []).append(full_name)
    return known


def _configured(full_name: str, seconds: float) -> Any:
    limit = {} if math.isinf(seconds) else {"timeLimit": round(seconds)}
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        try:
            return pulp.getSolver(full_name, msg=False, gapRel=0, **limit)
        except TypeError:  # this one has no gap to close
            return pulp.getSolver(full_name, msg=False, **limit)


def solve(name: str, problem: Problem, deadline: Deadline) -> Answer:
    run = partial(_run, name, deadline.share(_SOLVER_SHARE))
    answer = tiers.minimise(linear_program(problem), problem.cheapest_values, run, _REACH)
    if answer.bound in (None, math.inf):
        return answer
    return Answer(local.search(problem, answer.values, deadline), answer.bound)


def _run(name: str, deadline: Deadline, program: LinearProgram, _start: Floats | None) -> Result:
    bare = replace(program, problem=cast(Problem, None))  # the worker needs only the arrays
    call = partial(_in_pulp, name, bare, _OWN_LIMIT_SHARE * deadline.left)
    try:
        return worker.call(call, deadline, f"running the solver {name}")
    except NoAnswerError:
        return NO_RESULT


def _in_pulp(name: str, program: LinearProgram, seconds: float) -> Result:
    """A solver that its own limit stops early may fail, or call the program infeasible."""
    own_limit = Deadline(seconds)
    model, columns = _model(program)
    limit = max(1.0, float(np.rint(own_limit.left)))
    stopping = Deadline(0.9 * limit)
    try:
        outcome = model.solve(find_solver(name, limit))
    except pulp.PulpSolverError:
        if stopping.expired:
            return NO_RESULT
        raise
    status = int(getattr(outcome, "status", outcome))
    if status == _INFEASIBLE:
        return NO_RESULT if stopping.expired else Result(Outcome.INFEASIBLE, None, math.inf)
    found = _solution(program, columns)
    # PuLP 3 calls any solution optimal, and keeps the truth in `sol_status`.
    if status in _PROVED and getattr(model, "sol_status", 1) == 1:
        return Result(Outcome.OPTIMAL, found, float(program.costs @ found))
    return Result(Outcome.STOPPED, found, -math.inf)


def _solution(program: LinearProgram, columns: list[Any]) -> Floats:
    """PuLP gives no value to a column that it never used, so that takes its cheaper bound."""
    found = np.array([column.value() for column in columns], float)
    cheaper = np.where(program.costs < 0, program.upper, program.lower)
    return np.where(np.isnan(found), cheaper, found)


def _model(program: LinearProgram) -> tuple[Any, list[Any]]:
    """PuLP's model, and its columns."""
    model = pulp.LpProblem("map", pulp.LpMinimize)
    bounds = zip(program.lower.tolist(), program.upper.tolist(), program.integer, strict=True)
    columns = [
        model.add_variable(f"x{number}", lower, upper, "Integer" if integer else "Continuous")
        for number, (lower, upper, integer) in enumerate(bounds)
    ]
    model += pulp.lpDot(program.costs.tolist(), columns)
    factors = program.matrix.data.tolist()
    used = [columns[number] for number in program.matrix.indices.tolist()]
    for row, (first, last) in enumerate(itertools.pairwise(program.matrix.indptr.tolist())):
        total = pulp.lpDot(factors[first:last], used[first:last])
        limit = float(program.row_upper[row])
        if program.row_lower[row] == limit:
            model += total == limit
        else:
            model += total <= limit
    return model, columns
