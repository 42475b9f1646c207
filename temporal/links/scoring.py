"""Predicted links against gold ones. Accuracy is correct answers divided by answers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import mln
from temporal.algebra import relations
from temporal.consistency.order import is_contradictory
from temporal.document import Document, Link

NO_GOLD = "NONE"  # an answer for a link that the gold leaves unlabelled counts as wrong


class Answer(NamedTuple):
    document: str
    kind: str  # the TempEval-2 task if the link has one; else E-E, E-T, E-D or T-T
    gold: str
    predicted: str


class Quality(NamedTuple):
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, correct: int, predicted: int, gold: int) -> "Quality":
        return cls(
            correct / (predicted or 1), correct / (gold or 1), 2 * correct / (predicted + gold or 1)
        )


@dataclass(frozen=True)
class Score:
    answers: Sequence[Answer]
    unanswered: int = 0  # gold links that have no predicted label
    documents: int = 0
    contradictory: int = 0  # predicted documents whose links and dates cannot all hold

    @property
    def correct(self) -> int:
        return sum(answer.gold == answer.predicted for answer in self.answers)

    @property
    def accuracy(self) -> float:
        return self.correct / (len(self.answers) or 1)

    @property
    def by_kind(self) -> dict[str, "Score"]:
        kinds = sorted({answer.kind for answer in self.answers})
        return {
            kind: Score([answer for answer in self.answers if answer.kind == kind])
            for kind in kinds
        }

    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """By gold label, then by predicted label."""
        counts = Counter((answer.gold, answer.predicted) for answer in self.answers)
        labels = [
            label
            for label in (*relations.MEANINGS, NO_GOLD)
            if any(label in pair for pair in counts)
        ]
        return {
            gold: {predicted: counts[gold, predicted] for predicted in labels} for gold in labels
        }

    @property
    def by_label(self) -> dict[str, Quality]:
        table = self.confusion
        return {
            label: Quality.of(
                row[label], sum(other[label] for other in table.values()), sum(row.values())
            )
            for label, row in table.items()
            if label != NO_GOLD
        }

    @property
    def without_vague(self) -> Quality:
        """With VAGUE taken as no relation, as MATRES is scored."""
        return Quality.of(
            sum(answer.gold == answer.predicted != relations.VAGUE for answer in self.answers),
            sum(answer.predicted != relations.VAGUE for answer in self.answers),
            sum(answer.gold != relations.VAGUE for answer in self.answers),
        )


def score(gold: Sequence[Document], predicted: Sequence[Document]) -> Score:
    """Documents are matched by name, and links by their ends. Finer labels are made coarse."""
    by_name = {document.name: document for document in gold}
    for documents in (gold, predicted):
        for name, count in Counter(document.name for document in documents).most_common(1):
            if count > 1:
                raise mln.Error(f"{count} documents are named {name}, so they cannot be matched")
    if len(gold) == len(predicted) == 1 and gold[0].text == predicted[0].text:
        by_name = {predicted[0].name: gold[0]}  # a file with no DOCID is named after itself
    labels, answers = _label_set(predicted), []
    for document in predicted:
        if document.name not in by_name:
            raise mln.Error(f"the gold has no document {document.name}")
        for expected, label in _matches(by_name[document.name], document):
            coarse = (
                relations.coarsen(one, labels) or one if one else NO_GOLD
                for one in (expected.relation, label)
            )
            answers.append(Answer(document.name, expected.task or document.kind(expected), *coarse))
    if not answers:
        raise mln.Error("there is nothing to score: no predicted link has a label")
    unanswered = sum(len(document.links) for document in gold) - len(answers)
    return Score(answers, unanswered, len(predicted), sum(map(is_contradictory, predicted)))


def _label_set(documents: Iterable[Document]) -> tuple[str, ...]:
    links = [link for document in documents for link in document.links]
    used = {link.relation for link in links}
    if used & set(relations.MATRES[:-1]):
        return relations.MATRES
    is_tempeval2 = any(link.task for link in links) or used & (
        set(relations.TEMPEVAL2) - set(relations.DENSE)
    )
    return relations.TEMPEVAL2 if is_tempeval2 else relations.DENSE


def _matches(gold: Document, predicted: Document) -> Iterator[tuple[Link, str]]:
    """Each predicted label with its gold link, and in that link's direction."""
    waiting = defaultdict(list)
    for link in gold.links:
        waiting[link.task, link.source, link.target].append(link)
    for link in predicted.links:
        if link.relation is None:
            continue
        if same := waiting[link.task, link.source, link.target]:
            yield same.pop(0), link.relation
        elif backwards := waiting[link.task, link.target, link.source]:
            yield backwards.pop(0), relations.converse(link.relation)
        else:
            raise mln.Error(
                f"the gold of {gold.name} has no link from {link.source} to {link.target}", link.at
            )
