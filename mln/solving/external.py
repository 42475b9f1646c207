"""The integer program in any solver that PuLP can call. PuLP 3 and PuLP 4 both work."""

import itertools
import math
import warnings
from typing import Any

import numpy as np
import pulp

from mln.deadline import Deadline
from mln.errors import Error, nearest
from mln.problem import Problem
from mln.solving.answer import Answer
from mln.solving.linear import linear_program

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
    limit = {} if math.isinf(seconds) else {"timeLimit": max(1, round(seconds))}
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
    program, model = linear_program(problem), pulp.LpProblem("map", pulp.LpMinimize)
    columns = [
        model.add_variable(f"x{number}", lower, upper, "Integer" if integer else "Continuous")
        for number, (lower, upper, integer) in enumerate(
            zip(program.lower.tolist(), program.upper.tolist(), program.integer, strict=True)
        )
    ]
    costs = program.costs / (abs(program.costs).max() or 1) * 1e3  # tolerances are absolute
    model += pulp.lpSum(cost * column for cost, column in zip(costs.tolist(), columns, strict=True))
    terms = list(zip(program.matrix.data.tolist(), program.matrix.indices.tolist(), strict=True))
    spans = itertools.pairwise(program.matrix.indptr.tolist())
    for (first, last), lower, upper in zip(
        spans, program.row_lower, program.row_upper.tolist(), strict=True
    ):
        total = pulp.lpSum(factor * columns[column] for factor, column in terms[first:last])
        model += total == upper if lower == upper else total <= upper
    try:
        outcome = model.solve(find_solver(name, deadline.left))
    except pulp.PulpSolverError as error:
        deadline.check(f"running {name}")
        raise Error(f"the solver {name} failed: {error}") from None
    # PuLP 3 calls any solution optimal, and keeps the truth in `sol_status`.
    status = int(getattr(outcome, "status", outcome))
    optimal = status in _PROVED and getattr(model, "sol_status", 1) == 1
    found = [column.value() for column in columns]
    unused = np.where(program.costs < 0, program.upper, program.lower)
    values = program.values(np.where([x is None for x in found], unused, np.array(found, float)))
    return Answer(values, None if optimal else math.inf if status == _INFEASIBLE else problem.floor)
