"""The table that `tempeval2.py` prints for each of Spanish, Italian and Chinese."""

import statistics
from collections.abc import Iterator, Sequence

import corpora
import harness
import regression_peer
from experiments import MODELS, Experiment, majority

import temporal
from temporal import Evaluation
from temporal.languages.language import language_named

ENCODER = "FacebookAI/xlm-roberta-base"
ENCODER_SEEDS = 3

Row = tuple[object, ...]


def table(
    report: harness.Report, split: corpora.Split, language: str, *, with_encoder: bool
) -> None:
    """All figures but CV are on `key/`. Our models' answers are consistent."""
    baseline = majority(split, split.test)
    held_out, labelled = regression_peer.label(split)
    peer = temporal.score(split.test, labelled)
    peer_held_out = temporal.score(split.training, held_out)
    rows = [
        _row("majority", [baseline], "", ""),
        _row("logistic regression", [peer], peer_held_out.accuracy, ""),
        *_formula_rows(split, language, peer),
    ]
    if with_encoder:
        by_seed = [_encoder_score(split, language, seed) for seed in range(ENCODER_SEEDS)]
        rows.append(_row(ENCODER, by_seed, "", harness.p_value(by_seed[0], peer)))
    header = ("", *baseline.by_kind, "all", "CV", "p against the regression", "contradictory")
    report.table(language_named(language).name, header, rows)


def _formula_rows(split: corpora.Split, language: str, peer: Evaluation) -> Iterator[Row]:
    experiment = Experiment(split, None, language)
    for name in MODELS:
        program = temporal.load_formulas(name)
        model = experiment.train(program, split.training)
        score = experiment.test(model, split.test, consistent=True)
        held_out = experiment.cross_validate(experiment.folds(program), consistent=True)
        yield _row(name, [score], held_out.accuracy, harness.p_value(score, peer))


def _encoder_score(split: corpora.Split, language: str, seed: int) -> Evaluation:
    model = temporal.train_with_encoder(
        split.training, "document", ENCODER, language=language, seed=seed
    )
    return temporal.score(split.test, model.label_all(split.test, relabel=True))


def _row(title: str, by_seed: Sequence[Evaluation], held_out: float | str, p: float | str) -> Row:
    """Accuracies are means over the seeds."""
    by_task = [
        statistics.mean(score.by_kind[task].accuracy for score in by_seed)
        for task in by_seed[0].by_kind
    ]
    overall = statistics.mean(score.accuracy for score in by_seed)
    contradictory = max(score.contradictory for score in by_seed)
    return title, *by_task, overall, held_out, p, contradictory
