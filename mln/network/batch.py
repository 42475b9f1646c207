"""The evidence of a batch of worlds, as one relation for each predicate.

The first column of every relation is the world, so that no join can mix two worlds:

    world 0: Next(0, 1), Next(1, 2)        world   0 0 1
    world 1: Next(0, 1)                    first   0 1 0
                                           second  1 2 1
"""

from collections.abc import Collection, Sequence
from typing import NoReturn

import numpy as np

from mln.language.evidence import Evidence
from mln.language.logic import GroundAtom
from mln.language.priors import with_priors
from mln.language.program import Predicate, Program
from mln.network.constants import Constants
from mln.network.contradictions import check_one_label, check_one_value, without_repeats
from mln.network.listed import UNKNOWN, Gathered, Listed, gather, joined_values
from mln.network.relation import Relation
from mln.support.arrays import NO_INTS, Bools, Ints, distinct, sort_keys
from mln.support.errors import Error

_SPARSEST = 16  # a domain is found by marking, unless it could have this many times the facts


class Batch:
    """The worlds must not change afterwards.

    The exactly-one predicates named in `several_labels` may have several true labels.
    """

    def __init__(
        self, program: Program, worlds: Sequence[Evidence], *, several_labels: Collection[str] = ()
    ) -> None:
        self.worlds = [world.of(program) for world in worlds]
        self.size = len(worlds)
        self._several_labels = several_labels
        self._waiting = gather(self.worlds)  # until they are first asked for
        self.predicates = dict.fromkeys(self._waiting)  # those that have facts
        self.program = with_priors(program, self.predicates)
        self._constants: dict[str, Constants] = {}
        self._domains: dict[str, Relation] = {}
        self._twins: dict[str, list[str]] = {}
        self._listed: dict[str, Listed] = {}

    def check(self) -> None:
        """Refuse evidence that contradicts itself, even where no formula looks."""
        for name in self.predicates:
            self.listed(name)

    def constants(self, type_name: str) -> Constants:
        if type_name not in self._constants:
            codebooks = [world.codebooks.get(type_name) for world in self.worlds]
            codes = [
                self._waiting[name].codes[position] for name, position in self._uses(type_name)
            ]
            self._constants[type_name] = Constants(self.program.shared[type_name], codebooks, codes)
        return self._constants[type_name]

    def listed(self, name: str) -> Listed:
        if name not in self._listed:
            predicate = self.program.predicates[name]
            no_codes = np.zeros((len(predicate.types), 0), np.int64)
            nothing = Gathered([], NO_INTS, no_codes, NO_INTS, [])
            numbered = self._numbered(predicate, self._waiting.get(name, nothing))
            listed = without_repeats(numbered, self.atom)
            if predicate.label is not None and name not in self._several_labels:
                check_one_label(listed, self.atom)
            if predicate.is_function:
                check_one_value(listed, self.atom)
            self._listed[name] = listed
            self._waiting.pop(name, None)
        return self._listed[name]

    def has_unknown(self, name: str) -> bool:
        """Whether the evidence says that some atom of this predicate is unknown."""
        states = (self._waiting.get(name) or self.listed(name)).states
        return bool(np.count_nonzero(states)) and UNKNOWN in self.listed(name).states

    def domain(self, type_name: str) -> Relation:
        """Each world with each of its constants: the program's, and those in its evidence."""
        if type_name not in self._domains:
            self._domains[type_name] = self._domain(type_name)
        return self._domains[type_name]

    def members(self, type_name: str) -> list[str]:
        """The distinct names in that domain."""
        return list(dict.fromkeys(self.constants(type_name).spelt(*self.domain(type_name).columns)))

    def twin_integers(self, type_name: str) -> list[str]:
        """Two constants of one world that spell the same integer, as 8 and 08 do, or else none."""
        if type_name not in self._twins:
            worlds, numbers = self.domain(type_name).columns
            self._twins[type_name] = self.constants(type_name).twins(worlds, numbers)
        return self._twins[type_name]

    def relation(self, columns: Sequence[Ints], types: Sequence[str]) -> Relation:
        """The first column has worlds, and the others constants of these types."""
        return Relation(columns, [self.size, *(self.constants(name).radix for name in types)])

    def spelt(self, columns: Sequence[Ints], types: Sequence[str]) -> list[tuple[str, ...]]:
        """Such columns as rows of names."""
        worlds, *numbers = columns
        typed = zip(types, numbers, strict=True)
        names = [self.constants(name).spelt(worlds, column) for name, column in typed]
        return list(zip(*names, strict=True)) if names else [()] * len(worlds)

    def numbered(
        self, world: int, rows: Sequence[Sequence[str]], types: Sequence[str]
    ) -> list[Ints]:
        """Rows of one world's names as such columns."""
        columns = [np.full(len(rows), world)]
        for position, name in enumerate(types):
            columns.append(self.constants(name).named(world, [row[position] for row in rows]))
        return columns

    def are_members(self, columns: Sequence[Ints], types: Sequence[str]) -> Bools:
        """Which rows of such columns have only constants that belong to their types."""
        worlds, *numbers = columns
        belong = np.ones(len(worlds), bool)
        for name, column in zip(types, numbers, strict=True):
            belong &= self.domain(name).find([worlds, column]) >= 0
        return belong

    def atom(self, listed: Listed, row: int) -> GroundAtom:
        columns = [column[row : row + 1] for column in listed.relation.columns]
        return GroundAtom(listed.predicate.name, self.spelt(columns, listed.predicate.types)[0])

    def refuse(self, listed: Listed, row: int, cause: str) -> NoReturn:
        raise Error(f"{self.atom(listed, row)} {cause}", listed.at(row))

    def _numbered(self, predicate: Predicate, gathered: Gathered) -> Listed:
        typed = zip(predicate.types, gathered.codes, strict=True)
        columns = [self.constants(type_name).numbers(codes) for type_name, codes in typed]
        relation = self.relation([gathered.worlds, *columns], predicate.types)
        values = joined_values(predicate, gathered.values)
        return Listed(predicate, relation, gathered.states, values, gathered.sources)

    def _uses(self, type_name: str) -> list[tuple[str, int]]:
        """The predicates and positions whose facts can add constants to a type."""
        if type_name in self.program.label_types:
            return []
        return [use for use in self.program.uses[type_name] if use[0] in self.predicates]

    def _domain(self, type_name: str) -> Relation:
        radix = self.constants(type_name).radix
        shared = np.arange(len(self.program.shared[type_name].names))
        if self.size > 1:
            shared = (radix * np.arange(self.size)[:, None] + shared).ravel()
        keys = [shared]
        uses = self._uses(type_name)
        for name, position in uses:
            worlds, *columns = self.listed(name).relation.columns
            keys.append(sort_keys([worlds, columns[position]], [self.size, radix]))
        if not uses:
            members = shared
        elif self.size * radix > _SPARSEST * sum(map(len, keys)):
            members = distinct(np.concatenate(keys))
        else:
            is_member = np.zeros(self.size * radix, bool)
            for some in keys:
                is_member[some] = True
            members = is_member.nonzero()[0]
        return self.relation(np.divmod(members, radix), [type_name])
