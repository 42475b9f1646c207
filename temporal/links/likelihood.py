"""Learning formulas for pairs by likelihood.

A densely labelled corpus has few documents with many links each. The perceptron takes one large
step for each, and ends less accurate than the exact optimum of a penalised likelihood. That is out
of reach for the rules of composition, which tie all links together, so they keep their written
weights. The other formulas are then a logistic regression.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import mln
from temporal.links import storage
from temporal.links.evidence import EvidenceBuilder

# The more links a document has, the more of them repeat one event's facts.
_PENALTY_FOR_EACH_LINK = 0.1  # chosen by cross-validation on TimeBank-Dense
_ITERATIONS = 40


def suits_likelihood(builder: EvidenceBuilder) -> bool:
    """The program decides only pairs, and each formula that has weights to learn is on one link."""
    if [predicate.scope for predicate in builder.hidden] != ["pair"]:
        return False
    joint = _joint_formulas(builder)
    return len(joint) < len(builder.program.formulas) and all(map(_is_weighted_composition, joint))


def fit_by_likelihood(
    builder: EvidenceBuilder, taught: Sequence[mln.Evidence], mean_links: float
) -> mln.Program:
    program = builder.program
    joint = _joint_formulas(builder)
    local = tuple(formula for formula in program.formulas if formula not in joint)
    learned = mln.learn(
        replace(program, formulas=local),
        taught,
        builder.query,
        method="likelihood",
        l2=_PENALTY_FOR_EACH_LINK * mean_links,
        epochs=_ITERATIONS,
    )
    local_weights = iter(mln.weights_to_data(learned))
    weights = [
        written_weight(formula) if formula in joint else next(local_weights)
        for formula in program.formulas
    ]
    return replace(storage.rounded(mln.with_weights(program, weights)), idle=learned.idle)


def written_weight(formula: mln.Formula) -> dict[str, Any]:
    """The one weight that stands before a formula, as `mln.with_weights` takes it."""
    return {"dimension": 1, "keys": [[]], "values": [[formula.stated]], "closed": []}


def _joint_formulas(builder: EvidenceBuilder) -> list[mln.Formula]:
    """Those that tie links together."""
    (name,) = builder.query
    hidden = builder.program.predicates[name]
    return [formula for formula in builder.program.formulas if not formula.is_local(hidden)]


def _is_weighted_composition(formula: mln.Formula) -> bool:
    has_one_weight = isinstance(formula.stated, int | float) and not formula.plus
    return has_one_weight and "composes" in formula.predicates
