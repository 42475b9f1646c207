"""The bindings of a formula's variables that pass its guards, each once, in bounded chunks."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mln.grounding.guards import Guards
from mln.language.logic import Constant, Term, Variable
from mln.network.atoms import AtomTable
from mln.network.bindings import Bindings
from mln.network.relation import Relation
from mln.support.arrays import Ints, owners

CHUNK = 250_000
SAMPLE = 2_000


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
    for parents, found, stands_for in _matches(relation, known, values, sample):
        columns = dict(rows.columns if parents is None else rows[parents].columns)
        repeats = []
        for position, term in enumerate(terms):
            if position not in known:
                column = relation.rows[:, position][found]
                if term.name in columns:
                    repeats.append(columns[term.name] == column)
                columns[term.name] = column
        wider = Bindings(len(found), columns, rows.stands_for * stands_for)
        yield from _extend(
            atoms, wider[np.all(repeats, axis=0)] if repeats else wider, rest, sample
        )


def _matches(
    relation: Relation, known: tuple[int, ...], values: Ints, sample: bool
) -> Iterator[tuple[Ints | None, Ints, float]]:
    """Chunks of rows of values (None: all, once each), their matches, and what each stands for."""
    if relation.fanout(known) == 1:
        found = relation.find(values, known)
        hits = (found >= 0).nonzero()[0]
        yield (None, found, 1.0) if len(hits) == len(found) else (hits, found[hits], 1.0)
        return
    order, starts, counts = relation.matches(known, values)
    ends = counts.cumsum()
    total, shifts = int(ends[-1]), starts + counts - ends
    if sample and total > SAMPLE:
        picks = np.sort(np.random.default_rng(0).integers(total, size=SAMPLE))
        parents = ends.searchsorted(picks, "right")
        yield parents, order[picks + shifts[parents]], total / SAMPLE
        return
    for first in range(0, max(total, 1), CHUNK):
        picks = np.arange(first, min(first + CHUNK, total))
        parents = owners(counts) if len(picks) == total else ends.searchsorted(picks, "right")
        yield parents, order[picks + shifts[parents]], 1.0


def _cheapest(rows: Bindings, sources: list[_Source]) -> tuple[int, tuple[int, ...]]:
    """The source that adds the fewest rows, and its columns whose values are already known."""
    options = []
    for number, (relation, terms) in enumerate(sources):
        known = tuple(
            [i for i, t in enumerate(terms) if type(t) is Constant or t.name in rows.columns]
        )
        if len(known) == len(terms):
            return number, known
        options.append((relation.fanout(known), number, known))
    return min(options)[1:]


def estimate(sample: Sequence[Bindings]) -> int:
    """The size of the join that this is a sample of."""
    return round(sum(rows.size * rows.stands_for for rows in sample))


def is_whole(sample: Sequence[Bindings]) -> bool:
    return all(rows.stands_for == 1 for rows in sample)
