"""A trained model, and how it labels a document's links."""

import itertools
import logging
import math
import operator
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import mln
from temporal.algebra import relations
from temporal.consistency.given import Given
from temporal.document import Document, Link, Scores
from temporal.facts import Analysis
from temporal.links.cuts import TimelineConstraints
from temporal.links.evidence import Reader, Reading
from temporal.links.tasks import Question
from temporal.neural import Pin

log = logging.getLogger("temporal")

T = TypeVar("T")
U = TypeVar("U")

PATIENCE = 30.0  # seconds for one document, and one more for each hundred links


def require_neural() -> None:
    try:
        import temporal.neural.encoder  # noqa: F401, PLC0415 - nothing else may import torch
    except ImportError as error:
        raise mln.Error(
            f"an encoder needs {error.name}; get it with: pip install 'temporal-mln[neural]'"
        ) from None


class TunedEncoder:
    """A pretrained encoder's name, with our adapters. The encoder is loaded on first use."""

    def __init__(
        self, base: str, adapters: bytes, labels: tuple[str, ...], pin: Pin | None = None
    ) -> None:
        self.base, self.adapters, self.labels, self.pin = base, adapters, labels, pin
        self._scores: Callable[[Document], Scores] | None = None
        self._lock = threading.Lock()

    def load(self) -> Callable[[Document], Scores]:
        with self._lock:
            if self._scores is None:
                require_neural()
                from temporal.neural.encoder import Encoder  # noqa: PLC0415

                self._scores = Encoder(self.base, self.labels, self.adapters, self.pin).scores
            return self._scores

    def scores(self, document: Document) -> Scores:
        return self.load()(document)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Another process, such as one of `nlp.pipe`'s, loads the encoder for itself."""
        return TunedEncoder, (self.base, self.adapters, self.labels, self.pin)


@dataclass(frozen=True, eq=False)
class Model:
    """It never changes, so threads can share it."""

    program: mln.Program
    pipeline: str | None = None  # the spaCy pipeline that its facts came from
    encoder: TunedEncoder | None = None
    calibration: tuple[float, float] | None = None  # from margin to log-odds: slope, intercept
    note: str = field(default="", repr=False)  # where it came from, and its data's terms

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.program, self.pipeline)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.reader.all_labels

    def patience(self, document: Document) -> float:
        """The seconds after which the best consistent labels so far are the answer."""
        return PATIENCE + len(document.links) / 100

    def label(
        self,
        document: Document,
        *,
        relabel: bool = False,
        allow_contradictions: bool = False,
        scores: Scores | None = None,
    ) -> Document:
        """The document with every link labelled, so that all can be laid on one time line.

        Labelled links are kept and constrain the others, unless `relabel` is set.
        """
        labelled = self.label_all(
            [document], relabel=relabel, allow_contradictions=allow_contradictions, scores=[scores]
        )
        return next(labelled)

    def label_all(
        self,
        documents: Iterable[Document],
        *,
        relabel: bool = False,
        allow_contradictions: bool = False,
        scores: Iterable[Scores | None] | None = None,
    ) -> Iterator[Document]:
        """Like `label` for each document in order, but in batches and in bounded memory.

        `scores` has one item for each document. A document that cannot be labelled raises its
        error when its turn comes, and the iterator can still go on to the next.
        """
        if relabel:
            documents = (document.unlabelled() for document in documents)
        decodings = self.decode_all(
            documents, allow_contradictions=allow_contradictions, scores=scores
        )
        return map(operator.attrgetter("document"), decodings)  # a generator would end at an error

    def decode(
        self,
        document: Document,
        *,
        allow_contradictions: bool = False,
        scores: Scores | None = None,
        analysis: Analysis | None = None,
    ) -> "Decoding":
        decodings = self.decode_all(
            [document],
            allow_contradictions=allow_contradictions,
            scores=[scores],
            analyses=[analysis],
        )
        return next(decodings)

    def decode_all(
        self,
        documents: Iterable[Document],
        *,
        allow_contradictions: bool = False,
        scores: Iterable[Scores | None] | None = None,
        analyses: Iterable[Analysis | None] | None = None,
    ) -> Iterator["Decoding"]:
        """Like `label_all`, with all that led to the labels. `analyses` saves making them again.

        As there, `next` raises a failed document's error, and may then be called again.
        """

        def outcomes() -> Iterator[Decoding | mln.Error]:
            scored = _beside(documents, scores, "scores")
            for (document, its_scores), analysis in _beside(scored, analyses, "analyses"):
                try:
                    yield self._decode(document, allow_contradictions, its_scores, analysis)
                except mln.Error as error:
                    yield error

        return map(_raise_if_error, outcomes())

    def _decode(
        self,
        document: Document,
        allow_contradictions: bool,
        scores: Scores | None,
        analysis: Analysis | None,
    ) -> "Decoding":
        given = Given.of(document)
        if given.dropped and not allow_contradictions:
            log.warning("%s", given.warning())
        if scores is None and self.encoder:
            scores = self.encoder.scores(document)
        reading = self.reader.read(document, scores, analysis)
        dropped, links = (
            set(map(id, given.dropped)),
            list(zip(document.links, reading.questions, strict=True)),
        )
        evidence = self.reader.answered(
            reading, (pair for pair in links if id(pair[0]) not in dropped)
        )
        network = mln.ground(self.program, evidence, self.reader.labels)
        undecided = list(
            dict.fromkeys(question for link, question in links if question and not link.relation)
        )
        constraints = (
            None
            if allow_contradictions
            else TimelineConstraints(given, undecided, self.reader.labels)
        )
        solution = _solve(network, constraints, undecided, document.name, self.patience(document))
        return Decoding(self, reading, given, network, constraints, solution)


def _beside(
    items: Iterable[T], extras: Iterable[U | None] | None, name: str
) -> Iterator[tuple[T, U | None]]:
    """Each item with its extra, or with None if there are no extras."""
    if extras is None:
        yield from zip(items, itertools.repeat(None))
        return
    missing: Any = object()
    for item, extra in itertools.zip_longest(items, extras, fillvalue=missing):
        if item is missing or extra is missing:
            raise mln.Error(f"give {name} for each document, in the same order")
        yield item, extra


def _raise_if_error(outcome: "Decoding | mln.Error") -> "Decoding":
    if isinstance(outcome, mln.Error):
        raise outcome
    return outcome


def _solve(
    network: mln.Network,
    constraints: mln.LazyConstraints | None,
    undecided: Sequence[Question],
    name: str,
    seconds: float,
) -> mln.Solution:
    """Ordering is NP-hard, and scores that contradict each other everywhere can show it."""
    try:
        solution = mln.solve(network, constraints=constraints, time_limit=seconds)
    except mln.NoAnswerError:
        log.warning(
            "%s: no consistent labels were found in %.0f s, so all are VAGUE", name, seconds
        )
        vague: dict[mln.AtomLike, bool] = {
            question.atom(relations.VAGUE): True for question in undecided
        }
        return mln.solve(network, fixed=vague, constraints=constraints)
    if solution.status != "optimal":
        log.warning(
            "%s: the labels are consistent, but were not proved best in %.0f s", name, seconds
        )
    return solution


@dataclass(frozen=True, eq=False)
class Decoding:
    """The best labels for one document, with all that led to them."""

    model: Model
    reading: Reading
    given: Given
    network: mln.Network
    constraints: mln.LazyConstraints | None
    solution: mln.Solution

    @cached_property
    def answers(self) -> Mapping[str, Mapping[tuple[str, ...], str]]:
        return {
            predicate: self.solution.labels(predicate) for predicate in self.model.reader.labels
        }

    @cached_property
    def local_costs(self) -> Mapping[str, Mapping[tuple[str, ...], Mapping[str, float]]]:
        return {
            predicate: self.network.local_costs(predicate) for predicate in self.model.reader.labels
        }

    @cached_property
    def document(self) -> Document:
        document = self.reading.document
        return replace(
            document, links=list(map(self._labelled, document.links, self.reading.questions))
        )

    def margin(self, question: Question) -> float | None:
        """How much less the answer costs than its best rival, by the local formulas."""
        costs = dict(self.local_costs[question.predicate].get(question.key, {}))
        own = costs.pop(self.answers[question.predicate][question.key], 0.0)
        return min(costs.values()) - own if costs else None

    def _labelled(self, link: Link, question: Question | None) -> Link:
        if link.relation:
            return link
        if question is None:  # no formula speaks of it, so it gets what the dates and links imply
            return replace(
                link,
                relation=self.given.implied(link.source, link.target, self.model.labels)
                or relations.VAGUE,
            )
        label, confidence = self.answers[question.predicate][question.key], None
        if self.model.calibration and (margin := self.margin(question)) is not None:
            slope, intercept = self.model.calibration
            confidence = (
                1 + math.tanh((slope * margin + intercept) / 2)
            ) / 2  # the logistic function
        return Link(
            link.source, link.target, question.oriented(link, label), link.task, confidence, link.at
        )
