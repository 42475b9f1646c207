"""Every formula of a program over a batch of worlds. Only what the evidence leaves open remains.

Each formula's join is first sampled. Its size decides whether the formula is grounded now, left to
cutting planes, or refused.
"""

from collections.abc import Collection

from mln.grounding import joins
from mln.grounding.building import NetworkBuilder
from mln.grounding.plan import Bundle, Join, Lift, Plan, having, plans, situation_of
from mln.grounding.query import Query, atoms_to_infer
from mln.grounding.weights import WeightFinder
from mln.language.evidence import Evidence
from mln.language.program import Formula, Program
from mln.language.weights import ABSENT, Blocks, FeatureIndex
from mln.network.atoms import AtomTable
from mln.network.limits import limits_of
from mln.network.network import Network
from mln.support.deadline import Deadline, as_deadline
from mln.support.errors import TooLargeError

_WORTH_A_TRIAL = 20_000  # rows
_ALWAYS_LAZY = 2_000_000  # groundings
_SMALL_WORLD = 300_000  # entries in one bundle's tables
_SPARSE_GRAPH = 2  # tables for each variable
_FEW_ROWS = 20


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

    def work(deadline: Deadline) -> Network:
        return network_of(atoms_to_infer(program, evidence, query), deadline, lazy=lazy)

    if time_limit is None:
        return work(Deadline())
    return as_deadline(time_limit).wait_for(work, "grounding")


def network_of(
    atoms: AtomTable,
    deadline: Deadline,
    *,
    lazy: bool | None = None,
    lift: Lift = Lift.SMALL_FORMULAS,
    index: FeatureIndex | None = None,
) -> Network:
    """Ground the program on these atoms.

    `index` gives the weights their places. By default it is the program's own; learning passes one
    that grows.
    """
    atoms.batch.check()
    program = atoms.program
    index = index or (program.weights.index if program.weights else empty_index(program))
    grounder = _Grounder(NetworkBuilder(atoms, WeightFinder(atoms, index), deadline), lazy)
    for plan in plans(situation_of(atoms), lift):
        if isinstance(plan, Bundle):
            grounder.add_bundle(plan)
        else:
            grounder.add(plan)
    atoms.forget_indexes()
    return grounder.builder.network(grounder.left)


def join_sizes(atoms: AtomTable, formulas: Collection[Formula]) -> dict[Formula, int]:
    """About how many rows each of these formulas would be grounded at."""
    every = plans(situation_of(atoms), Lift.LABEL_VARIABLES)
    wanted = [plan for plan in every if isinstance(plan, Plan) and plan.formula in formulas]
    sizes = {plan.formula: _rows(atoms, plan.join).size for plan in wanted}
    return dict.fromkeys(formulas, 0) | sizes


def empty_index(program: Program) -> FeatureIndex:
    """An index that gives a place to every weight that grounding asks for."""
    return FeatureIndex([Blocks() for _ in program.formulas], growing=True)


def _rows(atoms: AtomTable, join: Join) -> joins.Sampled:
    return joins.Sampled(atoms, join.guards, join.types)


class _Grounder:
    def __init__(self, builder: NetworkBuilder, lazy: bool | None) -> None:
        self.builder = builder
        self.atoms = builder.atoms
        self.lazy = lazy
        self.left: dict[Formula, int] = {}  # to cutting planes, each with its weight's place

    def add(self, plan: Plan) -> None:
        rows = _rows(self.atoms, plan.join)
        wants_to_wait = self._is_large(plan, rows.size) if self.lazy is None else self.lazy
        if wants_to_wait and self._can_wait(plan):
            is_hard = plan.formula.hard
            self.left[plan.formula] = ABSENT if is_hard else self._place_of(plan)
            self.builder.groundings[plan.number] = min(rows.size, 2**62)
            return
        if not rows.is_whole and rows.size > _WORTH_A_TRIAL:
            self._check_size(plan.formula, rows.size, self._entries_with(plan, rows))
        for chunk in rows.all():
            self.builder.add(plan, chunk)
            self._check_size(plan.formula, rows.size, self.builder.entries)

    def add_bundle(self, bundle: Bundle) -> None:
        batch = self.atoms.batch
        if not all(batch.listed(name).relation.size for name in bundle.liftings[0].needs):
            return
        rows = _rows(self.atoms, bundle.join)
        entries = rows.size * bundle.liftings[0].entries
        if self.lazy or not self._suits_tables(bundle, rows.size):
            for plan in bundle.separately:
                self.add(plan)
            return
        self._check_size(bundle.liftings[0].formula, rows.size, self.builder.entries + entries)
        for chunk in rows.all():
            self.builder.add_bundle(bundle, chunk)

    def _suits_tables(self, bundle: Bundle, rows: int) -> bool:
        """Tables pay where elimination can take them, or where gates would be as large."""
        sites = len(bundle.join.sites)
        lifted = bundle.liftings[0]
        variables = max(len(self.atoms.sizes), _FEW_ROWS)
        if sites >= 3 and rows > variables:  # a knot, which is better left to cutting planes
            return False
        if sites == 1 or any(some.is_dense for some in bundle.liftings):
            return True
        is_small = rows * lifted.entries <= _SMALL_WORLD * self.atoms.batch.size
        return is_small and rows <= _SPARSE_GRAPH * variables

    def _is_large(self, plan: Plan, size: int) -> bool:
        """Groundings of three hidden atoms, as in transitivity, tie the variables into one knot."""
        variables = len(self.atoms.sizes)
        is_knot = plan.hidden_atoms >= 3 and size > max(variables // 4, _FEW_ROWS)
        return is_knot or size > max(_ALWAYS_LAZY, 20 * variables)

    def _can_wait(self, plan: Plan) -> bool:
        """Whether the formula has one weight, and an answer's true atoms lead to its violations."""
        program = self.atoms.program
        formula = plan.formula
        if formula.scale or (formula.plus and not formula.hard):
            return False
        costly_truth = False
        if program.weights and not (formula.hard or self.builder.weights.index.growing):
            place = self._place_of(plan)
            costly_truth = place != ABSENT and bool(program.weights.values[place] < 0)
        guards = having(formula, costly_truth, program.predicates)
        unknown = self.atoms.variables
        return all(any(atom.predicate in unknown for atom in guard) for guard in guards)

    def _place_of(self, plan: Plan) -> int:
        return self.builder.weights.only_place(plan.number)

    def _entries_with(self, plan: Plan, rows: joins.Sampled) -> float:
        """Ground the sample on the side, to see what the whole would take."""
        entries = float(self.builder.entries)
        for sample in rows.sample:
            weights = WeightFinder(self.atoms, empty_index(self.atoms.program))
            trial = NetworkBuilder(self.atoms, weights, self.builder.deadline)
            if sample.size:
                trial.add(plan, sample)
            entries += trial.entries * sample.stands_for
        return entries

    def _check_size(self, formula: Formula, size: int, entries: float) -> None:
        limits = limits_of(self.atoms.batch)
        if size > limits.rows or entries > limits.entries:
            raise TooLargeError(
                f"{formula} has about {size:,} groundings, which is too many: a network holds "
                f"{limits.entries:,} entries (this one would need {entries:,.0f}), "
                f"from joins of {limits.rows:,} rows at most",
                formula.at,
            )
