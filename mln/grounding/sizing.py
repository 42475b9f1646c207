"""What the size of a formula's join decides: tables or gates, now or later, or not at all."""

from mln.grounding import joins
from mln.grounding.building import NetworkBuilder
from mln.grounding.plan import Bundle, Lift, Plan, having
from mln.grounding.weights import WeightFinder, empty_index
from mln.language.program import Formula
from mln.language.weights import ABSENT
from mln.network.atoms import AtomTable
from mln.network.limits import limits_of
from mln.support.errors import TooLargeError

KNOT = 3  # hidden atoms in a formula

_ALWAYS_LAZY = 2_000_000  # groundings
_SMALL_WORLD = 300_000  # entries in one bundle's tables
_SMALL_TRAINING_WORLD = 10_000_000  # the same, where all worlds' gates would be kept at once
_SPARSE_GRAPH = 2  # tables for each variable
_GRAPH = 20  # tables for each variable, up to which a label graph is not left to cutting planes
_NARROW_TABLE = 1024  # entries
_TABLES_SHARE = 2 / 3  # of the limit, past which smaller gates leave room for other formulas
_CAUSES = 4  # groundings for each variable
_FEW_ROWS = 20
_FEW_CLAUSES = 100_000  # which are grounded in a moment


def suits_tables(builder: NetworkBuilder, bundle: Bundle, rows: int, lift: Lift) -> bool:
    """Tables pay where elimination or messages can take them, or where gates would be as large."""
    atoms = builder.atoms
    sites = len(bundle.join.sites)
    lifted = bundle.liftings[0]
    variables = max(len(atoms.sizes), _FEW_ROWS)
    if sites >= 3 and rows > variables:  # a knot, which is better left to cutting planes
        return False
    if sites == 1 or any(some.is_dense for some in bundle.liftings):
        return True
    most_entries = _SMALL_TRAINING_WORLD if lift is Lift.HARD_FORMULAS else _SMALL_WORLD
    is_small = rows * lifted.entries <= most_entries * atoms.batch.size
    if is_small and rows <= _SPARSE_GRAPH * variables:
        return True
    return lift is Lift.SMALL_FORMULAS and _is_label_graph(builder, bundle, rows)


def _is_label_graph(builder: NetworkBuilder, bundle: Bundle, rows: int) -> bool:
    """Whether each row has a narrow table, and its gates would name an atom for each label."""
    atoms = builder.atoms
    entries = bundle.liftings[0].entries
    room = _TABLES_SHARE * limits_of(atoms.batch).entries - builder.entries
    if entries > _NARROW_TABLE or rows > _GRAPH * len(atoms.sizes) or rows * entries > room:
        return False
    atoms_named = sum(some.combinations * len(some.sites) for some in bundle.liftings)
    return bool(atoms_named >= entries ** (1 / len(bundle.join.sites)))


def is_large(atoms: AtomTable, plan: Plan, size: int) -> bool:
    """Groundings of three hidden atoms, as in transitivity, tie the variables into one knot."""
    variables = len(atoms.sizes)
    # Needed atoms came by such groundings, and cutting planes would take a round for each step.
    few = _CAUSES * variables if atoms.partial else variables // 4
    if all(formula.hard for formula in atoms.program.formulas):
        # With no weights, each round of cuts may give a quite different world, so cuts are slow.
        few = max(_GRAPH * variables, _FEW_CLAUSES)
    is_knot = plan.hidden_atoms >= KNOT and size > max(few, _FEW_ROWS)
    return is_knot or size > max(_ALWAYS_LAZY, _GRAPH * variables)


def can_wait(weights: WeightFinder, plan: Plan) -> bool:
    """Whether the formula has one weight, and an answer's true atoms lead to its violations."""
    program = weights.atoms.program
    formula = plan.formula
    if formula.scale or (formula.plus and not formula.hard):
        return False
    costly_truth = False
    if program.weights and not (formula.hard or weights.index.growing):
        place = weights.only_place(plan.number)
        costly_truth = place != ABSENT and bool(program.weights.values[place] < 0)
    guards = having(formula, costly_truth, program.predicates, weights.atoms.sparse)
    unknown = weights.atoms.variables
    return all(any(atom.predicate in unknown for atom in guard) for guard in guards)


def entries_with(builder: NetworkBuilder, plan: Plan, rows: joins.Sampled) -> float:
    """Ground the sample on the side, to see what the whole would take."""
    atoms = builder.atoms
    entries = float(builder.entries)
    for sample in rows.sample:
        weights = WeightFinder(atoms, empty_index(atoms.program))
        trial = NetworkBuilder(atoms, weights, builder.deadline)
        if sample.size:
            trial.add(plan, sample)
        entries += trial.entries * sample.stands_for
    return entries


def check_size(atoms: AtomTable, formula: Formula, size: int, entries: float) -> None:
    limits = limits_of(atoms.batch)
    if size > limits.rows or entries > limits.entries:
        raise TooLargeError(
            f"{formula} has about {size:,} groundings, which is too many: a network holds "
            f"{limits.entries:,} entries (this one would need {entries:,.0f}), "
            f"from joins of {limits.rows:,} rows at most",
            formula.at,
        )
