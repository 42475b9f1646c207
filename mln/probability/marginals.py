"""Marginals: exact in the components where elimination fits, and by MC-SAT in the others."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mln.deadline import Deadline, as_deadline
from mln.errors import Error
from mln.evidence import Evidence
from mln.grounding.grounder import ground
from mln.grounding.query import Query
from mln.inference import solve
from mln.language.logic import GroundAtom
from mln.language.program import Program
from mln.probability import exact
from mln.solving import chain
from mln.solving.presolve import prune

_SAMPLES = 500, 20_000
_WORK = 1_000_000_000  # between those numbers of samples, the network's size times their number


@dataclass(frozen=True)
class Marginals:
    """Every atom of the query's predicates that is not known to be false, with its probability."""

    probabilities: dict[GroundAtom, float]
    method: Literal["exact", "mc-sat"]  # "mc-sat" if any variable was sampled
    sampled: int  # variables
    samples: int


def marginals(
    program: Program,
    evidence: Evidence,
    query: Query = None,
    *,
    sample: bool = False,
    samples: int | None = None,
    seed: int = 0,
    time_limit: Deadline | float | None = None,
) -> Marginals:
    """`sample=True` uses MC-SAT throughout. At the time limit, the samples so far count."""
    if seed < 0 or (samples is not None and samples < 1):
        raise Error("the number of samples must be above zero, and the seed not below it")
    weights, deadline = program.require_weights().values, as_deadline(time_limit)
    network = ground(program, evidence, query, lazy=False, time_limit=deadline)
    start = np.zeros(len(network.atoms.sizes), np.int64)
    if len(network.forbidden):  # find any feasible world, or say why there is none
        start = solve(network, np.zeros(len(weights)), time_limit=deadline).values
    problem = prune(network.problem(weights))
    solved, slots, taken = np.zeros(len(start), bool), np.zeros(len(problem.unary)), 0
    if not sample:
        solved, slots = exact.probabilities(problem)
    if not solved.all():
        from mln.probability import mcsat  # noqa: PLC0415 - Numba is slow to import

        rest = problem.part(~solved)
        size = (
            len(rest.unary) + len(rest.circuit.literals) + sum(t.scopes.size for t in rest.tables)
        )
        count = samples or int(np.clip(_WORK // size, *_SAMPLES))
        likely = rest.better(start[~solved], chain.local(rest, deadline.share(0.2)).values)
        slots[~solved[problem.variable_of]], taken = mcsat.probabilities(
            rest, likely, count, seed, deadline
        )

    probabilities: dict[GroundAtom, float] = {}
    by_literal = np.append(np.clip(slots, 0, 1), 1.0)
    for name in network.atoms.hidden:
        rows = network.atoms.rows(name, lambda literals: np.ones(len(literals), bool))
        values = by_literal[network.atoms.possible[name].numbers[:-1] >> 1].tolist()
        probabilities |= {
            GroundAtom(name, row): p for row, p in sorted(zip(rows, values, strict=True))
        }
    return Marginals(probabilities, "mc-sat" if taken else "exact", int((~solved).sum()), taken)
