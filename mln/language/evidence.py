"""What is known of one world: true, false and unknown atoms, and real values."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mln.language.program import Program, unknown_label
from mln.language.rows import as_numbers, as_truth, constants_of
from mln.language.syntax import MAX_WEIGHT
from mln.support.arrays import Floats, Ints
from mln.support.errors import Error, Location


@dataclass(frozen=True, eq=False)
class Facts:
    """Atoms of one predicate that were given together, with the same truth (None: unknown)."""

    rows: Ints  # of constants' numbers
    truth: bool | None
    values: Floats | None = None
    file: str = ""
    lines: Sequence[int] = ()

    def at(self, row: int) -> Location | None:
        return Location(self.file, self.lines[row]) if self.file else None


class Evidence:
    """The evidence for one world of a program. Constants are strings; numbers become strings."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.numbers: dict[str, int] = {}  # of each constant, in order of first use
        self.facts: dict[str, list[Facts]] = {}
        self.open: set[str] = set()  # predicates whose unlisted atoms are unknown, like a query's

    def add(
        self,
        predicate: str,
        rows: Iterable[Any],
        *,
        truth: bool | None = True,
        values: ArrayLike | None = None,
    ) -> None:
        """Add atoms: rows of constants, a 2-D array or a DataFrame, or plain constants for a
        single argument.

        `truth=False` makes them false, and `truth=None` unknown, which for a training world means
        unlabelled. A `real` or `vector` predicate takes one of `values` for each row. With no rows,
        the predicate still counts as having evidence, so its atoms are false and not open.
        """
        declared = self.program.predicate(predicate)
        if isinstance(rows, Mapping) and values is None:
            raise Error(f"give {predicate} a list of rows: a dict's values would be ignored")
        state = None if truth is None else as_truth(truth)
        self.store(predicate, constants_of(rows, declared), state, values)

    def store(
        self,
        predicate: str,
        constants: Sequence[str],
        truth: bool | None,
        values: ArrayLike | None,
        file: str = "",
        lines: Sequence[int] = (),
    ) -> None:
        """Add atoms whose constants stand row after row in one list, with their places."""
        if not constants:
            self.facts.setdefault(predicate, [])
            return
        declared, numbers = self.program.predicates[predicate], self.numbers
        arity = len(declared.types)
        for constant in dict.fromkeys(constants):
            numbers.setdefault(constant, len(numbers))
        rows = np.fromiter(map(numbers.__getitem__, constants), np.int64).reshape(-1, arity)
        facts = Facts(rows, truth, None, file, lines)
        for position, type_name in enumerate(declared.types):
            labels = self.program.label_types.get(type_name)
            if labels is not None and (strays := set(constants[position::arity]) - set(labels)):
                row = next(i for i, name in enumerate(constants[position::arity]) if name in strays)
                cause = unknown_label(constants[row * arity + position], type_name, labels)
                raise Error(cause, facts.at(row))
        if declared.valued or values is not None:
            facts = Facts(rows, truth, self._checked(predicate, facts, values), file, lines)
        self.facts.setdefault(predicate, []).append(facts)

    def constants(self, predicate: str, position: int) -> set[str]:
        """Those that the facts of a predicate have as this argument."""
        names, batches = list(self.numbers), self.facts.get(predicate, [])
        return {names[number] for facts in batches for number in facts.rows[:, position].tolist()}

    def copy(self) -> "Evidence":
        other = Evidence(self.program)
        other.numbers, other.open = dict(self.numbers), set(self.open)
        other.facts = {predicate: list(facts) for predicate, facts in self.facts.items()}
        return other

    def _checked(self, predicate: str, facts: Facts, values: ArrayLike | None) -> Floats:
        kind = self.program.predicates[predicate].valued
        if not kind:
            raise Error(f"{predicate} takes no value: it is not 'real' or 'vector'", facts.at(0))
        matrix = as_numbers(values)
        shaped = matrix.ndim == 1 + (kind == "vector") and len(matrix) == len(facts.rows)
        if not shaped or not matrix.size or facts.truth is not True:
            wanted = "one number" if kind == "real" else "one vector of numbers"
            raise Error(f"each atom of {predicate} needs {wanted}", facts.at(0))
        matrix = matrix.reshape(len(matrix), -1)
        if not (sound := (abs(matrix) <= MAX_WEIGHT).all(axis=1)).all():
            cause = f"a value of {predicate} is not a number between ±{MAX_WEIGHT:g}"
            raise Error(cause, facts.at(int(sound.argmin())))
        for earlier in self.facts.get(predicate, [])[:1]:
            if earlier.values is not None and earlier.values.shape[1] != matrix.shape[1]:
                lengths = f"{earlier.values.shape[1]} and {matrix.shape[1]}"
                raise Error(f"the vectors of {predicate} have the lengths {lengths}", facts.at(0))
        return matrix


def check_worlds(worlds: object) -> None:
    if not isinstance(worlds, Iterable):
        raise Error("give the worlds in a list, even if there is one")
    for world in worlds:
        if not isinstance(world, Evidence):
            raise Error(f"a world is an Evidence, such as read_evidence gives, not {world!r:.60}")
