"""The bindings of a formula's variables that pass its guards, each once, in bounded chunks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from mln.arrays import Bools, Ints, owners
from mln.grounding.atoms import AtomTable
from mln.grounding.guards import Guards
from mln.grounding.relation import Relation
from mln.language.logic import Term, Variable

CHUNK = 250_000
SAMPLE = 5_000


@dataclass(frozen=True, eq=False)
class Bindings:
    """Rows of constants' numbers for some variables. By default, one row that binds none."""

    size: int = 1
    columns: Mapping[str, Ints] = field(default_factory=dict)
    stands_for: float = 1.0  # in a sample, how many rows of the whole each of these represents

    def __getitem__(self, chosen: Ints | Bools) -> "Bindings":
        rows = chosen.nonzero()[0] if chosen.dtype == bool else chosen
        columns = {name: column[rows] for name, column in self.columns.items()}
        return Bindings(len(rows), columns, self.stands_for)

    def matrix(self, terms: Sequence[Term], atoms: AtomTable) -> Ints:
        """For each row, the numbers of the constants that the terms stand for."""
        matrix = np.empty((len(terms), self.size), np.int64)
        for position, term in enumerate(terms):
            is_variable = isinstance(term, Variable)
            matrix[position] = self.columns[term.name] if is_variable else atoms.number(term.name)
        return matrix.T

    def named(self, row: int, atoms: AtomTable) -> dict[str, str]:
        return {name: atoms.names[column[row]] for name, column in self.columns.items()}


_Source = tuple[Relation, tuple[Term, ...]]


def join(
    atoms: AtomTable,
    guards: Guards,
    types: Mapping[str, str],
    start: Bindings | None = None,
    *,
    sample: bool = False,
) -> Iterator[Bindings]:
    """Extend `start` to the variables in `types`. One that no guard binds ranges over its type.

    With `sample`, a step that would give many rows gives a few at random, so that the size of
    any join can be estimated at once. If no step had to, the result is the whole join.
    """
    start = start or Bindings()
    done: list[list[_Source]] = []
    for guard in guards:
        sources = [(atoms.possible[atom.predicate].relation, atom.terms) for atom in guard]
        if not all(len(relation) for relation, _ in sources):
            continue
        bound = {term.name for atom in guard for term in atom.terms if isinstance(term, Variable)}
        domains: list[_Source] = [
            (atoms.domain(type_name), (Variable(name),))
            for name, type_name in types.items()
            if name not in bound and name not in start.columns
        ]
        for rows in _extend(atoms, start, sources + domains, sample):
            for earlier in done if rows.size else ():
                found = [relation.find(rows.matrix(terms, atoms)) for relation, terms in earlier]
                rows = rows[np.min(found, axis=0) < 0]  # noqa: PLW2901
            if rows.size or rows.stands_for > 1:  # a sample that missed must not pass for whole
                yield rows
        done.append(sources)


def _extend(
    atoms: AtomTable, rows: Bindings, sources: list[_Source], sample: bool
) -> Iterator[Bindings]:
    if not sources or not rows.size:
        yield rows
        return
    chosen, known = _cheapest(rows, sources)
    relation, terms = sources[chosen]
    rest = sources[:chosen] + sources[chosen + 1 :]
    values = rows.matrix([terms[position] for position in known], atoms)
    if len(known) == len(terms):
        yield from _extend(atoms, rows[relation.find(values) >= 0], rest, sample)
        return
    order, starts, counts = relation.matches(known, values)
    ends = counts.cumsum()
    if not ends[-1]:
        yield Bindings(0, {}, rows.stands_for)
    for picks, stands_for in _picks(int(ends[-1]), sample):
        parent = owners(counts) if len(picks) == ends[-1] else ends.searchsorted(picks, "right")
        matched = relation.rows[order[picks + (starts + counts - ends)[parent]]]
        columns = {name: column[parent] for name, column in rows.columns.items()}
        repeats = []
        for position, term in enumerate(terms):
            if position not in known:
                if term.name in columns:
                    repeats.append(columns[term.name] == matched[:, position])
                columns[term.name] = matched[:, position]
        wider = Bindings(len(picks), columns, rows.stands_for * stands_for)
        yield from _extend(
            atoms, wider[np.all(repeats, axis=0)] if repeats else wider, rest, sample
        )


def _cheapest(rows: Bindings, sources: list[_Source]) -> tuple[int, tuple[int, ...]]:
    """The source that adds the fewest rows, and its columns whose values are already known."""
    options = []
    for number, (relation, terms) in enumerate(sources):
        known = tuple(
            position
            for position, term in enumerate(terms)
            if not isinstance(term, Variable) or term.name in rows.columns
        )
        if len(known) == len(terms) or len(sources) == 1:
            return number, known
        options.append((relation.fanout(known) if known else len(relation), number, known))
    return min(options)[1:]


def _picks(total: int, sample: bool) -> Iterator[tuple[Ints, float]]:
    """Which of a step's rows to make, chunk by chunk, and how many each of them stands for."""
    if sample and total > SAMPLE:
        yield np.sort(np.random.default_rng(0).integers(total, size=SAMPLE)), total / SAMPLE
    else:
        for first in range(0, total, CHUNK):
            yield np.arange(first, min(first + CHUNK, total)), 1.0


def estimate(sample: Sequence[Bindings]) -> int:
    """The size of the join that this is a sample of."""
    return round(sum(rows.size * rows.stands_for for rows in sample))


def is_whole(sample: Sequence[Bindings]) -> bool:
    return all(rows.stands_for == 1 for rows in sample)
