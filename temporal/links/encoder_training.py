"""From labelled documents to a model whose formulas weigh a fine-tuned encoder's scores."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import mln
from temporal.document import Document
from temporal.languages.language import ENGLISH, language_named
from temporal.links.calibration import calibrate
from temporal.links.evidence import EvidenceBuilder
from temporal.links.model import Model
from temporal.links.scores import SCORE
from temporal.links.stacking.training import is_stacked
from temporal.links.training import OWN_SCORES, as_program, train_with
from temporal.neural.lessons import Course
from temporal.neural.tuned import TunedEncoder, require_neural

_HELD_OUT_SHARE = 0.15  # of the documents, which an encoder does not see
_MOST_HELD_OUT = 30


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
    """Fine-tune an encoder, then learn the formulas' weights on documents that it did not see.

    Those are `development`, or else some that are held out at random. `checkpoint` is a file that
    is written after each epoch, and that the same run goes on from. With `start`, tuning begins
    from that model's adapters; none of its training documents may be scored afterwards.
    """
    require_neural()
    from temporal.neural.tuning import fine_tune  # noqa: PLC0415 - it imports torch

    builder = EvidenceBuilder(as_program(formulas), spacy, language_named(language))
    if is_stacked(builder.program):
        raise mln.Error(OWN_SCORES)
    if SCORE not in builder.used:
        raise mln.Error("an encoder gives scores, but no formula is scaled by score(a, b, r)")
    for document in (*documents, *development):  # now, since tuning takes long
        builder.check_language(document)
    if not development:
        documents, development = hold_out(documents, seed)
    if start and not start.encoder:
        raise mln.Error("the model to start from has no encoder")

    (tuned,) = fine_tune(
        encoder,
        [Course(builder.labels, documents, development)],
        language=builder.language,
        epochs=epochs,
        seed=seed,
        checkpoint=Path(checkpoint) if checkpoint else None,
        start=start.encoder if start else None,
    )
    return model_over(tuned, builder, development, seed=seed)


def model_over(
    encoder: TunedEncoder, builder: EvidenceBuilder, unseen: Sequence[Document], *, seed: int = 0
) -> Model:
    """The formulas' weights and the confidences, from documents that the encoder has not seen."""
    scores = [encoder.scores(document, builder.analyse(document)) for document in unseen]
    model = train_with(builder, unseen, scores, seed=seed)
    cases = [(model, gold, its) for gold, its in zip(unseen, scores, strict=True)]
    return replace(model, encoder=encoder, calibration=calibrate(cases))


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
