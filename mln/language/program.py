"""A `Program`: declarations, checked formulas, and their weights if it has any yet."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from mln.errors import Error, Location, nearest
from mln.language import logic
from mln.language.spelling import spell
from mln.weights import Weights


@dataclass(frozen=True)
class Predicate:
    name: str
    types: tuple[str, ...]
    label: int | None = None  # the argument marked `!`
    scope: str | None = None  # the predicate that lists its candidates
    closed: bool = False  # marked `*`: always evidence
    valued: str | None = None  # "real" or "vector"

    @cached_property
    def keys(self) -> tuple[int, ...]:
        """The positions of all arguments but the label."""
        return tuple(position for position in range(len(self.types)) if position != self.label)

    def __str__(self) -> str:
        types = [name + "!" * (position == self.label) for position, name in enumerate(self.types)]
        ending = f" for {self.scope}" if self.scope else f" {self.valued}" if self.valued else ""
        return f"{'*' * self.closed}{self.name}({', '.join(types)}){ending}"


@dataclass(frozen=True, eq=False)
class Formula:
    """A checked formula.

    Its weights come in blocks. The constants of the `keys` choose a block, and the block holds one
    weight (or one vector) for each combination of the constants of the `labels`.
    """

    body: logic.Expression
    at: Location
    hard: bool
    stated: float | tuple[float, ...] | None  # the weight written before it
    scale: logic.Atom | None  # the real value or vector that multiplies the weight
    types: Mapping[str, str]  # of its free variables
    plus: tuple[str, ...]  # its `+` variables
    label_domains: Mapping[str, tuple[str, ...]]  # of the variables that stand only for labels

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(name for name in self.plus if name not in self.label_domains)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(name for name in self.plus if name in self.label_domains)

    @cached_property
    def width(self) -> int:
        """The number of combinations of labels in a block."""
        return math.prod(len(self.label_domains[name]) for name in self.labels)

    @property
    def predicates(self) -> set[str]:
        """The names of all that it uses."""
        return {atom.predicate for atom in (*logic.atoms_in(self.body), self.scale) if atom}

    def label_combinations(self) -> Iterator[tuple[str, ...]]:
        return itertools.product(*(self.label_domains[name] for name in self.labels))

    def text(self, constants: Mapping[str, str] | None = None) -> str:
        """The formula without its weight, with any constants in place of their variables."""
        terms = {name: logic.Constant(constant) for name, constant in (constants or {}).items()}
        ending = f" * {logic.substitute(self.scale, terms)}" if self.scale else "." * self.hard
        return f"{logic.substitute(self.body, terms)}{ending}"

    def __str__(self) -> str:
        return self.text()


@dataclass(frozen=True, eq=False)
class Program:
    """What a formula file says. It never changes: learning returns a new one."""

    domains: Mapping[str, tuple[str, ...]]  # the declared types
    constants: Mapping[str, tuple[str, ...]]  # by type: the declared ones, then those in formulas
    predicates: Mapping[str, Predicate]
    formulas: tuple[Formula, ...]
    sources: Mapping[str, str]  # each file's text, by its path from the main file's folder
    weights: Weights | None  # None until every soft formula has a weight

    def predicate(self, name: str, at: Location | None = None) -> Predicate:
        if name not in self.predicates:
            raise Error(f"unknown predicate {name}{nearest(name, self.predicates)}", at)
        return self.predicates[name]

    @cached_property
    def label_types(self) -> Mapping[str, tuple[str, ...]]:
        return label_types(self.domains, self.predicates)

    @property
    def has_learned(self) -> bool:
        return self.weights is not None and any(
            blocks.starts for blocks in self.weights.index.formulas
        )

    def require_weights(self) -> Weights:
        if self.weights is None:
            formula = next(f for f in self.formulas if not f.hard and f.stated is None)
            cause = "this formula has no weight: give it one, end it with a period, or learn it"
            raise Error(cause, formula.at)
        return self.weights


def label_types(
    domains: Mapping[str, tuple[str, ...]], predicates: Mapping[str, Predicate]
) -> dict[str, tuple[str, ...]]:
    """The declared types of `!` arguments. They are complete: nothing may add a constant."""
    names = {p.types[p.label] for p in predicates.values() if p.label is not None}
    return {name: constants for name, constants in domains.items() if name in names}


def unknown_label(constant: str, type_name: str, labels: tuple[str, ...]) -> str:
    return f"{spell(constant)} is not a constant of the type {type_name}{nearest(constant, labels)}"
