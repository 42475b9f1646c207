"""Every formula of a program over one world. Only what the evidence leaves open remains."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable

import numpy as np

from mln.grounding import joins, labels
from mln.grounding.evaluation import Evaluator
from mln.grounding.plan import Plan, having, plan, shape_of
from mln.grounding.query import Query, atoms_to_infer
from mln.language.evidence import Evidence
from mln.language.program import Program
from mln.language.weights import ABSENT, Blocks, FeatureIndex
from mln.network.atoms import AtomTable
from mln.network.bindings import Bindings
from mln.network.circuit import FALSE, TRUE, CircuitBuilder
from mln.network.factors import Features, LabelFactors, Penalties
from mln.network.network import HardFormulas, Network
from mln.support.arrays import Bools, Ints
from mln.support.deadline import Deadline, as_deadline
from mln.support.errors import Error, TooLargeError

MAX_ENTRIES = 100_000_000  # literals, weights and table entries in one network
MAX_JOIN = 1_000_000_000
_WORTH_A_TRIAL = 20_000
_ALWAYS_LAZY = 2_000_000
_FIRST_COLUMN = np.zeros(1, np.int64)


def ground(
    program: Program,
    evidence: Evidence,
    query: Query = None,
    *,
    lazy: bool | None = None,
    time_limit: Deadline | float | None = None,
) -> Network:
    """Ground a program once, to be solved any number of times.

    By default, the size of its grounding decides whether a formula is left to cutting planes.
    `lazy=False` grounds all in full, and `lazy=True` leaves all that it can.
    """
    index = program.weights.index if program.weights else empty_index(program)

    def work(deadline: Deadline) -> Network:
        atoms = atoms_to_infer(program, evidence, query)
        return Grounder(atoms, index, deadline).network(lazy=lazy)

    if time_limit is None:
        return work(Deadline())
    return as_deadline(time_limit).wait_for(work, "grounding")


def empty_index(program: Program) -> FeatureIndex:
    """An index that gives a place to every weight that grounding asks for."""
    return FeatureIndex([Blocks() for _ in program.formulas], growing=True)


class Grounder:
    def __init__(self, atoms: AtomTable, index: FeatureIndex, deadline: Deadline) -> None:
        self.atoms, self.index, self.deadline = atoms, index, deadline
        self.builder = CircuitBuilder(atoms.slots)
        # Batches that differ only in their rows are stacked, whichever formulas they come from.
        self.labelled: dict[Hashable, list[LabelFactors]] = defaultdict(list)
        self.penalties: dict[Hashable, list[Penalties]] = defaultdict(list)
        self.hard: list[HardFormulas] = []
        self.entries = 0

    def network(self, *, lazy: bool | None = None, lift: bool = True) -> Network:
        shape, left, groundings = shape_of(self.atoms), {}, []
        for number, formula in enumerate(self.atoms.program.formulas):
            how = plan(formula, shape, lift=lift)
            if not formula.hard and not how.hidden_atoms:
                groundings.append(0)
                continue
            sample = list(joins.join(self.atoms, how.guards, how.types, sample=True))
            size = joins.estimate(sample)
            if lazy is not False and (lazy or self._is_large(how, size)) and self._can_wait(number):
                left[formula] = (
                    ABSENT if formula.hard else int(self._locate(number, Bindings(), 1)[0])
                )
                groundings.append(size)
                continue
            chunks: Iterable[Bindings] = sample
            if not joins.is_whole(sample):
                if size > _WORTH_A_TRIAL:
                    self._check_size(number, how, sample)
                chunks = joins.join(self.atoms, how.guards, how.types)
            groundings.append(sum(self.add(number, how, rows) for rows in chunks))
        labelled = [LabelFactors.stack(batches) for batches in self.labelled.values()]
        penalties = [
            Penalties(
                np.concatenate([b.literals for b in batches]),
                Features.stack([b.features for b in batches]),
            )
            for batches in self.penalties.values()
        ]
        return Network(
            self.atoms, self.builder.build(), labelled, penalties, self.hard, left, groundings
        )

    def add(self, number: int, how: Plan, rows: Bindings) -> int:
        """Ground a formula at these bindings, and count the groundings that stay open."""
        formula = self.atoms.program.formulas[number]
        self.deadline.check(f"grounding {formula.at}")
        evaluator = Evaluator(self.atoms, self.builder, formula.at, self.deadline, how.certain)
        if how.lifting:
            return self._add_tables(number, how.lifting, evaluator, rows)
        literals = evaluator.violations(formula.body, rows)
        if formula.hard:
            row, way = (literals != FALSE).nonzero()
            self.hard.append(HardFormulas(formula, rows[row], literals[row, way]))
            self.entries += len(row) * (1 + len(rows.columns))
            return int((literals != FALSE).any(axis=1).sum())
        undecided = is_undecided(literals)
        features = self.features(number, rows[undecided], _FIRST_COLUMN)
        weighted = (features.first >= 0).nonzero()[0]
        batch = Penalties(literals[undecided][weighted], features[weighted])
        if len(weighted):
            self.penalties[literals.shape[1], features.dimension].append(batch)
        self.entries += len(weighted) * (2 + features.dimension)
        return len(weighted)

    def features(self, number: int, rows: Bindings, columns: Ints) -> Features:
        """Where these groundings' weights are. `first` is negative for those that have none."""
        formula, scale, dimension = self.atoms.program.formulas[number], None, 1
        if formula.scale:
            relation = self.atoms.possible[formula.scale.predicate].relation
            found = relation.find(rows.matrix(formula.scale.terms, self.atoms))
            scale = self.atoms.values[formula.scale.predicate][found]
            dimension = scale.shape[1]
        first = self._locate(number, rows, dimension)
        stride = formula.width * dimension
        for name in formula.labels:
            stride //= len(formula.label_domains[name])
            if name in rows.columns:
                label = self.atoms.domain(formula.types[name]).find(rows.columns[name][:, None])
                first = np.where(first == ABSENT, ABSENT, first + stride * label)
        return Features(first, columns * dimension, scale)

    def _add_tables(
        self, number: int, lifted: labels.Lifting, evaluator: Evaluator, rows: Bindings
    ) -> int:
        count = 0
        for group, scopes, pattern in labels.tables(lifted, evaluator, rows):
            features = self.features(
                number, rows if len(group) == rows.size else rows[group], lifted.columns
            )
            if (features.first < 0).any():
                weighted = (features.first >= 0).nonzero()[0]
                features, scopes = features[weighted], scopes[weighted]  # noqa: PLW2901
            if len(scopes):
                kind = pattern, features.columns.tobytes(), features.dimension
                self.labelled[kind].append(LabelFactors(scopes, pattern, features))
            self.entries += len(scopes) * (max(pattern.violated.shape) + features.dimension)
            count += len(scopes) * int(pattern.groundings.sum())
        return count

    def _locate(self, number: int, rows: Bindings, dimension: int) -> Ints:
        formula, blocks = self.atoms.program.formulas[number], self.index.formulas[number]
        if self.index.growing and not blocks.dimension:
            blocks.dimension = dimension
        if blocks.dimension not in (0, dimension):
            cause = f"this formula takes vectors of {blocks.dimension} numbers, not of {dimension}"
            raise Error(cause, formula.at)
        length = formula.width * dimension
        if not formula.keys or not (blocks.starts or self.index.growing):
            return self.index.locate(
                number, itertools.repeat((), min(rows.size, 1)), length
            ).repeat(rows.size)
        constants = [self.atoms.names[rows.columns[name]].tolist() for name in formula.keys]
        return self.index.locate(number, zip(*constants, strict=True), length)

    def _is_large(self, how: Plan, size: int) -> bool:
        """Groundings of three hidden atoms, as in transitivity, tie the variables into one knot."""
        variables = len(self.atoms.sizes)
        knotted = how.hidden_atoms >= 3 and size > max(variables // 4, 20)
        return knotted or size > max(_ALWAYS_LAZY, 20 * variables)

    def _can_wait(self, number: int) -> bool:
        """Whether the formula has one weight, and an answer's true atoms lead to its violations."""
        program = self.atoms.program
        formula = program.formulas[number]
        if formula.scale or (formula.plus and not formula.hard):
            return False
        costly_truth = False
        if not (formula.hard or self.index.growing) and program.weights:
            place = self._locate(number, Bindings(), 1)[0]
            costly_truth = place != ABSENT and bool(program.weights.values[place] < 0)
        guards = having(formula, costly_truth, program.predicates)
        return all(any(atom.predicate in self.atoms.open for atom in guard) for guard in guards)

    def _check_size(self, number: int, how: Plan, sample: list[Bindings]) -> None:
        """Ground the sample on the side, to see what the whole would take."""
        size, entries = joins.estimate(sample), float(self.entries + self.builder.entries)
        for rows in (rows for rows in sample if rows.size):
            trial = Grounder(self.atoms, empty_index(self.atoms.program), self.deadline)
            trial.add(number, how, rows)
            entries += (trial.entries + trial.builder.entries) * rows.stands_for
        if size > MAX_JOIN or entries > MAX_ENTRIES:
            formula = self.atoms.program.formulas[number]
            raise TooLargeError(
                f"{formula} has about {size:,} groundings, which is too many: a network holds "
                f"{MAX_ENTRIES:,} entries (this one would need {entries:,.0f}), "
                f"from joins of {MAX_JOIN:,} rows at most",
                formula.at,
            )


def is_undecided(violations: Ints) -> Bools:
    """Which rows of `Evaluator.violations` depend on the hidden atoms."""
    never = (violations == FALSE).all(axis=1)
    always = (violations == TRUE).any(axis=1)
    if violations.shape[1] == 2:
        always |= violations[:, 0] == violations[:, 1] ^ 1
    return np.asarray(~(never | always))
