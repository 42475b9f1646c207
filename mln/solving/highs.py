"""HiGHS, called with arrays."""

import math
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any, cast

import highspy
import numpy as np

from mln.arrays import Floats
from mln.deadline import Deadline
from mln.errors import Error
from mln.solving.linear import LinearProgram

_SMALL = 2_000  # rows
_HEURISTICS = ("feasibility_jump", "rins", "rens", "root_reduced_cost")


class Outcome(Enum):
    OPTIMAL = "optimal"
    INFEASIBLE = "infeasible"
    STOPPED = "stopped"


_OUTCOMES = {
    highspy.HighsModelStatus.kOptimal: Outcome.OPTIMAL,
    highspy.HighsModelStatus.kInfeasible: Outcome.INFEASIBLE,
    highspy.HighsModelStatus.kUnboundedOrInfeasible: Outcome.INFEASIBLE,  # columns are bounded
    highspy.HighsModelStatus.kTimeLimit: Outcome.STOPPED,
    highspy.HighsModelStatus.kInterrupt: Outcome.STOPPED,
}


@dataclass(frozen=True, eq=False)
class Result:
    outcome: Outcome
    columns: Floats | None  # a solution, if there is one
    bound: float


class Highs:
    """One linear program, whole or relaxed. A stopped relaxation can be run on."""

    def __init__(self, program: LinearProgram, *, integer: bool, normalise: bool = True) -> None:
        self.program, self.integer = program, integer
        # HiGHS's tolerances are absolute, so costs that are all tiny or huge are brought near 1.
        largest = float(abs(program.costs).max(initial=0)) if normalise else 1.0
        self.scale = (
            1.0 if 1 <= largest <= 1e6 or not largest else 2 ** round(math.log2(1e3 / largest))
        )
        self.highs = cast(Any, highspy.Highs())  # its stubs take no enums or arrays
        options = {"output_flag": False, "mip_rel_gap": 0.0, "mip_abs_gap": 1e-9}
        if program.matrix.shape[0] < _SMALL:  # there the heuristics take longer than the proof
            options |= {f"mip_heuristic_run_{name}": False for name in _HEURISTICS}
        for name, value in options.items():
            self.highs.setOptionValue(name, value)
        matrix = program.matrix
        self.highs.passModel(
            *matrix.shape[::-1],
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
            (program.integer & integer).astype(np.int32),
        )

    def start_from(self, columns: Floats) -> None:
        self.highs.setSolution(len(columns), np.arange(len(columns), dtype=np.int32), columns)

    def run(self, deadline: Deadline) -> Result:
        if deadline.expired:
            return Result(Outcome.STOPPED, None, -math.inf)

        def poll(event: Any) -> None:
            deadline.report(f"solving an integer program of {self.program.matrix.shape[0]:,} rows")
            event.interrupt(deadline.expired)

        highs = self.highs
        highs.setOptionValue("time_limit", highs.getRunTime() + deadline.left)
        hook = highs.cbMipInterrupt if self.integer else highs.cbSimplexInterrupt
        hook.subscribe(poll)
        highs.run()
        hook.clear()
        status, info = highs.getModelStatus(), highs.getInfo()
        if status not in _OUTCOMES:
            raise Error(f"HiGHS failed: {highs.modelStatusToString(status)}")
        outcome = _OUTCOMES[status]
        found = info.primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible
        columns = (
            np.array(highs.getSolution().col_value) if found or outcome is Outcome.OPTIMAL else None
        )
        if outcome is Outcome.STOPPED:
            return Result(
                outcome, columns, info.mip_dual_bound / self.scale if self.integer else -math.inf
            )
        bound = (
            info.objective_function_value / self.scale if outcome is Outcome.OPTIMAL else math.inf
        )
        return Result(outcome, columns, bound)

    def write(self, path: Path, names: list[str]) -> None:
        """Write an LP or an MPS file, according to the path's suffix."""
        for column, name in enumerate(names):
            self.highs.passColName(column, name)
        path.touch()  # raises the operating system's own reason, if the file cannot be written
        if self.highs.writeModel(str(path)) == highspy.HighsStatus.kError:
            raise Error("HiGHS could not write the integer program")
