"""Marginals as callers read them: by atom, or as dense arrays."""

from functools import cached_property
from typing import Any, Literal

import numpy as np

from mln.grounding.variables import table_of_world
from mln.inference.constraints import AtomLike, as_atom
from mln.inference.dense import DenseArrays
from mln.inference.unanswered import Unanswered
from mln.language.evidence import Evidence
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
        for name in table.hidden:
            numbers = _by_atom(table, name, by_slot, given).tolist()
            pairs = zip(table.spelt(name), numbers, strict=True)
            self.update((GroundAtom(name, row), number) for row, number in sorted(pairs))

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


class Estimates:
    """A probability and an error for each slot of a batch. Arrays are made for all its worlds."""

    def __init__(self, atoms: AtomTable, probabilities: Floats, errors: Floats) -> None:
        self.atoms = atoms
        self.probabilities = np.clip(probabilities, 0, 1)
        self.errors = errors
        self._arrays: dict[str, DenseArrays] = {}

    def arrays(self, name: str) -> DenseArrays:
        if name not in self._arrays:
            atoms = self.atoms
            types = atoms.program.predicate(name).types
            if name not in atoms.hidden:
                raise Error(f"{name} is not in the query, so it has no probabilities")
            columns = atoms.possible(name).relation.columns
            cells = _by_atom(atoms, name, self.probabilities, given=1.0)
            self._arrays[name] = DenseArrays(atoms.batch, name, types, columns, cells, 0)
        return self._arrays[name]

    def of_world(self, number: int) -> "Estimates":
        own = slice(*self.atoms.first_slots[number : number + 2])
        atoms = table_of_world(self.atoms, number)
        return Estimates(atoms, self.probabilities[own], self.errors[own])


class Marginals:
    """Every atom of the query's predicates that is not known to be false, with its probability."""

    def __init__(
        self, estimates: Estimates, number: int = 0, sampled: int = 0, samples: int = 0
    ) -> None:
        self._estimates = estimates
        self._number = number  # in its batch
        self.sampled = sampled  # variables
        self.samples = samples  # the fewest behind any of them

    @property
    def evidence(self) -> Evidence:
        """The very object that was given."""
        return self._estimates.atoms.batch.worlds[self._number].source

    @property
    def error(self) -> Error | None:
        """Why there are no probabilities, if there are none."""
        return None

    @property
    def method(self) -> Literal["exact", "sampled"]:
        return "sampled" if self.sampled else "exact"

    @cached_property
    def probabilities(self) -> ByAtom:
        return ByAtom(self._alone.atoms, self._alone.probabilities, given=1.0)

    @cached_property
    def errors(self) -> ByAtom:
        """The standard error of each probability, which is 0 where it is exact."""
        return ByAtom(self._alone.atoms, self._alone.errors, given=0.0)

    def array(self, predicate: str) -> Floats:
        """The probabilities, with an axis for each argument, the label's too."""
        return self._estimates.arrays(predicate).of(self._number)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy leaves the rest of its batch behind."""
        return Marginals, (self._alone, 0, self.sampled, self.samples)

    def __repr__(self) -> str:
        return f"Marginals(method={self.method!r})"

    @cached_property
    def _alone(self) -> Estimates:
        return self._estimates.of_world(self._number)


class NoMarginals(Unanswered, Marginals):
    """What `marginals_all` gives for a world that has none. Reading them raises its error."""

    _ANSWER = "_estimates", "_number", "sampled", "samples"

    def __reduce__(self) -> tuple[Any, ...]:
        return NoMarginals, (self._evidence, self.error)

    def __repr__(self) -> str:
        return "Marginals(none)"


def _by_atom(table: AtomTable, name: str, by_slot: Floats, given: float) -> Floats:
    """For each of a predicate's possible atoms."""
    return np.append(by_slot, given)[table.possible(name).literals[:-1] >> 1]
