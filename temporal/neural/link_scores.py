"""A network's scores for a document's links, which stay an array on their way to the engine."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from temporal.algebra import relations
from temporal.document import Document
from temporal.support.arrays import Bools, Floats

Ends = tuple[str, str]


@dataclass(frozen=True, eq=False)
class LinkScores(Mapping[Ends, Mapping[str, float]]):
    """It reads like any other `Scores`."""

    document: Document
    labels: tuple[str, ...]
    log_probabilities: Floats  # a row for each link, and a column for each label

    def is_for(self, document: Document, labels: tuple[str, ...]) -> bool:
        """Whether its rows are this document's links, and its columns these labels."""
        return (
            self.labels == labels
            and self.document.mention_ids == document.mention_ids
            and np.array_equal(self.document.link_ends, document.link_ends)
        )

    def __getitem__(self, ends: Ends) -> Mapping[str, float]:
        row = self.log_probabilities[self._rows[ends]]
        return dict(zip(self.labels, row.tolist(), strict=True))

    def __iter__(self) -> Iterator[Ends]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __bool__(self) -> bool:
        return bool(self.document.links)

    @cached_property
    def _rows(self) -> dict[Ends, int]:
        return {(link.source, link.target): row for row, link in enumerate(self.document.links)}


def turned(rows: Floats, is_reversed: Bools, labels: tuple[str, ...]) -> Floats:
    """A number for each link and label, with the marked links read from their other end."""
    converses = rows[:, relations.converse_places(labels)]
    return np.where(is_reversed[:, None], converses, rows)
