"""Marginals as callers read them: by atom, or as dense arrays."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mln.inference.constraints import AtomLike, as_atom
from mln.inference.dense import DenseArrays
from mln.language.logic import GroundAtom
from mln.network.atoms import AtomTable
from mln.support.arrays import Floats
from mln.support.errors import Error


class ByAtom(dict[GroundAtom, float]):
    """A number for each atom, found by any of the atom's spellings. A false atom has 0.

    `given` is the number for an atom that the evidence makes true.
    """

    def __init__(self, table: AtomTable, by_slot: Floats, given: float) -> None:
        super().__init__()
        self._table = table
        self._by_node = np.append(by_slot, given)
        for name in table.hidden:
            pairs = zip(table.spelt(name), self._numbers(name).tolist(), strict=True)
            self.update((GroundAtom(name, row), number) for row, number in sorted(pairs))

    def array(self, name: str) -> Floats:
        """With an axis for each of the predicate's arguments."""
        table = self._table
        predicate = table.program.predicate(name)
        if name not in table.hidden:
            raise Error(f"{name} is not in the query, so it has no probabilities")
        columns = table.possible(name).relation.columns
        arrays = DenseArrays(table.batch, name, predicate.types, columns, self._numbers(name), 0)
        return arrays.of(0)

    def __missing__(self, spelling: AtomLike) -> float:
        atom = as_atom(spelling)
        if super().__contains__(atom):
            return self[atom]
        if atom.predicate in self._table.hidden and self._table.exists(atom):
            return 0.0
        raise KeyError(spelling)

    def __contains__(self, spelling: Any) -> bool:
        return super().__contains__(as_atom(spelling))

    def get(self, spelling: AtomLike, default: Any = None) -> Any:
        return super().get(as_atom(spelling), default)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain dict, so that it does not carry the whole world's atoms along."""
        return dict, (dict(self),)

    def _numbers(self, name: str) -> Floats:
        return self._by_node[self._table.possible(name).literals[:-1] >> 1]


@dataclass(frozen=True)
class Marginals:
    """Every atom of the query's predicates that is not known to be false, with its probability."""

    probabilities: ByAtom
    errors: ByAtom  # the standard error of each, which is 0 where it is exact
    method: Literal["exact", "sampled"]  # "sampled" if any variable was
    sampled: int  # variables
    samples: int  # the fewest behind any of them

    def array(self, predicate: str) -> Floats:
        """The probabilities, with an axis for each argument, the label's too."""
        return self.probabilities.array(predicate)
