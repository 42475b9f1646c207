"""Learning the shipped formulas for pairs by likelihood.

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
from temporal.links.formulas import is_shipped

# The more links a document has, the more of them repeat one event's facts.
_PENALTY_FOR_EACH_LINK = 0.1  # chosen by cross-validation on TimeBank-Dense
_ITERATIONS = 40


def has_only_pair_formulas(builder: EvidenceBuilder) -> bool:
    """A user's own formulas may tie links together in ways that likelihood cannot take."""
    decides_pairs = [predicate.scope for predicate in builder.hidden] == ["pair"]
    return decides_pairs and all(map(is_shipped, builder.program.formulas))


def fit_by_likelihood(
    builder: EvidenceBuilder,
    answered: Sequence[mln.Evidence],
    mean_links: float,
    development: Sequence[mln.Evidence] = (),
) -> mln.Program:
    program = builder.program
    local = tuple(formula for formula in program.formulas if not _is_composition(formula))
    learned = mln.learn(
        replace(program, formulas=local),
        answered,
        builder.query,
        method="likelihood",
        l2=_PENALTY_FOR_EACH_LINK * mean_links,
        epochs=_ITERATIONS,
        development=development,
    )
    local_weights = iter(mln.weights_to_data(learned))
    weights = [
        written_weight(formula) if _is_composition(formula) else next(local_weights)
        for formula in program.formulas
    ]
    return storage.rounded(mln.with_weights(program, weights))


def written_weight(formula: mln.Formula) -> dict[str, Any]:
    """The one weight that stands before a formula, as `mln.with_weights` takes it."""
    return {"dimension": 1, "keys": [[]], "values": [[formula.stated]], "closed": []}


def _is_composition(formula: mln.Formula) -> bool:
    return "composes" in formula.predicates
