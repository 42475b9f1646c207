"""The recipes of the shipped networks.

1. Eight teachers, four seeds each of a large and a base encoder, learn from all the corpora.
2. They label a million words that have no links. The mean of their probabilities is the lesson.
3. The encoder of `accurate` learns from those lessons, and in its last epoch from the corpora too.
4. The student learns from those lessons alone.

That is about a quarter of an hour's work for a large GPU, and most of a day's for one core. All
but the last step keep their work in the folder `checkpoints`, so a run can go on later.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import corpora
import courses
import silver

import temporal
from temporal import Model
from temporal.links.encoder_training import model_over
from temporal.links.evidence import EvidenceBuilder
from temporal.links.training import train_with
from temporal.neural.lessons import Lesson
from temporal.neural.student.meanings import word_meanings
from temporal.neural.student.teaching import teach
from temporal.neural.student.trained import Student
from temporal.neural.tuned import TunedEncoder
from temporal.neural.tuning import Recipe, fine_tune

LARGE = "FacebookAI/roberta-large"
BASE = "FacebookAI/roberta-base"
WINDOW = Recipe().window
_TEACHER_SEEDS = 4
_FROM_CORPORA = Recipe(epochs=4, batch=1200, rate=0.7, dropout=True)
_FROM_TEACHERS = Recipe(epochs=1, rehearsals=4, batch=4000, rate=1.3, dropout=True)
_SCORE_WEIGHT = 4.0  # by cross-validation: the development documents are too few to choose it

Heads = dict[str, TunedEncoder]  # by the names of the courses


@dataclass(frozen=True)
class Networks:
    data: Path
    checkpoints: Path

    def untaught(self, base: str, seed: int, window: int = WINDOW, only: str = "") -> Heads:
        """From the corpora alone, or from `only` one of them."""
        return self._tuned(base, _FROM_CORPORA._replace(window=window), seed, only)

    def encoder(self, seed: int) -> Heads:
        return self._tuned(BASE, _FROM_TEACHERS, seed, taught=self._lessons)

    def with_encoder(self, name: str, encoder: TunedEncoder, seed: int = 0) -> Model:
        formulas = name if name == "matres" else f"encoder-{name}"
        builder = EvidenceBuilder(temporal.load_formulas(formulas))
        course = courses.english(self.data)[name]
        once_each = {document.name: document for document in course.training}
        seen = list(once_each.values())
        weights = [_SCORE_WEIGHT]
        return model_over(encoder, builder, seen, course.development, weights=weights, seed=seed)

    def with_student(self, name: str, student: Student) -> Model:
        """The student has seen no labelled document, so the formulas can learn from them all.

        The confidences come from a model that has not seen the development documents.
        """
        formulas = temporal.load_formulas(f"student-{name}")
        builder = EvidenceBuilder(formulas, scorer=student)
        split = courses.SPLITS[name](self.data)
        course = courses.english(self.data)[name]
        seen = corpora.without(split.known, courses.development_names(self.data))
        trial = train_with(builder, seen, development=course.development)
        return replace(train_with(builder, split.known), calibration=trial.calibration)

    @cached_property
    def students(self) -> dict[str, Student]:
        label_sets = [courses.english(self.data)[name].labels for name in silver.HEADS]
        students = teach(self._lessons, label_sets, word_meanings(BASE))
        return dict(zip(silver.HEADS, students, strict=True))

    @cached_property
    def _lessons(self) -> list[Lesson]:
        seeds = range(_TEACHER_SEEDS)
        runs = [self.untaught(base, seed) for base in (LARGE, BASE) for seed in seeds]
        teachers = [[heads[name] for name in silver.HEADS] for heads in runs]
        return silver.lessons(silver.questions(self.data), teachers, self.checkpoints)

    def _tuned(
        self, base: str, recipe: Recipe, seed: int, only: str = "", taught: Sequence[Lesson] = ()
    ) -> Heads:
        english = courses.english(self.data)
        chosen = {only: english[only]} if only else english
        material = "taught" if taught else only or "all"
        name = f"{Path(base).name}-{recipe.window}-{material}-{seed}.checkpoint"
        self.checkpoints.mkdir(exist_ok=True)
        heads = fine_tune(
            base,
            list(chosen.values()),
            recipe,
            taught=taught,
            seed=seed,
            checkpoint=self.checkpoints / name,
        )
        return dict(zip(chosen, heads, strict=True))
