"""Why no world exists: ground formulas and evidence that clash, none of which can be left out."""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mln.grounding.evaluation import Evaluator
from mln.grounding.variables import Needed, atom_table
from mln.inference.constraints import Constraint, violations, with_atoms
from mln.inference.minimal import minimal_clash
from mln.language import logic
from mln.language.logic import GroundAtom
from mln.language.program import Formula, Predicate
from mln.network.atoms import AtomTable
from mln.network.batch import Batch
from mln.network.bindings import Bindings
from mln.network.circuit import FALSE, TRUE, Circuit, CircuitBuilder
from mln.network.listed import UNKNOWN
from mln.network.network import HardFormulas
from mln.network.problem import Problem
from mln.support.arrays import NO_INTS, Ints
from mln.support.deadline import Deadline
from mln.support.errors import Location, NoAnswerError, UnsatisfiableError

UNEXPLAINED = "the hard formulas are unsatisfiable; finding why would take too long"
_MAX_ATOMS = 20_000  # past this, the evidence behind a conflict is not listed
_MAX_LINES = 40


@dataclass(frozen=True)
class Culprit:
    text: str
    kind: str  # "hard formula", "evidence", "closed world" or "constraint"
    at: Location | None = None

    def __str__(self) -> str:
        source = f"{self.kind}, {self.at}" if self.at else self.kind
        return f"{self.text}    ({source})"


class ConflictError(UnsatisfiableError):
    """The culprits cannot all hold, and without any one of them the others can."""

    def __init__(self, culprits: Sequence[Culprit], premises: Sequence[str] = ()) -> None:
        lines = ["the hard formulas are unsatisfiable; these cannot all hold:"]
        lines += [f"  {line}" for line in _shortened(list(map(str, culprits)))]
        lines += [f"given that {premise}" for premise in premises]
        super().__init__("\n".join(lines))
        self.culprits = list(culprits)
        self._premises = premises

    def __reduce__(self) -> tuple[Any, ...]:
        return ConflictError, (self.culprits, self._premises)


def _shortened(lines: list[str]) -> list[str]:
    """Both ends stay, since the evidence comes last."""
    if len(lines) <= _MAX_LINES:
        return lines
    half = _MAX_LINES // 2
    return [*lines[:half], f"... and {len(lines) - _MAX_LINES:,} more ...", *lines[-half:]]


class _Grounding(NamedTuple):
    formula: Formula
    constants: dict[str, str]

    @property
    def culprit(self) -> Culprit:
        return Culprit(self.formula.text(self.constants), "hard formula", self.formula.at)


def unsatisfiable(
    atoms: AtomTable,
    circuit: Circuit,
    hard: Sequence[HardFormulas],
    constraints: Sequence[Constraint],
    deadline: Deadline,
) -> UnsatisfiableError:
    """First find the formulas, with the evidence taken as given. Then find the evidence."""
    builder = CircuitBuilder(circuit)
    broken_constraints = violations(constraints, atoms, builder)
    literals = np.concatenate([*(some.literals for some in hard), broken_constraints])
    ends = np.cumsum([len(some.literals) for some in hard], dtype=int)
    base = Problem.free(atoms.sizes, builder.build()).charge(2 * atoms.ruled_out, math.inf)
    order = _by_last_constant(hard, len(constraints))
    groundings = {}
    kept = []
    try:
        for item in np.sort(order[minimal_clash(base, literals[order], deadline)]).tolist():
            part = int(ends.searchsorted(item, "right"))
            if part == len(hard):
                kept.append(with_atoms(constraints[item - len(literals)], atoms))
                continue
            formula = hard[part].formula
            constants = hard[part].rows.named(item - ends[part], formula.types, atoms.batch)
            grounding = _Grounding(formula, constants)
            groundings[grounding.culprit] = grounding
        return _with_evidence(atoms, list(groundings.values()), kept, deadline)
    except NoAnswerError:
        return UnsatisfiableError(UNEXPLAINED)


def _by_last_constant(hard: Sequence[HardFormulas], constraints: int) -> Ints:
    """An order of the groundings, and then of so many constraints.

    The search drops a long tail in a few steps, and this head speaks of only a few constants.
    """
    lasts = [np.max(list(some.rows.columns.values()), axis=0) for some in hard]
    return np.concatenate([*lasts, np.full(constraints, np.inf)]).argsort(kind="stable")


def _with_evidence(
    atoms: AtomTable,
    groundings: Sequence[_Grounding],
    constraints: Sequence[Constraint],
    deadline: Deadline,
) -> ConflictError:
    """Make every atom of the formulas unknown, so that each fact can be left out."""
    culprits = [grounding.culprit for grounding in groundings]
    culprits += [Culprit(str(constraint), "constraint") for constraint in constraints]
    named = _named(atoms, groundings, constraints)
    if named is None:
        return ConflictError(culprits)
    scopes = {predicate.scope for predicate in atoms.program.predicates.values()}
    mentioned: dict[str, list[tuple[str, ...]]] = {}
    absent = []
    for atom in named:
        if not atoms.exists(atom):
            absent.append(atom)
        elif atom.predicate not in scopes:
            mentioned.setdefault(atom.predicate, []).append(atom.arguments)
    facts: dict[Constraint, Culprit] = {}
    for name, rows in mentioned.items():
        facts.update(_facts(atoms, name, rows))
    culprits += facts.values()

    blank = _with_unknown(atoms, mentioned)
    builder = CircuitBuilder(blank.slots)
    broken = [NO_INTS]
    for formula, constants in groundings:
        row = Bindings.of_names(constants, formula.types, blank.batch)
        evaluator = Evaluator.of(formula, blank, builder, deadline)
        broken.append(evaluator.literals(formula.body, row) ^ 1)
    broken.append(violations([*constraints, *facts], blank, builder))
    base = Problem.free(blank.sizes, builder.build())
    chosen = minimal_clash(base, np.concatenate(broken), deadline)
    premises = _premises(atoms, mentioned, absent)
    return ConflictError([culprits[item] for item in chosen], list(premises))


def _premises(
    atoms: AtomTable, mentioned: Collection[str], absent: Sequence[GroundAtom]
) -> Iterator[str]:
    """What the declarations add, where some predicates' atoms are mentioned and some are absent."""
    for name, predicate in atoms.program.predicates.items():
        if predicate.label is not None and name in mentioned:
            yield f"{predicate} takes exactly one label"
        own = [atom for atom in absent if atom.predicate == name]
        if predicate.scope and own:
            which = f"{own[0]} is" if len(own) == 1 else f"{own[0]} and {len(own) - 1:,} more are"
            yield f"{which} not among the candidates that {predicate.scope} lists"


def _named(
    atoms: AtomTable, groundings: Sequence[_Grounding], constraints: Sequence[Constraint]
) -> list[GroundAtom] | None:
    """The atoms of these formulas and constraints, each once. None if they are too many."""
    named = itertools.chain(
        *(_ground_atoms(formula.body, constants, atoms.batch) for formula, constants in groundings),
        *(constraint.true + constraint.false for constraint in constraints),
    )
    first = list(itertools.islice(named, _MAX_ATOMS + 1))
    if len(first) > _MAX_ATOMS:
        return None
    return [atom for atom in dict.fromkeys(first) if isinstance(atom, GroundAtom)]


def _with_unknown(atoms: AtomTable, mentioned: dict[str, list[tuple[str, ...]]]) -> AtomTable:
    evidence = atoms.evidence()
    for name, rows in mentioned.items():
        has_candidates = atoms.program.predicates[name].scope is not None
        evidence.facts[name] = tuple(
            facts._replace(truth=None)
            for facts in evidence.facts_of(name)
            if not (has_candidates and facts.truth is False)  # those may be of no candidate
        )
        evidence.add(name, rows, truth=None)
    batch = Batch(atoms.program, [evidence])
    needed = {name: Needed(batch.listed(name).relation, False) for name in atoms.partial}
    return atom_table(batch, atoms.hidden, atoms.open, needed=needed)


def _facts(
    atoms: AtomTable, name: str, rows: Sequence[tuple[str, ...]]
) -> Iterator[tuple[Constraint, Culprit]]:
    """What the evidence says of these atoms, or of their rivals for a label."""
    batch = atoms.batch
    predicate = atoms.program.predicates[name]
    if predicate.label is not None:
        rows = _with_rivals(atoms, predicate, rows)
    listed = batch.listed(name)
    places = listed.relation.find(batch.numbered(0, rows, predicate.types))
    follows_from_a_rival = predicate.label is not None and name in atoms.open
    for row, literal, place in zip(rows, atoms.literals(name, rows), places, strict=True):
        atom = GroundAtom(name, row)
        if name in atoms.partial and (place < 0 or listed.states[place] == UNKNOWN):
            continue  # it may have its default, but nothing imposes that
        if literal == TRUE:
            fact = Constraint(0, false=(atom,))
        elif literal == FALSE and (place >= 0 or not follows_from_a_rival):
            fact = Constraint(0, true=(atom,))
        else:
            continue
        if place >= 0:
            yield fact, Culprit(str(fact), "evidence", listed.at(place))
        else:
            yield fact, Culprit(str(fact), "closed world")


def _with_rivals(
    atoms: AtomTable, predicate: Predicate, rows: Sequence[tuple[str, ...]]
) -> list[tuple[str, ...]]:
    """Every atom that differs from one of these in its label at most."""
    position = predicate.label_position
    keys = dict.fromkeys((row[:position], row[position + 1 :]) for row in rows)
    if predicate.scope and predicate.lists_labels:
        candidates = atoms.spelt(predicate.scope)
        return [row for row in candidates if (row[:position], row[position + 1 :]) in keys]
    labels = atoms.batch.members(predicate.label_type)
    return [(*before, label, *after) for before, after in keys for label in labels]


def _ground_atoms(
    expression: logic.Expression, constants: dict[str, str], batch: Batch
) -> Iterator[GroundAtom]:
    match expression:
        case logic.Atom(predicate, terms):
            names = (constants[t.name] if isinstance(t, logic.Variable) else t.name for t in terms)
            yield GroundAtom(predicate, tuple(names))
        case logic.Not(body):
            yield from _ground_atoms(body, constants, batch)
        case logic.Connective(_, operands):
            for operand in operands:
                yield from _ground_atoms(operand, constants, batch)
        case logic.Quantified(body=body):
            types = expression.bound.values()
            for row in itertools.product(*(batch.members(name) for name in types)):
                bound = dict(zip(expression.bound, row, strict=True))
                yield from _ground_atoms(body, constants | bound, batch)
