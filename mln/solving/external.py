"""The integer program in any solver that PuLP can call.

Such solvers overrun their own time limits by far, and nothing can interrupt them. So they run in a
worker process, which is killed at the deadline and otherwise kept for the next program.
"""

import atexit
import math
import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial

import numpy as np

from mln.arrays import Floats
from mln.deadline import Deadline
from mln.errors import Error, NoAnswerError
from mln.problem import Problem
from mln.solving import local, pulp_worker, tiers
from mln.solving.answer import Answer, Outcome, Result
from mln.solving.linear import LinearProgram, linear_program
from mln.solving.pulp_worker import Reply, Request

_REACH = 1e6  # the largest whole cost beside which every solver tells 1 from 0
_SOLVER_SHARE = 0.8  # of the time; local search gets the rest, in case the solver gives nothing
_OWN_LIMIT_SHARE = 0.7  # of the solver's time, so that it may stop by itself with its best world
_SERVE = "import sys, mln.solving.pulp_worker as worker; worker.serve(sys.argv[1])"


def solve(name: str, problem: Problem, deadline: Deadline) -> Answer:
    run = partial(_run, name, deadline.share(_SOLVER_SHARE))
    answer = tiers.minimise(linear_program(problem), problem.cheapest_values, run, _REACH)
    if answer.bound in (None, math.inf):
        return answer
    return Answer(local.search(problem, answer.values, deadline), answer.bound)


def _run(name: str, deadline: Deadline, program: LinearProgram, _start: Floats | None) -> Result:
    matrix, seconds = program.matrix, _OWN_LIMIT_SHARE * deadline.left
    clock = Deadline(seconds)
    request = Request(
        name,
        seconds,
        program.costs,
        program.lower,
        program.upper,
        program.integer,
        matrix.indptr,
        matrix.indices,
        matrix.data,
        program.row_lower,
        program.row_upper,
    )
    reply = _ask(request, deadline)
    if reply is None or (clock.expired and not reply.optimal and not any(reply.columns)):
        return Result(Outcome.STOPPED, None, -math.inf)
    if reply.failure is not None:
        raise Error(f"the solver {name} failed: {reply.failure}")
    if reply.infeasible and not clock.expired:  # CBC says so too when it is stopped early
        return Result(Outcome.INFEASIBLE, None, math.inf)
    columns = np.array(reply.columns, float)
    unused = np.where(program.costs < 0, program.upper, program.lower)
    columns = np.where(np.isnan(columns), unused, columns)
    if reply.optimal:
        return Result(Outcome.OPTIMAL, columns, float(program.costs @ columns))
    return Result(Outcome.STOPPED, columns, -math.inf)


def _ask(request: Request, deadline: Deadline) -> Reply | None:
    """None if time ran out."""
    if deadline.expired:
        return None
    worker = _Worker.take()
    reply = None
    try:
        with suppress(NoAnswerError):
            reply = deadline.wait_for(lambda _: worker.ask(request), f"running {request.solver}")
    finally:
        if reply is None or reply.failure is not None:
            worker.close()
        else:
            _idle.setdefault(os.getpid(), []).append(worker)
    return reply


class _Worker:
    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        settings = dict.fromkeys(("TMP", "TMPDIR"), self.folder.name)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, self.folder.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **settings, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )

    @classmethod
    def take(cls) -> "_Worker":
        try:
            return _idle[os.getpid()].pop()
        except LookupError:
            return cls()

    def ask(self, request: Request) -> Reply:
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            reply: Reply = pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            return Reply([], failure="its process ended, perhaps for want of memory")
        return reply

    def close(self) -> None:
        with suppress(OSError), self.process:  # leaving that block closes the pipes, and waits
            pulp_worker.kill(self.process.pid)
        self.folder.cleanup()


_idle: dict[int, list[_Worker]] = {}  # by their parent, so that a fork does not share them


@atexit.register
def _close_idle_workers() -> None:
    for worker in _idle.pop(os.getpid(), []):
        worker.close()
