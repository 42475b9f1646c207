"""The encoder alone and under the joint model, on TimeBank-Dense, MATRES and TempEval-2.

TempEval-2 starts from MATRES's adapters, which have not seen its test documents. A seed takes about
an hour on one core. Checkpoints are kept, so a run can go on later.
"""

import argparse
import itertools
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import corpora
import harness
import tempeval2

import temporal
from temporal import Document, Evaluation, Model
from temporal.links import storage

BASE = "FacebookAI/roberta-base"
SPLITS = {"matres": corpora.matres, "dense": corpora.timebank_dense, "tempeval2": corpora.tempeval2}
_EPOCHS_AFTER_MATRES = 2


def tuned(
    name: str,
    data: Path,
    seed: int,
    checkpoints: Path,
    start: Model | None = None,
    base: str = BASE,
) -> Model:
    split = SPLITS[name](data)
    checkpoints.mkdir(exist_ok=True)
    return temporal.train_with_encoder(
        split.training,
        "document" if name == "tempeval2" else name,
        base,
        development=split.development,
        epochs=_EPOCHS_AFTER_MATRES if start else None,
        seed=seed,
        checkpoint=checkpoints / f"{name}-{seed}.checkpoint",
        start=start,
    )


def predictions(model: Model, test: Sequence[Document]) -> dict[str, list[Document]]:
    scores = [model.encoder.scores(document) for document in test]
    return {
        "encoder alone": list(map(temporal.label_by_scores, test, scores)),
        "joint": list(model.label_all(test, relabel=True, scores=scores)),
    }


def table(
    report: harness.Report,
    title: str,
    gold: Sequence[Document],
    runs: Sequence[dict],
    measures: dict[str, Callable[[Evaluation], float]],
) -> None:
    rows = []
    for name in runs[0]:
        scores = [temporal.score(gold, run[name]) for run in runs]
        figures = [harness.spread(list(map(measure, scores))) for measure in measures.values()]
        contradictory = ", ".join(str(score.contradictory) for score in scores)
        rows.append((name, *figures, contradictory))
    report.table(title, ("", *measures, "contradictory"), rows)


def accuracies(*kinds: str) -> dict[str, Callable[[Evaluation], float]]:
    def on_kind(kind: str, score: Evaluation) -> float:
        return score.by_kind[kind].accuracy

    by_kind = {kind: partial(on_kind, kind) for kind in kinds}
    return {**by_kind, "all": lambda score: score.accuracy}


def gain_from_windows(report: harness.Report, sample: Document) -> None:
    """Beside the same encoder with a pass for each pair, batched by length too."""
    from temporal.neural.encoder import Encoder  # noqa: PLC0415 - it imports torch
    from temporal.neural.windows import Window, windows  # noqa: PLC0415

    model = temporal.load_model("accurate")
    encoder = Encoder(BASE, model.labels, model.encoder.adapters)
    single = [
        Window(window.ids, [pair])
        for window in windows(sample, encoder.tokenizer, longest=0)
        for pair in window.pairs
    ]
    model.label(sample, relabel=True)  # this loads its encoder
    ours, _ = harness.timed(lambda: model.label(sample, relabel=True), 3)
    theirs, _ = harness.timed(lambda: encoder.score_windows(single))
    report.figures(speedup_over_a_pass_for_each_pair=theirs / ours)


def shipped_row(name: str, data: Path, test: Sequence[Document]) -> tuple:
    model = temporal.load_model(name)
    seconds, labelled = harness.timed(lambda: list(model.label_all(test, relabel=True)))
    score = temporal.score(test, labelled)
    longest = max(test, key=lambda document: len(document.text))
    source = data / f"tempeval3/TBAQ-cleaned/TimeBank/{longest.name}.tml"
    with tempfile.TemporaryDirectory() as folder:
        command = ("label", source, "--relabel", "--model", name, "-o", Path(folder, "out.tml"))
        peak = harness.process("-m", "temporal", *command).megabytes
    rate = len(score.answers) / seconds
    size = storage.shipped(name).stat().st_size / 1e6
    return name, score.accuracy, score.by_kind["E-E"].accuracy, round(rate), round(peak), size


def speed(report: harness.Report, data: Path, test: Sequence[Document]) -> None:
    gain_from_windows(report, min(test, key=lambda document: len(document.links)))
    header = ("", "all", "E-E", "links a second", "peak MB", "file MB")
    rows = [shipped_row(name, data, test) for name in ("dense", "accurate")]
    report.table("The shipped models on TimeBank-Dense", header, rows)


def tempeval2_tables(report: harness.Report, data: Path, models: Iterable[Model]) -> None:
    key = corpora.tempeval2(data).test
    runs = [predictions(model, key) for model in models]
    table(report, "TempEval-2, the 20 test documents", key, runs, accuracies(*"CDEF"))
    asked = corpora.tempeval2_participants(data)
    runs = [{name: tempeval2.only(some, asked) for name, some in run.items()} for run in runs]
    table(report, "TempEval-2, the participants' 11 documents", key, runs, accuracies(*"CDEF"))


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    data = arguments.data
    parts = set(arguments.parts)
    seeds = range(arguments.seeds)

    def tune(name: str, seed: int, start: Model | None = None) -> Model:
        return tuned(name, data, seed, arguments.checkpoints, start, arguments.encoder)

    on_matres = []
    if parts & {"matres", "tempeval2"}:
        on_matres = [tune("matres", seed) for seed in seeds[: arguments.matres_seeds]]
    if "matres" in parts:
        test = corpora.matres(data).test
        runs = [predictions(model, test) for model in on_matres]
        table(report, "MATRES", test, runs, {"F1": lambda score: score.without_vague.f1})
    if "dense" in parts:
        test = corpora.timebank_dense(data).test
        runs = [predictions(tune("dense", seed), test) for seed in seeds]
        table(report, "TimeBank-Dense", test, runs, accuracies("E-D", "E-T", "E-E"))
    if "tempeval2" in parts:
        starts = zip(seeds, itertools.cycle(on_matres))
        tempeval2_tables(report, data, (tune("tempeval2", seed, start) for seed, start in starts))
    if "speed" in parts:
        speed(report, data, corpora.timebank_dense(data).test)


def options(parser: argparse.ArgumentParser) -> None:
    parts = ["matres", "dense", "tempeval2", "speed"]
    parser.add_argument("--encoder", default=BASE)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument(
        "--matres-seeds", type=int, help="fewer of these slow runs; the others share them"
    )
    parser.add_argument("--checkpoints", type=Path, default=Path("checkpoints"), metavar="DIR")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)


if __name__ == "__main__":
    harness.main(run, __doc__, options)
