"""A process that runs PuLP's solvers, so that a deadline can end them. PuLP 3 and 4 both work."""

import itertools
import math
import os
import pickle
import queue
import shutil
import signal
import sys
import threading
import warnings
from typing import Any, NamedTuple

import pulp

from mln.arrays import Bools, Floats, Ints
from mln.errors import Error, nearest

_PROVED = 1, -7  # PuLP's Optimal; and PuLP 4's GapLimit, since the gap that we ask for is zero
_INFEASIBLE = -1


class Request(NamedTuple):
    """An integer program, with its rows as those of a sparse matrix."""

    solver: str
    seconds: float
    costs: Floats
    lower: Floats
    upper: Floats
    integer: Bools
    row_starts: Ints
    row_columns: Ints
    row_factors: Floats
    row_lower: Floats
    row_upper: Floats


class Reply(NamedTuple):
    columns: list[float | None]
    optimal: bool = False
    infeasible: bool = False
    failure: str | None = None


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


def serve(folder: str) -> None:
    """Answer pickled requests from standard input. `folder` holds the solvers' own files."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # a solver may print
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, folder), daemon=True).start()
    while True:
        try:
            reply = _solve(requests.get())
        except Exception as error:  # each solver has errors of its own
            reply = Reply([], failure=str(error))
        pickle.dump(reply, replies)
        replies.flush()


def kill(process: int) -> None:
    """End a worker, together with the solver that it started."""
    if hasattr(os, "killpg"):
        os.killpg(process, signal.SIGKILL)
    else:
        os.kill(process, signal.SIGTERM)


def _listen(requests: "queue.SimpleQueue[Request]", folder: str) -> None:
    """The input ends when the parent does, however that comes about."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        kill(os.getpid())


def _solve(request: Request) -> Reply:
    model = pulp.LpProblem("map", pulp.LpMinimize)
    bounds = zip(request.lower.tolist(), request.upper.tolist(), request.integer, strict=True)
    columns = [
        model.add_variable(f"x{number}", lower, upper, "Integer" if integer else "Continuous")
        for number, (lower, upper, integer) in enumerate(bounds)
    ]
    model += pulp.lpSum(c * x for c, x in zip(request.costs.tolist(), columns, strict=True))
    terms = list(zip(request.row_factors.tolist(), request.row_columns.tolist(), strict=True))
    spans = itertools.pairwise(request.row_starts.tolist())
    for (first, last), lower, upper in zip(
        spans, request.row_lower, request.row_upper.tolist(), strict=True
    ):
        total = pulp.lpSum(factor * columns[column] for factor, column in terms[first:last])
        model += total == upper if lower == upper else total <= upper
    outcome = model.solve(find_solver(request.solver, request.seconds))
    status = int(getattr(outcome, "status", outcome))
    # PuLP 3 calls any solution optimal, and keeps the truth in `sol_status`.
    optimal = status in _PROVED and getattr(model, "sol_status", 1) == 1
    return Reply([column.value() for column in columns], optimal, status == _INFEASIBLE)
