"""Tables 4 and 5 of Yoshikawa, Asahara and Iida (2012), beside our three models.

Then the same models in Spanish, Italian and Chinese.
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import corpora
import download
import harness
import tempeval2_languages
from experiments import MODELS, Experiment, majority

import mln
import temporal
from temporal import Document, Evaluation

TASKS = "CDEF"
SHIPPED = "the shipped document model, consistent"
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


class Result(NamedTuple):
    """Of one model, with consistent answers or without."""

    title: str
    by_seed: list[Evaluation]  # on the test set
    participants: Evaluation  # on their part of it
    held_out: Evaluation  # by cross-validation


def results(
    experiment: Experiment, parser: str, asked: Sequence[Document], seeds: int
) -> Iterator[Result]:
    """The first is the plain local model's, which the others are tested against."""
    split = experiment.split
    for name in MODELS:
        program = temporal.load_formulas(name)
        models = [experiment.train(program, split.training, seed) for seed in range(seeds)]
        folds = experiment.folds(program)
        for consistent in (False, True):
            yield Result(
                f"{name}, {parser}, consistent" if consistent else f"{name}, {parser}",
                [experiment.test(model, split.test, consistent=consistent) for model in models],
                experiment.test(models[0], only(split.test, asked), consistent=consistent),
                experiment.cross_validate(folds, consistent=consistent),
            )


def by_task(score: Evaluation) -> list[float]:
    return [*(score.by_kind[task].accuracy for task in TASKS), score.accuracy]


def only(predicted: Sequence[Document], asked: Sequence[Document]) -> list[Document]:
    """The participants' documents and pairs among those of the key."""
    wanted = {document.name: set(document.unlabelled().links) for document in asked}
    kept = []
    for document in predicted:
        if document.name in wanted:
            links = [link for link in document.links if link.unlabelled() in wanted[document.name]]
            kept.append(replace(document, links=links))
    return kept


def shipped(split: corpora.Split) -> list[Document]:
    return list(temporal.load_model("document").label_all(split.test, relabel=True))


def table_4(
    report: harness.Report,
    baseline: Evaluation,
    groups: Sequence[list[Result]],
    of_shipped: Evaluation,
) -> None:
    rows = [("majority", *by_task(baseline), "", "", "")]
    rows += [(f"paper, {name}", *figures, "", "", "", "") for name, figures in TABLE_4.items()]
    for group in groups:
        for result in group:
            score = result.by_seed[0]
            over_seeds = harness.spread([one.accuracy for one in result.by_seed])
            p = harness.p_value(score, group[0].by_seed[0])
            rows.append((result.title, *by_task(score), over_seeds, p, score.contradictory))
    p = harness.p_value(of_shipped, groups[0][0].by_seed[0])
    rows.append((SHIPPED, *by_task(of_shipped), "", p, of_shipped.contradictory))
    header = ("", *TASKS, "all", "all, over seeds", "p against local", "contradictory")
    report.table("Table 4: the 20 test documents", header, rows)


def table_5(
    report: harness.Report,
    baseline: Evaluation,
    groups: Sequence[list[Result]],
    of_shipped: Evaluation,
) -> None:
    rows = [("majority", *by_task(baseline))]
    rows += [(name, *figures, "") for name, figures in TABLE_5.items()]
    rows += [(result.title, *by_task(result.participants)) for group in groups for result in group]
    rows.append((SHIPPED, *by_task(of_shipped)))
    report.table("Table 5: the participants' 11 documents", ("", *TASKS, "all"), rows)


def cross_validation_table(report: harness.Report, groups: Sequence[list[Result]]) -> None:
    rows = []
    for group in groups:
        for result in group:
            score = result.held_out
            p = harness.p_value(score, group[0].held_out)
            rows.append((result.title, *by_task(score), p, score.contradictory))
    header = ("", *TASKS, "all", "p against local", "contradictory")
    report.table("Five-fold cross-validation", header, rows)


def global_formulas() -> Iterator[tuple[str, mln.Program]]:
    """The local model with one numbered formula added, for each in turn."""
    document = temporal.load_formulas("document")
    local_count = len(temporal.load_formulas("local").formulas)
    for formula in document.formulas[local_count:]:
        lines = document.sources[Path(formula.at.file).name].splitlines()
        from_there = "\n".join(lines[formula.at.line - 1 :])
        number = re.findall(r"// (\(\d+\))", from_there)[0]
        yield number, mln.parse(f'#include "local.mln"\n{formula}', includes=document.sources)


def formulas_table(
    report: harness.Report, experiment: Experiment, parser: str, local: Evaluation
) -> None:
    rows = []
    for number, program in global_formulas():
        score = experiment.cross_validate(experiment.folds(program), consistent=False)
        gain = score.correct - local.correct
        rows.append((number, score.accuracy, gain, harness.p_value(score, local)))
    title = f"Each global formula added to the local model: cross-validation, {parser}"
    report.table(title, ("", "all", "more links right", "p"), rows)


def brief_table(report: harness.Report, experiment: Experiment) -> None:
    split = experiment.split
    rows = []
    for name in MODELS:
        model = experiment.train(temporal.load_formulas(name), split.training)
        score = experiment.test(model, split.test, consistent=False)
        rows.append((f"{name}, the paper's", *TABLE_4[name], ""))
        rows.append((f"{name}, ours", *by_task(score)))
    rows.append((SHIPPED, *by_task(temporal.score(split.test, shipped(split)))))
    report.table("Table 4: the 20 test documents", ("", *TASKS, "all"), rows)


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    wanted = arguments.languages or (["en"] if arguments.brief else corpora.TEMPEVAL2_PARTS)
    data = arguments.data or download.tempeval2(languages=wanted)
    for language in wanted:
        if language == "en":
            english_tables(arguments, report, data)
        elif arguments.languages or corpora.has_tempeval2(data, language):
            split = corpora.tempeval2(data, language)
            tempeval2_languages.table(report, split, language, with_encoder=arguments.encoder)


def english_tables(arguments: argparse.Namespace, report: harness.Report, data: Path) -> None:
    split = corpora.tempeval2(data)
    if arguments.brief:
        brief_table(report, Experiment(split, None))
        return
    asked = corpora.tempeval2_participants(data)
    experiments = {"no parser": Experiment(split, None)}
    if arguments.spacy:
        experiments["parser"] = Experiment(split, arguments.spacy)
    groups = [
        list(results(experiment, parser, asked, arguments.seeds))
        for parser, experiment in experiments.items()
    ]
    by_shipped = shipped(split)
    on_all = temporal.score(split.test, by_shipped)
    on_asked = temporal.score(split.test, only(by_shipped, asked))
    table_4(report, majority(split, split.test), groups, on_all)
    table_5(report, majority(split, asked), groups, on_asked)
    cross_validation_table(report, groups)
    if arguments.formulas:
        parser = "parser" if arguments.spacy else "no parser"
        formulas_table(report, experiments[parser], parser, local=groups[-1][0].held_out)


def options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--spacy",
        default="en_core_web_sm" if find_spec("en_core_web_sm") else "",
        help="default: en_core_web_sm, if installed",
    )
    parser.add_argument(
        "--brief", action="store_true", help="only Table 4, with one seed and no parser"
    )
    parser.add_argument(
        "--languages",
        nargs="+",
        type=str.lower,
        choices=corpora.TEMPEVAL2_PARTS,
        help="default: all that the data has",
    )
    parser.add_argument(
        "--encoder",
        action="store_true",
        help=f"also tune {tempeval2_languages.ENCODER} on the other languages, for an hour or more",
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
