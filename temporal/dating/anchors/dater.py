"""The dating model: learn it from dated events, and date the events of a batch of texts."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np

import mln
from temporal.dating.anchors import deciding
from temporal.dating.anchors.deciding import Answer
from temporal.dating.anchors.lessons import Lesson, right_roles
from temporal.dating.anchors.options import options_of
from temporal.dating.anchors.results import dated_document
from temporal.dating.anchors.setting import Setting
from temporal.dating.anchors.world import Passage, World
from temporal.dating.outline import Outline
from temporal.document import Document
from temporal.links import storage
from temporal.links.formulas import shipped_formulas
from temporal.support.arrays import Floats

T = TypeVar("T")

_WORLD_SIZE = 3_000  # events. One world holds many texts, and a long text takes several.
_L2 = 20.0
_EPOCHS = 60


@dataclass(frozen=True)
class Dater:
    program: mln.Program

    @classmethod
    def train(cls, lessons: Iterable[Lesson], *, l2: float = _L2) -> "Dater":
        program = shipped_formulas("dating")
        batches = _in_worlds(lessons, lambda lesson: len(lesson.analysis.events))
        worlds = [_world_with_answers(program, batch) for batch in batches]
        learned = mln.learn(program, worlds, "when", method="likelihood", l2=l2, epochs=_EPOCHS)
        return cls(storage.rounded(learned, 2, least=0.03))

    def save(self, folder: mln.PathLike, note: str) -> None:
        storage.save_program(self.program, "dating", folder, note)

    def date_all(self, outlines: Sequence[Outline]) -> list[Document]:
        """Each document with its events' limits, and with the links to times that they imply."""
        settings = list(map(Setting, outlines))
        answers = itertools.chain.from_iterable(map(self._answers, self._worlds(settings)))
        return [
            dated_document(setting, list(itertools.islice(answers, len(setting.outline.events))))
            for setting in settings
        ]

    def _worlds(self, settings: Iterable[Setting]) -> Iterator[World]:
        batches = _in_worlds(_passages(settings), lambda passage: len(passage.events))
        return (World(self.program, passages) for passages in batches)

    def _probabilities(self, world: World) -> Floats:
        """A row for each event, and a column for each role."""
        evidence = world.evidence()
        evidence.add("corpus", [])
        return np.asarray(mln.marginals(self.program, evidence, "when").array("when"))

    def _answers(self, world: World) -> list[Answer]:
        return deciding.decide(self._probabilities(world), world.options, world.roles)


def _in_worlds(items: Iterable[T], events_in: Callable[[T], int]) -> Iterable[Sequence[T]]:
    return mln.support.in_batches(items, events_in, full_size=_WORLD_SIZE, most_items=_WORLD_SIZE)


def _passages(settings: Iterable[Setting]) -> Iterator[Passage]:
    for whole in map(Passage.whole, settings):
        for first in whole.events[::_WORLD_SIZE]:
            yield whole._replace(events=whole.events[first : first + _WORLD_SIZE])


def _world_with_answers(program: mln.Program, lessons: Sequence[Lesson]) -> mln.Evidence:
    passages = [Passage.whole(Setting(Outline(lesson.analysis))) for lesson in lessons]
    roles = []
    corpora = []
    numbers = itertools.count()
    for passage, (analysis, truths, corpus) in zip(passages, lessons, strict=True):
        for own_number, event in enumerate(analysis.events):
            number = next(numbers)
            if event.id in truths:
                right = right_roles(options_of(passage.setting, own_number), truths[event.id])
                roles += [(number, role) for role in right]
            if corpus:
                corpora.append((number, corpus))
    evidence = World(program, passages).evidence()
    evidence.add("corpus", corpora)
    evidence.add("when", roles)
    return evidence


@cache
def shipped_dater() -> Dater:
    return Dater(storage.shipped_program("dating"))
