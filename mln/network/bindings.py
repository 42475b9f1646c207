"""Rows of constants for a formula's variables. The world is one more variable, bound like any."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from mln.language.logic import Atom, Term, Variable
from mln.network.batch import Batch
from mln.support.arrays import Bools, Ints, distinct_keys, sort_keys

WORLD = "#world"  # no variable can have this name


@dataclass(eq=False, slots=True)
class Bindings:
    """By default, one row that binds nothing."""

    size: int = 1
    columns: Mapping[str, Ints] = field(default_factory=dict)
    stands_for: float = 1.0  # in a sample, how many rows of the whole each of these represents

    @classmethod
    def of_worlds(cls, worlds: Ints) -> "Bindings":
        return cls(len(worlds), {WORLD: worlds})

    @classmethod
    def of_names(
        cls, names: Mapping[str, str], types: Mapping[str, str], batch: Batch
    ) -> "Bindings":
        """One row, in the first world."""
        columns = batch.numbered(0, [list(names.values())], [types[name] for name in names])
        return cls(1, dict(zip([WORLD, *names], columns, strict=True)))

    @property
    def worlds(self) -> Ints:
        return self.columns[WORLD]

    def __getitem__(self, chosen: Ints | Bools) -> "Bindings":
        rows = chosen.nonzero()[0] if chosen.dtype == bool else chosen
        columns = {name: column[rows] for name, column in self.columns.items()}
        return Bindings(len(rows), columns, self.stands_for)

    def column(self, term: Term, type_name: str, batch: Batch) -> Ints:
        """For each row, the number of the constant that the term stands for."""
        if isinstance(term, Variable):
            return self.columns[term.name]
        constants = batch.constants(type_name)
        if term.name in constants.shared.places:
            return np.full(self.size, constants.shared.places[term.name])
        return constants.number_by_world(term.name)[self.worlds]

    def arguments(
        self, atom: Atom, batch: Batch, positions: Sequence[int] | None = None
    ) -> list[Ints]:
        """The worlds, and then a column for each of the atom's terms, or for some."""
        types = batch.program.predicates[atom.predicate].types
        positions = range(len(types)) if positions is None else positions
        return [self.worlds, *(self.column(atom.terms[i], types[i], batch) for i in positions)]

    def distinct(self, types: Mapping[str, str], batch: Batch) -> tuple["Bindings", Ints]:
        """The distinct bindings of the world and these variables, and each row's among them."""
        columns = {name: self.columns[name] for name in (WORLD, *types)}
        relation = batch.relation(list(columns.values()), list(types.values()))
        firsts, places = distinct_keys(sort_keys(relation.columns, relation.radices))
        rows = Bindings(self.size, columns)
        return rows[firsts], places

    def named(self, row: int, types: Mapping[str, str], batch: Batch) -> dict[str, str]:
        """The constants of these variables in one row."""
        columns = [self.columns[name][row:][:1] for name in (WORLD, *types)]
        return dict(zip(types, batch.spelt(columns, list(types.values()))[0], strict=True))
