"""What a network learns from: texts, with a probability for each label of some links."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from temporal.algebra import relations
from temporal.document import Document
from temporal.support.arrays import Floats


class Course(NamedTuple):
    """A corpus to learn from. It gets a head of its own, for its own labels."""

    labels: tuple[str, ...]
    training: Sequence[Document]
    development: Sequence[Document] = ()


class Answers(NamedTuple):
    head: int  # the number of their course
    document: Document  # with the links that they answer
    probabilities: Floats  # a row for each link: a teacher's, or an annotator's certainty


Lesson = Sequence[Answers]  # all about the same text and mentions, which is read once for all


def gold_lessons(courses: Sequence[Course], *, development: bool = False) -> list[Lesson]:
    """Corpora often label the same texts. A document that one lists twice is in two lessons."""
    lessons = defaultdict(list)
    for head, course in enumerate(courses):
        copies: Counter[tuple[object, ...]] = Counter()
        for document in course.development if development else course.training:
            marked_text = (document.text, document.dct, *document.marked)
            copies[marked_text] += 1
            answers = _certain(head, document, course.labels)
            if answers.document.links:
                lessons[marked_text, copies[marked_text]].append(answers)
    return list(lessons.values())


def _certain(head: int, document: Document, labels: tuple[str, ...]) -> Answers:
    """For the links whose relations one of these labels follows from."""
    links = []
    places = []
    for link in document.links:
        if label := link.relation and relations.coarsen(link.relation, labels):
            links.append(link)
            places.append(labels.index(label))
    return Answers(head, replace(document, links=links), np.eye(len(labels))[places])
