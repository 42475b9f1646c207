"""The atoms that answer a document's questions, and the constraints on them."""

from collections.abc import Iterator

import numpy as np

import mln
from temporal.consistency.order import KnownOrder
from temporal.links.cuts import CycleFinder
from temporal.links.questions import Questions
from temporal.support.arrays import Floats, Ints


class AnswerAtoms:
    """An atom for each question and each of the model's `labels`."""

    def __init__(self, world: mln.World, questions: Questions, labels: tuple[str, ...]) -> None:
        self._questions = questions
        self._labels = labels

    def answers(self, world: mln.World) -> Ints:
        """The number of each question's label."""
        found = {p.name: world.labels(p.name) for p in self._questions.blocks}
        labels = [found[q.predicate][q.key] for q in self._questions.named]
        return np.array(list(map(self._labels.index, labels)), np.int64)

    def local_costs(self, network: mln.Network) -> Floats:
        """Each atom's cost by the formulas on its question alone."""
        found = {p.name: network.local_costs(p.name) for p in self._questions.blocks}
        rows = [found[q.predicate].get(q.key, {}) for q in self._questions.named]
        costs = [[row.get(label, np.inf if row else 0) for label in self._labels] for row in rows]
        return np.array(costs, float).reshape(-1, len(self._labels))

    def of(self, question: int, labels: frozenset[int]) -> list[mln.GroundAtom]:
        return [self._questions.named[question].atom(self._labels[n]) for n in sorted(labels)]


class ConsistencyConstraints:
    """Lazy constraints that keep one network's answers consistent with what is known."""

    def __init__(self, questions: Questions, known: KnownOrder, labels: tuple[str, ...]) -> None:
        self._questions = questions
        self._labels = labels
        self._open = questions.unlabelled.nonzero()[0]
        self._finder = CycleFinder(known, questions.pairs[self._open], labels)
        self._atoms: AnswerAtoms | None = None

    def atoms(self, world: mln.World) -> AnswerAtoms:
        if self._atoms is None:
            self._atoms = AnswerAtoms(world, self._questions, self._labels)
        return self._atoms

    def __call__(self, world: mln.World) -> Iterator[mln.Constraint]:
        atoms = self.atoms(world)
        for cut in self._finder.cuts(atoms.answers(world)[self._open]):
            guilty = [atom for n, labels in cut for atom in atoms.of(self._open[n], labels)]
            yield mln.Constraint(len(cut) - 1, tuple(guilty))
