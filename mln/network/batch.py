"""The evidence of a batch of worlds, as one relation for each predicate.

The first column of every relation is the world, so that no join can mix two worlds:

    world 0: Next(0, 1), Next(1, 2)        world   0 0 1
    world 1: Next(0, 1)                    first   0 1 0
                                           second  1 2 1
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, NoReturn

import numpy as np

from mln.language.evidence import Evidence, Facts, PlainFacts
from mln.language.logic import GroundAtom
from mln.language.program import Predicate, Program
from mln.network.constants import Constants
from mln.network.relation import Relation
from mln.support.arrays import (
    NO_INTS,
    Bools,
    Floats,
    Ints,
    distinct_keys,
    is_increasing,
    run_starts,
    sort_keys,
)
from mln.support.errors import Error, Location

IS_TRUE, IS_FALSE, UNKNOWN = range(3)  # where facts repeat an atom, the lowest of these counts
_STATES = {True: IS_TRUE, False: IS_FALSE, None: UNKNOWN}
_SPARSEST = 16  # a domain is found by marking, unless it could have this many times the facts


@dataclass(frozen=True, eq=False)
class Listed:
    """One predicate's facts, in order. None repeats or contradicts another."""

    predicate: Predicate
    relation: Relation
    states: Ints
    values: Floats | None
    sources: Sequence[PlainFacts]
    origins: Ints | None = None  # each row's place among the sources' rows, if that is another

    def where(self, rows: Ints) -> "Listed":
        return replace(
            self,
            relation=self.relation.where(rows),
            states=self.states[rows] if self.states.any() else np.zeros(len(rows), np.int64),
            values=None if self.values is None else self.values[rows],
            origins=rows if self.origins is None else self.origins[rows],
        )

    def having(self, state: int) -> "Listed":
        has_it = self.states == state
        return self if has_it.all() else self.where(has_it.nonzero()[0])

    @property
    def keys(self) -> list[Ints]:
        """The columns but for the label's."""
        columns = self.relation.columns
        return [columns[0], *(columns[1 + position] for position in self.predicate.keys)]

    @cached_property
    def forbids(self) -> bool:
        """Whether some value is -inf."""
        return self.values is not None and self.values.min() == -np.inf

    @cached_property
    def is_forbidding(self) -> Bools:
        assert self.values is not None
        return np.asarray(self.values[:, 0] == -np.inf)

    @cached_property
    def finite_values(self) -> Floats:
        """With 0 for -inf."""
        assert self.values is not None
        return np.where(self.values == -np.inf, 0, self.values) if self.forbids else self.values

    def at(self, row: int) -> Location | None:
        origin = int(row if self.origins is None else self.origins[row])
        for facts in map(Facts._make, self.sources):
            if origin < facts.columns.shape[1]:
                break
            origin -= facts.columns.shape[1]
        return facts.at(origin)


class _Gathered(NamedTuple):
    """One predicate's facts in all the worlds, as they were given."""

    sources: Sequence[PlainFacts]
    worlds: Ints
    codes: Ints
    states: Ints
    values: Sequence[Floats | None]  # of each source


class Batch:
    """The worlds must not change afterwards.

    The exactly-one predicates named in `several_labels` may have several true labels.
    """

    def __init__(
        self, program: Program, worlds: Sequence[Evidence], *, several_labels: Collection[str] = ()
    ) -> None:
        self.program = program
        self.worlds = [world.of(program) for world in worlds]
        self.size = len(worlds)
        self._several_labels = several_labels
        self._waiting = _gathered(self.worlds)  # until they are first asked for
        self.predicates = dict.fromkeys(self._waiting)  # those that have facts
        self._constants: dict[str, Constants] = {}
        self._domains: dict[str, Relation] = {}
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
            nothing = _Gathered([], NO_INTS, no_codes, NO_INTS, [])
            numbered = self._numbered(predicate, self._waiting.get(name, nothing))
            listed = self._without_repeats(numbered)
            if predicate.label is not None and name not in self._several_labels:
                self._check_one_label(listed)
            self._listed[name] = listed
            self._waiting.pop(name, None)
        return self._listed[name]

    def has_unknown(self, name: str) -> bool:
        """Whether the evidence says that some atom of this predicate is unknown."""
        states = (self._waiting.get(name) or self.listed(name)).states
        return bool(states.any()) and UNKNOWN in self.listed(name).states

    def domain(self, type_name: str) -> Relation:
        """Each world with each of its constants: the program's, and those in its evidence."""
        if type_name not in self._domains:
            self._domains[type_name] = self._domain(type_name)
        return self._domains[type_name]

    def members(self, type_name: str) -> list[str]:
        """The distinct names in that domain."""
        return list(dict.fromkeys(self.constants(type_name).spelt(*self.domain(type_name).columns)))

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

    def atom(self, listed: Listed, row: int) -> GroundAtom:
        columns = [column[row : row + 1] for column in listed.relation.columns]
        return GroundAtom(listed.predicate.name, self.spelt(columns, listed.predicate.types)[0])

    def refuse(self, listed: Listed, row: int, cause: str) -> NoReturn:
        raise Error(f"{self.atom(listed, row)} {cause}", listed.at(row))

    def clash(self, listed: Listed, row: int, other: int, cause: str) -> NoReturn:
        place = f" (see {listed.at(other)})" if listed.at(other) else ""
        atom = self.atom(listed, row)
        raise Error(f"contradictory evidence: {atom} {cause}{place}", listed.at(row))

    def _numbered(self, predicate: Predicate, gathered: _Gathered) -> Listed:
        typed = zip(predicate.types, gathered.codes, strict=True)
        columns = [self.constants(type_name).numbers(codes) for type_name, codes in typed]
        relation = self.relation([gathered.worlds, *columns], predicate.types)
        values = _values(predicate, gathered.values)
        return Listed(predicate, relation, gathered.states, values, gathered.sources)

    def _without_repeats(self, listed: Listed) -> Listed:
        keys = sort_keys(listed.relation.columns, listed.relation.radices)
        if is_increasing(keys):
            return listed
        has_states = listed.states.any()
        order = np.lexsort((listed.states, keys)) if has_states else keys.argsort(kind="stable")
        keys = keys[order]
        repeats = (keys[1:] == keys[:-1]).nonzero()[0]
        firsts = order[repeats]
        seconds = order[repeats + 1]
        is_opposed = (listed.states[firsts] == IS_TRUE) & (listed.states[seconds] == IS_FALSE)
        for pair in is_opposed.nonzero()[0]:
            self.clash(listed, seconds[pair], firsts[pair], "is both true and false")
        if listed.values is not None:
            differs = (listed.values[firsts] != listed.values[seconds]).any(axis=1)
            for pair in differs.nonzero()[0]:
                self.clash(listed, seconds[pair], firsts[pair], "has two values")
        return listed.where(order[run_starts(keys)] if len(repeats) else order)

    def _check_one_label(self, listed: Listed) -> None:
        true = listed.having(IS_TRUE)
        predicate = listed.predicate
        keys = self.relation(true.keys, predicate.key_types)
        firsts, ranks = distinct_keys(sort_keys(keys.columns, keys.radices))
        for row in (firsts[ranks] != np.arange(keys.size)).nonzero()[0]:
            other = firsts[ranks[row]]
            cause = f"and {self.atom(true, other)} cannot both be true in {predicate}"
            self.clash(true, row, other, cause)

    def _uses(self, type_name: str) -> list[tuple[str, int]]:
        """The predicates and positions whose facts can add constants to a type."""
        if type_name in self.program.label_types:
            return []
        return [use for use in self.program.uses[type_name] if use[0] in self.predicates]

    def _domain(self, type_name: str) -> Relation:
        radix = self.constants(type_name).radix
        shared = np.arange(len(self.program.shared[type_name].names))
        keys = [(radix * np.arange(self.size)[:, None] + shared).ravel()]
        for name, position in self._uses(type_name):
            worlds, *columns = self.listed(name).relation.columns
            keys.append(sort_keys([worlds, columns[position]], [self.size, radix]))
        if self.size * radix > _SPARSEST * sum(map(len, keys)):
            members = np.unique(np.concatenate(keys))
        else:
            is_member = np.zeros(self.size * radix, bool)
            for some in keys:
                is_member[some] = True
            members = is_member.nonzero()[0]
        return self.relation(np.divmod(members, radix), [type_name])


def _gathered(worlds: Sequence[Evidence]) -> dict[str, _Gathered]:
    sources: dict[str, list[PlainFacts]] = defaultdict(list)
    owners: dict[str, list[int]] = defaultdict(list)
    for number, world in enumerate(worlds):
        for name, batches in world.facts.items():
            for facts in batches:
                sources[name].append(facts)
                owners[name].append(number)
    return {name: _joined(some, owners[name]) for name, some in sources.items()}


def _joined(sources: Sequence[PlainFacts], worlds: list[int]) -> _Gathered:
    columns, truths, values, _, _ = zip(*sources, strict=True)
    codes = np.concatenate(columns, axis=1) if len(columns) > 1 else columns[0]
    lengths = [part.shape[1] for part in columns]
    count = codes.shape[1]
    world_of = np.repeat(worlds, lengths) if worlds[-1] else np.zeros(count, np.int64)
    states = np.zeros(count, np.int64)
    if not all(truths):
        states = np.repeat([_STATES[truth] for truth in truths], lengths)
    return _Gathered(sources, world_of, codes, states, values)


def _values(predicate: Predicate, given: Sequence[Floats | None]) -> Floats | None:
    matrices = [matrix for matrix in given if matrix is not None]
    if len(matrices) <= 1:
        return next(iter(matrices), None)
    if predicate.valued == "vector" and len({matrix.shape[1] for matrix in matrices}) > 1:
        raise Error(f"the vectors of {predicate.name} have different lengths in different worlds")
    return np.concatenate(matrices)
