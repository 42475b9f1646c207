"""Which label variables of a formula need not be enumerated.

`Next(t, u) ^ Tag(t, x) => Tag(u, x)` has a grounding for each pair of tokens and each label. With
`x` lifted, the join binds only `t` and `u`, and each of its rows becomes one table over two
*sites*: the choices `Tag(t, _)` and `Tag(u, _)`.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mln.language import logic
from mln.language.program import Formula, Program
from mln.support.arrays import Ints

# Past these limits, labels are enumerated.
_MAX_TABLE = 2**22  # entries
_MAX_THIN = 2**22  # entries times combinations of labels, where gates would be far fewer
_MAX_STATES = 2**24  # in which a formula is evaluated, for all its combinations

_SMALL_TABLE = 8192  # entries
_GATE_SIZE = 4  # in entries of a table
MOST_LEAVES = 24
_ANY_LABEL = logic.Variable("_")

Labels = tuple[str | None, ...]


@dataclass(frozen=True)
class Situation:
    """All that plans need to know of a batch."""

    program: Program
    open: frozenset[str]  # the predicates whose unlisted atoms are unknown
    unknown: frozenset[str]  # all that have unknown atoms
    narrowed: frozenset[str]  # those of which the evidence rules out some labels
    forbidding: frozenset[str]  # those that have the value -inf
    label_counts: frozenset[tuple[str, int]]  # of undeclared types, if all the worlds agree
    sparse: frozenset[str]  # see `guards`

    @cached_property
    def labels(self) -> Mapping[str, Labels]:
        """Of the types that tables can run over. A label that only the worlds name is None."""
        labels: dict[str, Labels] = dict(self.program.label_types)
        for name, count in self.label_counts:
            named = self.program.shared[name].names
            labels[name] = named + (None,) * (count - len(named))
        return labels

    def unknown_atoms(
        self, expression: logic.Expression, *, quantified: bool = True
    ) -> list[logic.Atom]:
        atoms = logic.atoms_in(expression, quantified=quantified)
        return [atom for atom in atoms if atom.predicate in self.unknown]


class Switch(NamedTuple):
    """Evidence on lifted labels. Unless it has this truth value, it decides the grounding."""

    atom: logic.Atom
    truth: bool


@dataclass(frozen=True, eq=False)
class Lifting:
    formula: Formula
    domains: Mapping[str, Labels]  # of the lifted variables, those with `+` first
    labels: Mapping[str, Ints]  # each of those variables' label in each combination
    sites: Mapping[logic.Expression, tuple[logic.Atom, Ints | int]]  # each atom's, and its label
    parts: tuple[logic.Expression, ...]  # the other leaves that have one truth value in a row
    switches: tuple[Switch, ...]
    entries: int  # in the largest table

    @cached_property
    def combinations(self) -> int:
        return math.prod(map(len, self.domains.values()))

    @cached_property
    def leaves(self) -> list[logic.Expression]:
        return _leaves(self.formula.body)

    @cached_property
    def multipliers(self) -> list[logic.Atom]:
        """The switches' atoms, and the scale."""
        scale = self.formula.scale
        return [switch.atom for switch in self.switches] + ([scale] if scale else [])

    @cached_property
    def needs(self) -> list[str]:
        """The predicates without whose facts the formula has no grounding."""
        unwanted = [atom for atom, truth in self.switches if not truth]
        return [atom.predicate for atom in self.multipliers if atom not in unwanted]

    @cached_property
    def columns(self) -> Ints:
        """The place in the formula's block of weights of each combination of its lifted `+`."""
        formula = self.formula
        sizes = [len(formula.label_domains[name]) for name in formula.labels]
        block = np.arange(formula.width).reshape(sizes)
        return np.ravel(
            block[tuple(slice(None) if n in self.domains else 0 for n in formula.labels)]
        )

    @cached_property
    def is_dense(self) -> bool:
        """Whether a table is likely to be no larger than the gates that it stands for."""
        is_selective = any(truth for _, truth in self.switches)
        return not is_selective and _GATE_SIZE * self.combinations >= self.entries

    def compared(self, comparison: logic.Comparison) -> list[Ints | int]:
        """The labels on the two sides of an equality of lifted variables."""
        domain = self.domains[logic.free_variables(comparison)[0].name]
        return [_label(term, domain, self.labels) for term in comparison.terms]

    def covers(self, atom: logic.Atom) -> bool:
        """Whether the join leaves this atom to the tables."""
        return atom in self.sites or not self.domains.keys().isdisjoint(logic.free_names(atom))


def of_label_variables(formula: Formula, situation: Situation) -> Lifting | None:
    """For a soft formula, lift the variables that stand only as labels of open predicates."""
    if formula.hard or not formula.label_domains:
        return None
    leaves = _leaves(formula.body)
    if not _can_be_looked_up(leaves, situation):
        return None
    names = _liftable(formula.label_domains, leaves, situation)
    lifted = [
        leaf for leaf in leaves if isinstance(leaf, logic.Atom) and names & logic.free_names(leaf)
    ]
    lifting = _lifting(formula, situation, names, lifted, ())
    if lifting and not lifting.is_dense and lifting.entries * lifting.combinations > _MAX_THIN:
        return None
    return lifting


def of_whole_formula(formula: Formula, situation: Situation, *, any_pair: bool) -> Lifting | None:
    """Lift a formula that speaks of nothing hidden but labels, if its tables are small or full.

    That takes in hard formulas, constant labels, and evidence or values that depend on labels.
    With `any_pair`, a table over two variables may be large and nearly empty.
    """
    program = situation.program
    leaves = _leaves(formula.body)
    hidden = situation.unknown_atoms(formula.body)
    is_soft_and_narrowed = not formula.hard and formula.predicates & situation.narrowed
    if is_soft_and_narrowed or not _can_be_looked_up(leaves, situation):
        return None
    if not all(_is_choice(atom, situation) for atom in hidden):
        return None
    labels = [atom.terms[program.predicates[atom.predicate].label_position] for atom in hidden]
    names = {term.name for term in labels if isinstance(term, logic.Variable)}
    if names & formula.computing:
        return None
    switches = [s for s in _switches(formula, situation) if names & logic.free_names(s.atom)]
    others = [leaf for leaf in leaves if not any(leaf == switch.atom for switch in switches)]
    is_liftable = _liftable(names, others, situation) == names
    if not is_liftable or _compares_unnamed_label(formula, names, situation):
        return None
    lifting = _lifting(formula, situation, names, hidden, switches)
    if any_pair and len({_site(atom, program) for atom in hidden}) <= 2:
        return lifting
    if lifting and lifting.entries > max(_SMALL_TABLE, _GATE_SIZE * lifting.combinations):
        return None
    return lifting


def _lifting(
    formula: Formula,
    situation: Situation,
    names: set[str],
    lifted: Iterable[logic.Atom],
    switches: Iterable[Switch],
) -> Lifting | None:
    program = situation.program
    in_order = sorted(names, key=(*formula.labels, *formula.types).index)
    domains = {name: situation.labels[formula.types[name]] for name in in_order}
    site_of = {atom: _site(atom, program) for atom in lifted}
    others = [leaf for leaf in _leaves(formula.body) if leaf not in site_of]
    parts = [leaf for leaf in others if not names & logic.free_names(leaf)]
    entries = math.prod(_size(axis, situation) for axis in (*set(site_of.values()), *parts))
    unknown_parts = [leaf for leaf in parts if _is_unknown(leaf, situation)]
    mentions = Counter([*site_of.values(), *unknown_parts])
    states = math.prod(1 + count for count in mentions.values())
    combinations = math.prod(map(len, domains.values()))
    if not site_of or entries > _MAX_TABLE or states * combinations > _MAX_STATES:
        return None
    labels = _combinations(domains)
    sites: dict[logic.Expression, tuple[logic.Atom, Ints | int]] = {}
    for atom, site in site_of.items():
        predicate = program.predicates[atom.predicate]
        domain = situation.labels[predicate.label_type]
        sites[atom] = site, _label(atom.terms[predicate.label_position], domain, labels)
    return Lifting(formula, domains, labels, sites, tuple(parts), tuple(switches), entries)


def _combinations(domains: Mapping[str, Labels]) -> dict[str, Ints]:
    """Each variable's label in each combination."""
    sizes = list(map(len, domains.values()))
    grid = np.indices(sizes).reshape(len(sizes), math.prod(sizes))
    return dict(zip(domains, grid, strict=True))


def _label(term: logic.Term, domain: Labels, labels: Mapping[str, Ints]) -> Ints | int:
    return labels[term.name] if isinstance(term, logic.Variable) else domain.index(term.name)


def _liftable(
    candidates: Iterable[str], leaves: list[logic.Expression], situation: Situation
) -> set[str]:
    """Those that stand only as the labels of choices, and in equalities with each other."""
    names = set(candidates)
    for leaf in leaves:
        if isinstance(leaf, logic.Atom) and _is_choice(leaf, situation):
            names -= logic.free_names(_site(leaf, situation.program))
        elif not isinstance(leaf, logic.Comparison) or leaf.operator not in ("=", "!="):
            names -= logic.free_names(leaf)
    comparisons = [logic.free_names(leaf) for leaf in leaves if isinstance(leaf, logic.Comparison)]
    while mixed := [used for used in comparisons if used & names and not used <= names]:
        names -= mixed[0]
    return names


def _compares_unnamed_label(formula: Formula, names: set[str], situation: Situation) -> bool:
    """A constant that is only compared may be any label of an undeclared type, or none."""
    return any(
        isinstance(term, logic.Constant) and term.name not in situation.labels[formula.types[name]]
        for leaf in logic.leaves(formula.body, quantified=False)
        if isinstance(leaf, logic.Comparison)
        for name in names & logic.free_names(leaf)
        for term in leaf.terms
    )


def _switches(formula: Formula, situation: Situation) -> Iterator[Switch]:
    """The evidence without which the formula cannot be false, or, if it is soft, true."""
    parts = logic.conjuncts(formula.body, False)
    if len(parts) == 1 and not formula.hard:
        parts = logic.conjuncts(formula.body, True)
    needed = {part: truth for part, truth in parts if (part, not truth) not in parts}
    for part, truth in needed.items():
        if isinstance(part, logic.Atom) and part.predicate not in situation.unknown:
            has_candidates = situation.program.predicates[part.predicate].scope is not None
            if not has_candidates:
                yield Switch(part, truth)


def _can_be_looked_up(leaves: list[logic.Expression], situation: Situation) -> bool:
    """Whether each leaf is known, or is one value of a variable whose size all worlds share."""
    program = situation.program
    for leaf in leaves:
        for atom in logic.atoms_in(leaf):
            predicate = program.predicates[atom.predicate]
            is_ragged = predicate.label is not None and not _has_common_labels(atom, situation)
            if atom.predicate in situation.unknown and (atom is not leaf or is_ragged):
                return False
    return len(leaves) <= MOST_LEAVES


def _is_choice(atom: logic.Atom, situation: Situation) -> bool:
    return atom.predicate in situation.open and _has_common_labels(atom, situation)


def _has_common_labels(atom: logic.Atom, situation: Situation) -> bool:
    predicate = situation.program.predicates[atom.predicate]
    return predicate.has_common_labels and bool(situation.labels.get(predicate.label_type))


def _is_unknown(leaf: logic.Expression, situation: Situation) -> bool:
    return isinstance(leaf, logic.Atom) and leaf.predicate in situation.unknown


def _site(atom: logic.Atom, program: Program) -> logic.Atom:
    position = program.predicates[atom.predicate].label_position
    terms = (*atom.terms[:position], _ANY_LABEL, *atom.terms[position + 1 :])
    return logic.Atom(atom.predicate, terms)


def _size(leaf: logic.Expression, situation: Situation) -> int:
    """The number of values of the variable that a leaf may fall on."""
    if not isinstance(leaf, logic.Atom) or leaf.predicate not in situation.unknown:
        return 1
    predicate = situation.program.predicates[leaf.predicate]
    return 2 if predicate.label is None else len(situation.labels[predicate.label_type])


def _leaves(expression: logic.Expression) -> list[logic.Expression]:
    """The distinct atoms, comparisons and quantifiers that the connectives join."""
    if isinstance(expression, logic.Not):
        return _leaves(expression.body)
    if isinstance(expression, logic.Connective):
        return list(dict.fromkeys(leaf for part in expression.operands for leaf in _leaves(part)))
    return [expression]
