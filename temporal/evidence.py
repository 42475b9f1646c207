"""A document as the engine's evidence: its questions, and the facts that a program uses."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path

import mln
from temporal import relations, tasks
from temporal.document import Document, Link
from temporal.facts import FACTS, Analysis, word_vectors
from temporal.tasks import Question

FORMULAS = ("local", "sentence", "document", "dense", "matres")

# For a link's (source, target): a number for each label, such as its log-probability.
Scores = Mapping[tuple[str, str], Mapping[str, float]]


def load_formulas(formulas: mln.PathLike) -> mln.Program:
    """Shipped formulas by name, or a file, which may include the shipped ones wherever it is."""
    shipped = Path(str(files("temporal.formulas")))
    if formulas in FORMULAS:
        return mln.load(shipped / f"{formulas}.mln")
    if not Path(formulas).exists():
        raise mln.Error(f"{formulas} is neither a file nor one of {', '.join(FORMULAS)}")
    return mln.load(formulas, search=[shipped])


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
                if name not in (*FACTS, "wordVector", "score"):
                    raise mln.Error(f"no document has facts for {name}{mln.nearest(name, FACTS)}", formula.at)
                used.add(name)
        return used

    def read(self, document: Document, scores: Scores | None = None, analysis: Analysis | None = None) -> Reading:
        analysis, evidence = analysis or Analysis(document, self.pipeline), mln.Evidence(self.program)
        predicates = {str(self.program.predicates[name].scope): name for name in self.labels}
        questions = tasks.questions(document, predicates, analysis.same_sentence)
        asked = list(dict.fromkeys(filter(None, questions)))
        analysis.pairs = list(dict.fromkeys((question.source, question.target) for question in asked))
        analysis.labels = self.all_labels
        for scope, predicate in predicates.items():
            evidence.add(scope, [question.key for question in asked if question.predicate == predicate])
        for name in filter(self.used.__contains__, FACTS):
            evidence.add(name, FACTS[name](analysis))
        if "wordVector" in self.used and (vectors := word_vectors(analysis)):
            evidence.add("wordVector", vectors, values=list(vectors.values()))
        if scores:
            self._add_scores(evidence, analysis.pairs, scores)
        return Reading(document, evidence, questions)

    def answered(self, reading: Reading, links: Iterable[tuple[Link, Question | None]]) -> mln.Evidence:
        """The evidence, with these links' labels as the model would give them. The first one counts."""
        evidence, answers = reading.evidence.copy(), {}
        for link, question in links:
            if question and link.relation:
                label = relations.coarsen(question.oriented(link, link.relation), self.labels[question.predicate])
                answers.setdefault((question.predicate, question.key), label)
        for predicate in self.labels:
            evidence.add(predicate, [(*key, label) for (name, key), label in answers.items() if name == predicate and label])
        return evidence

    def _add_scores(self, evidence: mln.Evidence, pairs: Iterable[tuple[str, str]], scores: Scores) -> None:
        if "score" not in self.used:
            raise mln.Error("there are scores, but no formula is scaled by score(a, b, r)")
        values = {}
        for a, b in pairs:
            if (a, b) in scores:
                values |= {(a, b, label): score for label, score in scores[a, b].items()}
            elif (b, a) in scores:
                values |= {(a, b, relations.converse(label)): score for label, score in scores[b, a].items()}
        evidence.add("score", values, values=list(values.values()))
