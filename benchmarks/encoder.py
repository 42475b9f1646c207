"""One encoder tuned on all the English corpora, alone and under the formulas, on each test set.

A seed takes half an hour on one core that has bfloat16. Checkpoints are kept, so a run can go on
later. To compare settings, give `--parts development`, which reads no test document.
"""

import argparse
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import corpora
import courses
import harness
import numpy as np
import tempeval2

import temporal
from temporal import Document, Evaluation, Model
from temporal.facts import Analysis
from temporal.links import storage
from temporal.links.encoder_training import model_over
from temporal.links.evidence import EvidenceBuilder
from temporal.neural.link_scores import LinkScores
from temporal.neural.tuned import TunedEncoder
from temporal.neural.tuning import WINDOW, fine_tune
from temporal.neural.windows import Window, windows

BASE = "FacebookAI/roberta-large"
TESTS = {"dense": corpora.timebank_dense, "document": corpora.tempeval2, "matres": corpora.matres}

Runs = Mapping[str, Sequence[Sequence[Document]]]  # for each way of labelling: each seed's answers
Measures = Mapping[str, Callable[[Evaluation], float]]


class Settings(NamedTuple):
    base: str = BASE
    window: int = WINDOW
    only: str | None = None  # the one course to learn from, if not all


def tuned(data: Path, seed: int, checkpoints: Path, settings: Settings) -> dict[str, TunedEncoder]:
    """By the names of the courses."""
    english = courses.english(data)
    chosen = {name: course for name, course in english.items() if settings.only in (None, name)}
    checkpoints.mkdir(exist_ok=True)
    name = f"{Path(settings.base).name}-{settings.window}-{settings.only or 'all'}-{seed}"
    heads = fine_tune(
        settings.base,
        list(chosen.values()),
        epochs=3,
        seed=seed,
        window=settings.window,
        checkpoint=checkpoints / f"{name}.checkpoint",
    )
    return dict(zip(chosen, heads, strict=True))


def model_of(encoder: TunedEncoder, name: str, data: Path, seed: int = 0) -> Model:
    builder = EvidenceBuilder(temporal.load_formulas(name))
    return model_over(encoder, builder, courses.english(data)[name].development, seed=seed)


def predictions(
    encoders: Sequence[TunedEncoder], name: str, data: Path, test: Sequence[Document]
) -> Runs:
    """There is an encoder for each seed."""
    runs: dict[str, list[list[Document]]] = {"encoder alone": [], "joint": []}
    all_scores = []
    for seed, encoder in enumerate(encoders):
        model = model_of(encoder, name, data, seed)
        scores = [encoder.scores(document) for document in test]
        encoder.unload()
        runs["encoder alone"].append(list(map(temporal.label_by_scores, test, scores)))
        runs["joint"].append(list(model.label_all(test, relabel=True, scores=scores)))
        all_scores.append(scores)
    if len(encoders) > 1:
        means = [mean_of(scores) for scores in zip(*all_scores, strict=True)]
        runs["joint, on the seeds' mean"] = [
            list(model.label_all(test, relabel=True, scores=means))
        ]
    return runs


def mean_of(scores: Sequence[LinkScores]) -> LinkScores:
    mean = np.mean([one.log_probabilities for one in scores], axis=0)
    return replace(scores[0], log_probabilities=mean)


def table(
    report: harness.Report, title: str, gold: Sequence[Document], runs: Runs, measures: Measures
) -> None:
    rows = []
    for name, by_seed in runs.items():
        scores = [temporal.score(gold, predicted) for predicted in by_seed]
        figures = [harness.spread(list(map(measure, scores))) for measure in measures.values()]
        contradictory = ", ".join(str(score.contradictory) for score in scores)
        rows.append((name, *figures, contradictory))
    report.table(title, ("", *measures, "contradictory"), rows)


def accuracies(*kinds: str) -> Measures:
    def on_kind(kind: str, score: Evaluation) -> float:
        return score.by_kind[kind].accuracy

    by_kind = {kind: partial(on_kind, kind) for kind in kinds}
    return {**by_kind, "all": lambda score: score.accuracy}


def test_tables(report: harness.Report, name: str, data: Path, runs: Runs) -> None:
    test = TESTS[name](data).test
    if name == "matres":
        table(report, "MATRES", test, runs, {"F1": lambda score: score.without_vague.f1})
    elif name == "dense":
        table(report, "TimeBank-Dense", test, runs, accuracies("T-T", "E-D", "E-T", "E-E"))
    else:
        table(report, "TempEval-2, the 20 test documents", test, runs, accuracies(*"CDEF"))
        asked = corpora.tempeval2_participants(data)
        fewer = {way: [tempeval2.only(some, asked) for some in its] for way, its in runs.items()}
        table(
            report, "TempEval-2, the participants' 11 documents", test, fewer, accuracies(*"CDEF")
        )


def development_table(
    report: harness.Report, data: Path, by_seed: Sequence[Mapping[str, TunedEncoder]]
) -> None:
    rows = []
    for name in TESTS.keys() & by_seed[0].keys():
        gold = courses.english(data)[name].development
        figures = []
        for encoder in (heads[name] for heads in by_seed):
            labelled = [temporal.label_by_scores(one, encoder.scores(one)) for one in gold]
            encoder.unload()
            figures.append(temporal.score(gold, labelled).accuracy)
        rows.append((name, harness.spread(figures)))
    report.table("The encoder alone, on development documents", ("", "accuracy"), sorted(rows))


def gain_from_windows(report: harness.Report, sample: Document) -> None:
    """Beside the same encoder with a pass for each pair, batched by length too."""
    model = temporal.load_model("accurate")
    encoder = model.encoder.load()
    shortest = windows([(0, sample)], Analysis.of(sample), encoder.tokenizer, longest=0)
    single = [Window(window.ids, [pair]) for window in shortest for pair in window.pairs]
    ours, _ = harness.timed(lambda: model.label(sample, relabel=True), 3)
    theirs, _ = harness.timed(lambda: encoder.score_windows([sample], single))
    report.figures(speedup_over_a_pass_for_each_pair=theirs / ours)


def shipped_row(name: str, data: Path, test: Sequence[Document]) -> tuple:
    model = temporal.load_model(name)
    model.label(test[0], relabel=True)  # the first use loads what it needs
    seconds, labelled = harness.cpu_timed(lambda: list(model.label_all(test, relabel=True)))
    score = temporal.score(test, labelled)
    longest = max(test, key=lambda document: len(document.text))
    source = data / f"tempeval3/TBAQ-cleaned/TimeBank/{longest.name}.tml"
    with tempfile.TemporaryDirectory() as folder:
        command = ("label", source, "--relabel", "--model", name, "-o", Path(folder, "out.tml"))
        peak = harness.process("-m", "temporal", *command).megabytes
    rate = len(score.answers) / seconds
    size = storage.shipped(name).stat().st_size / 1e6
    return name, score.accuracy, round(rate), round(peak), size


def speed(report: harness.Report, data: Path) -> None:
    dense = corpora.timebank_dense(data).test
    key = corpora.tempeval2(data).test
    gain_from_windows(report, min(dense, key=lambda document: len(document.links)))
    tests = {"dense": dense, "accurate": dense, "document": key, "accurate-tempeval2": key}
    rows = [shipped_row(name, data, test) for name, test in tests.items()]
    header = ("", "accuracy", "links a second", "peak MB", "file MB")
    report.table("The shipped models", header, rows)


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    data = arguments.data
    settings = Settings(arguments.encoder, arguments.window, arguments.only)
    seeds = range(arguments.seeds) if arguments.parts != ["speed"] else ()
    by_seed = [tuned(data, seed, arguments.checkpoints, settings) for seed in seeds]
    if "development" in arguments.parts:
        development_table(report, data, by_seed)
    for name, split in TESTS.items():
        if name in arguments.parts and settings.only in (None, name):
            encoders = [heads[name] for heads in by_seed]
            test_tables(report, name, data, predictions(encoders, name, data, split(data).test))
    if "speed" in arguments.parts:
        speed(report, data)


def options(parser: argparse.ArgumentParser) -> None:
    parts = ["development", *TESTS, "speed"]
    parser.add_argument("--encoder", default=BASE)
    parser.add_argument("--window", type=int, default=WINDOW, metavar="SUBWORDS")
    parser.add_argument("--only", choices=list(TESTS), help="learn from this corpus alone")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--checkpoints", type=Path, default=Path("checkpoints"), metavar="DIR")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)


if __name__ == "__main__":
    harness.main(run, __doc__, options)
