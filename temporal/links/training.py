"""From labelled documents to a model."""

import logging
import math
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

import mln
from temporal.algebra import relations
from temporal.document import Document, Scores
from temporal.facts import KNOWN_FACTS, Analysis
from temporal.links import storage
from temporal.links.evidence import Reader, load_formulas
from temporal.links.idle import warn_of_idle_formulas
from temporal.links.model import Model, TunedEncoder, require_neural

log = logging.getLogger("temporal")

# Chosen by cross-validation on TempEval-2 and TimeBank-Dense. A step adds up all the mistakes in
# a document, so the rate is divided by the square root of the documents' mean number of links.
EPOCHS, _RATE = 15, 0.04
_RATE_WITH_SCORES = 0.0003  # the scores already know most of what the other formulas could learn
_KNOWN_SHARES, _EPOCHS_WITH_COPIES = (0.6,), 10  # see `worlds`
_HELD_OUT = 0.15, 30  # the share of the documents that an encoder does not see, and the most


def train(
    documents: Sequence[Document],
    formulas: mln.PathLike | mln.Program = "document",
    *,
    spacy: str | None = None,
    scores: Sequence[Scores] | None = None,
    development: Sequence[Document] = (),
    epochs: int | None = None,
    rate: float | None = None,
    seed: int = 0,
) -> Model:
    """Learn the formulas' weights. Unlabelled links take part, but teach nothing.

    `scores`, one for each document, must come from a classifier that was not trained on that
    document, or they will be trusted too far. Accuracy on `development` is logged, and the links'
    confidences are calibrated on it.
    """
    reader = Reader(
        formulas if isinstance(formulas, mln.Program) else load_formulas(formulas), spacy
    )
    if scores is not None and development:
        raise mln.Error("development documents have no scores; use calibrate() with theirs")
    if scores is not None and (isinstance(scores, Mapping) or len(scores) != len(documents)):
        raise mln.Error(f"give a list of scores, one for each of the {len(documents)} documents")
    answered = worlds(reader, documents, scores, seed=seed)
    program = fit(
        reader,
        answered,
        rate=rate or default_rate(documents, scored=scores is not None),
        epochs=epochs or (_EPOCHS_WITH_COPIES if reader.used & KNOWN_FACTS else EPOCHS),
        seed=seed,
        development=worlds(reader, development),
    )
    warn_of_idle_formulas(program, answered)
    model = Model(program, spacy)
    return (
        replace(model, calibration=calibrate((model, d, None) for d in development))
        if development
        else model
    )


def fit(
    reader: Reader,
    answered: Sequence[mln.Evidence],
    *,
    rate: float,
    epochs: int = EPOCHS,
    seed: int = 0,
    development: Sequence[mln.Evidence] = (),
) -> mln.Program:
    learned = mln.learn(
        reader.program,
        answered,
        reader.labels,
        epochs=epochs,
        rate=rate,
        max_step=math.inf,  # the rates above were chosen for whole steps
        seed=seed,
        development=development,
    )
    return storage.rounded(learned)


def default_rate(documents: Sequence[Document], *, scored: bool = False) -> float:
    links = sum(len(document.links) for document in documents) / max(len(documents), 1)
    return (_RATE_WITH_SCORES if scored else _RATE) / math.sqrt(max(links, 1))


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
    start: Model | None = None,
) -> Model:
    """Fine-tune an encoder, then learn the formulas' weights on documents that it did not see.

    Those are `development`, or else some that are held out at random. `checkpoint` is a file that
    is written after each epoch, and that the same run goes on from. With `start`, tuning begins
    from that model's adapters; none of its training documents may be scored afterwards.
    """
    require_neural()
    from temporal.neural.tuning import fine_tune  # noqa: PLC0415 - nothing else may import torch

    reader = Reader(
        formulas if isinstance(formulas, mln.Program) else load_formulas(formulas), spacy
    )
    if "score" not in reader.used:
        raise mln.Error("an encoder gives scores, but no formula is scaled by score(a, b, r)")
    if not development:
        documents, development = hold_out(documents, seed)
    if start and not start.encoder:
        raise mln.Error("the model to start from has no encoder")
    adapters = start.encoder.adapters if start and start.encoder else None
    path = Path(checkpoint) if checkpoint else None
    tuned = fine_tune(
        encoder,
        reader.all_labels,
        documents,
        development,
        epochs=epochs,
        seed=seed,
        checkpoint=path,
        start=adapters,
    )
    scores = list(map(tuned.scores, development))
    model = train(development, reader.program, spacy=spacy, scores=scores, seed=seed)
    return replace(
        model,
        encoder=TunedEncoder(
            str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder,
            tuned.adapters(),
            model.labels,
            tuned.pin,
        ),
        calibration=calibrate((model, *pair) for pair in zip(development, scores, strict=True)),
    )


def hold_out(documents: Sequence[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """Documents for the encoder, and others for the formulas. Those of one name stay together."""
    names = sorted({d.name for d in documents if any(link.relation for link in d.links)})
    if len(names) < 2:
        raise mln.Error(
            "an encoder needs labelled documents of two names at least: some are held out"
        )
    count = min(max(1, round(_HELD_OUT[0] * len(names))), _HELD_OUT[1])
    held = set(random.Random(seed).sample(names, count))
    return [d for d in documents if d.name not in held], [d for d in documents if d.name in held]


def worlds(
    reader: Reader,
    documents: Sequence[Document],
    scores: Sequence[Scores] | None = None,
    *,
    seed: int | None = None,
) -> list[mln.Evidence]:
    """Each document's facts together with its answers.

    With a seed, and formulas that use known links, each document also comes with a random share of
    its links known and only the others to decide.
    """
    result, chance = [], random.Random(seed)
    for number, gold in enumerate(
        tqdm(documents, "reading facts", leave=False, disable=None, delay=2)
    ):
        analysis = Analysis.of(gold, reader.pipeline)
        for share in (
            0,
            *(_KNOWN_SHARES if seed is not None and reader.used & KNOWN_FACTS else ()),
        ):
            links = [
                link if chance.random() < share else replace(link, relation=None)
                for link in gold.links
            ]
            document = replace(gold, links=links)
            reading = reader.read(
                document, scores[number] if scores else None, analysis, only_open=True
            )
            hidden = {
                question
                for link, question in zip(links, reading.questions, strict=True)
                if not link.relation
            }
            answers = (
                pair
                for pair in zip(gold.links, reading.questions, strict=True)
                if pair[1] in hidden
            )
            result.append(reader.answered(reading, answers))
    return result


def calibrate(cases: Iterable[tuple[Model, Document, Scores | None]]) -> tuple[float, float] | None:
    """Platt's scaling, from a link's margin to its chance of being right.

    Each case is a model with a labelled document that it was not trained on, and its scores.
    """
    from sklearn.linear_model import LogisticRegression  # noqa: PLC0415 - slow to import

    margins, right = [], []
    for model, gold, scores in cases:
        decoding = model.decode(gold.unlabelled(), scores=scores)
        for link, answer, question in zip(
            gold.links, decoding.document.links, decoding.reading.questions, strict=True
        ):
            if link.relation and question and (margin := decoding.margin(question)) is not None:
                margins.append(margin)
                right.append(answer.relation == relations.coarsen(link.relation, model.labels))
    if len(set(right)) < 2:
        return None
    fitted = LogisticRegression().fit(np.array(margins)[:, None], right)
    return float(fitted.coef_[0, 0]), float(fitted.intercept_[0])
