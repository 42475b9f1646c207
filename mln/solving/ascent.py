"""Large graphs of labels: messages prove most of a world, and exact methods the core that is left.

1. A few rounds of `messages` give a world, and a `split` of the costs with a bound.
2. The variables whose terms are above their least are the core. It is solved exactly, with its
   border relaxed. Variables outside that would then change join it, until none would. The world is
   then proved best (CombiLP: Savchynskyy, Kappes, Swoboda and Schnörr, 2013).
3. If the core is too tangled to solve at once, more rounds shrink it. Once those take long, a
   wide core first tries the same steps with messages of its own.
4. When the bound stops rising, elimination or the integer program gets what is left: the whole
   problem, if that is most of it.

On 20,000 nodes with noisy scores, six rounds leave about 300, in components of ten or fewer.
"""

import math
from contextlib import suppress
from functools import partial

import numpy as np

from mln.network.problem import Problem
from mln.solving import branching, elimination, local, peeling, width
from mln.solving.answer import Answer, Solver
from mln.solving.chaining import either, first
from mln.solving.edges import Block, blocks_of, has_other_factors, is_in_a_graph
from mln.solving.messages import Messages
from mln.solving.split import Split
from mln.support.arrays import Ints
from mln.support.deadline import Deadline
from mln.support.errors import NoAnswerError

_FIRST_ROUNDS = 6
_MOST_ROUNDS = 3_000
_PATIENCE = 48  # rounds, before which the bound is not given up
_STALLED = 0.02  # the share of the gap that as many rounds again must close
_ASCENT_SHARE = 0.75  # of the time
_SMALL_CORE = 150  # variables in a component, once it is peeled
_LARGEST_EASY_CORE = 0.3  # of all the variables
_LARGEST_CORE = 0.5  # past which the whole problem is as easy, and is solved only once
_MOST_COLUMNS = 1_000_000  # in one component, which take HiGHS about a gigabyte
_GRACE = 0.3  # seconds, for a core's solver to hand in what it has


def solve(last_resort: Solver, problem: Problem, deadline: Deadline) -> Answer:
    """For a problem that has edges. Exact costs are slow, so they only come in for the proof."""
    if problem.is_impossible:
        return Answer(problem.cheapest_values, math.inf)
    rounded = problem.in_floats()
    blocks = blocks_of(rounded)
    messages = Messages(rounded, blocks)
    ascent = _Ascent(rounded, blocks, messages)
    ascent.climb(deadline.share(_ASCENT_SHARE if rounded is problem else _ASCENT_SHARE / 2))
    if ascent.is_open and not ascent.is_flat:
        ascent.seek_boldly(deadline.share(_ASCENT_SHARE))
    if rounded is not problem:
        best = ascent.values
        ascent = _Ascent(problem, blocks_of(problem), messages)
        ascent.consider(best)
        ascent.solve_easy_core(_by_own_messages, deadline)
    if ascent.is_open and ascent.cost == math.inf:
        ascent.seek_any_world(last_resort, deadline)
    elif ascent.is_open and not deadline.expired:
        with suppress(NoAnswerError):  # to set up a large core can take past the deadline
            deadline.wait_for(partial(ascent.finish, last_resort), "solving a core", _GRACE)
    return ascent.answer


class _Ascent:
    """The best values so far, their cost, and a bound on the least cost."""

    def __init__(self, problem: Problem, blocks: list[Block], messages: Messages) -> None:
        self.problem = problem
        self.values = problem.cheapest_values
        self.cost = math.inf
        self.bound = -math.inf
        self.is_proved = False
        self._blocks = blocks
        self._messages = messages

    @property
    def is_open(self) -> bool:
        return not self.is_proved and self.bound < math.inf

    @property
    def is_flat(self) -> bool:
        """Whether messages have told nothing, as when all the labels of a colouring tie."""
        return self.bound <= self.problem.floor

    @property
    def answer(self) -> Answer:
        if self.is_proved:
            return Answer(self.values)
        return Answer(self.values, self.bound)

    def climb(self, deadline: Deadline) -> None:
        """Pass messages until the core is easy, or the bound stalls."""
        rounds = 0
        while True:
            earlier = self.bound
            more = max(_FIRST_ROUNDS, rounds)
            self._messages.ascend(more, deadline)
            self.solve_easy_core(_by_own_messages if more > _FIRST_ROUNDS else _refuse, deadline)
            if not self.is_open or deadline.expired or rounds + more >= _MOST_ROUNDS:
                return
            if rounds == 2 * _FIRST_ROUNDS:
                self._consider_uniform_worlds()
            if rounds >= _PATIENCE / 4 and self.is_flat:
                return
            if rounds >= _PATIENCE / 2 and self.cost == math.inf:
                return
            if rounds >= _PATIENCE and self.bound - earlier <= _STALLED * (self.cost - self.bound):
                return
            rounds += more

    def seek_boldly(self, deadline: Deadline) -> None:
        for values in self._messages.bold_guesses(deadline):
            self.consider(values)

    def solve_easy_core(self, if_tangled: Solver, deadline: Deadline) -> None:
        with suppress(NoAnswerError):
            self._solve_core(partial(_if_easy, if_tangled), deadline, _LARGEST_EASY_CORE)

    def seek_any_world(self, last_resort: Solver, deadline: Deadline) -> None:
        """For when messages find no world that keeps the hard formulas. Local search may."""
        solver = partial(_exactly, last_resort)
        if not self.is_flat:
            self._solve_core(solver, deadline.share(0.5), _LARGEST_EASY_CORE)
        if self.is_open:
            self._solve_whole(solver, deadline)

    def finish(self, last_resort: Solver, deadline: Deadline) -> None:
        """Use all the time, on the integer program unless it would fill the memory."""
        if deadline.left < math.inf:
            last_resort = partial(_unless_huge, last_resort)
        solver = partial(_exactly, last_resort)
        try:
            if self.is_flat or not self._solve_core(solver, deadline, _LARGEST_CORE):
                self._solve_whole(solver, deadline)
        except NoAnswerError:
            self._search(deadline)

    def consider(self, values: Ints) -> None:
        cost = self.problem.cost(values)
        if cost < self.cost:
            self.values = values
            self.cost = cost

    def _consider_uniform_worlds(self) -> None:
        """Strong links may make all nodes alike, and messages are slow to find that out."""
        for value in range(self.problem.sizes.min()):
            self.consider(np.full(len(self.values), value))

    def _search(self, deadline: Deadline) -> None:
        """Local search may lower the cost, and more messages may raise the bound."""
        self.consider(local.search(self.problem, self.values, deadline.share(0.5)))
        while self.is_open and not deadline.expired:
            self._messages.ascend(_PATIENCE, deadline)
            self.solve_easy_core(_refuse, deadline)

    def _solve_whole(self, solver: Solver, deadline: Deadline) -> None:
        answer = solver(self.problem, deadline)
        self.values = self.problem.better(answer.values, self.values)
        self.cost = self.problem.cost(self.values)
        if answer.bound is None:
            self.is_proved = True
        else:
            self.bound = max(self.bound, answer.bound)

    def _solve_core(self, solver: Solver, deadline: Deadline, largest: float) -> bool:
        """With the messages as they are. False if its share of the variables passes `largest`.

        The solver may refuse a core too, with `NoAnswerError`.
        """
        split = Split(self.problem, self._blocks, self._messages)
        values = self._messages.values()
        self.consider(values)
        self.bound = max(self.bound, split.bound)
        newcomers = split.loose(values) | has_other_factors(self.problem)
        core = newcomers
        while newcomers.any() and self.is_open:
            if core.mean() > largest:
                return False
            if deadline.expired:
                return True
            relaxed = split.relaxed(core)
            stale = relaxed.component_sums(newcomers) > 0
            answer = solver(relaxed.part(stale), deadline)
            values = values.copy()
            values[stale] = answer.values
            if answer.bound is not None:
                settled_cost = relaxed.constant + relaxed.part(~stale).cost(values[~stale])
                self.bound = max(self.bound, settled_cost + answer.bound - split.rounding)
                self.consider(values)
                return True
            self.bound = max(self.bound, relaxed.cost(values) - split.rounding)
            newcomers = split.dissenters(core, values)
            core = core | newcomers
        if self.is_open:
            self.values = values
            self.is_proved = True
        return True


def _exactly(last_resort: Solver, core: Problem, deadline: Deadline) -> Answer:
    eliminate = partial(first, elimination.solve, last_resort)
    return peeling.around(eliminate, core, deadline)


def _if_easy(otherwise: Solver, core: Problem, deadline: Deadline) -> Answer:
    """By elimination, or a moment of branching."""
    peeled = peeling.peel(core)
    is_small = np.bincount(peeled.problem.components).max() <= _SMALL_CORE
    branch = partial(branching.solve, _refuse)
    branch_if_it_fits = partial(either, branching.fits, branch, otherwise)
    eliminate = partial(first, elimination.solve, branch_if_it_fits)
    return peeled.solved_by(eliminate if is_small else otherwise, deadline)


def _by_own_messages(core: Problem, deadline: Deadline) -> Answer:
    """Rounds over a wide core are far cheaper than those over the whole graph that would shrink it.

    A narrow one, such as a border in a grid, would creep outwards, with new messages each time.
    """
    if core.is_impossible or not (is_in_a_graph(2, core) & width.is_wide(core)).any():
        return _refuse(core, deadline)
    rounded = core.in_floats()
    messages = Messages(rounded, blocks_of(rounded))
    messages.ascend(_PATIENCE, deadline)
    ascent = _Ascent(core, blocks_of(core), messages)
    ascent.solve_easy_core(_refuse, deadline)
    return ascent.answer


def _refuse(core: Problem, deadline: Deadline) -> Answer:
    raise NoAnswerError("the core is too tangled")


def _unless_huge(solver: Solver, core: Problem, deadline: Deadline) -> Answer:
    columns = np.zeros(len(core.components))
    for tables in core.tables:
        components = core.components[tables.scopes[tables.have_costs, 0]]
        np.add.at(columns, components, tables.costs[0].size)
    if columns.max() > _MOST_COLUMNS:
        raise NoAnswerError("the core is too large for the integer program")
    return solver(core, deadline)
