"""The ground atoms of one world. Each is known, or is one value of one variable.

A plain unknown atom is a variable with the values false and true. The unknown atoms of an
exactly-one predicate that differ only in their label are the values of one variable.
"""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mln.language.evidence import Evidence
from mln.language.logic import GroundAtom
from mln.language.program import Predicate, Program
from mln.language.spelling import spell
from mln.network.circuit import FALSE, TRUE, holds
from mln.network.given import IS_FALSE, IS_TRUE, UNKNOWN, Given, given
from mln.network.relation import Relation
from mln.support.arrays import NO_INTS, Bools, Floats, Ints, distinct_rows, offsets, owners
from mln.support.errors import Error, Location, TooLargeError

MAX_ATOMS = 20_000_000


@dataclass(frozen=True, eq=False)
class Lookup:
    """Rows with a number for each. `numbers` has one more at its end, for any row not listed."""

    relation: Relation
    numbers: Ints

    def __call__(self, rows: Ints) -> Ints:
        return self.numbers[self.relation.find(rows)]


class AtomTable:
    """With `training`, the evidence on hidden predicates is not known: it is the answer."""

    def __init__(
        self, program: Program, evidence: Evidence, hidden: Sequence[str], *, training: bool = False
    ) -> None:
        if evidence.program.predicates != program.predicates:
            raise Error("this evidence was made for a program with other predicates")
        self.program, self.evidence, self.hidden = program, evidence, tuple(hidden)
        self.numbers = dict(evidence.numbers)
        for constants in program.constants.values():
            for name in constants:
                self.numbers.setdefault(name, len(self.numbers))
        self.names = np.array(list(self.numbers), object)
        self.radix = len(self.numbers) + 1  # the last number is for constants that stand in no atom
        self.possible: dict[str, Lookup] = {}  # the literals of the atoms that are not known false
        self.blocks: dict[str, Lookup] = {}  # by key: the variable, or ~label if that is known
        self.values: dict[str, Floats] = {}  # of real and vector predicates, row by row
        self.open: dict[str, range] = {}  # the variables of each predicate that has any
        self.forbidden = NO_INTS  # the slots of labels that the evidence rules out
        self.sizes = NO_INTS
        self._domains: dict[str, Relation] = {}
        for predicate in sorted(program.predicates.values(), key=lambda p: p.scope is not None):
            facts = given(evidence, predicate)
            if predicate.scope:
                self._check_candidates(facts)
            self._add(facts[NO_INTS] if training and predicate.name in hidden else facts)
        self.starts = offsets(self.sizes)[:-1]
        self.variable_of = owners(self.sizes)
        self.slots = len(self.variable_of)

    def domain(self, type_name: str) -> Relation:
        """A type's constants: the program's in its order, then the others in the evidence."""
        if type_name not in self._domains:
            declared = [self.numbers[name] for name in self.program.constants.get(type_name, ())]
            seen = np.zeros(self.radix, bool)
            for name, batches in self.evidence.facts.items():
                types = self.program.predicates[name].types
                for facts in batches if type_name in types else ():
                    seen[facts.rows[:, [other == type_name for other in types]]] = True
            seen[declared] = False
            members = np.concatenate([np.array(declared, np.int64), seen.nonzero()[0]])
            self._domains[type_name] = Relation(members[:, None], self.radix)
        return self._domains[type_name]

    def is_open(self, predicate: str) -> bool:
        """Whether the predicate's unlisted atoms are unknown."""
        return predicate in self.hidden or predicate in self.evidence.open

    def number(self, constant: str) -> int:
        return self.numbers.get(constant, self.radix - 1)

    def integers(self, numbers: Ints, at: Location) -> Floats:
        """The values of constants that the formula at this place compares by size."""
        values = self._integers[numbers]
        for number in numbers[np.isnan(values)]:
            raise Error(
                f"this formula compares {spell(self.names[number])}, which is no integer", at
            )
        return values

    def literals(self, predicate: str, rows: Sequence[Sequence[str]]) -> Ints:
        """The literals of atoms given by their constants' names."""
        declared = self.program.predicate(predicate)
        if any(len(row) != len(declared.types) for row in rows):
            raise Error(f"wrong number of arguments for {declared}")
        numbers = np.array([[self.number(str(name)) for name in row] for row in rows], np.int64)
        return self.possible[predicate](numbers.reshape(len(rows), len(declared.types)))

    def exists(self, atom: GroundAtom) -> bool:
        """Whether the atom's constants belong to their types, and it is a candidate."""
        predicate = self.program.predicate(atom.predicate)
        if len(atom.arguments) != len(predicate.types):
            raise Error(f"wrong number of arguments for {predicate}")
        if predicate.scope:
            keys = [atom.arguments[position] for position in predicate.keys]
            if self.literals(predicate.scope, [keys])[0] != TRUE:
                return False
        return self.has_constants_of(atom)

    def has_constants_of(self, atom: GroundAtom) -> bool:
        """Whether each of the atom's constants belongs to its type."""
        predicate = self.program.predicate(atom.predicate)
        return all(
            self.domain(type_name).find(np.array([[self.number(name)]]))[0] >= 0
            for type_name, name in zip(predicate.types, atom.arguments, strict=True)
        )

    def rows(self, predicate: str, chosen: Callable[[Ints], Bools]) -> list[tuple[str, ...]]:
        """The arguments of the possible atoms whose literals are chosen."""
        possible = self.possible[predicate]
        return list(
            map(tuple, self.names[possible.relation.rows[chosen(possible.numbers[:-1])]].tolist())
        )

    def under(self, truth: Bools) -> "AtomTable":
        """The table in which every atom is known, and has its value in one world."""
        world = copy.copy(self)
        world.possible, world.open = dict(self.possible), {}
        for name in self.open:
            possible = self.possible[name]
            rows = possible.relation.rows[holds(possible.numbers[:-1], truth)]
            world.possible[name] = self._lookup(rows, np.full(len(rows), TRUE))
        return world

    @cached_property
    def _integers(self) -> Floats:
        is_integer = [name.removeprefix("-").isdecimal() for name in self.names]
        return np.where(is_integer, self.names, "nan").astype(float)

    def _lookup(self, rows: Ints, numbers: Ints) -> Lookup:
        return Lookup(Relation(rows, self.radix), np.append(numbers, FALSE))

    def _check_candidates(self, facts: Given) -> None:
        scope = facts.predicate.scope or ""
        if scope in self.open:
            raise Error(f"{scope} lists candidates, so none of its atoms can be unknown")
        outside = self.possible[scope](facts.rows[:, facts.predicate.keys]) != TRUE
        for row in (outside & (facts.states != IS_FALSE)).nonzero()[0]:
            facts.refuse(row, f"is not among the candidates that {scope} lists")

    def _add(self, facts: Given) -> None:
        predicate = facts.predicate
        if facts.values is not None:
            self.values[predicate.name] = facts.values
        true = facts.rows[facts.states == IS_TRUE]
        rows, literals = true, np.full(len(true), TRUE)
        if self.is_open(predicate.name) or (facts.states == UNKNOWN).any():
            keys = self._open_keys(facts)
            add = self._add_atoms if predicate.label is None else self._add_blocks
            first = len(self.sizes)
            unknown, their_literals = add(facts, keys)
            rows, literals = np.concatenate([true, unknown]), np.append(literals, their_literals)
            self.open[predicate.name] = range(first, len(self.sizes))
        self.possible[predicate.name] = self._lookup(rows, literals)

    def _open_keys(self, facts: Given) -> Relation:
        """The arguments, but for the label, at which the predicate is not false by default."""
        predicate = facts.predicate
        if not self.is_open(predicate.name):
            keys = distinct_rows(facts.rows[facts.states == UNKNOWN][:, predicate.keys])[0]
            self._check_size(predicate, len(keys))
        elif predicate.scope:
            keys = self.possible[predicate.scope].relation.rows
            self._check_size(predicate, len(keys))
        else:
            domains = [self.domain(predicate.types[i]).rows[:, 0] for i in predicate.keys]
            self._check_size(predicate, size := math.prod(map(len, domains)))
            keys = (
                np.array(np.meshgrid(*domains, indexing="ij"), np.int64)
                .reshape(len(domains), size)
                .T
            )
        return Relation(keys, self.radix)

    def _check_size(self, predicate: Predicate, keys: int) -> None:
        size = keys * (1 if predicate.label is None else len(self._labels(predicate)))
        if size > MAX_ATOMS:
            remedy = "take it out of the query" if predicate.name in self.hidden else "close it"
            raise TooLargeError(
                f"{predicate.name} has {size:,} hidden atoms, and the limit is {MAX_ATOMS:,}; "
                f"list its candidates with 'for', or {remedy}"
            )

    def _labels(self, predicate: Predicate) -> Relation:
        return self.domain(predicate.types[predicate.label or 0])

    def _allocate(self, count: int, size: int) -> Ints:
        """Add variables, and give the first slot of each."""
        first = int(self.sizes.sum())
        self.sizes = np.append(self.sizes, np.full(count, size))
        return first + size * np.arange(count)

    def _add_atoms(self, facts: Given, keys: Relation) -> tuple[Ints, Ints]:
        unknown = np.ones(len(keys) + 1, bool)
        unknown[keys.find(facts.rows[facts.states != UNKNOWN])] = False
        rows = keys.rows[unknown[:-1]]
        return rows, 2 * (self._allocate(len(rows), 2) + 1)

    def _add_blocks(self, facts: Given, keys: Relation) -> tuple[Ints, Ints]:
        predicate, position = facts.predicate, facts.predicate.label or 0
        labels = self._labels(predicate)
        if len(keys) and not len(labels):
            raise Error(f"{predicate} has no labels: declare the type {predicate.types[position]}")
        key, label = (
            keys.find(facts.rows[:, predicate.keys]),
            labels.find(facts.rows[:, [position]]),
        )
        allowed = np.ones((len(keys) + 1, len(labels)), bool)
        allowed[key[facts.states == IS_FALSE], label[facts.states == IS_FALSE]] = False
        for row in ((key >= 0) & (allowed.sum(axis=1)[key] == 0)).nonzero()[0].tolist():
            facts.clash(row, row, f"and every other label are false, but {predicate} needs one")
        codes = np.zeros(len(keys) + 1, np.int64)
        codes[key[facts.states == IS_TRUE]] = ~label[facts.states == IS_TRUE]
        unknown = (codes[:-1] == 0).nonzero()[0]
        codes[unknown] = len(self.sizes) + np.arange(len(unknown))
        self.blocks[predicate.name] = Lookup(keys, codes)
        slots = self._allocate(len(unknown), len(labels))[:, None] + np.arange(len(labels))
        self.forbidden = np.append(self.forbidden, slots[~allowed[unknown]])
        block, label = allowed[unknown].nonzero()
        rows = np.insert(keys.rows[unknown[block]], position, labels.rows[label, 0], axis=1)
        return rows, 2 * slots[block, label]
