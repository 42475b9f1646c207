"""Probabilities for the components that elimination cannot take: counted, or else sampled."""

from dataclasses import dataclass
from typing import NamedTuple

from mln.network.problem import Problem
from mln.support.arrays import Floats, Ints
from mln.support.deadline import Deadline
from mln.support.errors import Error, NoAnswerError

_HEAD_STARTS = 5e7, 3e8  # of counting, in literals visited: the second is about four seconds


class Estimate(NamedTuple):
    probabilities: Floats  # by slot
    errors: Floats | float = 0.0
    samples: int = 0


@dataclass(frozen=True)
class Options:
    exact: bool  # whether exact methods are tried
    samples: int | None  # the fewest to take
    seed: int

    def __post_init__(self) -> None:
        if self.seed < 0 or (self.samples is not None and self.samples < 1):
            raise Error("the number of samples must be above zero, and the seed not below it")


def estimate(
    component: Problem, feasible: Ints, share: float, options: Options, deadline: Deadline
) -> Estimate:
    """Counting goes first. While it has a hope, it then takes turns with sampling."""
    from mln.probability.counting import Counter  # noqa: PLC0415 - Numba is slow to import
    from mln.probability.sampling import Sampler  # noqa: PLC0415

    counter = Counter(component)
    for head_start in (share * work for work in _HEAD_STARTS):
        counted = counter.run(head_start, deadline) if options.exact else None
        if counted is not None:
            return Estimate(counted)
        if not (options.exact and counter.is_hopeful):
            counter.give_up()
    sampler = Sampler(component, feasible, options.seed, options.samples or 0, deadline)
    attempts = sampler.attempts()
    try:
        while (verdict := next(attempts)) is None:
            counted = counter.run(head_start + 2 * sampler.chains.work, deadline)
            if counted is not None:
                return Estimate(counted)
    except NoAnswerError:
        raise NoAnswerError(
            f"no probabilities can be trusted after {deadline.elapsed:.0f} s: "
            f"{len(component.sizes):,} variables are too entangled to count, and in sampling "
            f"them {sampler.chains.trouble}. A longer time limit, or weaker formulas, may help"
        ) from None
    return Estimate(verdict.probabilities, verdict.errors, verdict.samples)
