"""Marginals: exact wherever that is feasible, else sampled to a known error, else refused."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mln.grounding.grounder import network_of
from mln.grounding.plan import Lift
from mln.grounding.query import Query, atoms_to_infer
from mln.inference.constraints import Fixed, held, violations
from mln.inference.solve import solve
from mln.language.evidence import Evidence
from mln.language.program import Program
from mln.network.circuit import CircuitBuilder
from mln.network.network import Network
from mln.network.problem import Problem
from mln.probability import elimination
from mln.probability.results import ByAtom, Marginals
from mln.solving.presolve import prune
from mln.support.arrays import Floats, Ints, ranges
from mln.support.deadline import Deadline, as_deadline
from mln.support.errors import Error, NoAnswerError

MARGINALS_SECONDS = 120.0
_GRACE = 0.7  # seconds, for a method to say why it has no answer
_HEAD_STARTS = 5e7, 3e8  # of counting, in literals visited: the second is about four seconds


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
    """The sampler finds its clusters and its starts in gates, so no more is lifted than must be."""
    if isinstance(source, Program):
        assert evidence is not None
        source.require_weights()
        atoms = atoms_to_infer(source, evidence, query)
    elif source.lazy or source.bundled:
        atoms = source.atoms
    else:
        return source
    return network_of(atoms, deadline, lazy=False, lift=Lift.LABEL_VARIABLES)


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

        counter = Counter(component)
        for head_start in (share * work for work in _HEAD_STARTS):
            counted = counter.run(head_start, self.deadline) if self.exact else None
            if counted is not None:
                return _Estimate(counted)
            if not (self.exact and counter.is_hopeful):
                counter.give_up()
        sampler = Sampler(component, feasible, self.seed, self.samples, self.deadline)
        attempts = sampler.attempts()
        try:
            while (verdict := next(attempts)) is None:
                counted = counter.run(head_start + 2 * sampler.chains.work, self.deadline)
                if counted is not None:
                    return _Estimate(counted)
        except NoAnswerError:
            raise NoAnswerError(
                f"no probabilities can be trusted after {self.deadline.elapsed:.0f} s: "
                f"{len(component.sizes):,} variables are too entangled to count, and in sampling "
                f"them {sampler.chains.trouble}. A longer time limit, or weaker formulas, may help"
            ) from None
        return _Estimate(verdict.probabilities, verdict.errors, verdict.samples)


def _marginals(network: Network, fixed: Fixed | None, method: _Method) -> Marginals:
    atoms = network.atoms
    feasible = _feasible_values(network, fixed, method.deadline)
    problem = _problem(network, fixed)
    solved = np.zeros(len(atoms.sizes), bool)
    probabilities = np.zeros(atoms.slots)
    if method.exact:
        solved, probabilities = elimination.probabilities(problem, method.deadline)

    errors = np.zeros(atoms.slots)
    sample_counts = []
    sampled = 0
    left = (~solved).nonzero()[0]
    components = problem.part(~solved).split() if len(left) else ()
    for variables, component in components:
        own = left[variables]
        estimate = method.estimate(component, feasible[own], share=max(len(own) / len(left), 0.1))
        slots = ranges(atoms.starts[own], component.sizes)
        probabilities[slots] = estimate.probabilities
        errors[slots] = estimate.errors
        if estimate.samples:
            sample_counts.append(estimate.samples)
            sampled += len(own)
    return Marginals(
        ByAtom(atoms, np.clip(probabilities, 0, 1), given=1.0),
        ByAtom(atoms, errors, given=0.0),
        "sampled" if sampled else "exact",
        sampled,
        min(sample_counts, default=0),
    )


def _feasible_values(network: Network, fixed: Fixed | None, deadline: Deadline) -> Ints:
    """Any that keep the hard formulas and the fixed atoms. If there are none, this says why."""
    if not (network.has_hard_formulas or fixed):
        return np.zeros(len(network.atoms.sizes), np.int64)
    no_weights = 0 * network.program.require_weights().values
    return solve(network, no_weights, fixed=fixed, time_limit=deadline).values


def _problem(network: Network, fixed: Fixed | None) -> Problem:
    builder = CircuitBuilder(network.circuit)
    ruled_out = violations(held(network.atoms, fixed), network.atoms, builder)
    problem = network.problem(network.precise(network.program.require_weights().values))
    return prune(problem.charge(ruled_out, np.inf, builder.build()))
