"""From labelled documents to a model."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

import mln
from temporal.document import Document, Link, Scores
from temporal.facts import KNOWN_FACTS, Analysis
from temporal.languages.language import ENGLISH, language_named
from temporal.links import storage
from temporal.links.calibration import developed
from temporal.links.evidence import EvidenceBuilder, add_answers
from temporal.links.formulas import STACKED, load_formulas
from temporal.links.idle import warn_of_idle_formulas, warn_of_lost_labels
from temporal.links.likelihood import fit_by_likelihood, suits_likelihood
from temporal.links.model import Model
from temporal.links.questions import NO_QUESTION
from temporal.links.scorers import Scorer
from temporal.links.stacking.training import is_stacked, train_stacked
from temporal.neural.student.trained import Student
from temporal.support.progress import with_progress

# Chosen by cross-validation on TempEval-2 and TimeBank-Dense.
EPOCHS = 15
_RATE = 0.04
_RATE_WITH_STUDENT = 0.01
_RATE_WITH_SCORES = 0.0003  # the scores already know most of what the other formulas could learn
_KNOWN_SHARE = 0.6  # of the links in a document's second copy: see `worlds`
_EPOCHS_WITH_COPIES = 10

OWN_SCORES = f"{STACKED} makes its own scores, so it takes no others and no encoder"


def train(
    documents: Sequence[Document],
    formulas: mln.PathLike | mln.Program = "document",
    *,
    language: str = ENGLISH.code,
    spacy: str | None = None,
    scores: Sequence[Scores] | None = None,
    development: Sequence[Document] = (),
    epochs: int | None = None,
    rate: float | None = None,
    seed: int = 0,
) -> Model:
    """Learn the formulas' weights. Unlabelled links take part, but teach nothing.

    `language` is the documents' own, as a code such as "es"; a document in another is refused.
    `scores`, one for each document, must come from a classifier that was not trained on that
    document, or they will be trusted too far. Accuracy on `development` is logged, and the links'
    confidences are calibrated on it. The formulas "mirza-tonelli" have classifiers to fit instead,
    which need no epochs, rate or seed. Formulas of the shape of "dense" are learned by likelihood,
    unless `scores`, `epochs` or `rate` asks for the perceptron.
    """
    builder = builder_for(formulas, language, spacy)
    warn_of_lost_labels([*documents, *development], builder.labels)
    if is_stacked(builder.program):
        if scores is not None:
            raise mln.Error(OWN_SCORES)
        return train_stacked(builder, documents, development)
    if scores is not None and development:
        raise mln.Error("development documents have no scores; use calibrate() with theirs")
    if scores is not None and (isinstance(scores, Mapping) or len(scores) != len(documents)):
        raise mln.Error(f"give a list of scores, one for each of the {len(documents)} documents")

    if scores is not None:
        rate = rate or default_rate(documents, _RATE_WITH_SCORES)
    return train_with(
        builder, documents, scores, development=development, epochs=epochs, rate=rate, seed=seed
    )


def builder_for(
    formulas: mln.PathLike | mln.Program, language: str, spacy: str | None
) -> EvidenceBuilder:
    program = formulas if isinstance(formulas, mln.Program) else load_formulas(formulas)
    builder = EvidenceBuilder(program, spacy, language_named(language))
    if Student.fact in builder.used:
        return replace(builder, scorer=_shipped_student(builder))
    return builder


def train_with(
    builder: EvidenceBuilder,
    documents: Sequence[Document],
    scores: Sequence[Scores] | None = None,
    *,
    development: Sequence[Document] = (),
    epochs: int | None = None,
    rate: float | None = None,
    seed: int = 0,
) -> Model:
    """Like `train`, once the program has its language, its pipeline and any student."""
    taught = worlds(builder, documents, scores, seed=seed)
    asks_for_perceptron = bool(epochs or rate)
    if not asks_for_perceptron and suits_likelihood(builder):
        program = fit_by_likelihood(builder, taught, _mean_links(documents))
    else:
        default_epochs = _EPOCHS_WITH_COPIES if builder.used & KNOWN_FACTS else EPOCHS
        base_rate = _RATE_WITH_STUDENT if builder.scorer else _RATE
        program = fit(
            builder,
            taught,
            rate=rate or default_rate(documents, base_rate),
            epochs=epochs or default_epochs,
            seed=seed,
            development=worlds(builder, development),
        )
    warn_of_idle_formulas(program, taught)

    model = Model(program, builder.pipeline, language=builder.language.code, scorer=builder.scorer)
    return developed(model, development)


def _shipped_student(builder: EvidenceBuilder) -> Scorer | None:
    """The one with these labels. The new model keeps its own copy."""
    if builder.language is not ENGLISH:
        raise mln.Error(f"{Student.fact} is for English only, since the student learned no other")
    for name in ("dense", "document"):
        model = storage.load_model(name)
        if set(model.labels) == set(builder.labels):
            return model.scorer
    raise mln.Error(f"{Student.fact} needs the labels of TimeBank-Dense or of TempEval-2")


def fit(
    builder: EvidenceBuilder,
    taught: Sequence[mln.Evidence],
    *,
    rate: float,
    epochs: int = EPOCHS,
    seed: int = 0,
    development: Sequence[mln.Evidence] = (),
) -> mln.Program:
    learned = mln.learn(
        builder.program,
        taught,
        builder.query,
        epochs=epochs,
        rate=rate,
        max_step=math.inf,  # the rates above were chosen for whole steps
        seed=seed,
        development=development,
    )
    return storage.rounded(learned)


def default_rate(documents: Sequence[Document], base: float = _RATE) -> float:
    """A step adds up all the mistakes in a document, so longer documents get a lower rate."""
    return base / math.sqrt(_mean_links(documents))


def _mean_links(documents: Sequence[Document]) -> float:
    return max(sum(len(document.links) for document in documents) / max(len(documents), 1), 1)


def worlds(
    builder: EvidenceBuilder,
    documents: Sequence[Document],
    scores: Sequence[Scores] | None = None,
    *,
    seed: int | None = None,
) -> list[mln.Evidence]:
    """Each document's facts together with its answers.

    With a seed, and formulas that use known links, each document comes a second time, with a random
    share of its links known and only the others to decide.
    """
    shares = [0.0]
    if seed is not None and builder.used & KNOWN_FACTS:
        shares.append(_KNOWN_SHARE)
    chance = random.Random(seed)
    result = []
    for number, gold in enumerate(with_progress(documents, "reading facts", total=len(documents))):
        analysis = builder.analyse(gold)
        given = scores[number] if scores else None
        scores_by_fact = builder.scores_by_fact(gold.unlabelled(), analysis, given)
        for share in shares:
            links = _partly_known(gold.links, share, chance)
            result.append(_world(builder, gold, links, analysis, scores_by_fact))
    return result


def _partly_known(links: Sequence[Link], share: float, chance: random.Random) -> list[Link]:
    return [link if chance.random() < share else link.unlabelled() for link in links]


def _world(
    builder: EvidenceBuilder,
    gold: Document,
    links: Sequence[Link],
    analysis: Analysis,
    scores_by_fact: Mapping[str, Scores],
) -> mln.Evidence:
    """The labelled `links` are only facts. The others are to be decided, as `gold` has them."""
    questions = builder.ask(replace(gold, links=links), analysis)
    evidence = builder.build(questions, analysis, scores_by_fact, only=questions.unlabelled)
    answers = []
    for place, number in enumerate(questions.of_link.tolist()):
        label = gold.links[place].relation
        if label and number != NO_QUESTION and questions.unlabelled[number]:
            answers.append((place, label))
    add_answers(evidence, questions, answers)
    return evidence
