"""One world holds many texts, and numbers their matches in a row. No fact joins two texts."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

import mln
from temporal.mentions.times.facts.doubts import doubt_facts, joined_pairs
from temporal.mentions.times.facts.leanings import following_pairs, leaning_facts
from temporal.mentions.times.facts.options import option_facts
from temporal.mentions.times.facts.passages import Passage
from temporal.mentions.times.reading import Reading
from temporal.mentions.times.references import Offers

HIDDEN = ("isTime", "lean", "frameOf")


class World:
    def __init__(self) -> None:
        self.size = 0
        self._rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to decide."""
        return not self._rows["rule"]

    def add(self, reading: Reading, offers: Offers) -> int:
        """Returns the number that the text's first match has in this world."""
        first = self.size
        self.size += len(reading.sites)
        passage = Passage(reading, offers)
        for number, site in enumerate(reading.sites):
            facts: list[tuple[Any, ...]] = []
            if site.match.is_doubtful:
                facts += doubt_facts(passage, number)
            if site.leans:
                facts += leaning_facts(passage, number)
                facts += option_facts(passage, number)
            if facts:
                facts += [("rule", site.match.rule), ("wordBefore", site.before.word)]
            match = (first + number,)
            for fact in facts:
                self._rows[fact[0]].append(match + fact[1:])
        self._rows["joined"] += [(first + a, first + b) for a, b in joined_pairs(reading)]
        self._rows["follows"] += [(first + a, first + b) for a, b in following_pairs(passage)]
        return first

    def evidence(self, program: mln.Program) -> mln.Evidence:
        evidence = mln.Evidence(program)
        for predicate in program.predicates:
            if rows := self._rows[predicate]:
                evidence.add(predicate, mln.Columns(*map(_column, zip(*rows, strict=True))))
            elif predicate not in HIDDEN:
                evidence.add(predicate, [])
        return evidence


def _column(constants: Sequence[Any]) -> Any:
    return np.array(constants) if isinstance(constants[0], int) else list(constants)
