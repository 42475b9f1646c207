"""Tables 4 and 5 of Yoshikawa, Asahara and Iida (2012), beside our three models."""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import corpora
import download
import harness

import mln
import temporal
from temporal import Document, Evaluation, Model
from temporal.facts import Analysis
from temporal.links import training
from temporal.links.evidence import EvidenceBuilder

MODELS, TASKS = ("local", "sentence", "document"), "CDEF"
TABLE_4 = {
    "local": (0.652, 0.745, 0.553, 0.520),
    "sentence": (0.674, 0.742, "-", 0.546),
    "document": (0.652, 0.759, 0.569, 0.556),
}
TABLE_5 = {
    "TRIOS": (0.65, 0.79, 0.56, 0.60),
    "TIPSem": (0.55, 0.82, 0.55, 0.59),
    "TRIPS": (0.63, 0.76, 0.58, 0.59),
    "NCSU-indi": (0.63, 0.68, 0.48, 0.66),
    "NCSU-joint": (0.62, 0.21, 0.51, 0.25),
}


class Experiment:
    """The three models declare the same predicates, so each document's facts are found once."""

    def __init__(self, split: corpora.Split, spacy: str | None) -> None:
        self.split, self.spacy = split, spacy
        worlds = training.worlds(
            EvidenceBuilder(temporal.load_formulas("document"), spacy), split.training
        )
        self.worlds = dict(zip((document.name for document in split.training), worlds, strict=True))
        self.analyses = {
            document.name: Analysis.of(document, spacy) for document in split.training + split.test
        }

    def train(self, program: mln.Program, documents: Sequence[Document], seed: int = 0) -> Model:
        """As `temporal.train` does."""
        worlds = [self.worlds[document.name] for document in documents]
        return Model(
            training.fit(
                EvidenceBuilder(program), worlds, rate=training.default_rate(documents), seed=seed
            ),
            self.spacy,
        )

    def label(
        self, model: Model, documents: Sequence[Document], *, timeline: bool
    ) -> list[Document]:
        return [
            model.decode(
                d.unlabelled(), allow_contradictions=not timeline, analysis=self.analyses[d.name]
            ).document
            for d in documents
        ]

    def cross_validate(self, program: mln.Program) -> Iterator[Evaluation]:
        """Without the time line, and then with it. Unlabelled gold links are not scored."""
        folds = [
            (self.train(program, seen), unseen)
            for seen, unseen in corpora.folds(self.split.training)
        ]
        for timeline in (False, True):
            labelled = [
                d for model, unseen in folds for d in self.label(model, unseen, timeline=timeline)
            ]
            score = temporal.score(self.split.training, labelled)
            yield replace(
                score, answers=[answer for answer in score.answers if answer.gold != "NONE"]
            )


def by_task(score: Evaluation) -> list[float]:
    return [*(score.by_kind[task].accuracy for task in TASKS), score.accuracy]


def only(predicted: Sequence[Document], asked: Sequence[Document]) -> list[Document]:
    """The participants' documents and pairs among those of the key."""
    pairs = {
        document.name: {(k.task, k.source, k.target) for k in document.links} for document in asked
    }
    return [
        replace(d, links=[k for k in d.links if (k.task, k.source, k.target) in pairs[d.name]])
        for d in predicted
        if d.name in pairs
    ]


def majority(split: corpora.Split, documents: Sequence[Document]) -> list[Document]:
    counts = {
        task: Counter(k.relation for d in split.training for k in d.links if k.task == task)
        for task in TASKS
    }
    return [
        replace(
            d, links=[replace(k, relation=counts[k.task].most_common(1)[0][0]) for k in d.links]
        )
        for d in documents
    ]


def global_formulas() -> Iterator[tuple[str, mln.Program]]:
    """The local model with one numbered formula added, for each in turn."""
    document = temporal.load_formulas("document")
    for formula in document.formulas[len(temporal.load_formulas("local").formulas) :]:
        following = document.sources[Path(formula.at.file).name].split("\n", formula.at.line - 1)[
            -1
        ]
        number = re.findall(r"// (\(\d+\))", following)[0]
        yield number, mln.parse(f'#include "local.mln"\n{formula}', includes=document.sources)


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    data = arguments.data or download.tempeval2()
    split, asked = corpora.tempeval2(data), corpora.tempeval2_participants(data)
    programs = {name: temporal.load_formulas(name) for name in MODELS}
    experiment = cache(lambda spacy: Experiment(split, spacy))
    parsers = {"no parser": None} | ({"parser": arguments.spacy} if arguments.spacy else {})
    rows_4 = [
        ("majority", *by_task(temporal.score(split.test, majority(split, split.test))), "", "", "")
    ]
    rows_4 += [(f"paper, {name}", *figures, "", "", "", "") for name, figures in TABLE_4.items()]
    rows_5 = [("majority", *by_task(temporal.score(split.test, majority(split, asked))))]
    rows_5 += [(name, *figures, "") for name, figures in TABLE_5.items()]
    rows_cv, baselines = [], {}
    for parser, spacy in parsers.items():
        local = {}
        for name, program in programs.items():
            models = [
                experiment(spacy).train(program, split.training, seed)
                for seed in range(arguments.seeds)
            ]
            for timeline, held_out in zip(
                (False, True), experiment(spacy).cross_validate(program), strict=True
            ):
                title = f"{name}, {parser}{', time line' * timeline}"
                scores = [
                    temporal.score(
                        split.test, experiment(spacy).label(m, split.test, timeline=timeline)
                    )
                    for m in models
                ]
                local = local or {"test": scores[0], "cv": held_out}
                seeds = harness.spread([score.accuracy for score in scores])
                rows_4.append(
                    (
                        title,
                        *by_task(scores[0]),
                        seeds,
                        harness.p_value(scores[0], local["test"]),
                        scores[0].contradictory,
                    )
                )
                rows_5.append(
                    (
                        title,
                        *by_task(
                            temporal.score(
                                split.test,
                                experiment(spacy).label(
                                    models[0], only(split.test, asked), timeline=timeline
                                ),
                            )
                        ),
                    )
                )
                rows_cv.append(
                    (
                        title,
                        *by_task(held_out),
                        harness.p_value(held_out, local["cv"]),
                        held_out.contradictory,
                    )
                )
        baselines[parser] = local["cv"]
    report.table(
        "Table 4: the 20 test documents",
        ("", *TASKS, "all", "all, over seeds", "p against local", "contradictory"),
        rows_4,
    )
    report.table("Table 5: the participants' 11 documents", ("", *TASKS, "all"), rows_5)
    report.table(
        "Five-fold cross-validation",
        ("", *TASKS, "all", "p against local", "contradictory"),
        rows_cv,
    )
    if arguments.formulas:
        parser, spacy = list(parsers.items())[-1]
        scores = {
            number: next(experiment(spacy).cross_validate(program))
            for number, program in global_formulas()
        }
        rows = [
            (
                n,
                s.accuracy,
                s.correct - baselines[parser].correct,
                harness.p_value(s, baselines[parser]),
            )
            for n, s in scores.items()
        ]
        report.table(
            f"Each global formula added to the local model: cross-validation, {parser}",
            ("", "all", "more links right", "p"),
            rows,
        )


def options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--spacy",
        default="en_core_web_sm" if find_spec("en_core_web_sm") else "",
        help="default: en_core_web_sm, if installed",
    )
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument(
        "--formulas",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="try each global formula",
    )


if __name__ == "__main__":
    harness.main(run, __doc__, options, needs_data=False)
