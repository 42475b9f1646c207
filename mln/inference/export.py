"""The integer program as a file for other solvers."""

import re
from functools import partial
from pathlib import Path

from mln.inference.solve import solve
from mln.language.logic import GroundAtom
from mln.network.network import Network
from mln.solving.linear import linear_program
from mln.solving.presolve import prune
from mln.support.deadline import Deadline, as_deadline
from mln.support.errors import Error
from mln.support.files import PathLike, replacing


def write_ilp(
    network: Network, path: PathLike, *, time_limit: Deadline | float | None = None
) -> None:
    """Write an `.lp` or `.mps` file whose optimum is the least cost. Ground with `lazy=False`.

    The column of an atom is named after it, as far as those formats allow: `x3_Smokes_Anna`.
    """
    if Path(path).suffix not in (".lp", ".mps"):
        raise Error(f"the name {path} must end in .lp or .mps")
    if network.lazy:
        raise Error("this network leaves formulas to cutting planes; ground it with lazy=False")
    with replacing(path) as draft:
        as_deadline(time_limit).wait_for(partial(_write, network, draft), f"writing {path}")


def _write(network: Network, path: Path, deadline: Deadline) -> None:
    from mln.solving.highs import Highs  # noqa: PLC0415 - HiGHS is only imported when it is needed

    problem = prune(network.problem(network.program.require_weights().values))
    if problem.is_impossible:
        solve(network, time_limit=deadline)  # says why there is no world
    program = linear_program(problem)
    spelling = {literal >> 1: _spelling(atom) for literal, atom in network.atoms.atom_at.items()}
    nodes = enumerate(program.nodes.tolist())
    names = [f"x{column}{spelling.get(node, '')}" for column, node in nodes]
    names += [f"x{column}" for column in range(len(names), len(program.costs))]
    highs = Highs(program, integer=True, rescale=False)
    deadline.check("writing the integer program")
    highs.write(path, names)
    if deadline.expired:  # the caller has gone, or is about to
        path.unlink(missing_ok=True)
        deadline.check("writing the integer program")


def _spelling(atom: GroundAtom) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", "_".join(["", atom.predicate, *atom.arguments]))[:200]
