"""One predicate's evidence as distinct rows. Afterwards no fact contradicts another."""

from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from mln.language.evidence import Evidence
from mln.language.logic import GroundAtom
from mln.language.program import Predicate
from mln.support.arrays import Floats, Ints, row_keys, run_starts
from mln.support.errors import Error, Location

IS_TRUE, IS_FALSE, UNKNOWN = 0, 1, 2  # where facts repeat an atom, the lowest of these counts
_STATES = {True: IS_TRUE, False: IS_FALSE, None: UNKNOWN}


@dataclass(frozen=True, eq=False)
class Given:
    evidence: Evidence
    predicate: Predicate
    rows: Ints
    states: Ints
    origins: Ints  # each row's number among all the facts of the predicate
    values: Floats | None

    def __getitem__(self, chosen: Ints) -> "Given":
        values = None if self.values is None else self.values[chosen]
        rows, states, origins = self.rows[chosen], self.states[chosen], self.origins[chosen]
        return Given(self.evidence, self.predicate, rows, states, origins, values)

    def atom(self, row: int) -> GroundAtom:
        names = list(self.evidence.numbers)
        return GroundAtom(self.predicate.name, tuple(names[number] for number in self.rows[row]))

    def at(self, row: int) -> Location | None:
        origin = int(self.origins[row])
        for facts in self.evidence.facts[self.predicate.name]:
            if origin < len(facts.rows):
                break
            origin -= len(facts.rows)
        return facts.at(origin)

    def refuse(self, row: int, cause: str) -> NoReturn:
        raise Error(f"{self.atom(row)} {cause}", self.at(row))

    def clash(self, row: int, other: int, cause: str) -> NoReturn:
        place = f" (see {self.at(other)})" if self.at(other) else ""
        raise Error(f"contradictory evidence: {self.atom(row)} {cause}{place}", self.at(row))


def given(evidence: Evidence, predicate: Predicate, *, one_label: bool = True) -> Given:
    """The facts, checked. `one_label=False` lets an exactly-one predicate have several values."""
    facts = evidence.facts.get(predicate.name, [])
    radix = len(evidence.numbers)
    rows = np.concatenate([np.zeros((0, len(predicate.types)), np.int64), *(f.rows for f in facts)])
    states = np.array([_STATES[f.truth] for f in facts], np.int64).repeat(
        [len(f.rows) for f in facts]
    )
    matrices = [f.values for f in facts if f.values is not None]
    values = np.concatenate(matrices) if matrices else None
    keys = row_keys(rows, radix)
    order = np.lexsort((states, keys))
    result = Given(evidence, predicate, rows, states, np.arange(len(rows)), values)[order]
    keys = keys[order]
    if len(repeats := (keys[1:] == keys[:-1]).nonzero()[0]):
        opposed = (result.states[repeats] == IS_TRUE) & (result.states[repeats + 1] == IS_FALSE)
        for row in repeats[opposed]:
            result.clash(row + 1, row, "is both true and false")
        if result.values is not None:
            for row in repeats[(result.values[repeats] != result.values[repeats + 1]).any(axis=1)]:
                result.clash(row + 1, row, "has two values")
        result = result[run_starts(keys)]
    if predicate.label is not None and one_label:
        true = (result.states == IS_TRUE).nonzero()[0]
        keys = row_keys(result.rows[true][:, predicate.keys], radix)
        order = keys.argsort(kind="stable")
        for place in (keys[order][1:] == keys[order][:-1]).nonzero()[0]:
            row, other = true[order[place + 1]], true[order[place]]
            result.clash(row, other, f"and {result.atom(other)} cannot both be true in {predicate}")
    return result
