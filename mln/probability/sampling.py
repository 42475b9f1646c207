"""Marginals by sampling, given only when many independent chains agree on them.

Each chain starts from a random world that is cooled, or from one of `starts.far_apart`. If they all
reach the same answer, there is one mode, or the moves cross between the modes. Otherwise each chain
becomes a ladder for parallel tempering (Syed, Bouchard-Côté, Deligiannidis and Doucet 2022), whose
first rung has no costs and no hard formulas. Then the chains must also take in many fresh worlds
from that rung.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mln.arrays import Floats, Ints
from mln.costs import finite_part
from mln.deadline import Deadline
from mln.errors import NoAnswerError
from mln.probability import graph, starts, sweeps
from mln.probability.agreement import LARGEST_ERROR, Batches, Verdict
from mln.probability.sweeps import FORBIDDING, Ladder
from mln.problem import Problem

_CHAINS = 24, 128  # the fewest and the most
_SWEEP_WORK = 1_000_000  # between those numbers of chains, the literals in a sweep of them all
_LADDERS = 16
_FIRST_BATCH = 16  # sweeps
_COOLING = 24  # sweeps, for the slowest start
_MENDING = 20  # further sweeps, for a start to keep the hard formulas
_STALLED = (
    10,
    0.75,
)  # chains are stuck if so many batches leave this share of the error
_CLUSTER_WORK = 20  # what a variable with strong ties adds to a sweep, in literals visited
_CALL_WORK = 2e7  # literals visited between two looks at the clock
_FIRST_RUNGS, _MOST_RUNGS = 24, 400
_TUNING = 16, 32, 64, 128, 256  # rounds, after each of which the rungs are spaced anew
_FRESH_WORLDS = 8  # that each ladder must take in
_NEGLIGIBLE = 40.0  # a cost above the rest, whose worlds add nothing to a float
_LARGEST_COST = 1e13  # beside which a float still resolves a thousandth


class Sampler:
    """For one component. `feasible` is any world that keeps its hard formulas."""

    def __init__(
        self, problem: Problem, feasible: Ints, seed: int, samples: int, deadline: Deadline
    ) -> None:
        self.samples, self.deadline = samples, deadline
        self.random = np.random.default_rng(seed)
        problem = problem.above_floor()
        self.starts = list(starts.far_apart(problem, deadline))
        self.best = min([*self.starts, feasible], key=problem.cost)
        self.problem = _hardened(problem, problem.cost(self.best))
        self.state, self.pairs, self.ties = graph.laid_out(self.problem, self.best)
        self.path = _Path(self.problem)
        tied = np.count_nonzero(np.diff(self.ties.starts)[: len(feasible)])
        visited = len(self.state.readers) + 2 * len(self.state.tables) + len(self.pairs.costs) // 20
        self.sweep_work = visited // 2 + 2 * len(self.problem.unary) + _CLUSTER_WORK * int(tied)
        self.work = 0  # literals visited
        self.trouble = "there were too few samples to judge by"

    def attempts(self) -> Iterator[Verdict | None]:
        """After each batch of samples, the verdict if it can be trusted. This never ends."""
        yield from self._plain()
        yield from self._tempered()

    def _plain(self) -> Iterator[Verdict | None]:
        """It ends if the chains keep to different modes."""
        count = int(np.clip(_SWEEP_WORK // self.sweep_work, *_CHAINS))
        worlds = [self._mended(start) for start in self.starts]
        while len(worlds) < count:
            worlds.append(self._cooled(1 + len(worlds) % _COOLING))
            if sum(world is None for world in worlds) > count / 4:
                return
        ladders = [self._ladder(world[None], np.ones(1)) for world in worlds if world is not None]
        errors, (batches, share) = [], _STALLED
        for verdict, _ in self._verdicts(ladders):
            yield verdict if self._suffices(verdict) else None
            errors.append(verdict.errors.max())
            has_stalled = len(errors) > batches and errors[-1] > share * errors[-1 - batches]
            if not verdict.chains_agree and has_stalled:
                return

    def _tempered(self) -> Iterator[Verdict | None]:
        places = self._tuned_places()
        yield None
        ladders = [self._filled(places) for _ in range(_LADDERS)]
        for ladder, start in zip(ladders, self.starts, strict=False):
            if (world := self._mended(start)) is not None:
                ladder.worlds[-1] = world
        for verdict, fresh in self._verdicts(ladders):
            if fresh < _FRESH_WORLDS:
                self.trouble = "the chains keep to the modes that they start in"
            yield verdict if fresh >= _FRESH_WORLDS and self._suffices(verdict) else None

    def _suffices(self, verdict: Verdict) -> bool:
        return verdict.chains_agree and verdict.is_precise and verdict.samples >= self.samples

    def _verdicts(self, ladders: list[Ladder]) -> Iterator[tuple[Verdict, int]]:
        """After each batch: the verdict, and the fewest fresh worlds that a ladder has taken in."""
        batches, arrivals = Batches(_FIRST_BATCH), np.zeros(len(ladders), np.int64)
        while True:
            totals = np.zeros((len(ladders), len(self.problem.unary) + 1))
            for number, ladder in enumerate(ladders):
                arrivals[number] += self._climb(ladder, batches.length, totals[number])
            batches.add(totals / batches.length)
            if verdict := batches.verdict():
                self.trouble = _trouble(verdict)
                yield verdict, int(arrivals.min())

    def _climb(self, ladder: Ladder, rounds: int, totals: Floats | None = None) -> int:
        if totals is None:
            totals = np.zeros(len(self.problem.unary) + 1)
        at_once = 2 * math.ceil(_CALL_WORK / (2 * self.sweep_work * len(ladder.worlds)))
        arrivals = 0
        for done in range(0, rounds, at_once):
            self.deadline.check(f"sampling: {self.trouble}")
            some, seed = min(at_once, rounds - done), int(self.random.integers(2**32))
            arrivals += sweeps.climb(self.state, self.pairs, self.ties, ladder, some, totals, seed)
        self.work += rounds * len(ladder.worlds) * self.sweep_work
        return arrivals

    def _ladder(self, worlds: Ints, places: Floats) -> Ladder:
        coldness, penalty = self.path.at(places)
        return Ladder(
            worlds=worlds.copy(),
            costs=np.zeros(len(places)),
            broken=np.zeros(len(places), np.int64),
            is_fresh=np.zeros(len(places), np.int64),
            coldness=coldness,
            penalty=penalty,
            refusals=np.zeros(len(places) - 1),
        )

    def _swept(self, world: Ints, place: float) -> Ints:
        ladder = self._ladder(world[None], np.array([place]))
        self._climb(ladder, 1)
        return ladder.worlds[0]

    def _cooled(self, steps: int) -> Ints | None:
        """The faster a world is cooled, the likelier it is to end in a small mode."""
        world = self.random.integers(self.problem.sizes)
        for step in range(1, steps):
            world = self._swept(world, step / steps)
        return self._mended(world)

    def _mended(self, world: Ints) -> Ints | None:
        """The world after it has come to keep the hard formulas, if it does."""
        ladder = self._ladder(world[None], np.ones(1))
        for _ in range(_MENDING):
            self._climb(ladder, 1)
            if not ladder.broken[0]:
                return ladder.worlds[0]
        return starts.nearest_feasible(self.problem, ladder.worlds[0], self.random, self.deadline)

    def _filled(self, places: Floats) -> Ladder:
        """A ladder with the worlds that one random world becomes on its way down."""
        worlds = [self.random.integers(self.problem.sizes)]
        for place in places[1:-1]:
            worlds.append(self._swept(worlds[-1], place))
        last = self._mended(worlds[-1])
        return self._ladder(np.array([*worlds, self.best if last is None else last]), places)

    def _tuned_places(self) -> Floats:
        """Rungs between any two of which about half the swaps succeed."""
        places = np.linspace(0, 1, _FIRST_RUNGS)
        ladder = self._filled(places)
        for rounds in _TUNING:
            self._climb(ladder, rounds)
            barrier = np.cumsum(np.append(0, ladder.refusals / rounds + 1e-6))
            count = min(math.ceil(2 * barrier[-1]) + 2, _MOST_RUNGS)
            spaced = np.interp(np.linspace(0, barrier[-1], count), barrier, places)
            ladder = self._ladder(ladder.worlds[places.searchsorted(spaced)], spaced)
            places = spaced
        return places


class _Path:
    """From no costs at place 0 to the true ones at place 1, evenly in their logarithm.

    The hard formulas' penalty grows in step with the soft costs, and goes on after those are whole.
    """

    def __init__(self, problem: Problem) -> None:
        tables = (batch.costs.ravel() for batch in problem.tables)
        costs = np.concatenate([problem.unary, problem.gate_costs.ravel(), *tables])
        soft = finite_part(costs)
        if soft.max() > _LARGEST_COST:
            raise NoAnswerError(
                "weights this large, which contradict each other, cannot be sampled"
            )
        self.penalty = 2 * max(1.0, float(np.quantile(soft[soft > 0], 0.9)) if soft.any() else 0)
        self.first, self.last, harshest = 0.0, 1.0, soft.max()
        if hard := int(np.isinf(costs).sum()):
            enough = 10 * soft.max() + math.log(hard) + 5  # to make broken worlds rare
            self.last, harshest = enough / self.penalty, max(harshest, self.penalty)
        busy = problem.size / len(problem.sizes)
        self.first = 0.1 / max(harshest * busy, 1)

    def at(self, places: Floats) -> tuple[Floats, Floats]:
        """The coldness and the penalty."""
        factors = np.where(places > 0, self.first * (self.last / self.first) ** places, 0)
        coldness = np.where(places < 1, np.minimum(factors, 1), 1)
        return coldness, np.where(places < 1, self.penalty * factors, FORBIDDING)


def _hardened(problem: Problem, known_cost: float) -> Problem:
    """With an infinite cost for each that makes all its worlds together negligible."""
    limit = known_cost + np.log(problem.sizes).sum() + _NEGLIGIBLE
    unary, gate_costs = (
        np.where(c > limit, np.inf, c) for c in (problem.unary, problem.gate_costs)
    )
    tables = [replace(batch, costs=np.minimum(batch.costs, limit)) for batch in problem.tables]
    return replace(problem, unary=unary, gate_costs=gate_costs, tables=tables)


def _trouble(verdict: Verdict) -> str:
    if not verdict.chains_agree:
        return f"the chains disagree, by up to {verdict.widest_gap:.2f}"
    return f"the largest standard error is {verdict.errors.max():.4f}, to reach {LARGEST_ERROR}"
