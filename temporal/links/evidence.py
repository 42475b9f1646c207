"""A document as the engine's evidence: its questions, the facts that a program uses, and scores."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

import mln
from temporal.algebra import relations
from temporal.document import Document, Scores
from temporal.facts import FACTS, VALUES, Analysis, AskedPairs
from temporal.links import questions as asking
from temporal.links.questions import NO_QUESTION, SCOPES, HiddenPredicate, Questions
from temporal.links.scores import checked, completed, scores_of
from temporal.support.arrays import Bools


@dataclass(frozen=True)
class EvidenceBuilder:
    program: mln.Program
    pipeline: str | None = None  # the spaCy pipeline that tags and parses the documents

    @cached_property
    def hidden(self) -> list[HiddenPredicate]:
        return asking.hidden_predicates(self.program)

    @cached_property
    def query(self) -> list[str]:
        return [predicate.name for predicate in self.hidden]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Those of all the hidden predicates. A label's number is its place here."""
        labels = (label for predicate in self.hidden for label in predicate.labels)
        return tuple(dict.fromkeys(labels))

    @cached_property
    def used(self) -> set[str]:
        """The predicates that facts must be found for."""
        used = set()
        for formula in self.program.formulas:
            for name in formula.predicates - {*self.query, *SCOPES}:
                if name not in (*FACTS, *VALUES, "score"):
                    hint = mln.support.nearest(name, FACTS)
                    raise mln.Error(f"no document has facts for {name}{hint}", formula.at)
                used.add(name)
        return used

    def analyse(self, document: Document, existing: Analysis | None = None) -> Analysis:
        if existing is None:
            return Analysis.of(document, self.pipeline)
        if existing.pipeline != self.pipeline:
            return replace(existing, pipeline=self.pipeline)
        return existing

    def ask(self, document: Document, analysis: Analysis) -> Questions:
        return asking.ask(document, analysis, self.hidden)

    def build(
        self,
        questions: Questions,
        analysis: Analysis,
        scores: Scores | None = None,
        *,
        only: Bools | None = None,
    ) -> mln.Evidence:
        """The evidence with no answers in it. If `only` is given, it marks the candidates."""
        is_candidate = np.ones(len(questions), bool) if only is None else only
        evidence = mln.Evidence(self.program)
        for predicate, block in questions.blocks.items():
            keys = [
                q.key
                for q, kept in zip(questions.named[block], is_candidate[block], strict=True)
                if kept
            ]
            evidence.add(predicate.scope, keys)
        ends = [q[2:] for q, kept in zip(questions.named, is_candidate, strict=True) if kept]
        asked = AskedPairs(analysis, ends, self.labels, questions.document.links)
        for name, find in FACTS.items():
            if name in self.used:
                evidence.add(name, find(asked))
        for name, measure in VALUES.items():
            if name in self.used:
                _add_values(evidence, name, measure(asked))
        if scores:
            _add_values(evidence, "score", self._scores(asked, scores))
        return evidence

    def _scores(self, asked: AskedPairs, scores: Scores) -> dict[tuple[str, str, str], float]:
        if "score" not in self.used:
            raise mln.Error("there are scores, but no formula is scaled by score(a, b, r)")
        by_pair = checked(scores, asked.analysis.document)
        return {
            (a, b, label): score
            for a, b in asked.pairs
            for label, score in completed(scores_of(by_pair, a, b), self.labels).items()
        }


def add_answers(
    evidence: mln.Evidence, questions: Questions, labels: Iterable[tuple[int, str]]
) -> list[int]:
    """Add some links' labels, each given with its link's number, and say which questions they
    answer. A label is coarsened to the model's. Of two for one question, the first counts."""
    first_labels: dict[int, str] = {}
    for link_number, label in labels:
        number = int(questions.of_link[link_number])
        if number != NO_QUESTION:
            link = questions.document.links[link_number]
            first_labels.setdefault(number, questions.named[number].oriented(link, label))

    answered = []
    for predicate, block in questions.blocks.items():
        rows = []
        for number, label in first_labels.items():
            coarse = relations.coarsen(label, predicate.labels)
            if coarse and block.start <= number < block.stop:
                rows.append((*questions.named[number].key, coarse))
                answered.append(number)
        evidence.add(predicate.name, rows)
    return answered


def _add_values(evidence: mln.Evidence, name: str, values: Mapping[Any, Any]) -> None:
    evidence.add(name, list(values), values=list(values.values()))
