"""The bindings of a formula's variables that pass its guards, each once, in bounded chunks.

For the guard `Next(t, u) ^ Word(u, w)`, the rows of `Next` bind the world, `t` and `u`. Each is
then looked up in `Word` by its world and `u`, which binds `w`. Each step takes the relation that
adds the fewest rows. A condition such as `u = t + 1` can be a step too, as `spans.py` shows.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from mln.grounding.comparisons import compare
from mln.grounding.guards import Guard, Guards, is_condition
from mln.grounding.spans import narrowest
from mln.language.logic import Atom, Value, Variable, operands
from mln.network.atoms import AtomTable
from mln.network.batch import Batch
from mln.network.bindings import WORLD, Bindings
from mln.network.relation import Relation
from mln.support.arrays import Bools, Ints, distinct_rows, owners

CHUNK = 250_000
SAMPLE = 2_000
_EXPANSION = 4  # a step that gives at most this many times its rows is no risk, and is not sampled


class _Source(NamedTuple):
    """A relation, with a variable's name or a constant's number for each of its columns."""

    relation: Relation
    terms: tuple[str | int, ...]

    def known(self, rows: Bindings) -> tuple[int, ...]:
        """The positions whose values these rows give."""
        terms = enumerate(self.terms)
        return tuple([i for i, term in terms if isinstance(term, int) or term in rows.columns])

    def values(self, rows: Bindings, positions: Sequence[int]) -> list[Ints]:
        terms = [self.terms[position] for position in positions]
        return [np.full(rows.size, t) if isinstance(t, int) else rows.columns[t] for t in terms]

    def without(self, names: Collection[str]) -> "_Source":
        kept = tuple(position for position, term in enumerate(self.terms) if term not in names)
        return _Source(self.relation.projected(kept), tuple(self.terms[i] for i in kept))


class _Steps(NamedTuple):
    """What is still to be joined of one guard."""

    batch: Batch
    sources: list[_Source]
    conditions: list[Atom]

    def hold(self, rows: Bindings) -> Bools:
        """In which of these rows, which bind all the variables."""
        found = [s.relation.find(s.values(rows, s.relation.positions)) >= 0 for s in self.sources]
        found += [compare(c.predicate, c.terms, rows, self.batch) for c in self.conditions]
        return np.asarray(np.all(found, axis=0))


class _Outline(NamedTuple):
    """What joining a guard takes in any world, if some variables are wanted."""

    atoms: dict[int, tuple[str, ...] | None]  # by place: its columns, if they are just variables
    conditions: list[int]  # their places in the guard
    bound: frozenset[str]  # the variables that need no domain
    lone: frozenset[str]  # witnesses that stand once, in an atom. Its relation forgets them at once
    witnesses: frozenset[str]  # the others, which make the join repeat rows


class _Matches(NamedTuple):
    parents: Ints | None  # the row that each extends; None for all the rows, once each
    found: Ints | slice  # the relation's row for each
    stands_for: float = 1.0


def join(
    atoms: AtomTable,
    guards: Guards,
    types: Mapping[str, str],
    start: Bindings | None = None,
    *,
    sample: bool = False,
) -> Iterator[Bindings]:
    """Extend `start` to the variables in `types`. One that no guard binds ranges over its type.

    Any other variable of a guard is a witness: it must have some value, which is then forgotten.
    With `sample`, a step that would give many rows gives a few at random, so that the size of
    any join can be estimated at once. If no step had to, the result is the whole join.
    """
    start = start or Bindings()
    wanted = tuple(dict.fromkeys([WORLD, *start.columns, *types]))
    outlines, has_witnesses = _outlines(guards, wanted)

    def chunks() -> Iterator[Bindings]:
        earlier: list[_Steps] = []
        for guard, outline in zip(guards, outlines, strict=True):
            steps = _steps(atoms, guard, outline)
            sources = steps.sources + _domains(steps, outline.bound, types, start)
            if not all(source.relation.size for source in sources):
                continue
            for extended in _extend(start, _Steps(steps.batch, sources, steps.conditions), sample):
                rows = extended if has_witnesses else _without(extended, earlier)
                if rows.size or rows.stands_for > 1:  # a sample that missed must not pass for whole
                    yield rows
            earlier.append(steps)

    return _projected(chunks(), wanted) if has_witnesses else chunks()


class Sampled:
    """A join, of which only a sample is made until all its rows are asked for."""

    def __init__(
        self,
        atoms: AtomTable,
        guards: Guards,
        types: Mapping[str, str],
        start: Bindings | None = None,
    ) -> None:
        self._join = partial(join, atoms, guards, types, start)
        self.sample = list(self._join(sample=True))
        self.size = round(sum(rows.size * rows.stands_for for rows in self.sample))  # about
        self.is_whole = all(rows.stands_for == 1 for rows in self.sample)

    def all(self) -> Iterable[Bindings]:
        return self.sample if self.is_whole else self._join()


@lru_cache(maxsize=4096)
def _outlines(guards: Guards, wanted: tuple[str, ...]) -> tuple[list[_Outline], bool]:
    """One for each guard, and whether any has witnesses."""
    outlines = [_outline(guard, wanted) for guard in guards]
    return outlines, any(outline.witnesses for outline in outlines)


def _outline(guard: Guard, wanted: Collection[str]) -> _Outline:
    is_compared = [is_condition(atom) and not _is_identity(atom) for atom in guard]
    conditions = [place for place in range(len(guard)) if is_compared[place]]
    atoms = {place: _names(atom) for place, atom in enumerate(guard) if not is_compared[place]}
    listed = [variable.name for variable in _variables(guard[place] for place in atoms)]
    compared = _variables(guard[place] for place in conditions)
    computed = [variable.name for variable in compared if isinstance(variable, Value)]
    bound = frozenset([WORLD, *listed, *computed] if atoms else computed)
    counts = Counter([*listed, *(variable.name for variable in compared)])
    witnesses = frozenset(counts).difference(wanted)
    lone = frozenset(name for name in witnesses.intersection(listed) if counts[name] == 1)
    return _Outline(atoms, conditions, bound, lone, witnesses - lone)


def _names(atom: Atom) -> tuple[str, ...] | None:
    if _is_identity(atom) or not all(isinstance(term, Variable) for term in atom.terms):
        return None
    return WORLD, *(term.name for term in atom.terms)


def _variables(atoms: Iterable[Atom]) -> list[Variable]:
    """Each as often as it stands."""
    return [variable for atom in atoms for term in atom.terms for variable in operands(term)]


def _steps(atoms: AtomTable, guard: Guard, outline: _Outline) -> _Steps:
    sources = [
        _Source(atoms.possible(guard[place].predicate).relation, names)
        if names
        else _source(atoms, guard[place])
        for place, names in outline.atoms.items()
    ]
    if outline.lone:
        sources = [source.without(outline.lone) for source in sources]
    return _Steps(atoms.batch, sources, [guard[place] for place in outline.conditions])


def _is_identity(atom: Atom) -> bool:
    """Such an equality is between constants, which need not be integers."""
    return atom.predicate == "=" and all(isinstance(term, Variable) for term in atom.terms)


def _projected(chunks: Iterable[Bindings], names: Collection[str]) -> Iterator[Bindings]:
    """The distinct bindings of these variables. Those of a sample may repeat."""
    found = []
    for rows in chunks:
        columns = {name: rows.columns[name] for name in names}
        if rows.stands_for > 1:
            yield Bindings(rows.size, columns, rows.stands_for)
        else:
            found.append(distinct_rows(np.column_stack(list(columns.values())))[0])
    every = distinct_rows(np.concatenate(found))[0] if found else np.zeros(0)
    for first in range(0, len(every), CHUNK):
        some = every[first : first + CHUNK]
        yield Bindings(len(some), dict(zip(names, some.T.copy(), strict=True)))


def _source(atoms: AtomTable, atom: Atom) -> _Source:
    if _is_identity(atom):
        left, right = (operands(term)[0] for term in atom.terms)
        worlds, members = atoms.batch.domain(left.type).columns
        pairs = atoms.batch.relation([worlds, members, members], [left.type] * 2)
        return _Source(pairs, (WORLD, left.name, right.name))
    typed = zip(atom.terms, atoms.types_of(atom.predicate), strict=True)
    terms = [
        term.name if isinstance(term, Variable) else _number(atoms, type_name, term.name)
        for term, type_name in typed
    ]
    return _Source(atoms.possible(atom.predicate).relation, (WORLD, *terms))


def _number(atoms: AtomTable, type_name: str, constant: str) -> int:
    """Only a query's formula has constants that the program lacks, and it has a single world."""
    places = atoms.program.shared[type_name].places
    if constant in places:
        return places[constant]
    return int(atoms.batch.constants(type_name).named(0, [constant])[0])


def _domains(
    steps: _Steps, bound: frozenset[str], types: Mapping[str, str], start: Bindings
) -> list[_Source]:
    """A source for each variable that nothing else binds, the world included."""
    batch = steps.batch
    bound = bound.union(start.columns)
    if steps.conditions:
        types = {**types, **{some.name: some.type for some in _variables(steps.conditions)}}
    unbound = [name for name in types if name not in bound]
    if not unbound and WORLD not in bound:
        return [_Source(batch.relation([np.arange(batch.size)], []), (WORLD,))]
    return [_Source(batch.domain(types[name]), (WORLD, name)) for name in unbound]


def _without(rows: Bindings, earlier: Sequence[_Steps]) -> Bindings:
    """The rows that no earlier alternative gave."""
    if not rows.size:
        return rows
    for steps in earlier:
        rows = rows[~steps.hold(rows)]
    return rows


def _extend(rows: Bindings, steps: _Steps, sample: bool) -> Iterator[Bindings]:
    if steps.conditions and WORLD in rows.columns:
        rows, steps = _checked(rows, steps)
    if not (steps.sources or steps.conditions) or not rows.size:
        yield rows
        return
    batch, sources, conditions = steps
    has_choice = conditions or len(sources) > 1
    chosen, fanout = _cheapest(rows, sources) if has_choice else (0, 0)
    may_span = conditions and fanout > 0 and WORLD in rows.columns
    spans = narrowest(conditions, rows, batch) if may_span else None
    if spans is not None and spans.counts.mean() < fanout:
        source = _Source(batch.domain(spans.variable.type), (WORLD, spans.variable.name))
        known: tuple[int, ...] = (0,)  # the world
        found = _in_runs(spans.order, spans.starts, spans.counts, sample)
    else:
        source = sources[chosen]
        known = source.known(rows)
        found = _matches(source, known, rows, sample)
        steps = _Steps(batch, sources[:chosen] + sources[chosen + 1 :], conditions)
    for matches in found:
        yield from _extend(_widened(rows, source, known, matches), steps, sample)


def _checked(rows: Bindings, steps: _Steps) -> tuple[Bindings, _Steps]:
    """The rows that keep each condition whose variables they bind, and the steps without those."""
    waiting = []
    for condition in steps.conditions:
        if all(some.name in rows.columns for term in condition.terms for some in operands(term)):
            rows = rows[compare(condition.predicate, condition.terms, rows, steps.batch)]
        else:
            waiting.append(condition)
    return rows, steps._replace(conditions=waiting)


def _cheapest(rows: Bindings, sources: list[_Source]) -> tuple[int, float]:
    """The source that adds the fewest rows, and about how many it gives for each."""
    known = [source.known(rows) for source in sources]
    for number, source in enumerate(sources):
        if len(known[number]) == len(source.terms):
            return number, 0  # it can only take rows away
    fanouts = [source.relation.fanout(some) for source, some in zip(sources, known, strict=True)]
    if not fanouts:  # only conditions are left
        return 0, math.inf
    fewest = min(fanouts)
    return fanouts.index(fewest), fewest


def _matches(
    source: _Source, known: tuple[int, ...], rows: Bindings, sample: bool
) -> Iterator[_Matches]:
    relation = source.relation
    if not known:  # the first step, since after it the world is known
        yield from _all_rows(relation.size, sample)
        return
    index = relation.by(known)
    values = source.values(rows, known)
    if relation.fanout(known) == 1:
        found = index.find(values)
        hits = (found >= 0).nonzero()[0]
        yield _Matches(None, found) if len(hits) == rows.size else _Matches(hits, found[hits])
        return
    yield from _in_runs(*index.matches(values), sample)


def _in_runs(order: Ints, starts: Ints, counts: Ints, sample: bool) -> Iterator[_Matches]:
    """Each row matches a run of places in `order`."""
    ends = counts.cumsum()
    total = int(ends[-1])
    shifts = starts + counts - ends
    if sample and total > max(SAMPLE, min(_EXPANSION * len(counts), CHUNK)):
        picks = _picks(total)
        parents = ends.searchsorted(picks, "right")
        yield _Matches(parents, order[picks + shifts[parents]], total / SAMPLE)
        return
    for first in range(0, max(total, 1), CHUNK):
        end = min(first + CHUNK, total)
        picks = np.arange(first, end)
        own_counts = counts if total <= CHUNK else np.diff(ends.clip(first, end), prepend=first)
        parents = owners(own_counts)
        yield _Matches(parents, order[picks + shifts[parents]])


def _all_rows(total: int, sample: bool) -> Iterator[_Matches]:
    if sample and total > CHUNK:
        yield _Matches(None, _picks(total), total / SAMPLE)
        return
    for first in range(0, total, CHUNK):
        yield _Matches(None, slice(first, first + CHUNK))


def _picks(total: int) -> Ints:
    return np.sort(np.random.default_rng(0).integers(total, size=SAMPLE))


def _widened(
    rows: Bindings, source: _Source, known: tuple[int, ...], matches: _Matches
) -> Bindings:
    """The rows with the variables that the source binds."""
    kept = rows if matches.parents is None else rows[matches.parents]
    columns = dict(kept.columns)
    agreements = []  # of a variable that stands twice in the source
    for position, term in enumerate(source.terms):
        if position not in known and isinstance(term, str):
            column = source.relation.columns[position][matches.found]
            if term in columns:
                agreements.append(columns[term] == column)
            columns[term] = column
    wider = Bindings(len(columns[WORLD]), columns, rows.stands_for * matches.stands_for)
    return wider[np.all(agreements, axis=0)] if agreements else wider
