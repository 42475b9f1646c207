"""Worlds and constraints on them, in the user's own names."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

import numpy as np

from mln.language.database import parse_atom
from mln.language.logic import GroundAtom
from mln.language.rows import arguments, as_truth
from mln.network.atoms import AtomTable
from mln.network.circuit import FALSE, CircuitBuilder, holds
from mln.support.arrays import Bools, Ints, owners
from mln.support.errors import Error

AtomLike = GroundAtom | tuple[str, Sequence[object]] | str
Fixed = Mapping[AtomLike, bool]


def as_atom(atom: AtomLike) -> GroundAtom:
    """An atom from its spelling, or from its predicate and arguments."""
    if isinstance(atom, str):
        return parse_atom(atom)
    if not isinstance(atom, tuple | list) or len(atom) != 2:
        raise Error(f"an atom is its spelling, or (predicate, arguments), not {atom!r}")
    return GroundAtom(atom[0], arguments(atom[1]))


@dataclass(frozen=True, eq=False, repr=False)
class World:
    """A truth value for every atom. `"Smokes(Anna)" in world` asks for one."""

    table: AtomTable
    values: Ints

    @cached_property
    def truth(self) -> Bools:
        """Of each slot, then a last True for the constants."""
        truth = np.zeros(self.table.slots + 1, bool)
        truth[self.table.starts + self.values] = truth[-1] = True
        return truth

    @property
    def atoms(self) -> list[GroundAtom]:
        """The true atoms of the query's predicates, given or decided, in order."""
        return [GroundAtom(name, row) for name in self.table.hidden for row in self.rows(name)]

    def rows(self, predicate: str) -> list[tuple[str, ...]]:
        """The arguments of a predicate's true atoms, in order."""
        self.table.program.predicate(predicate)
        return sorted(self.table.rows(predicate, lambda literals: holds(literals, self.truth)))

    def labels(self, predicate: str) -> dict[tuple[str, ...], str]:
        """An exactly-one predicate's label, for each combination of its other arguments."""
        position = self.table.program.predicate(predicate).label
        if position is None:
            raise Error(f"{predicate} has no ! argument, so it has no labels")
        return {row[:position] + row[position + 1 :]: row[position] for row in self.rows(predicate)}

    def __contains__(self, atom: AtomLike) -> bool:
        name, row = as_atom(atom)
        return bool(holds(self.table.literals(name, [row]), self.truth)[0])


@dataclass(frozen=True, eq=False, repr=False)
class Solution(World):
    """A world that keeps every hard formula. No such world costs less than `bound`."""

    status: Literal["optimal", "feasible"]
    cost: float
    bound: float
    exact_cost: Fraction  # with the digits that a float has no room for beside a large weight

    def __repr__(self) -> str:
        return f"Solution(status={self.status!r}, cost={self.cost:.6g}, bound={self.bound:.6g})"


@dataclass(frozen=True)
class Constraint:
    """No more than `limit` of the `true` atoms may be true and the `false` ones false, together."""

    limit: int
    true: tuple[GroundAtom, ...] = ()
    false: tuple[GroundAtom, ...] = ()

    def __str__(self) -> str:
        terms = [*map(str, self.true), *(f"!{atom}" for atom in self.false)]
        if self.limit == 0 and len(terms) == 1:
            return f"!{self.true[0]}" if self.true else str(self.false[0])
        return f"at most {self.limit} of {', '.join(terms)}"


LazyConstraints = Callable[[World], Iterable[Constraint]]


def at_most(count: int, atoms: Iterable[AtomLike]) -> Constraint:
    return Constraint(count, true=tuple(map(as_atom, atoms)))


def at_least(count: int, atoms: Iterable[AtomLike]) -> Constraint:
    listed = tuple(map(as_atom, atoms))
    return Constraint(len(listed) - count, false=listed)


def forbid(atoms: Iterable[AtomLike], *, unless: Iterable[AtomLike] = ()) -> Constraint:
    """These atoms may not all be true, unless one of the others is."""
    true, false = tuple(map(as_atom, atoms)), tuple(map(as_atom, unless))
    return Constraint(len(true) + len(false) - 1, true, false)


def as_constraints(returned: Iterable[Constraint]) -> list[Constraint]:
    if isinstance(returned, Iterable):
        found = list(returned)
        if all(isinstance(constraint, Constraint) for constraint in found):
            return found
    raise Error("the function for constraints must yield them, or return a list of them")


def held(table: AtomTable, fixed: Fixed | None) -> list[Constraint]:
    """The constraints that hold these atoms at their values."""
    if fixed is not None and not hasattr(fixed, "items"):
        raise Error("give the fixed atoms as a dict, with True or False for each")
    constraints = []
    for spelling, truth in (fixed or {}).items():
        atom = as_atom(spelling)
        if not table.exists(atom):
            raise Error(f"there is no atom {atom} to fix: check its constants and its candidates")
        constraints.append(at_least(1, [atom]) if as_truth(truth) else at_most(0, [atom]))
    return constraints


def violations(
    constraints: Sequence[Constraint], table: AtomTable, builder: CircuitBuilder
) -> Ints:
    """For each constraint, the literal that breaks it."""
    atoms = [atom for constraint in constraints for atom in constraint.true + constraint.false]
    places = defaultdict(list)
    for place, atom in enumerate(atoms):
        places[atom.predicate].append(place)
    literals = np.zeros(len(atoms), np.int64)
    for predicate, chosen in places.items():
        literals[chosen] = table.literals(predicate, [atoms[place].arguments for place in chosen])
    for place in (literals == FALSE).nonzero()[0]:
        if not table.has_constants_of(atoms[place]):
            raise Error(f"a constraint names {atoms[place]}, which does not exist")
    lengths = np.array([(len(c.true), len(c.false)) for c in constraints], np.int64).ravel()
    row, negated = np.divmod(owners(lengths), 2)
    need = np.array([constraint.limit + 1 for constraint in constraints], np.int64)
    return builder.at_least(need, row, literals ^ negated, len(constraints))
