"""Exact marginals by search with caching, for components that are too dense for elimination.

The search tries both values of an input, splits what is left into parts, and counts each distinct
part once. An n by n matching has n! worlds, but after k rows only the set of free columns matters,
so there are about 2^n parts. Going back down the parts gives every input's probability at once.
"""

import math
from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np

from mln.network.costs import UNIT, is_exact, is_infinite
from mln.network.problem import Problem
from mln.probability import residual
from mln.probability.boolean import as_boolean
from mln.support.arrays import Floats, Ints, sum_by
from mln.support.deadline import Deadline

_MAX_BYTES = 600_000_000  # past this, counting gives up
_HOPEFUL = 0.2  # the share of the inputs that the largest part counted must have
_BRANCH_BYTES = 330
_PART_BYTES = 40  # for each part that a branch leaves

# Work is counted in literals visited.
_BRANCH_WORK = 1_500  # what Python adds to a step
_PART_WORK = 20
_WORK_BETWEEN_CHECKS = 1000 * _BRANCH_WORK


class _Branch(NamedTuple):
    """One value of the input that a part was split on, with all that follows from it."""

    cost: float  # that is as probable as all its worlds together
    literals: bytes  # of the inputs that it sets
    parts: tuple[int, ...]  # that it leaves, by their signatures


class _Part(NamedTuple):
    """Inputs that are tied together, with a branch for each value that leaves them a world."""

    cost: float
    branches: tuple[_Branch, ...]


class Counter:
    """A search that can be paused, and go on with more work."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.boolean = as_boolean(problem)
        self.board = residual.board_of(self.boolean)
        self.unit = UNIT if is_exact(problem.unary) else 1
        self.counted: dict[int, _Part] = {}  # each after the parts that it leaves
        self.whole: _Branch | None = None
        self.work = 0
        self.bytes = 0
        self.inputs = self._inputs_among(self.boolean.nodes)
        self.largest = 0  # of the parts counted, in inputs
        self.calls = [self._count_whole()]  # a stack of our own, since Python's is too shallow

    def run(self, work: float, deadline: Deadline) -> Floats | None:
        """Each slot's probability, or None if that takes more than this much work in all."""
        calls = self.calls
        while calls and self.work < work:
            deadline.check(f"counting exactly: {len(self.counted):,} parts so far")
            pause = self.work + _WORK_BETWEEN_CHECKS
            while calls and self.work < pause:
                if inner := next(calls[-1], None):
                    calls.append(inner)
                else:
                    calls.pop()
            if calls and self.bytes > _MAX_BYTES:
                self.give_up()
        return self._probabilities(self.whole) if self.whole else None

    @property
    def is_hopeful(self) -> bool:
        """Work grows fast with a part's size, so the largest counted must be near the whole's."""
        return self.largest >= _HOPEFUL * self.inputs

    def give_up(self) -> None:
        self.calls.clear()
        self.counted.clear()

    def _count_whole(self) -> Generator[Any, None, None]:
        required = is_infinite(self.boolean.costs).nonzero()[0] ^ 1
        self.whole = yield from self._branch(0, required, self.boolean.nodes)

    def _count(
        self, signature: int, height: int, choice: int, nodes: Ints
    ) -> Generator[Any, None, None]:
        self.bytes += nodes.nbytes
        branches = []
        for literal in (2 * choice, 2 * choice + 1):
            branch = yield from self._branch(height, np.array([literal]), nodes)
            if branch:
                branches.append(branch)
        self.counted[signature] = _Part(self._together(branches), tuple(branches))
        self.bytes -= nodes.nbytes
        if len(nodes) > self.largest:
            self.largest = max(self.largest, self._inputs_among(nodes))

    def _inputs_among(self, nodes: Ints) -> int:
        return int(nodes.searchsorted(self.boolean.circuit.inputs))

    def _branch(
        self, height: int, literals: Ints, nodes: Ints
    ) -> Generator[Any, None, _Branch | None]:
        """None if no world has these literals. It yields the count of each part that is new."""
        board = self.board
        counted = self.counted
        count, work = residual.step(board, height, literals, nodes)
        self.work += work + _BRANCH_WORK
        if count == residual.CONTRADICTION:
            return None
        new_height = int(board.height[0])
        trail = board.trail[height:new_height]
        cost = self.boolean.costs[trail].sum()
        inputs = trail[trail < 2 * self.boolean.circuit.inputs].tobytes()
        parts = board.parts[:count].tolist()
        new = [
            self._count(signature, new_height, choice, board.members[end - size : end].copy())
            for signature, choice, size, end in parts
            if signature not in counted
        ]
        yield from new
        signatures = tuple(part[0] for part in parts)
        cost += sum(counted[signature].cost for signature in signatures)
        self.work += _PART_WORK * count
        self.bytes += _BRANCH_BYTES + len(inputs) + _PART_BYTES * count
        return _Branch(cost, inputs, signatures) if cost < math.inf else None

    def _together(self, branches: list[_Branch]) -> float:
        """The one cost that is as probable as these branches together."""
        if not branches:
            return math.inf
        if len(branches) == 1:
            return branches[0].cost
        least, most = sorted(branch.cost for branch in branches)
        gain = math.log1p(math.exp((least - most) / self.unit))
        return least - (gain if self.unit == 1 else round(gain * self.unit))

    def _probabilities(self, whole: _Branch) -> Floats:
        """Each part passes its own probability on to its branches, and they to their parts."""
        reached = dict.fromkeys(self.counted, 0.0)
        pieces = []
        chances = []

        def follow(branch: _Branch, chance: float) -> None:
            pieces.append(branch.literals)
            chances.append(chance)
            for signature in branch.parts:
                reached[signature] += chance

        follow(whole, 1.0)
        for signature, part in reversed(self.counted.items()):
            for branch in part.branches:
                share = math.exp((part.cost - branch.cost) / self.unit)
                follow(branch, reached[signature] * share)

        literals = np.frombuffer(b"".join(pieces), np.int64)
        lengths = [len(piece) // literals.itemsize for piece in pieces]
        by_literal = sum_by(literals, np.repeat(chances, lengths), 2 * len(self.problem.unary))
        slots = by_literal[::2].copy()
        firsts = self.problem.starts[self.problem.sizes == 2]  # each is the next slot's negation
        slots[firsts] = by_literal[2 * (firsts + 1) + 1]
        return slots
