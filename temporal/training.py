"""From labelled documents to a model."""

import logging
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

import mln
from temporal import relations
from temporal.document import Document
from temporal.evidence import Reader, Scores, load_formulas
from temporal.model import Model, TunedEncoder, require_neural

log = logging.getLogger("temporal")

# Chosen by cross-validation on TempEval-2 and TimeBank-Dense.
EPOCHS, RATE = 10, 0.01
RATE_WITH_SCORES = 0.001  # the scores already know most of what the other formulas could learn
_HELD_OUT = 0.15, 30  # the share of the documents that an encoder does not see, and the most


def train(
    documents: Sequence[Document],
    formulas: mln.PathLike | mln.Program = "document",
    *,
    spacy: str | None = None,
    scores: Sequence[Scores] | None = None,
    development: Sequence[Document] = (),
    epochs: int = EPOCHS,
    rate: float | None = None,
    seed: int = 0,
) -> Model:
    """Learn the formulas' weights. Unlabelled links take part, but teach nothing.

    `scores`, one for each document, must come from a classifier that was not trained on that
    document, or they will be trusted too far. Accuracy on `development` is logged, and the links'
    confidences are calibrated on it.
    """
    reader = Reader(formulas if isinstance(formulas, mln.Program) else load_formulas(formulas), spacy)
    if scores is not None and development:
        raise mln.Error("development documents have no scores; use calibrate() with theirs")
    program = mln.learn(
        reader.program,
        worlds(reader, documents, scores),
        reader.labels,
        epochs=epochs,
        rate=rate if rate is not None else RATE if scores is None else RATE_WITH_SCORES,
        seed=seed,
        development=worlds(reader, development),
    )
    model = Model(program, spacy)
    return replace(model, calibration=calibrate((model, d, None) for d in development)) if development else model


def train_with_encoder(
    documents: Sequence[Document],
    formulas: mln.PathLike | mln.Program,
    encoder: str,
    *,
    spacy: str | None = None,
    development: Sequence[Document] = (),
    epochs: int | None = None,
    seed: int = 0,
    checkpoint: mln.PathLike | None = None,
) -> Model:
    """Fine-tune an encoder, then learn the formulas' weights on documents that it did not see.

    Those are `development`, or else some that are held out at random. `checkpoint` is a file that
    is written after each epoch, and that the same run goes on from.
    """
    require_neural()
    from temporal.neural.tuning import fine_tune  # noqa: PLC0415 - nothing else may import torch

    reader = Reader(formulas if isinstance(formulas, mln.Program) else load_formulas(formulas), spacy)
    if "score" not in reader.used:
        raise mln.Error("an encoder gives scores, but no formula is scaled by score(a, b, r)")
    if not development:
        documents, development = hold_out(documents, seed)
    path = Path(checkpoint) if checkpoint else None
    tuned = fine_tune(encoder, reader.all_labels, documents, development, epochs=epochs, seed=seed, checkpoint=path)
    scores = list(map(tuned.scores, development))
    model = train(development, reader.program, spacy=spacy, scores=scores, seed=seed)
    return replace(
        model,
        encoder=TunedEncoder(str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder, tuned.adapters(), model.labels),
        calibration=calibrate((model, *pair) for pair in zip(development, scores, strict=True)),
    )


def hold_out(documents: Sequence[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """Documents for the encoder, and others for the formulas. Those of one name stay together."""
    names = sorted({d.name for d in documents if any(link.relation for link in d.links)})
    if len(names) < 2:
        raise mln.Error("an encoder needs labelled documents of two names at least: some are held out")
    count = min(max(1, round(_HELD_OUT[0] * len(names))), _HELD_OUT[1])
    held = set(random.Random(seed).sample(names, count))
    return [d for d in documents if d.name not in held], [d for d in documents if d.name in held]


def worlds(reader: Reader, documents: Sequence[Document], scores: Sequence[Scores] | None = None) -> list[mln.Evidence]:
    """Each document's facts together with its answers."""
    result = []
    for number, document in enumerate(tqdm(documents, "reading facts", leave=False, disable=None, delay=2)):
        reading = reader.read(document, scores[number] if scores else None)
        result.append(reader.answered(reading, zip(document.links, reading.questions, strict=True)))
    return result


def calibrate(cases: Iterable[tuple[Model, Document, Scores | None]]) -> tuple[float, float] | None:
    """Platt's scaling, from a link's margin to its chance of being right.

    Each case is a model with a labelled document that it was not trained on, and its scores.
    """
    from sklearn.linear_model import LogisticRegression  # noqa: PLC0415 - slow to import

    margins, right = [], []
    for model, gold, scores in cases:
        decoding = model.decode(gold.unlabelled(), scores=scores)
        for link, answer, question in zip(gold.links, decoding.document.links, decoding.reading.questions, strict=True):
            if link.relation and question and (margin := decoding.margin(question)) is not None:
                margins.append(margin)
                right.append(answer.relation == relations.coarsen(link.relation, model.labels))
    if len(set(right)) < 2:
        return None
    fitted = LogisticRegression().fit(np.array(margins)[:, None], right)
    return float(fitted.coef_[0, 0]), float(fitted.intercept_[0])
