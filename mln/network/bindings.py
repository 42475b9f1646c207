"""Rows of constants for a formula's variables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from mln.language.logic import Term, Variable
from mln.network.atoms import AtomTable
from mln.support.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Bindings:
    """Rows of constants' numbers for some variables. By default, one row that binds none."""

    size: int = 1
    columns: Mapping[str, Ints] = field(default_factory=dict)
    stands_for: float = 1.0  # in a sample, how many rows of the whole each of these represents

    def __getitem__(self, chosen: Ints | Bools) -> "Bindings":
        rows = chosen.nonzero()[0] if chosen.dtype == bool else chosen
        columns = {name: column[rows] for name, column in self.columns.items()}
        return Bindings(len(rows), columns, self.stands_for)

    def matrix(self, terms: Sequence[Term], atoms: AtomTable) -> Ints:
        """For each row, the numbers of the constants that the terms stand for."""
        matrix = np.empty((len(terms), self.size), np.int64)
        for position, term in enumerate(terms):
            is_variable = isinstance(term, Variable)
            matrix[position] = self.columns[term.name] if is_variable else atoms.number(term.name)
        return matrix.T

    def named(self, row: int, atoms: AtomTable) -> dict[str, str]:
        return {name: atoms.names[column[row]] for name, column in self.columns.items()}
