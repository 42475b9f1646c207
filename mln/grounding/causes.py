"""Where a formula gives a reason for an atom to leave its predicate's default, true or false.

With false as the default, `Boss(x, y) ^ Senior(x) => Reports(y, x)` has one *cause*: the atom
`Reports(y, x)` is needed where `Boss(x, y)` and `Senior(x)` are possible. It has none for `Boss`,
whose truth can only break it, and neither has `-1 Boss(x, y)`.

Take any world, and give the default to every atom that no cause leads to. By induction from the
atoms up, each part of each ground formula that had its wished-for truth value keeps it. So the new
world costs no more, and a best world is among those that differ only in the needed atoms.
"""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mln.grounding import guards
from mln.grounding.guards import Guard, Guards
from mln.grounding.plan import having
from mln.grounding.spares import Spares
from mln.language import logic
from mln.language.program import Formula, Program
from mln.language.weights import ABSENT, Blocks
from mln.network.atoms import denial, predicate_of
from mln.support.arrays import Floats

_Wished = bool | None  # for a part of a formula; None if either truth value may be


class Wish(NamedTuple):
    """Some of the formula's groundings cost less if they have this truth value."""

    formula: Formula
    truth: bool


class Cause(NamedTuple):
    atom: logic.Atom
    guard: Guard
    spares: Spares | None = None  # if those will do for all the atoms of a row


def wishes(program: Program, formulas: Container[Formula]) -> list[Wish]:
    weights = program.require_weights()
    return [
        Wish(formula, truth)
        for formula, blocks in zip(program.formulas, weights.index.formulas, strict=True)
        if formula in formulas
        for truth in _wished(formula, blocks, weights.values)
    ]


def _wished(formula: Formula, blocks: Blocks, values: Floats) -> list[bool]:
    if formula.hard:
        return [True]
    if formula.scale:  # whose values may have either sign
        return [True, False]
    starts = np.append(blocks.coded().places, blocks.default)
    own = values[starts[starts != ABSENT, None] + np.arange(formula.width)]
    is_wished = {False: (own < 0).any(), True: (own > 0).any()}
    return [truth for truth in is_wished if is_wished[truth]]


def rare_name(name: str, default: bool) -> str:
    """Under which guards speak of a predicate's atoms that may leave the default."""
    return denial(name) if default else name


@dataclass(frozen=True)
class Defaults:
    program: Program
    values: Mapping[str, bool]  # of the predicates whose atoms are made only where needed
    spares: Collection[Spares] = ()  # of some of those that are false by default

    @property
    def rare(self) -> frozenset[str]:
        return frozenset(rare_name(*default) for default in self.values.items())

    def risks(self, wish: Wish) -> Guards:
        """Of the groundings that can fail the wish, but need not."""
        can_fail = having(wish.formula, not wish.truth, self.program.predicates, self.rare)
        return guards.both(can_fail, self.fixed(guards.guards(wish.formula.body, wish.truth)))

    def fixed(self, alternatives: Guards) -> Guards:
        """Without the atoms whose being possible depends on which are made."""
        return guards.either(
            tuple(atom for atom in guard if predicate_of(atom.predicate) not in self.values)
            for guard in alternatives
        )

    def causes(self, wish: Wish) -> Iterator[Cause]:
        blind = [spares for spares in self.spares if spares.is_blind(wish.formula)]
        yield from replace(self, spares=blind)._of_formula(wish)
        for name in [spares.predicate for spares in self.spares if spares not in blind]:
            # No spare may be an atom whose truth can do harm: one that would leave a true default.
            opposite = Defaults(self.program, {name: True})
            for atom, guard, _ in opposite._of_formula(wish):
                yield Cause(atom, opposite.fixed((guard,))[0])

    def holding(self, pattern: Formula) -> Iterator[Cause]:
        """No spare may be one of a pattern's atoms that is held false, unless its whole row is."""
        (atom,) = logic.atoms_in(pattern.body)
        for spares in self.spares:
            if spares.predicate == atom.predicate and not spares.is_blind(pattern):
                yield Cause(atom, guards.candidates(atom, self.program.predicates)[0])

    def _of_formula(self, wish: Wish) -> Iterator[Cause]:
        body = wish.formula.body
        where = self.risks(wish)
        parts = [(part, not truth) for part, truth in logic.conjuncts(body, not wish.truth)]
        nested = [(part, truth) for part, truth in parts if not isinstance(part, logic.Atom)]
        # Grounding leaves out what it sees to be constant, such as `P ^ !P`. Defaults must not help
        # it see more of that, or costs would lose a constant.
        needs_all = not wish.formula.hard and _has_opposites(nested)
        for part, truth in parts:
            is_undirected = needs_all and (part, truth) in nested
            yield from self._causes(part, None if is_undirected else truth, where)

    def _causes(self, part: logic.Expression, wished: _Wished, where: Guards) -> Iterator[Cause]:
        if isinstance(part, logic.Atom):
            if part.predicate in self.values and wished != self.values[part.predicate]:
                yield from (Cause(part, guard) for guard in where)
            return
        where = guards.both(where, self._undecided(part, wished))
        spares = None
        if isinstance(part, logic.Quantified):
            part = _renamed(part)
            where = guards.both(where, guards.candidates(part.body, self.program.predicates))
            spares = next((some for some in self.spares if some.is_counted_by(part)), None)
        for inner, inner_wish in _inner_parts(part, wished):
            for cause in self._causes(inner, inner_wish, where):
                yield cause._replace(spares=spares) if spares else cause

    def _undecided(self, part: logic.Expression, wished: _Wished) -> Guards:
        """Where the part can have the wished-for truth value, and can lack it."""
        if wished is None:
            return self.fixed(guards.both(guards.guards(part, True), guards.guards(part, False)))
        can_fail = guards.guards(part, not wished, self.rare)
        return guards.both(can_fail, self.fixed(guards.guards(part, wished)))


def _inner_parts(part: logic.Expression, wished: _Wished) -> list[tuple[logic.Expression, _Wished]]:
    opposite = None if wished is None else not wished
    match part:
        case logic.Not(body) | logic.Quantified("ATMOST", body=body):
            return [(body, opposite)]
        case logic.Quantified(kind, body=body):
            return [(body, None if kind == "EXACTLY" else wished)]
        case logic.Connective("=>", (premise, conclusion)):
            return [(premise, opposite), (conclusion, wished)]
        case logic.Connective(operator, operands):
            return [(operand, None if operator == "<=>" else wished) for operand in operands]
    return []


def _renamed(quantified: logic.Quantified) -> logic.Quantified:
    """With new names for its variables, which may have had those of outer ones."""
    typed = zip(quantified.names, quantified.types, strict=True)
    new = {name: logic.Variable(f"{name} of {quantified}", type=kind) for name, kind in typed}
    body = logic.substitute(quantified.body, new)
    return replace(quantified, variables=tuple(new.values()), body=body)


def _has_opposites(parts: Iterable[tuple[logic.Expression, bool]]) -> bool:
    """Whether some predicate is wished both true and false."""
    found = {leaf for part, truth in parts for leaf in _wished_predicates(part, truth)}
    return any(wished is None or (name, not wished) in found for name, wished in found)


def _wished_predicates(part: logic.Expression, wished: _Wished) -> Iterator[tuple[str, _Wished]]:
    if isinstance(part, logic.Atom):
        yield part.predicate, wished
    for inner, inner_wish in _inner_parts(part, wished):
        yield from _wished_predicates(inner, inner_wish)
