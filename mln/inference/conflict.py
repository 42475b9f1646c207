"""Why no world exists: ground formulas and evidence that clash, none of which can be left out."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mln.grounding.evaluation import Evaluator
from mln.inference.world import Constraint, violations
from mln.language import logic
from mln.language.logic import GroundAtom
from mln.language.program import Formula
from mln.network.atoms import AtomTable
from mln.network.bindings import Bindings
from mln.network.circuit import FALSE, TRUE, Circuit, CircuitBuilder
from mln.network.given import given
from mln.network.network import HardFormulas
from mln.network.problem import Problem
from mln.network.relation import Relation
from mln.solving import chain
from mln.support.arrays import NO_INTS, Ints
from mln.support.deadline import Deadline
from mln.support.errors import Location, NoAnswerError, UnsatisfiableError

_MAX_ATOMS = 20_000  # past this, the evidence behind a conflict is not listed
_MAX_LINES = 40


@dataclass(frozen=True)
class Culprit:
    text: str
    kind: str  # "hard formula", "evidence", "closed world" or "constraint"
    at: Location | None = None

    def __str__(self) -> str:
        return f"{self.text}    ({self.kind}{f', {self.at}' if self.at else ''})"


class ConflictError(UnsatisfiableError):
    """The culprits cannot all hold, and without any one of them the others can."""

    def __init__(self, culprits: Sequence[Culprit], declarations: Sequence[str] = ()) -> None:
        lines = [f"  {culprit}" for culprit in culprits[:_MAX_LINES]]
        lines += [f"  and {len(culprits) - _MAX_LINES:,} more"] * (len(culprits) > _MAX_LINES)
        lines += [
            f"given that {declaration} takes exactly one label" for declaration in declarations
        ]
        super().__init__(
            "\n".join(["the hard formulas are unsatisfiable; these cannot all hold:", *lines])
        )
        self.culprits = list(culprits)


def unsatisfiable(
    atoms: AtomTable,
    circuit: Circuit,
    hard: Sequence[HardFormulas],
    constraints: Sequence[Constraint],
    deadline: Deadline,
) -> UnsatisfiableError:
    """First find the formulas, with the evidence taken as given. Then find the evidence."""
    builder = CircuitBuilder(circuit)
    literals = np.concatenate(
        [*(h.literals for h in hard), violations(constraints, atoms, builder)]
    )
    ends = np.cumsum([len(h.literals) for h in hard], dtype=int)
    base = Problem.free(atoms.sizes, builder.build()).charge(2 * atoms.forbidden, math.inf)
    formulas, kept = {}, []
    try:
        for item in _minimal(base, literals, deadline):
            if (batch := int(ends.searchsorted(item, "right"))) == len(hard):
                kept.append(constraints[item - len(literals)])
            else:
                formula = hard[batch].formula
                constants = hard[batch].rows.named(item - ends[batch], atoms)
                formulas[formula.text(constants), formula] = constants
        return _with_evidence(
            atoms, [(f, constants) for (_, f), constants in formulas.items()], kept, deadline
        )
    except NoAnswerError:
        return UnsatisfiableError(
            "the hard formulas are unsatisfiable; time ran out while finding why"
        )


def _with_evidence(
    atoms: AtomTable,
    formulas: Sequence[tuple[Formula, dict[str, str]]],
    constraints: Sequence[Constraint],
    deadline: Deadline,
) -> ConflictError:
    """Make every atom of the formulas unknown, so that each fact can be left out."""
    culprits = [Culprit(f.text(constants), "hard formula", f.at) for f, constants in formulas]
    culprits += [Culprit(str(constraint), "constraint") for constraint in constraints]
    named = itertools.chain(
        *(_ground_atoms(f.body, constants, atoms) for f, constants in formulas),
        *(constraint.true + constraint.false for constraint in constraints),
    )
    mentioned = list(dict.fromkeys(itertools.islice(named, _MAX_ATOMS + 1)))
    if len(mentioned) > _MAX_ATOMS:
        return ConflictError(culprits)
    predicates = atoms.program.predicates
    scopes = {predicate.scope for predicate in predicates.values()}
    mentioned = [atom for atom in mentioned if atom.predicate not in scopes and atoms.exists(atom)]
    evidence, facts = atoms.evidence.copy(), dict[Constraint, Culprit]()
    for name in dict.fromkeys(atom.predicate for atom in mentioned):
        rows = [atom.arguments for atom in mentioned if atom.predicate == name]
        facts.update(_facts(atoms, name, rows))
        evidence.facts[name] = [
            replace(f, truth=None)
            for f in evidence.facts.get(name, [])
            if f.truth is not False or not predicates[name].scope
        ]
        evidence.add(name, rows, truth=None)
    blank = AtomTable(atoms.program, evidence, atoms.hidden)
    builder, columns = CircuitBuilder(blank.slots), [NO_INTS]
    for formula, constants in formulas:
        row = Bindings(
            1, {name: np.array([blank.number(value)]) for name, value in constants.items()}
        )
        columns.append(
            Evaluator(blank, builder, formula.at, deadline).literals(formula.body, row) ^ 1
        )
    columns.append(violations([*constraints, *facts], blank, builder))
    culprits += facts.values()
    chosen = _minimal(Problem.free(blank.sizes, builder.build()), np.concatenate(columns), deadline)
    labelled = (predicates[name] for name in dict.fromkeys(atom.predicate for atom in mentioned))
    return ConflictError(
        [culprits[item] for item in chosen], [str(p) for p in labelled if p.label is not None]
    )


def _facts(
    atoms: AtomTable, name: str, rows: Sequence[tuple[str, ...]]
) -> Iterator[tuple[Constraint, Culprit]]:
    """What the evidence says of these atoms, or of their rivals for a label."""
    predicate = atoms.program.predicates[name]
    listed = given(atoms.evidence, predicate)
    relation = Relation(listed.rows, atoms.radix)
    if (position := predicate.label) is not None:
        labels = atoms.names[atoms.domain(predicate.types[position]).rows[:, 0]]
        rivals = (
            (*row[:position], label, *row[position + 1 :]) for row in rows for label in labels
        )
        rows = list(dict.fromkeys(rivals))
    for row, literal in zip(rows, atoms.literals(name, rows), strict=True):
        atom, found = (
            GroundAtom(name, row),
            relation.find(np.array([list(map(atoms.number, row))]))[0],
        )
        if literal == TRUE or (
            literal == FALSE and (found >= 0 or position is None or not atoms.is_open(name))
        ):
            fact = Constraint(0, false=(atom,)) if literal == TRUE else Constraint(0, true=(atom,))
            yield (
                fact,
                Culprit(
                    str(fact),
                    *(("evidence", listed.at(found)) if found >= 0 else ("closed world", None)),
                ),
            )


def _ground_atoms(
    expression: logic.Expression, constants: dict[str, str], atoms: AtomTable
) -> Iterator[GroundAtom]:
    match expression:
        case logic.Atom(predicate, terms):
            names = (constants[t.name] if isinstance(t, logic.Variable) else t.name for t in terms)
            yield GroundAtom(predicate, tuple(names))
        case logic.Not(body):
            yield from _ground_atoms(body, constants, atoms)
        case logic.Connective(_, operands):
            for operand in operands:
                yield from _ground_atoms(operand, constants, atoms)
        case logic.Quantified(body=body, types=types):
            for row in itertools.product(
                *(atoms.names[atoms.domain(name).rows[:, 0]] for name in types)
            ):
                yield from _ground_atoms(
                    body, constants | dict(zip(expression.bound, row, strict=True)), atoms
                )


def _minimal(base: Problem, literals: Ints, deadline: Deadline) -> list[int]:
    """The places of some literals that cannot all be false, though any fewer of them can."""

    def clash(items: Ints) -> bool:
        problem = base.charge(literals[items], math.inf)
        answer = chain.automatic(problem, deadline)
        if answer.bound != math.inf and problem.cost(answer.values) < math.inf:
            return False
        deadline.check("narrowing down the conflict")
        return True

    return sorted(_quick_explain(clash, NO_INTS, np.arange(len(literals)), changed=False).tolist())


def _quick_explain(
    clash: Callable[[Ints], bool], kept: Ints, items: Ints, *, changed: bool
) -> Ints:
    """Junker's QuickXplain: a minimal part of `items` that clashes, together with `kept`."""
    if changed and clash(kept):
        return NO_INTS
    if len(items) <= 1:
        return items
    first, second = np.array_split(items, 2)
    from_second = _quick_explain(clash, np.append(kept, first), second, changed=True)
    from_first = _quick_explain(
        clash, np.append(kept, from_second), first, changed=len(from_second) > 0
    )
    return np.append(from_first, from_second)
