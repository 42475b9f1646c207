"""The order model: learn it from ordered pairs, and weigh the labels of a batch's near pairs."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

import mln
from temporal.algebra import relations
from temporal.dating.order.facts import NearPairs
from temporal.dating.order.world import World
from temporal.links import storage
from temporal.links.formulas import shipped_formulas
from temporal.support.arrays import Floats

LABELS = relations.DENSE  # as order.mln has them, where the last is called UNLINKED
UNLINKED = "UNLINKED"  # no link is written, whatever the order is

_KIND = "order"
_WORLD_SIZE = 20_000  # pairs, which bounds the memory that a long text takes
_L2 = 8.0  # chosen by cross-validation
_LEAST_WEIGHT = 0.04


class Lesson(NamedTuple):
    text: NearPairs
    answers: Mapping[int, Collection[str]]  # for some of its pairs, the labels that may be right
    corpus: str | None = None  # if its annotators have habits that are not to be copied


@dataclass(frozen=True)
class OrderModel:
    program: mln.Program

    @classmethod
    def train(cls, lessons: Sequence[Lesson]) -> "OrderModel":
        program = shipped_formulas(_KIND)
        firsts = itertools.accumulate((len(lesson.text) for lesson in lessons), initial=0)
        chosen: list[int] = []
        answers = []
        corpora = []
        for first, lesson in zip(firsts, lessons, strict=False):
            for pair, labels in lesson.answers.items():
                answers += [(len(chosen), label) for label in labels]
                if lesson.corpus:
                    corpora.append((len(chosen), lesson.corpus))
                chosen.append(first + pair)
        evidence = World([lesson.text for lesson in lessons]).evidence(program, np.array(chosen))
        evidence.add("corpus", corpora)
        evidence.add("rel", answers)
        learned = mln.learn(program, [evidence], "rel", method="likelihood", l2=_L2)
        return cls(storage.rounded(learned, 2, least=_LEAST_WEIGHT))

    def weigh(self, texts: Sequence[NearPairs]) -> list[Floats]:
        """For each text: a row for each pair, with the probability of each label."""
        world = World(texts)
        found = [np.zeros((0, len(LABELS)))]
        for start in range(0, len(world), _WORLD_SIZE):
            chosen = np.arange(start, min(start + _WORLD_SIZE, len(world)))
            evidence = world.evidence(self.program, chosen)
            found.append(mln.marginals(self.program, evidence, "rel").array("rel"))
        stops = np.cumsum([len(text) for text in texts], dtype=np.int64)
        return np.split(np.concatenate(found), stops)[:-1]

    def reasons(self, text: NearPairs, labels: Mapping[int, str]) -> dict[int, list[mln.Reason]]:
        """For some pairs, the strongest formulas for the label that each was given."""
        if not labels:
            return {}
        evidence = World([text]).evidence(self.program, np.array(list(labels)))
        fixed: dict[mln.AtomLike, bool] = {
            ("rel", (str(number), label)): True for number, label in enumerate(labels.values())
        }
        solution = mln.infer(self.program, evidence, "rel", fixed=fixed)
        found = mln.local_reasons(solution.network, solution, "rel")
        return {pair: found.get((str(number),), []) for number, pair in enumerate(labels)}

    def save(self, folder: mln.PathLike, note: str) -> None:
        storage.save_program(self.program, _KIND, folder, note)


@cache
def shipped_order_model() -> OrderModel:
    return OrderModel(storage.shipped_program(_KIND))
