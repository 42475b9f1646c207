"""Turning a link's margin into its chance of being right."""

import itertools
import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from temporal.algebra import relations
from temporal.document import Document, Scores
from temporal.links.decoding import Calibration, Decoding
from temporal.links.model import Model
from temporal.links.questions import NO_QUESTION

log = logging.getLogger("temporal")


def calibrate(cases: Iterable[tuple[Model, Document, Scores | None]]) -> Calibration | None:
    """Platt's scaling: a logistic regression from the margin to whether the label is right.

    Each case is a model with a labelled document that it was not trained on, and its scores.
    """
    from sklearn.linear_model import LogisticRegression  # noqa: PLC0415 - slow to import

    margins = []
    is_right = []
    for model, its_cases in itertools.groupby(cases, key=lambda case: case[0]):
        _, golds, scores = zip(*its_cases, strict=True)
        decodings = model.decode_all((gold.unlabelled() for gold in golds), scores=scores)
        for gold, decoding in zip(golds, decodings, strict=True):
            for margin, right in _outcomes(gold, decoding):
                margins.append(margin)
                is_right.append(right)
    if len(set(is_right)) < 2:
        return None
    fitted = LogisticRegression().fit(np.array(margins)[:, None], is_right)
    return float(fitted.coef_[0, 0]), float(fitted.intercept_[0])


def developed(model: Model, development: Sequence[Document]) -> Model:
    """With confidences that fit these documents, if there are any. Its accuracy there is logged."""
    if not development:
        return model
    log.info("development accuracy %.3f, with consistent labels", share_right(model, development))
    return replace(model, calibration=calibrate((model, gold, None) for gold in development))


def share_right(
    model: Model, golds: Sequence[Document], scores: Sequence[Scores] | None = None
) -> float:
    """Of the labelled links that the model decides. Unlike `score`, it needs no distinct names."""
    decodings = model.decode_all((gold.unlabelled() for gold in golds), scores=scores)
    is_right = [
        right
        for gold, decoding in zip(golds, decodings, strict=True)
        for _, right in _outcomes(gold, decoding)
    ]
    return sum(is_right) / max(len(is_right), 1)


def _outcomes(gold: Document, decoding: Decoding) -> Iterator[tuple[float, bool]]:
    """For each gold link that the model decided: its margin, and whether it is right."""
    numbers = decoding.questions.of_link.tolist()
    for link, answer, number in zip(gold.links, decoding.document.links, numbers, strict=True):
        if link.relation and number != NO_QUESTION and not math.isnan(decoding.margins[number]):
            expected = relations.coarsen(link.relation, decoding.instance.labels)
            yield float(decoding.margins[number]), answer.relation == expected
