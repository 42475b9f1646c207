"""From labelled documents to a model whose formulas weigh a fine-tuned encoder's scores."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import mln
from temporal.document import Document
from temporal.languages.language import ENGLISH
from temporal.links import storage
from temporal.links.calibration import calibrate, share_right
from temporal.links.evidence import EvidenceBuilder
from temporal.links.idle import warn_of_lost_labels
from temporal.links.model import Model
from temporal.links.scores import SCORE
from temporal.links.stacking.training import is_stacked
from temporal.links.training import OWN_SCORES, builder_for, train_with
from temporal.neural.lessons import Course
from temporal.neural.link_scores import LinkScores
from temporal.neural.tuned import TunedEncoder, require_neural

_HELD_OUT_SHARE = 0.15  # of the documents, which an encoder does not see
_MOST_HELD_OUT = 30
_SCORE_WEIGHTS = (2.0, 1.0, 4.0, 0.5, 8.0, 0.25)  # of those that tie, the first is taken


def train_with_encoder(
    documents: Sequence[Document],
    formulas: mln.PathLike | mln.Program,
    encoder: str,
    *,
    language: str = ENGLISH.code,
    spacy: str | None = None,
    development: Sequence[Document] = (),
    epochs: int | None = None,
    seed: int = 0,
    checkpoint: mln.PathLike | None = None,
    start: Model | None = None,
) -> Model:
    """Fine-tune an encoder, and weigh its scores against the formulas on documents that it did
    not see.

    Those are `development`, or else some that are held out at random. `checkpoint` is a file that
    is written after each epoch, and that the same run goes on from. With `start`, tuning begins
    from that model's adapters; none of its training documents may be scored afterwards.
    """
    require_neural()
    from temporal.neural.tuning import Recipe, fine_tune  # noqa: PLC0415 - it imports torch

    builder = builder_for(formulas, language, spacy)
    if is_stacked(builder.program):
        raise mln.Error(OWN_SCORES)
    if SCORE not in builder.used:
        raise mln.Error("an encoder gives scores, but no formula is scaled by score(a, b, r)")
    for document in (*documents, *development):  # now, since tuning takes long
        builder.check_language(document)
    warn_of_lost_labels([*documents, *development], builder.labels)
    if not development:
        documents, development = hold_out(documents, seed)
    if start and not start.encoder:
        raise mln.Error("the model to start from has no encoder")

    (tuned,) = fine_tune(
        encoder,
        [Course(builder.labels, documents, development)],
        Recipe(epochs),
        language=builder.language,
        seed=seed,
        checkpoint=Path(checkpoint) if checkpoint else None,
        start=start.encoder if start else None,
    )
    return model_over(tuned, builder, documents, development, seed=seed)


def model_over(
    encoder: TunedEncoder,
    builder: EvidenceBuilder,
    seen: Sequence[Document],
    unseen: Sequence[Document],
    *,
    weights: Sequence[float] = _SCORE_WEIGHTS,
    seed: int = 0,
) -> Model:
    """The formulas learn apart from the encoder, so that their mistakes are not the same.

    Documents that neither has seen choose among the scores' `weights`, and give the confidences.
    """
    scores = [encoder.scores(document, builder.analyse(document)) for document in unseen]
    trial = _without_scores(builder, seen, seed)

    def accuracy(weight: float) -> float:
        return share_right(_with_score_weight(trial, weight), unseen, scores)

    best = max(weights, key=accuracy)
    trial = _with_score_weight(trial, best)
    calibration = calibrate((trial, gold, its) for gold, its in zip(unseen, scores, strict=True))
    model = _with_score_weight(_without_scores(builder, [*seen, *unseen], seed), best)
    return replace(model, encoder=encoder, calibration=calibration)


def _without_scores(builder: EvidenceBuilder, documents: Sequence[Document], seed: int) -> Model:
    """The scores are all equal, so their formulas' weights keep the start that they get here."""
    formulas = [
        replace(formula, stated=1.0) if SCORE in formula.predicates else formula
        for formula in builder.program.formulas
    ]
    builder = replace(builder, program=replace(builder.program, formulas=tuple(formulas)))
    labels = builder.labels
    equal = [LinkScores(one, labels, -np.ones((len(one.links), len(labels)))) for one in documents]
    return train_with(builder, documents, equal, seed=seed)


def _with_score_weight(model: Model, weight: float) -> Model:
    """The scores keep the weight 1, and what was learned is divided.

    So a weight that learning keeps, such as `@2`, adds 2 to its label's log-probability.
    """
    entries = mln.weights_to_data(model.program)
    for formula, entry in zip(model.program.formulas, entries, strict=True):
        if SCORE in formula.predicates:
            entry["values"] = np.ones(np.shape(entry["values"]))
        else:
            entry["values"] = np.divide(entry["values"], weight)
    return replace(model, program=storage.rounded(mln.with_weights(model.program, entries)))


def hold_out(documents: Sequence[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """Documents for the encoder, and others for the formulas. Those of one name stay together."""
    labelled = [d for d in documents if any(link.relation for link in d.links)]
    names = sorted({document.name for document in labelled})
    if len(names) < 2:
        raise mln.Error(
            "an encoder needs labelled documents of two names at least: some are held out"
        )
    count = min(max(1, round(_HELD_OUT_SHARE * len(names))), _MOST_HELD_OUT)
    held_names = set(random.Random(seed).sample(names, count))
    seen = [document for document in documents if document.name not in held_names]
    held = [document for document in documents if document.name in held_names]
    return seen, held
