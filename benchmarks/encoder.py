"""The encoder alone and under the joint model, on TimeBank-Dense, MATRES and TempEval-2.

TempEval-2 starts from MATRES's adapters, which have not seen its test documents. A seed takes about
an hour on one core. Checkpoints are kept, so a run can go on later.
"""

import argparse
import itertools
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import corpora
import harness
import tempeval2

import temporal
from temporal import Document, Evaluation, Model

BASE = "FacebookAI/roberta-base"
_EPOCHS_AFTER_MATRES = 2


def tuned(
    name: str,
    data: Path,
    seed: int,
    checkpoints: Path,
    start: Model | None = None,
    base: str = BASE,
) -> Model:
    split = {
        "matres": corpora.matres,
        "dense": corpora.timebank_dense,
        "tempeval2": corpora.tempeval2,
    }[name](data)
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
    scored = [(document, model.encoder.scores(document)) for document in test]
    return {
        "encoder alone": [
            temporal.label_by_scores(document, scores) for document, scores in scored
        ],
        "joint": [
            model.label(document, relabel=True, scores=scores) for document, scores in scored
        ],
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
        figures = (
            harness.spread([measure(score) for score in scores]) for measure in measures.values()
        )
        rows.append((name, *figures, ", ".join(str(score.contradictory) for score in scores)))
    report.table(title, ("", *measures, "contradictory"), rows)


def accuracies(*kinds: str) -> dict[str, Callable[[Evaluation], float]]:
    return {
        **{kind: lambda score, kind=kind: score.by_kind[kind].accuracy for kind in kinds},
        "all": lambda score: score.accuracy,
    }


def speed(report: harness.Report, data: Path, test: Sequence[Document]) -> None:
    """The shipped models, and the same encoder with a pass for each pair, batched by length too."""
    from temporal.neural.encoder import Encoder  # noqa: PLC0415
    from temporal.neural.windows import Window, windows  # noqa: PLC0415

    models = {name: temporal.load_model(name) for name in ("dense", "accurate")}
    encoder = Encoder(BASE, models["accurate"].labels, models["accurate"].encoder.adapters)
    sample, rows = min(test, key=lambda document: len(document.links)), []
    single = [
        Window(w.ids, [pair])
        for w in windows(sample, encoder.tokenizer, longest=0)
        for pair in w.pairs
    ]
    models["accurate"].label(sample, relabel=True)
    ours, _ = harness.timed(lambda: models["accurate"].label(sample, relabel=True), 3)
    report.figures(
        speedup_over_a_pass_for_each_pair=harness.timed(lambda: encoder.score_windows(single))[0]
        / ours
    )
    for name, model in models.items():
        seconds, labelled = harness.timed(
            lambda model=model: [model.label(document, relabel=True) for document in test]
        )
        score = temporal.score(test, labelled)
        with tempfile.TemporaryDirectory() as folder:
            source = (
                data
                / f"tempeval3/TBAQ-cleaned/TimeBank/{max(test, key=lambda d: len(d.text)).name}.tml"
            )
            peak = harness.process(
                "-m",
                "temporal",
                "label",
                source,
                "--relabel",
                "--model",
                name,
                "-o",
                Path(folder, "out.tml"),
            )[1]
        size = temporal.links.storage.shipped(name).stat().st_size / 1e6
        rows.append(
            (
                name,
                score.accuracy,
                score.by_kind["E-E"].accuracy,
                round(len(score.answers) / seconds),
                round(peak),
                size,
            )
        )
    report.table(
        "The shipped models on TimeBank-Dense",
        ("", "all", "E-E", "links a second", "peak MB", "file MB"),
        rows,
    )


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    data, parts = arguments.data, arguments.parts
    dense, key, matres = (
        corpora.timebank_dense(data).test,
        corpora.tempeval2(data).test,
        corpora.matres(data).test,
    )

    def tune(name: str, seed: int, start: Model | None = None) -> Model:
        return tuned(name, data, seed, arguments.checkpoints, start, arguments.encoder)

    seeds = range(arguments.seeds)
    needed = seeds[: arguments.matres_seeds] if {"matres", "tempeval2"} & set(parts) else ()
    firsts = [tune("matres", seed) for seed in needed]
    if "matres" in parts:
        table(
            report,
            "MATRES",
            matres,
            [predictions(model, matres) for model in firsts],
            {"F1": lambda score: score.without_vague.f1},
        )
    if "dense" in parts:
        runs = [predictions(tune("dense", seed), dense) for seed in seeds]
        table(report, "TimeBank-Dense", dense, runs, accuracies("E-D", "E-T", "E-E"))
    if "tempeval2" in parts:
        runs, asked = (
            [
                predictions(tune("tempeval2", seed, first), key)
                for seed, first in zip(seeds, itertools.cycle(firsts))
            ],
            corpora.tempeval2_participants(data),
        )
        table(report, "TempEval-2, the 20 test documents", key, runs, accuracies(*"CDEF"))
        runs = [
            {name: tempeval2.only(documents, asked) for name, documents in run.items()}
            for run in runs
        ]
        table(report, "TempEval-2, the participants' 11 documents", key, runs, accuracies(*"CDEF"))
    if "speed" in parts:
        speed(report, data, dense)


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
