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
    known = {full.lower(): [full] for full in pulp.listSolvers()}
    for full in pulp.listSolvers():
        short = full.lower().removesuffix("_cmd").removesuffix("_py")
        known.setdefault("cbc" if short in ("pulp_cbc", "coin") else short, []).append(full)
    if name.lower() not in known:
        raise Error(f"unknown solver {name}{nearest(name, ['auto', *known])}")
    limit = {} if math.isinf(seconds) else {"timeLimit": round(seconds)}
    for full in known[name.lower()]:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            try:
                solver = pulp.getSolver(full, msg=False, gapRel=0, **limit)
            except TypeError:  # this one has no gap to close
                solver = pulp.getSolver(full, msg=False, **limit)
        if solver.available():
            return solver
    hint = "; get it with: pip install 'temporal-mln[cbc]'" if name.lower() == "cbc" else ""
    raise Error(f"the solver {name} is not installed{hint}")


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
    found = np.array([column.value() for column in columns], float)
    unused = np.where(program.costs < 0, program.upper, program.lower)
    found = np.where(np.isnan(found), unused, found)
    # PuLP 3 calls any solution optimal, and keeps the truth in `sol_status`.
    if status in _PROVED and getattr(model, "sol_status", 1) == 1:
        return Result(Outcome.OPTIMAL, found, float(program.costs @ found))
    return Result(Outcome.STOPPED, found, -math.inf)


def _model(program: LinearProgram) -> tuple[Any, list[Any]]:
    """PuLP's model, and its columns."""
    model = pulp.LpProblem("map", pulp.LpMinimize)
    bounds = zip(program.lower.tolist(), program.upper.tolist(), program.integer, strict=True)
    columns = [
        model.add_variable(f"x{number}", lower, upper, "Integer" if integer else "Continuous")
        for number, (lower, upper, integer) in enumerate(bounds)
    ]
    model += pulp.lpSum(c * x for c, x in zip(program.costs.tolist(), columns, strict=True))
    terms = list(zip(program.matrix.data.tolist(), program.matrix.indices.tolist(), strict=True))
    spans = itertools.pairwise(program.matrix.indptr.tolist())
    for (first, last), lower, upper in zip(
        spans, program.row_lower, program.row_upper.tolist(), strict=True
    ):
        total = pulp.lpSum(factor * columns[column] for factor, column in terms[first:last])
        model += total == upper if lower == upper else total <= upper
    return model, columns
