"""A document as the engine's evidence: its questions, and the facts that a program uses."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import mln
from temporal.algebra import relations
from temporal.document import Document, Link, Scores
from temporal.facts import FACTS, VALUES, Analysis, AskedPairs
from temporal.links import tasks
from temporal.links.scores import checked, completed, scores_of
from temporal.links.tasks import Question
from temporal.support import resources

FORMULAS = ("local", "sentence", "document", "dense", "matres")


def shipped_formulas(name: str) -> mln.Program:
    return mln.load(resources.FORMULAS / f"{name}.mln")


def load_formulas(formulas: mln.PathLike) -> mln.Program:
    """Shipped formulas by name, or a file, which may include the shipped ones wherever it is."""
    if formulas in FORMULAS:
        return shipped_formulas(str(formulas))
    if not Path(formulas).exists():
        raise mln.Error(f"{formulas} is neither a file nor one of {', '.join(FORMULAS)}")
    return mln.load(formulas, search=[resources.FORMULAS])


@dataclass(frozen=True)
class Reading:
    """One document's evidence, with no answers in it yet."""

    document: Document
    evidence: mln.Evidence
    questions: list[Question | None]  # link by link


@dataclass(frozen=True)
class Reader:
    program: mln.Program
    pipeline: str | None = None

    @cached_property
    def labels(self) -> dict[str, tuple[str, ...]]:
        """For each hidden predicate."""
        return tasks.label_sets(self.program)

    @cached_property
    def all_labels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(label for labels in self.labels.values() for label in labels))

    @cached_property
    def used(self) -> set[str]:
        """The predicates that facts must be found for."""
        used = set()
        for formula in self.program.formulas:
            for name in formula.predicates - {*self.labels, *tasks.SCOPES}:
                if name not in (*FACTS, *VALUES, "score"):
                    raise mln.Error(
                        f"no document has facts for {name}{mln.support.nearest(name, FACTS)}",
                        formula.at,
                    )
                used.add(name)
        return used

    def read(
        self,
        document: Document,
        scores: Scores | None = None,
        analysis: Analysis | None = None,
        *,
        only_open: bool = False,
    ) -> Reading:
        """With `only_open`, labelled links are facts about the others, but no candidates."""
        if analysis is None:
            analysis = Analysis.of(document, self.pipeline)
        elif analysis.pipeline != self.pipeline:
            analysis = replace(analysis, pipeline=self.pipeline)
        evidence = mln.Evidence(self.program)
        predicates = {str(self.program.predicates[name].scope): name for name in self.labels}
        questions = tasks.questions(document, predicates, analysis.same_sentence)
        asked = list(
            dict.fromkeys(
                q
                for q, link in zip(questions, document.links, strict=True)
                if q and not (only_open and link.relation)
            )
        )
        ends = list(dict.fromkeys((q.source, q.target) for q in asked))
        pairs = AskedPairs(analysis, ends, self.all_labels, document.links)
        for scope, predicate in predicates.items():
            evidence.add(
                scope, [question.key for question in asked if question.predicate == predicate]
            )
        for name in filter(self.used.__contains__, FACTS):
            evidence.add(name, FACTS[name](pairs))
        for name in filter(self.used.__contains__, VALUES):
            values = VALUES[name](pairs)
            evidence.add(name, values, values=list(values.values()))
        if scores:
            self._add_scores(evidence, pairs, scores)
        return Reading(document, evidence, questions)

    def answered(
        self, reading: Reading, links: Iterable[tuple[Link, Question | None]]
    ) -> mln.Evidence:
        """The evidence, with these links' labels in the model's terms. Of two, the first counts."""
        evidence = reading.evidence.copy()
        answers: dict[tuple[str, tuple[str, ...]], str | None] = {}
        for link, question in links:
            if question and link.relation:
                label = relations.coarsen(
                    question.oriented(link, link.relation), self.labels[question.predicate]
                )
                answers.setdefault((question.predicate, question.key), label)
        for predicate in self.labels:
            evidence.add(
                predicate,
                [
                    (*key, label)
                    for (name, key), label in answers.items()
                    if name == predicate and label
                ],
            )
        return evidence

    def _add_scores(self, evidence: mln.Evidence, pairs: AskedPairs, scores: Scores) -> None:
        if "score" not in self.used:
            raise mln.Error("there are scores, but no formula is scaled by score(a, b, r)")
        by_pair = checked(scores, pairs.analysis.document)
        values = {
            (a, b, label): score
            for a, b in pairs.pairs
            for label, score in completed(scores_of(by_pair, a, b), self.all_labels).items()
        }
        evidence.add("score", values, values=list(values.values()))
