"""Marginals: exact wherever that is feasible, else sampled to a known error, else refused."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from mln.grounding.grounder import ground
from mln.grounding.query import Query
from mln.inference.solve import solve
from mln.inference.world import AtomLike, Fixed, as_atom, held, violations
from mln.language.evidence import Evidence
from mln.language.logic import GroundAtom
from mln.language.program import Program
from mln.network.atoms import AtomTable
from mln.network.circuit import CircuitBuilder
from mln.network.network import Network
from mln.network.problem import Problem
from mln.probability import elimination
from mln.solving.presolve import prune
from mln.support.arrays import Floats, Ints
from mln.support.deadline import Deadline, as_deadline
from mln.support.errors import Error, NoAnswerError

MARGINALS_SECONDS = 120.0
_GRACE = 0.7  # seconds, for a method to say why it has no answer
_HEAD_STARTS = 5e7, 3e8  # of counting, in literals visited: the second is about four seconds


class ByAtom(dict[GroundAtom, float]):
    """A number for each atom, found by any of the atom's spellings. A false atom has 0."""

    def __init__(self, table: AtomTable) -> None:
        super().__init__()
        self._table = table

    def __missing__(self, spelling: AtomLike) -> float:
        atom = as_atom(spelling)
        if super().__contains__(atom):
            return self[atom]
        if atom.predicate in self._table.hidden and self._table.exists(atom):
            return 0.0
        raise KeyError(spelling)

    def __contains__(self, spelling: Any) -> bool:
        return super().__contains__(as_atom(spelling))

    def get(self, spelling: AtomLike, default: Any = None) -> Any:
        return super().get(as_atom(spelling), default)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain dict, so that it does not carry the whole world's atoms along."""
        return dict, (dict(self),)


@dataclass(frozen=True)
class Marginals:
    """Every atom of the query's predicates that is not known to be false, with its probability."""

    probabilities: ByAtom
    errors: ByAtom  # the standard error of each, which is 0 where it is exact
    method: Literal["exact", "sampled"]  # "sampled" if any variable was
    sampled: int  # variables
    samples: int  # the fewest behind any of them


class _Estimate(NamedTuple):
    probabilities: Floats  # by slot
    errors: Floats | float = 0.0
    samples: int = 0


def marginals(
    program: Program | Network,
    evidence: Evidence | None = None,
    query: Query = None,
    *,
    fixed: Fixed | None = None,
    sample: bool = False,
    samples: int | None = None,
    seed: int = 0,
    time_limit: Deadline | float | None = MARGINALS_SECONDS,
) -> Marginals:
    """The probabilities in a program with its evidence, or in a network, given the `fixed` atoms.

    `sample=True` samples throughout, and `samples` is the fewest to take. If there are no
    probabilities that can be trusted by the time limit, `NoAnswerError` says why.
    """
    if seed < 0 or (samples is not None and samples < 1):
        raise Error("the number of samples must be above zero, and the seed not below it")
    if isinstance(program, Network) != (evidence is None):
        raise Error("give a program with its evidence, or a network alone")

    def work(deadline: Deadline) -> Marginals:
        network = _in_full(program, evidence, query, deadline)
        method = _Method(not sample, samples or 0, seed, deadline)
        return _marginals(network, fixed, method)

    deadline = as_deadline(MARGINALS_SECONDS if time_limit is None else time_limit)
    return deadline.wait_for(work, "finding probabilities", _GRACE)


def _in_full(
    source: Program | Network, evidence: Evidence | None, query: Query, deadline: Deadline
) -> Network:
    if isinstance(source, Program):
        assert evidence is not None
        source.require_weights()
        return ground(source, evidence, query, lazy=False, time_limit=deadline)
    if source.lazy:
        return _in_full(source.program, source.evidence, source.atoms.hidden, deadline)
    return source


@dataclass(frozen=True)
class _Method:
    exact: bool
    samples: int
    seed: int
    deadline: Deadline

    def estimate(self, component: Problem, feasible: Ints, share: float) -> _Estimate:
        """Counting goes first. While it has a hope, it then takes turns with sampling."""
        from mln.probability.counting import Counter  # noqa: PLC0415 - Numba is slow to import
        from mln.probability.sampling import Sampler  # noqa: PLC0415

        deadline, counter = self.deadline, Counter(component)
        for head_start in (share * work for work in _HEAD_STARTS):
            if self.exact and (counted := counter.run(head_start, deadline)) is not None:
                return _Estimate(counted)
            if not (self.exact and counter.is_hopeful):
                counter.give_up()
        sampler = Sampler(component, feasible, self.seed, self.samples, deadline)
        attempts = sampler.attempts()
        try:
            while (verdict := next(attempts)) is None:
                if (
                    counted := counter.run(head_start + 2 * sampler.chains.work, deadline)
                ) is not None:
                    return _Estimate(counted)
        except NoAnswerError:
            raise NoAnswerError(
                f"no probabilities can be trusted after {deadline.elapsed:.0f} s: "
                f"{len(component.sizes):,} variables are too entangled to count, and in sampling "
                f"them {sampler.chains.trouble}. A longer time limit, or weaker formulas, may help"
            ) from None
        return _Estimate(verdict.probabilities, verdict.errors, verdict.samples)


def _marginals(network: Network, fixed: Fixed | None, method: _Method) -> Marginals:
    atoms, deadline = network.atoms, method.deadline
    weights = network.program.require_weights().values
    feasible = np.zeros(len(atoms.sizes), np.int64)
    if len(network.forbidden) or fixed:  # find any such world, or say why there is none
        feasible = solve(network, 0 * weights, fixed=fixed, time_limit=deadline).values
    builder = CircuitBuilder(network.circuit)
    ruled_out = violations(held(atoms, fixed), atoms, builder)
    problem = network.problem(network.precise(weights))
    problem = prune(problem.charge(ruled_out, np.inf, builder.build()))

    solved, slots = np.zeros(len(feasible), bool), np.zeros(atoms.slots)
    if method.exact:
        solved, slots = elimination.probabilities(problem, deadline)
    errors, counts, sampled = np.zeros(atoms.slots), [], 0
    left = (~solved).nonzero()[0]
    for variables, component in problem.part(~solved).split() if len(left) else ():
        own = left[variables]
        estimate = method.estimate(component, feasible[own], share=max(len(own) / len(left), 0.1))
        its_slots = (atoms.starts[own] - component.starts)[component.variable_of]
        its_slots += np.arange(len(its_slots))
        slots[its_slots], errors[its_slots] = estimate.probabilities, estimate.errors
        if estimate.samples:
            counts.append(estimate.samples)
            sampled += len(own)
    return Marginals(
        _by_atom(atoms, np.clip(slots, 0, 1), given=1.0),
        _by_atom(atoms, errors, given=0.0),
        "sampled" if sampled else "exact",
        sampled,
        min(counts, default=0),
    )


def _by_atom(atoms: AtomTable, by_slot: Floats, given: float) -> ByAtom:
    """`given` is the number for an atom that the evidence makes true."""
    result, by_literal = ByAtom(atoms), np.append(by_slot, given)
    for name in atoms.hidden:
        rows = atoms.rows(name, lambda literals: np.ones(len(literals), bool))
        numbers = by_literal[atoms.possible[name].numbers[:-1] >> 1].tolist()
        result.update(
            (GroundAtom(name, row), n) for row, n in sorted(zip(rows, numbers, strict=True))
        )
    return result
