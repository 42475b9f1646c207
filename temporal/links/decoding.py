"""From documents to their best labels, with all that led to them."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

import mln
from temporal.algebra import relations
from temporal.consistency.order import KnownOrder
from temporal.document import Document, Link, Scores
from temporal.facts import Analysis
from temporal.links.atoms import AnswerAtoms, ConsistencyConstraints
from temporal.links.evidence import EvidenceBuilder, add_answers
from temporal.links.questions import NO_QUESTION, Questions
from temporal.support.arrays import Floats, Ints

log = logging.getLogger("temporal")

Calibration = tuple[float, float]  # from a margin to log-odds: the slope and the intercept


@dataclass(frozen=True, eq=False)
class Instance:
    """One document, made ready for the engine."""

    questions: Questions
    known: KnownOrder
    evidence: mln.Evidence  # with the answers that labelled links give
    answered: Sequence[int]  # the questions that have such an answer
    labels: tuple[str, ...]  # the model's
    must_be_consistent: bool

    @classmethod
    def of(
        cls,
        builder: EvidenceBuilder,
        document: Document,
        scores: Scores | None,
        analysis: Analysis | None,
        *,
        must_be_consistent: bool,
    ) -> "Instance":
        known = KnownOrder.of(document)
        if known.dropped and must_be_consistent:
            log.warning("%s", known.warning())
        analysis = builder.analyse(document, analysis)
        questions = builder.ask(document, analysis)
        evidence = builder.build(questions, analysis, scores)
        kept_labels = [
            (number, link.relation)
            for number, link in enumerate(document.links)
            if link.relation and number not in known.dropped
        ]
        answered = add_answers(evidence, questions, kept_labels)
        return cls(questions, known, evidence, answered, builder.labels, must_be_consistent)

    @property
    def document(self) -> Document:
        return self.questions.document

    @cached_property
    def constraints(self) -> ConsistencyConstraints | None:
        if not self.must_be_consistent:
            return None
        return ConsistencyConstraints(self.questions, self.known, self.labels)


def solve_all(
    builder: EvidenceBuilder, instances: Sequence[Instance], seconds: float
) -> Iterator[mln.Solution | mln.Error]:
    """Each instance's best answers, or the best that are found in the time."""
    by_evidence = {instance.evidence: instance for instance in instances}

    def constraints(world: mln.World) -> Iterable[mln.Constraint]:
        own = by_evidence[world.evidence].constraints
        return own(world) if own else ()

    solutions = mln.infer_all(
        builder.program, by_evidence, builder.query, constraints=constraints, time_limit=seconds
    )
    for instance, solution in zip(instances, solutions, strict=True):
        try:
            yield _settled(builder, instance, solution, seconds)
        except mln.Error as error:
            yield error


def _settled(
    builder: EvidenceBuilder, instance: Instance, solution: mln.Solution, seconds: float
) -> mln.Solution:
    """Ordering is NP-hard, and scores that contradict each other everywhere can show it."""
    name = instance.document.name
    if isinstance(solution.error, mln.NoAnswerError):
        log.warning(
            "%s: no consistent labels were found in %.0f s, so all are VAGUE", name, seconds
        )
        return _all_vague(builder, instance)
    if solution.error:
        raise solution.error
    if solution.status != "optimal":
        log.warning(
            "%s: the labels are consistent, but were not proved best in %.0f s", name, seconds
        )
    return solution


def _all_vague(builder: EvidenceBuilder, instance: Instance) -> mln.Solution:
    questions = instance.questions
    undecided = set(questions.unlabelled.nonzero()[0].tolist()) - set(instance.answered)
    vague: dict[mln.AtomLike, bool] = {
        questions.named[number].atom(relations.VAGUE): True for number in sorted(undecided)
    }
    return mln.infer(
        builder.program,
        instance.evidence,
        builder.query,
        fixed=vague,
        constraints=instance.constraints,
    )


@dataclass(frozen=True, eq=False)
class Decoding:
    """The best labels for one document. Its arrays have a row for each question."""

    instance: Instance
    solution: mln.Solution
    calibration: Calibration | None = None

    @property
    def questions(self) -> Questions:
        return self.instance.questions

    @property
    def network(self) -> mln.Network:
        return self.solution.network

    @cached_property
    def answers(self) -> Ints:
        """Each label's place among the model's."""
        return self._atoms.answers(self.solution)

    @cached_property
    def local_costs(self) -> Floats:
        """Each label's cost by the formulas on that question alone."""
        if not 0 < len(self.instance.answered) < len(self.questions):
            return self._atoms.local_costs(self.solution)
        # Known answers make some joint formulas local, but only those that the engine grounds at
        # once. That depends on the whole batch, so these come from the document's own network.
        found = {name: self.network.local_costs(name) for name in self.questions.predicates}
        costs = np.zeros((len(self.questions), len(self.instance.labels)))
        for number, question in enumerate(self.questions.named):
            if row := found[question.predicate].get(question.key):
                costs[number] = [row.get(label, np.inf) for label in self.instance.labels]
        return costs

    @cached_property
    def margins(self) -> Floats:
        """How much less each answer costs than its best rival. NaN where there was no choice."""
        chosen = np.arange(len(self.answers)), self.answers
        rivals = self.local_costs.copy()
        rivals[chosen] = np.inf
        margins = rivals.min(axis=1) - self.local_costs[chosen]
        margins[list(self.instance.answered)] = np.nan
        for predicate, block in self.questions.blocks.items():
            if len(predicate.labels) == 1:
                margins[block] = np.nan
        return margins

    @cached_property
    def document(self) -> Document:
        """With every link labelled."""
        document = self.instance.document
        labels = [self.instance.labels[answer] for answer in self.answers.tolist()]
        sources = [document.mention_ids[source] for source in self.questions.pairs.first.tolist()]
        confidences = self._confidences()
        links = []
        for link, number in zip(document.links, self.questions.of_link.tolist(), strict=True):
            if link.relation:
                links.append(link)
            elif number == NO_QUESTION:
                links.append(self._implied(link))
            else:
                label = labels[number]
                if link.source != sources[number]:
                    label = relations.converse(label)
                links.append(
                    Link(link.source, link.target, label, link.task, confidences[number], link.at)
                )
        return replace(document, links=links)

    @cached_property
    def _atoms(self) -> AnswerAtoms:
        if self.instance.constraints:
            return self.instance.constraints.atoms(self.solution)
        return AnswerAtoms.of(self.solution, self.questions, self.instance.labels)

    def _confidences(self) -> Sequence[float | None]:
        if self.calibration is None:
            return [None] * len(self.questions)
        slope, intercept = self.calibration
        log_odds = slope * self.margins + intercept
        chances = (1 + np.tanh(log_odds / 2)) / 2  # the logistic function, which cannot overflow
        return [None if math.isnan(chance) else chance for chance in chances.tolist()]

    def _implied(self, link: Link) -> Link:
        """No formula speaks of this link, so it gets what the dates and the other links imply."""
        label = self.instance.known.implied(link.source, link.target, self.instance.labels)
        return replace(link, relation=label or relations.VAGUE)
