"""Any number of worlds, grounded and solved many at a time.

A batch either proves every world's answer or fails as a whole. It is then split, down to single
worlds if need be, so a world that has no answer gets the error that it would get alone.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from mln.grounding.grounder import network_of
from mln.grounding.query import Query, Task, hidden_predicates
from mln.grounding.variables import atom_table
from mln.inference.solve import NoWorldError, check_constraints, check_program, solve_batch
from mln.inference.world import LazyConstraints, NoSolution, Solution
from mln.language.evidence import Evidence, check_many, check_world
from mln.language.program import Program
from mln.network.batch import Batch
from mln.network.network import Network
from mln.solving.chain import Solver, solver_named
from mln.support.deadline import Deadline, as_deadline, log
from mln.support.errors import Error, NoAnswerError
from mln.support.streams import in_batches

_MOST_WORLDS = 4096  # that are read ahead
_MOST_NUMBERS = 1_500_000  # in their evidence
_BATCH_SHARE = 0.25  # of one world's time limit, after which a batch's worlds are solved alone
_BATCH_SECONDS = 1.0  # at least
_WORLD_SHARE = 0.5  # of what is left of a `Deadline` for all
_EXPLAINING_SECONDS = 60.0


def infer_all(
    program: Program,
    worlds: Iterable[Evidence],
    query: Query = None,
    *,
    constraints: LazyConstraints | None = None,
    solver: str = "auto",
    time_limit: Deadline | float | None = None,
) -> Iterator[Solution]:
    """The best world for each evidence, in order. The worlds are read a batch ahead.

    A world with no answer spoils no other. Its `status` is "unsatisfiable" or "unknown", and
    reading its atoms raises its `error`. A time limit in seconds is for each world, and a
    `Deadline` is for all. `constraints` can tell the worlds apart by their `evidence`.
    """
    check_program(program)
    check_many(worlds)
    check_constraints(constraints)
    as_deadline(time_limit)  # refuses a bad limit now, and not at the first answer
    hidden = None if query is None else hidden_predicates(program, query, [])
    return _Stream(program, hidden, constraints, solver_named(solver), time_limit).solve(worlds)


def windows(program: Program, worlds: Iterable[Evidence]) -> Iterator[list[Evidence]]:
    """Runs of worlds that fit in a batch, each as it stood when it was read."""
    constants = sum(map(len, program.constants.values()))
    return in_batches(
        map(_snapshot, worlds),
        lambda world: world.size + constants,
        full_size=_MOST_NUMBERS,
        most_items=_MOST_WORLDS,
    )


def _snapshot(world: Evidence) -> Evidence:
    check_world(world)
    return world.as_it_stands()


@dataclass
class _Stream:
    program: Program
    query: Query
    constraints: LazyConstraints | None
    solver: Solver
    time_limit: Deadline | float | None
    warnings: set[str] = field(default_factory=set)

    def solve(self, worlds: Iterable[Evidence]) -> Iterator[Solution]:
        for window in windows(self.program, worlds):
            tasks = self._tasks(window)
            alike = defaultdict(list)
            for task, world in zip(tasks, window, strict=True):
                alike[task].append(world)
            answers = {task: self._answers(task, some) for task, some in alike.items()}
            for task in tasks:
                yield next(answers[task])

    def _tasks(self, worlds: Sequence[Evidence]) -> list[Task]:
        """A task depends only on which predicates a world mentions or opens."""
        keys = [(world.open, *world.facts) for world in worlds]
        examples = dict(zip(keys, worlds, strict=True))
        tasks = {key: Task.of(self.program, world, self.query) for key, world in examples.items()}
        return [tasks[key] for key in keys]

    def _answers(self, task: Task, worlds: Sequence[Evidence]) -> Iterator[Solution]:
        try:
            solutions = self._together(task, worlds)
        except Error as error:
            if len(worlds) == 1:
                yield self._failure(worlds[0].source, error)
                return
            step = 1 if isinstance(error, NoAnswerError) else math.ceil(len(worlds) / 4)
        else:
            yield from solutions
            return
        for first in range(0, len(worlds), step):
            yield from self._answers(task, worlds[first : first + step])

    def _failure(self, world: Evidence, error: Error) -> NoSolution:
        if isinstance(error, NoWorldError):
            explain = error.explain
            return NoSolution(
                world, "unsatisfiable", lambda: explain(Deadline(_EXPLAINING_SECONDS))
            )
        return NoSolution(world, "unknown", error.with_traceback(None))

    def _together(self, task: Task, worlds: Sequence[Evidence]) -> list[Solution]:
        def ground(deadline: Deadline) -> Network:
            atoms = atom_table(Batch(self.program, worlds), task.hidden, task.open)
            if (warning := task.warning(atoms)) and warning not in self.warnings:
                self.warnings.add(warning)
                log.warning("%s", warning)
            return network_of(atoms, deadline)

        deadline = self._deadline(len(worlds))
        deadline.check("grounding")
        is_timed = self.time_limit is not None
        network = deadline.wait_for(ground, "grounding") if is_timed else ground(deadline)
        weights = self.program.require_weights().values
        return solve_batch(network, weights, self.solver, deadline, self.constraints)

    def _deadline(self, worlds: int) -> Deadline:
        """One world must leave the others time, and a batch must leave time to go one by one."""
        limit = self.time_limit
        if limit is None:
            return Deadline()
        if not isinstance(limit, Deadline):
            return Deadline(limit if worlds == 1 else max(_BATCH_SHARE * limit, _BATCH_SECONDS))
        if worlds == 1:
            return limit.share(_WORLD_SHARE)
        return limit.share(1, at_most=max(_BATCH_SHARE * limit.left, _BATCH_SECONDS))
