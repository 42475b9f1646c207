"""Tables 2 to 7 of Mirza and Tonelli (2016) beside our rebuild, and then the joint model."""

import argparse
import math
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import corpora
import harness
from build_models import dense_model
from sklearn.model_selection import StratifiedKFold

import mln
import temporal
from temporal import Document, Evaluation, Model, classifier
from temporal.algebra import relations
from temporal.classifier import Classifier, Example, StackedClassifier
from temporal.links.evaluation import Prediction

LABELS = ("BEFORE", "AFTER", "SIMULTANEOUS", "INCLUDES", "IS_INCLUDED", "VAGUE")
KINDS = ("T-T", "E-D", "E-T", "E-E")
# By kind and setting: the paper's F1 for each of LABELS, then overall.
TABLE_2 = {
    ("E-D", "features"): (0.551, 0.171, "-", 0.245, 0.478, 0.445, 0.449),
    ("E-D", "concatenation"): (0.547, 0.326, "-", 0.428, 0.503, 0.463, 0.476),
    ("E-E", "features"): (0.338, 0.330, 0.094, 0.140, 0.144, 0.664, 0.529),
    ("E-E", "concatenation"): (0.521, 0.544, "-", 0.363, 0.385, 0.693, 0.605),
    ("E-E", "addition"): (0.281, 0.325, 0.032, 0.065, 0.145, 0.676, 0.516),
    ("E-E", "subtraction"): (0.508, 0.504, 0.080, 0.326, 0.364, 0.426, 0.443),
}
TABLE_3 = {
    ("E-D", "features"): (0.587, 0.265, "-", 0.067, 0.559, 0.474, 0.476),
    ("E-D", "concatenation"): (0.627, 0.444, "-", 0.217, 0.524, 0.424, 0.479),
    ("E-E", "features"): (0.388, 0.267, "-", 0.066, 0.111, 0.612, 0.493),
    ("E-E", "concatenation"): (0.443, 0.412, "-", 0.068, 0.435, 0.592, 0.496),
    ("E-E", "addition"): (0.264, 0.246, "-", "-", 0.154, 0.611, 0.444),
    ("E-E", "subtraction"): (0.408, 0.467, "-", 0.156, 0.155, 0.313, 0.338),
}
TABLE_4 = {
    ("E-D", "S1"): (0.667, 0.518, "-", 0.333, 0.554, 0.449, 0.524),
    ("E-D", "S2"): (0.671, 0.466, "-", 0.250, 0.600, 0.502, 0.534),
    ("E-E", "S1"): (0.501, 0.435, 0.154, 0.085, 0.288, 0.596, 0.512),
    ("E-E", "S2"): (0.471, 0.430, "-", 0.049, 0.250, 0.613, 0.519),
}
TABLE_5 = {
    "paper, all VAGUE": (0.203, 0.277, 0.388, 0.447, 0.409),
    "paper, majority of the rest": (0.508, 0.241, 0.305, 0.269, 0.278),
    "paper, their system": (0.780, 0.534, 0.468, 0.519, 0.518),
    "CAEVO": (0.712, 0.553, 0.494, 0.494, 0.507),
}
TABLE_6 = {  # precision, recall and F1: of the paper's system, then of CAEVO
    "BEFORE": (".58 .46 .51", ".52 .45 .49"),
    "AFTER": (".59 .35 .44", ".55 .38 .45"),
    "SIMULTANEOUS": (".92 .28 .43", ".71 .31 .43"),
    "INCLUDES": (".15 .09 .11", ".44 .21 .28"),
    "IS_INCLUDED": (".51 .44 .47", ".57 .43 .49"),
    "VAGUE": (".49 .71 .58", ".48 .66 .56"),
}
TABLE_7 = {
    "features": (0.476, 0.466, 0.507),
    "concatenation": (0.479, 0.488, 0.501),
    "S1": (0.524, 0.516, 0.509),
    "S2": (0.534, 0.492, 0.533),
}

Folds = Sequence[tuple[Sequence[Example], Sequence[Example]]]


def classify(folds: Folds, setting: classifier.Setting) -> Evaluation:
    """An answer's kind says whether its pair lies within one sentence."""
    return Evaluation(
        [
            Prediction(
                pair.document, "same" if pair.same_sentence else "different", pair.label, label
            )
            for seen, unseen in folds
            for pair, label in zip(unseen, Classifier(seen, setting).predict(unseen), strict=True)
        ]
    )


def label_table(
    report: harness.Report, title: str, paper: dict, scores: dict, baseline: str
) -> None:
    rows = []
    for (kind, setting), figures in paper.items():
        score = scores[kind, setting]
        f1 = [score.by_label[label].f1 if label in score.by_label else "-" for label in LABELS]
        rows.append((f"{kind} {setting}, paper", *figures, ""))
        rows.append(
            (
                f"{kind} {setting}, ours",
                *f1,
                score.accuracy,
                harness.p_value(score, scores[kind, baseline]),
            )
        )
    report.table(title, ("", *LABELS, "overall", f"p against {baseline}"), rows)


def classifiers(report: harness.Report, split: corpora.Split, spacy: str) -> None:
    training, test = (
        [pair for d in documents for pair in classifier.examples(d, spacy)]
        for documents in (split.training, split.test)
    )
    by_pair, by_document, tested = {}, {}, {}
    for kind, setting in TABLE_3 | TABLE_4:
        pairs = [pair for pair in training if pair.kind == kind]
        tested[kind, setting] = classify(
            [(pairs, [pair for pair in test if pair.kind == kind])], setting
        )
        if (kind, setting) in TABLE_2:
            splits = StratifiedKFold(10, shuffle=True, random_state=0).split(
                pairs, [pair.label for pair in pairs]
            )
            by_pair[kind, setting] = classify(
                [[[pairs[i] for i in side] for side in sides] for sides in splits], setting
            )
            names = ({d.name for d in unseen} for _, unseen in corpora.folds(split.training, 10))
            by_document[kind, setting] = classify(
                [
                    [[p for p in pairs if (p.document in held) == side] for side in (False, True)]
                    for held in names
                ],
                setting,
            )
    label_table(
        report,
        "Table 2, the paper's way: folds over pairs, so documents leak between them",
        TABLE_2,
        by_pair,
        "features",
    )
    label_table(report, "Table 2, with our folds by document", TABLE_2, by_document, "features")
    label_table(report, "Table 3: the test set", TABLE_3, tested, "features")
    label_table(report, "Table 4: features and vectors together", TABLE_4, tested, "concatenation")
    rows = []
    for setting, figures in TABLE_7.items():
        ours = (tested["E-E", setting].by_kind[kind].accuracy for kind in ("same", "different"))
        rows += [
            (f"{setting}, paper", *figures),
            (f"{setting}, ours", tested["E-D", setting].accuracy, *ours),
        ]
    report.table(
        "Table 7: within a sentence and across two", ("", "E-D", "E-E same", "E-E different"), rows
    )


def locally(model: Model, document: Document) -> Document:
    """Each link by the formulas on it alone."""
    decoding = model.decode(document.unlabelled(), allow_contradictions=True)
    return temporal.label_by_scores(
        document,
        {
            question.key: dict(zip(model.labels, -costs, strict=True))
            for question, costs in zip(decoding.questions.named, decoding.local_costs, strict=True)
        },
    )


def baseline(split: corpora.Split, *, vague: bool) -> list[Document]:
    def commonest(kind: str) -> str:
        labels = (
            k.relation
            for d in split.training
            for k in d.links
            if d.kind(k) == kind and k.relation != relations.VAGUE
        )
        return relations.VAGUE if vague else Counter(labels).most_common(1)[0][0]

    labels = {kind: commonest(kind) for kind in KINDS}
    return [
        replace(d, links=[replace(k, relation=labels[d.kind(k)]) for k in d.links])
        for d in split.test
    ]


def systems(training: Sequence[Document], spacy: str) -> dict[str, Callable[[Document], Document]]:
    plain, rich = dense_model(training), dense_model(training, spacy)
    return {
        "their system, rebuilt": StackedClassifier(training, spacy).label,
        "no download, local scores": lambda document: locally(plain, document),
        "no download, joint": lambda document: plain.label(document, relabel=True),
        "vectors, local scores": lambda document: locally(rich, document),
        "vectors, joint": lambda document: rich.label(document, relabel=True),
    }


def system_rows(scores: dict[str, Evaluation]) -> list[tuple]:
    return [
        (
            name,
            *(s.by_kind[kind].accuracy for kind in KINDS),
            s.accuracy,
            harness.p_value(s, scores["their system, rebuilt"]),
            s.contradictory,
        )
        for name, s in scores.items()
    ]


def known_links(report: harness.Report, model: Model, test: Sequence[Document]) -> None:
    rows, local = [], [locally(model, document) for document in test]
    for share in (0.1, 0.3, 0.5):
        right: Counter[str] = Counter()
        for seed in range(3):
            chance = random.Random(seed)
            for gold, alone in zip(test, local, strict=True):
                given = replace(
                    gold,
                    links=[
                        k if chance.random() < share else replace(k, relation=None)
                        for k in gold.links
                    ],
                )
                for asked, expected, one, other in zip(
                    given.links, gold.links, alone.links, model.label(given).links, strict=True
                ):
                    if asked.relation is None:
                        right.update(
                            all=1, local=int(one == expected), joint=int(other == expected)
                        )
        rows.append(
            (
                f"{share:.0%}",
                right["local"] / right["all"],
                right["joint"] / right["all"],
                (right["joint"] - right["local"]) / right["all"],
            )
        )
    report.table(
        "Accuracy on the rest when some gold links are given (three draws)",
        ("given", "local", "joint", "gain"),
        rows,
    )


def speed(report: harness.Report, model: Model, test: Sequence[Document]) -> None:
    decodings = [model.decode(document.unlabelled()) for document in test]
    full = [mln.ground(model.program, d.instance.evidence, lazy=False) for d in decodings]
    ours, mine = harness.timed(
        lambda: [mln.solve(d.network, constraints=d.instance.constraints).cost for d in decodings],
        3,
    )
    whole, theirs = harness.timed(
        lambda: [
            mln.solve(n, constraints=d.instance.constraints, solver="highs").cost
            for n, d in zip(full, decodings, strict=True)
        ]
    )
    report.figures(
        decoding_seconds=ours,
        full_ILP_seconds=whole,
        full_ILP_transitivity_rows=sum(len(network.circuit) for network in full),
        speedup=whole / ours,
        same_optimum=all(map(math.isclose, mine, theirs)),
    )
    short, long = (harness.concatenated([test[0].unlabelled()] * times) for times in (1, 10))
    harness.scaling(
        report, "Labelling a longer document", lambda: model.label(short), lambda: model.label(long)
    )


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    split, spacy, shipped = (
        corpora.timebank_dense(arguments.data),
        arguments.spacy,
        temporal.load_model("dense"),
    )
    header = ("", *KINDS, "overall", "p against rebuilt", "contradictory")
    if "paper" in arguments.parts:
        classifiers(report, split, spacy)
    if "cv" in arguments.parts:
        predicted: dict[str, list[Document]] = {}
        for seen, unseen in corpora.folds(split.known):
            for name, label in systems(seen, spacy).items():
                predicted.setdefault(name, []).extend(map(label, unseen))
        scores = {
            name: temporal.score(split.known, documents) for name, documents in predicted.items()
        }
        report.table(
            "Five-fold cross-validation by document, over training and development",
            header,
            system_rows(scores),
        )
    if "test" in arguments.parts:
        labellers = systems(split.known, spacy)
        on_22 = dense_model(split.training)
        labellers = {
            "their system, on the paper's 22 documents": StackedClassifier(
                split.training, spacy
            ).label,
            "no download, joint, on those 22": lambda document: on_22.label(document, relabel=True),
            "the shipped dense model": lambda document: shipped.label(document, relabel=True),
        } | labellers
        predicted = {
            "all VAGUE": baseline(split, vague=True),
            "majority of the rest": baseline(split, vague=False),
        }
        predicted |= {name: list(map(label, split.test)) for name, label in labellers.items()}
        scores = {
            name: temporal.score(split.test, documents) for name, documents in predicted.items()
        }
        report.table(
            "Table 5: the test set",
            header,
            [(name, *figures, "", "") for name, figures in TABLE_5.items()] + system_rows(scores),
        )
        ours = (scores["their system, on the paper's 22 documents"], scores["vectors, joint"])
        rows = [
            (
                label,
                *figures,
                *(" ".join(f"{x:.2f}".lstrip("0") for x in s.by_label[label]) for s in ours),
            )
            for label, figures in TABLE_6.items()
        ]
        report.table(
            "Table 6: precision, recall and F1",
            ("", "paper", "CAEVO", "rebuilt", "vectors, joint"),
            rows,
        )
        known_links(report, shipped, split.test)
    if "speed" in arguments.parts:
        speed(report, shipped, split.test)


def options(parser: argparse.ArgumentParser) -> None:
    parts = ["paper", "cv", "test", "speed"]
    parser.add_argument(
        "--spacy", default="en_core_web_lg", help="a pipeline with a parser and vectors"
    )
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)


if __name__ == "__main__":
    harness.main(run, __doc__, options)
