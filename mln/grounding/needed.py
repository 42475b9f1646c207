"""The atoms that a best world may need, where a predicate's types allow far more.

`TA(x, y) => Boss(x, y).` over 10,000 people needs one atom of `Boss` for each fact of `TA`, and not
100 million. The others keep their predicate's *default*, which is false unless true leaves far
fewer groundings: `R(x) v S(y)` has none once all of `R` is true. The needed atoms are the `closure`
of the formulas' `causes`.

Such a table is right for the best world under the program's own weights. Probabilities, learning
and all that asks about other worlds need every atom.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from mln.grounding import joins
from mln.grounding.asked import check_formula
from mln.grounding.causes import Defaults, Wish, wishes
from mln.grounding.closure import Closure, Made
from mln.grounding.defaults import Planner, Size
from mln.grounding.sizing import KNOT
from mln.grounding.spares import spares_of
from mln.grounding.variables import Needed, atom_table, too_many_atoms
from mln.language import logic
from mln.language.logic import GroundAtom
from mln.language.program import Formula, Program
from mln.network.atoms import AtomTable
from mln.network.batch import Batch
from mln.network.limits import limits_of
from mln.network.listed import IS_FALSE, IS_TRUE
from mln.network.relation import IntColumns
from mln.support.deadline import Deadline
from mln.support.errors import TooLargeError

_MANY = 100_000  # atoms or groundings of one world; fewer are made before they could be sifted
_FOR_EACH_FORMULA = 2_500  # and so many more, since sifting takes time for each
_WIDE = 4  # times the evidence and the constants, past which their number is not the input's doing

# A long chain takes a round for each step. What that costs, in atoms that could be made instead:
_ROUND = 2_000
_COPY = 0.02  # for each atom so far

_Types = tuple[str, ...]  # of some variables


class _Outline(NamedTuple):
    """Of a formula's join. Labels aside, it has at most a row for each combination of these."""

    types: _Types
    evidence: tuple[str, ...]


def needed_atoms(
    batch: Batch,
    hidden: Sequence[str],
    opened: Collection[str],
    *,
    deadline: Deadline,
    named: Iterable[GroundAtom] = (),
    patterns: Sequence[Formula] = (),
    all_false: bool = False,
) -> AtomTable:
    """As `atom_table`. A large world must be alone.

    The caller may hold the `named` atoms at any value, and those of the `patterns` false.
    """
    sieve = _Sieve(batch, hidden, opened, patterns)
    if not sieve.is_worthwhile():
        return atom_table(batch, hidden, opened)
    if batch.size > 1:
        raise TooLargeError("worlds that need few of their atoms must be grounded apart")
    for pattern in patterns:
        check_formula(pattern, batch)
    return sieve.table(deadline, _numbered(batch, named), all_false=all_false)


@dataclass(frozen=True)
class _Sieve:
    """Finds the needed atoms of a batch, given as for `needed_atoms`."""

    batch: Batch
    hidden: Sequence[str]
    opened: Collection[str]
    patterns: Sequence[Formula]

    def is_worthwhile(self) -> bool:
        """Whether the worlds have many atoms or groundings, and far more than they have facts."""
        return bool(self._names) and (self._has_many_atoms() or self._has_many_groundings())

    def table(
        self, deadline: Deadline, named: Mapping[str, IntColumns], *, all_false: bool
    ) -> AtomTable:
        """A predicate that gets too many atoms gives up its spares, or else its default."""
        program = self.batch.program
        values = dict.fromkeys(self._names, False) if all_false else self._best_defaults()
        spares = {
            name: some for name, some in spares_of(program).items() if values.get(name) is False
        }
        while True:
            defaults = Defaults(program, values, list(spares.values()))
            made = self._made(defaults, named)
            dense = self._follow(defaults, made, deadline)
            if not dense:
                return self._table(made)
            for name, formula in dense.items():
                if not spares.pop(name, None):
                    self._check_size(name, formula)
                    del values[name]

    def _check_size(self, name: str, formula: Formula | None) -> None:
        """Of a predicate that is to get every atom, because of this formula."""
        size = round(self._atoms_of(name))
        if formula and size > limits_of(self.batch).atoms:
            cause = too_many_atoms(self.batch, name, size, self.hidden)
            raise TooLargeError(f"this formula needs too many atoms of {name}: {cause}", formula.at)

    def _has_many_atoms(self) -> bool:
        predicates = self.batch.program.predicates
        suspects = (name for name in self._names if self._may_be_many(predicates[name].types))
        return any(self._atoms_of(name) >= self._many for name in suspects)

    def _has_many_groundings(self) -> bool:
        program = self.batch.program
        wide = tuple(filter(self._may_be_many, _by_types(program)))
        outlines = _by_outline(program, self._open, wide)
        suspects = (alike for outline, alike in outlines.items() if self._may_be_many(*outline))
        return any(self._count(wish) >= self._many for alike in suspects for wish in alike)

    @cached_property
    def _many(self) -> int:
        """So many atoms or groundings are worth sifting."""
        batch = self.batch
        facts = sum(world.size for world in batch.worlds)
        constants = sum(batch.domain(name).size for name in batch.program.uses)
        return max(self._enough * batch.size, _WIDE * (facts + constants))

    @property
    def _enough(self) -> int:
        """For one world, whatever its evidence."""
        return _MANY + _FOR_EACH_FORMULA * len(self.batch.program.formulas)

    @property
    def _open(self) -> frozenset[str]:
        return frozenset([*self.hidden, *self.opened])

    @property
    def _names(self) -> list[str]:
        return _plain(self.batch.program, self._open)

    def _may_be_many(self, types: Sequence[str], evidence: Sequence[str] = ()) -> bool:
        """Whether these types' constants and these predicates' facts may have many combinations."""
        batch = self.batch
        constants = math.prod(batch.constants(name).radix for name in types)
        facts = math.prod(batch.listed(name).relation.size / batch.size for name in evidence)
        return constants * facts >= self._enough

    def _atoms_of(self, name: str) -> float:
        batch = self.batch
        types = batch.program.predicates[name].types
        return batch.size * math.prod(batch.domain(kind).size / batch.size for kind in types)

    @cached_property
    def _groundings(self) -> dict[Wish, int]:
        """Of each wish that has one of the predicates."""
        program = self.batch.program
        formulas = {some for some in program.formulas if some.predicates.intersection(self._names)}
        return {wish: self._count(wish) for wish in wishes(program, formulas)}

    def _count(self, wish: Wish) -> int:
        """About how many groundings could fail it, if every atom were made."""
        risks = self._all_false.fixed(self._all_false.risks(wish))
        return joins.Sampled(self._given, risks, wish.formula.types).size

    @cached_property
    def _all_false(self) -> Defaults:
        return Defaults(self.batch.program, dict.fromkeys(self._names, False))

    @cached_property
    def _given(self) -> AtomTable:
        """In which no atom is needed yet."""
        return self._table(self._made(self._all_false, {}))

    def _best_defaults(self) -> dict[str, bool]:
        sizes = {}
        for name in self._names:
            states = self.batch.listed(name).states
            true_facts = int(np.count_nonzero(states == IS_TRUE))
            false_facts = int(np.count_nonzero(states == IS_FALSE))
            sizes[name] = Size(self._atoms_of(name), true_facts, false_facts)
        planner = Planner(self.batch.program, sizes, self._groundings)
        return planner.best_defaults(self._many, limits_of(self.batch).atoms)

    def _table(self, made: Mapping[str, Made]) -> AtomTable:
        needed = {name: Needed(some.atoms.relation, some.default) for name, some in made.items()}
        return atom_table(self.batch, self.hidden, self.opened, needed=needed)

    def _made(self, defaults: Defaults, named: Mapping[str, IntColumns]) -> dict[str, Made]:
        """Before any cause is followed."""
        with_spares = {spares.predicate for spares in defaults.spares}
        made = {
            name: Made(self.batch, name, default, has_spares=name in with_spares)
            for name, default in defaults.values.items()
        }
        for name in made.keys() & named.keys():
            made[name].add(named[name])
            made[name].atoms.take_news()
        return made

    def _follow(
        self, defaults: Defaults, made: Mapping[str, Made], deadline: Deadline
    ) -> Mapping[str, Formula | None]:
        """Add all that the causes lead to, or give the predicates for which that does not pay.

        Each comes with the formula that needs too many of its atoms, if one does.
        """
        causes = {some: wish.formula for wish in self._groundings for some in defaults.causes(wish)}
        causes |= {some: pattern for pattern in self.patterns for some in defaults.holding(pattern)}
        limit = limits_of(self.batch).atoms
        most = {name: min(max(self._atoms_of(name) / 2, self._many), limit) for name in made}
        most |= {spares.predicate: self._many for spares in defaults.spares}
        closure = Closure(self._table(made), made, causes, most)
        spent = 0.0
        while grown := closure.step(deadline):
            spent += _ROUND + _COPY * sum(made[name].atoms.size for name in grown)
            affordable = min(spent, limit) if spent > self._many else 0
            if quicker_whole := [name for name in grown if self._atoms_of(name) <= affordable]:
                return dict.fromkeys(quicker_whole)
        return closure.too_many


@lru_cache(maxsize=32)
def _plain(program: Program, names: frozenset[str]) -> list[str]:
    """Those that have neither labels nor candidates."""
    predicates = [predicate for name, predicate in program.predicates.items() if name in names]
    return [p.name for p in predicates if p.label is None and not p.scope]


@lru_cache(maxsize=32)
def _by_types(program: Program) -> dict[_Types, list[Formula]]:
    found = defaultdict(list)
    for formula in program.formulas:
        found[_types_without(formula, formula.label_domains)].append(formula)
    return found


def _types_without(formula: Formula, names: Collection[str]) -> _Types:
    return tuple(kind for name, kind in formula.types.items() if name not in names)


@lru_cache(maxsize=32)
def _by_outline(
    program: Program, open_names: frozenset[str], wide: tuple[_Types, ...]
) -> dict[_Outline, list[Wish]]:
    """The wishes of the formulas whose variables have those types.

    Knots are left out, since cutting planes will only ground them where they fail.
    """
    plain = _plain(program, open_names)
    formulas = {formula for types in wide for formula in _by_types(program)[types]}
    found = defaultdict(list)
    for wish in wishes(program, formulas):
        formula = wish.formula
        hidden = sum(atom.predicate in open_names for atom in logic.atoms_in(formula.body))
        to_fail = _true_atoms(formula.body, not wish.truth)
        has_one_weight = formula.hard or not (formula.plus or formula.scale)
        can_wait = has_one_weight and any(atom.predicate in open_names for atom in to_fail)
        if formula.predicates.isdisjoint(plain) or (hidden >= KNOT and can_wait):
            continue
        true = to_fail + _true_atoms(formula.body, wish.truth)
        evidence = [atom for atom in true if atom.predicate not in open_names]
        bound = set(formula.label_domains).union(*map(logic.free_names, evidence))
        types = _types_without(formula, bound)
        found[_Outline(types, tuple(atom.predicate for atom in evidence))].append(wish)
    return found


def _true_atoms(body: logic.Expression, truth: bool) -> list[logic.Atom]:
    """Some that are true whenever the formula has this truth value."""
    parts = logic.conjuncts(body, truth)
    return [part for part, is_true in parts if is_true and isinstance(part, logic.Atom)]


def _numbered(batch: Batch, atoms: Iterable[GroundAtom]) -> dict[str, IntColumns]:
    """By predicate. What is no atom is left for its caller to refuse."""
    predicates = batch.program.predicates
    rows = defaultdict(list)
    for name, arguments in atoms:
        if name in predicates and len(arguments) == len(predicates[name].types):
            rows[name].append(arguments)
    numbered: dict[str, IntColumns] = {}
    for name, own in rows.items():
        types = predicates[name].types
        columns = batch.numbered(0, own, types)
        exists = batch.are_members(columns, types)
        numbered[name] = [column[exists] for column in columns]
    return numbered
