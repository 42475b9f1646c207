"""HiGHS, called with arrays, and kept to a deadline.

`Highs(program, integer=False).run(deadline)` solves the relaxation, and `integer=True` the integer
program. Either gives a `Result`: how it ended, the best solution if there is one, and a bound.
"""

import math
from functools import partial
from pathlib import Path
from typing import Any, cast

import highspy
import numpy as np

from mln.solving.answer import NO_RESULT, Outcome, Result
from mln.solving.linear import LinearProgram
from mln.support.arrays import Floats
from mln.support.deadline import Deadline
from mln.support.errors import Error, NoAnswerError

REACH = 1e12  # the largest whole cost beside which HiGHS still tells 1 from 0
_LARGEST_COST = 1e7  # that it is given, since its tolerances are absolute
_FEW_ROWS = 2_000  # below this, presolve and heuristics take longer than the proof
_GRACE = 0.3  # seconds, for HiGHS to notice that time is up
_LAST_LINES = {".lp": b"end", ".mps": b"ENDATA"}

_OPTIONS = {"output_flag": False, "mip_rel_gap": 0.0, "mip_abs_gap": 1e-9, "threads": 1}
_FOR_FEW_ROWS = {
    "presolve": "off",
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
}
_OUTCOMES = {
    highspy.HighsModelStatus.kOptimal: Outcome.OPTIMAL,
    highspy.HighsModelStatus.kInfeasible: Outcome.INFEASIBLE,
    highspy.HighsModelStatus.kUnboundedOrInfeasible: Outcome.INFEASIBLE,  # columns are bounded
    highspy.HighsModelStatus.kTimeLimit: Outcome.STOPPED,
    highspy.HighsModelStatus.kInterrupt: Outcome.STOPPED,
}


class Highs:
    """One linear program, whole or relaxed. A stopped relaxation can be run on.

    To be solved to the last unit, its costs must be whole numbers of at most `REACH`.
    """

    def __init__(self, program: LinearProgram, *, integer: bool, rescale: bool = True) -> None:
        self.program = program
        self.integer = integer
        self.scale = _scale(program) if rescale else 1.0
        self.is_running = False  # a run that overstays its deadline is left behind in its thread
        self.highs = cast(Any, highspy.Highs())  # its stubs take no enums or arrays
        is_small = program.matrix.shape[0] < _FEW_ROWS
        options = _OPTIONS | _FOR_FEW_ROWS if is_small else _OPTIONS
        for name, value in options.items():
            self.highs.setOptionValue(name, value)
        self._pass_model()

    def start_from(self, columns: Floats) -> None:
        self.highs.setSolution(len(columns), np.arange(len(columns), dtype=np.int32), columns)

    def run(self, deadline: Deadline) -> Result:
        if deadline.expired or self.is_running:
            return NO_RESULT
        doing = f"solving an integer program of {self.program.matrix.shape[0]:,} rows"
        self.is_running = True
        try:
            return deadline.wait_for(partial(self._run, doing), doing, _GRACE)
        except NoAnswerError:
            return NO_RESULT

    def write(self, path: Path, names: list[str]) -> None:
        """Write an LP or an MPS file, according to the path's suffix."""
        for column, name in enumerate(names):
            self.highs.passColName(column, name)
        path.touch()  # raises the operating system's own reason, if the file cannot be written
        status = self.highs.writeModel(str(path))
        if status == highspy.HighsStatus.kError or not _is_whole(path):
            raise OSError(0, "only a part of it could be written")

    def _pass_model(self) -> None:
        program = self.program
        matrix = program.matrix
        rows, columns = matrix.shape
        self.highs.passModel(
            columns,
            rows,
            matrix.nnz,
            highspy.MatrixFormat.kRowwise,
            highspy.ObjSense.kMinimize,
            program.offset * self.scale,
            program.costs * self.scale,
            program.lower,
            program.upper,
            program.row_lower,
            program.row_upper,
            matrix.indptr.astype(np.int32),
            matrix.indices.astype(np.int32),
            matrix.data,
            (program.integer & self.integer).astype(np.int32),
        )

    def _run(self, doing: str, deadline: Deadline) -> Result:
        def poll(event: Any) -> None:
            deadline.report(doing)
            event.interrupt(deadline.expired)

        highs = self.highs
        highs.setOptionValue("time_limit", highs.getRunTime() + deadline.left)
        hook = highs.cbMipInterrupt if self.integer else highs.cbSimplexInterrupt
        hook.subscribe(poll)
        highs.run()
        hook.clear()
        result = self._result()
        self.is_running = False
        return result

    def _result(self) -> Result:
        status = self.highs.getModelStatus()
        if status not in _OUTCOMES:
            raise Error(f"HiGHS failed: {self.highs.modelStatusToString(status)}")
        outcome = _OUTCOMES[status]
        if outcome is Outcome.INFEASIBLE:
            return Result(outcome, None, math.inf)
        info = self.highs.getInfo()
        columns = np.array(self.highs.getSolution().col_value)
        if outcome is Outcome.OPTIMAL:
            return Result(outcome, columns, info.objective_function_value / self.scale)
        found = info.primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible
        bound = info.mip_dual_bound / self.scale if self.integer else -math.inf
        return Result(outcome, columns if found else None, bound)


def _scale(program: LinearProgram) -> float:
    """What brings the costs down to `_LARGEST_COST`: a power of two, so that none is rounded."""
    largest = float(abs(program.costs).max(initial=1))
    halvings = math.ceil(math.log2(largest / _LARGEST_COST))
    return 0.5 ** max(halvings, 0)


def _is_whole(path: Path) -> bool:
    """Whether a file ends as its format does. HiGHS does not notice a full disk."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 20, 0))
        return file.read().endswith(b"\n" + _LAST_LINES[path.suffix] + b"\n")
