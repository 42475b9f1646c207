"""A student as a model stores and uses it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from temporal.algebra import relations
from temporal.document import Document
from temporal.facts import Analysis
from temporal.neural.link_scores import LinkScores, turned
from temporal.neural.student import network
from temporal.neural.student.inputs import Links, Vocabulary, read_links, read_text

_LINKS_AT_ONCE = 5_000


@dataclass(frozen=True, eq=False)
class Student:
    kind: ClassVar[str] = "student"
    fact: ClassVar[str] = "studentScore"

    labels: tuple[str, ...]
    vocabulary: Vocabulary
    weights: Mapping[str, NDArray[np.float16]]

    def scores(self, document: Document, analysis: Analysis) -> LinkScores:
        text = read_text(document, analysis, self.vocabulary)
        mentions = network.mentions_of(text, self._floats, np)
        links, is_reversed = read_links(document, analysis)
        logits = np.empty((len(is_reversed), len(self.labels)))
        for first in range(0, len(logits), _LINKS_AT_ONCE):
            part = slice(first, first + _LINKS_AT_ONCE)
            some = Links(*(column[part] for column in links))
            logits[part] = network.logits(mentions, some, self._floats)
        logits = turned(logits, is_reversed, self.labels)
        totals = np.logaddexp.reduce(logits, axis=1, keepdims=True)
        return LinkScores(document, self.labels, logits - totals)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "labels": np.array(self.labels),
            "spelling names": np.array(self.vocabulary.spellings),
            "meaning names": np.array(self.vocabulary.meanings),
            **self.weights,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        labels = tuple(arrays["labels"].tolist())
        vocabulary = Vocabulary(arrays["spelling names"].tolist(), arrays["meaning names"].tolist())
        if not all(relations.converse(label) in labels for label in labels):
            raise ValueError("the student has a label without its converse")
        widths = network.Widths.of(arrays)
        shapes = network.body_shapes(vocabulary, widths) | network.head_shapes(labels, widths)
        for name, shape in shapes.items():
            if arrays[name].shape != shape or not np.isfinite(arrays[name]).all():
                raise ValueError(f"the student's {name} are not {shape[0]} by {shape[1]} numbers")
        return cls(labels, vocabulary, {name: arrays[name] for name in shapes})

    @cached_property
    def _floats(self) -> dict[str, NDArray[np.float32]]:
        return {name: weight.astype(np.float32) for name, weight in self.weights.items()}
