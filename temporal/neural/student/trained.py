"""A student as a model stores and uses it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from temporal.algebra import relations
from temporal.document import Document, Scores
from temporal.facts import Analysis
from temporal.neural.student import network
from temporal.neural.student.inputs import Links, read_links, read_text

_LINKS_AT_ONCE = 5_000


@dataclass(frozen=True, eq=False)
class Student:
    labels: tuple[str, ...]
    vocabulary: Sequence[str]
    weights: Mapping[str, np.ndarray]  # in half precision

    def scores(self, document: Document, analysis: Analysis | None = None) -> Scores:
        """Each link's log-probability for each label."""
        analysis = analysis or Analysis.of(document)
        mentions = network.mentions_of(read_text(analysis, self._rows), self._floats, np)
        links, is_reversed = read_links(document, analysis)
        logits = np.empty((len(is_reversed), len(self.labels)))
        for first in range(0, len(logits), _LINKS_AT_ONCE):
            part = slice(first, first + _LINKS_AT_ONCE)
            some = Links(*(column[part] for column in links))
            logits[part] = network.logits(mentions, some, self._floats)
        logits[is_reversed] = logits[is_reversed][:, relations.converse_places(self.labels)]
        logits -= np.logaddexp.reduce(logits, axis=1, keepdims=True)
        return {(l.source, l.target): dict(zip(self.labels, row)) for l, row in zip(document.links, logits.tolist())}

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.vocabulary)}

    @cached_property
    def _floats(self) -> dict[str, np.ndarray]:
        return {name: weight.astype(np.float32) for name, weight in self.weights.items()}
