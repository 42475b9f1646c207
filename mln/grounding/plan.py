"""How to ground a program. Plans depend on the query, not on the facts, so they are made once."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache

import numpy as np

from mln.grounding import guards, lifting
from mln.grounding.lifting import Lifting, Situation
from mln.grounding.unrolling import unrolled
from mln.language import logic
from mln.language.program import Formula, Predicate
from mln.language.weights import ABSENT
from mln.network.atoms import AtomTable, denial
from mln.support.arrays import Ints

_Numbered = tuple[int, Formula]


class Lift(Enum):
    """Which formulas become tables. The others become gates."""

    NOTHING = auto()
    LABEL_VARIABLES = auto()  # soft formulas that have some
    HARD_FORMULAS = auto()  # those, and hard formulas over labels: gates would fill the memory
    SMALL_FORMULAS = auto()  # the first, and in small worlds any whose hidden atoms are all labels


@dataclass(frozen=True, eq=False)
class Join:
    """The rows that one or more formulas are grounded at, and what is looked up for each."""

    guards: guards.Guards  # of the groundings that the evidence may leave open
    types: dict[str, str]  # of the variables that the join binds
    certain: frozenset[logic.Atom]  # evidence that is true in every row
    sites: tuple[logic.Atom, ...] = ()
    parts: tuple[logic.Expression, ...] = ()  # the other leaves, but for those that are certain


@dataclass(frozen=True, eq=False)
class Plan:
    number: int  # of the formula in the program
    formula: Formula
    join: Join
    lifting: Lifting | None
    hidden_atoms: int


@dataclass(frozen=True, eq=False)
class Bundle:
    """Formulas that differ only in their labels, and so share one join and one table a row.

    The table's `columns` are their combinations of labels, formula after formula.
    """

    join: Join
    liftings: tuple[Lifting, ...]
    places: Ints | None  # of each column's weight; None if the formulas are hard
    formulas: tuple[_Numbered, ...]
    situation: Situation

    @cached_property
    def separately(self) -> list[Plan]:
        """For when the tables would be too many."""
        return [_separate(number, formula, self.situation) for number, formula in self.formulas]

    @cached_property
    def owners(self) -> Ints:
        """The number of each column's formula."""
        numbers = [number for number, _ in self.formulas]
        return np.repeat(numbers, [lifted.combinations for lifted in self.liftings])


def situation_of(atoms: AtomTable) -> Situation:
    batch = atoms.batch
    narrowed = set()
    if len(atoms.ruled_out):
        variables = atoms.variable_of[atoms.ruled_out]
        narrowed = {
            name for name in atoms.choices if np.isin(variables, atoms.variables[name]).any()
        }
    forbidding = {name for name in batch.predicates if batch.listed(name).forbids}
    unknown = frozenset(atoms.variables)
    return Situation(
        atoms.program,
        atoms.open,
        unknown,
        frozenset(narrowed),
        frozenset(forbidding),
        frozenset(_label_counts(atoms)),
        atoms.sparse,
    )


def _label_counts(atoms: AtomTable) -> Iterator[tuple[str, int]]:
    """The undeclared types whose labels have the numbers from 0 up to the same in every world."""
    for choices in atoms.choices.values():
        name = choices.predicate.label_type
        labels = choices.labels.relation
        is_undeclared = name not in atoms.program.label_types
        if is_undeclared and labels.size and not choices.labels.is_by_choice:
            count = int(labels.columns[1].max()) + 1
            if labels.size == count * atoms.batch.size:
                yield name, count


@lru_cache(maxsize=64)
def plans(situation: Situation, lift: Lift) -> Sequence[Plan | Bundle]:
    """For every formula that can matter, in the program's order."""
    alike: dict[Hashable, list[tuple[_Numbered, Plan | None]]] = defaultdict(list)
    for number, formula in _formulas(situation):
        if formula.hard or situation.unknown_atoms(formula.body):
            whole = _whole(number, formula, situation, lift)
            kind = _kind(whole) if whole else object()  # unlike any other
            alike[kind].append(((number, formula), whole))
    return [_bundle(members, situation, lift) for members in alike.values()]


def _separate(number: int, formula: Formula, situation: Situation) -> Plan:
    return plan(number, formula, situation, lifting.of_label_variables(formula, situation))


def plan(
    number: int, formula: Formula, situation: Situation, lifted: Lifting | None = None
) -> Plan:
    needed = having(formula, False, situation.program.predicates, situation.sparse)
    if not formula.hard:
        needed = guards.both(needed, guards.guards(formula.body, True, situation.sparse))
        needed = guards.both(needed, _undecided(formula.body, situation))
    if lifted:
        needed = guards.either(tuple(a for a in guard if not lifted.covers(a)) for guard in needed)
    needed = tuple(guards.without_implied(guard, situation.program.predicates) for guard in needed)
    in_every_guard = set(needed[0]).intersection(*needed)
    certain = frozenset(atom for atom in in_every_guard if atom.predicate not in situation.unknown)
    join = Join(needed, dict(formula.types), certain)
    if lifted:
        types = {name: kind for name, kind in formula.types.items() if name not in lifted.domains}
        sites = sorted({site for site, _ in lifted.sites.values()}, key=str)
        parts = sorted(set(lifted.parts) - certain, key=str)
        join = Join(needed, types, certain, tuple(sites), tuple(parts))
    hidden_atoms = len(situation.unknown_atoms(formula.body))
    return Plan(number, formula, join, lifted, hidden_atoms)


def having(
    formula: Formula, truth: bool, predicates: Mapping[str, Predicate], sparse: frozenset[str]
) -> guards.Guards:
    """The guards of the groundings that exist, and can have this truth value."""
    candidates = guards.candidates(formula.whole, predicates)
    needed = guards.both(guards.guards(formula.body, truth, sparse), candidates)
    return guards.both(needed, ((formula.scale,),)) if formula.scale else needed


def _undecided(body: logic.Expression, situation: Situation) -> guards.Guards:
    """A soft grounding needs an unknown atom. That says much only where a predicate is sparse."""
    if not guards.mentions(body, situation.sparse):
        return guards.ANYWHERE
    hidden = situation.unknown_atoms(body)
    if hidden != situation.unknown_atoms(body, quantified=False):
        return guards.ANYWHERE
    rare = [(atom, denial(atom.predicate) not in situation.sparse) for atom in hidden]
    return guards.either(
        guard for atom, truth in rare for guard in guards.guards(atom, truth, situation.sparse)
    )


def _formulas(situation: Situation) -> list[_Numbered]:
    numbered = list(enumerate(situation.program.formulas))
    scaled = [(number, formula, formula.scale) for number, formula in numbered if formula.scale]
    return numbered + [
        (number, formula.prohibition)
        for number, formula, scale in scaled
        if scale.predicate in situation.forbidding
    ]


def _whole(number: int, formula: Formula, situation: Situation, lift: Lift) -> Plan | None:
    """The plan in which the formula is lifted whole, if it has one block of plain weights."""
    is_wanted = formula.hard if lift is Lift.HARD_FORMULAS else lift is Lift.SMALL_FORMULAS
    if not is_wanted or not situation.labels:
        return None
    program = situation.program
    if formula.scale and program.predicates[formula.scale.predicate].valued == "vector":
        return None
    if not formula.hard and (formula.keys or _first_weight(number, situation) == ABSENT):
        return None
    formula = unrolled(formula, situation)
    lifted = lifting.of_whole_formula(formula, situation, any_pair=lift is Lift.HARD_FORMULAS)
    if lifted is None or not lifted.domains.keys() >= set(() if formula.hard else formula.labels):
        return None
    whole = plan(number, formula, situation, lifted)
    # Evidence that the join has lost as a guard must not have been all that tied its variables.
    anchors = [logic.free_names(atom) for atom in (*whole.join.sites, *whole.join.certain)]
    for atom in lifted.multipliers:
        if not any(logic.free_names(atom) & whole.join.types.keys() <= some for some in anchors):
            return None
    return whole


def _first_weight(number: int, situation: Situation) -> int:
    weights = situation.program.weights
    return weights.index.start(number, (), 0) if weights else ABSENT


def _kind(whole: Plan) -> Hashable:
    """What the formulas of a bundle have in common."""
    join = whole.join
    if whole.lifting and whole.lifting.multipliers:
        return whole
    alternatives = frozenset(map(frozenset, join.guards))
    return whole.formula.hard, alternatives, frozenset(join.types.items()), join.sites, join.parts


def _bundle(
    members: list[tuple[_Numbered, Plan | None]], situation: Situation, lift: Lift
) -> Plan | Bundle:
    formulas = tuple(numbered for numbered, _ in members)
    wholes = [(whole, whole.lifting) for _, whole in members if whole and whole.lifting]
    if not wholes:
        number, formula = formulas[0]
        if lift is Lift.NOTHING:
            return plan(number, formula, situation)
        return _separate(number, formula, situation)
    first = wholes[0][0]
    places = None
    if not first.formula.hard:
        blocks = [
            _first_weight(whole.number, situation)
            + lifted.columns.repeat(lifted.combinations // len(lifted.columns))
            for whole, lifted in wholes
        ]
        places = np.concatenate(blocks)
    liftings = tuple(lifted for _, lifted in wholes)
    return Bundle(first.join, liftings, places, formulas, situation)
