"""Remedies for the global formulas' small effect, by cross-validation on TempEval-2's training set.

A row of the table is one way of learning and one way of decoding. No test document is scored.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

import corpora
import download
import harness
import numpy as np

import mln
import temporal
from temporal import Document, Evaluation, Link, Model, Scores
from temporal.links import training
from temporal.links.decoding import Decoding
from temporal.links.evaluation import NO_GOLD
from temporal.links.evidence import EvidenceBuilder

ORACLE_ROUNDS = 10
L2 = 6  # the penalty of likelihood and pseudo-likelihood
ITERATIONS_WITH_HIDDEN_DATES = 40  # each is slow, since those links tie a whole document together

LOCAL = '#include "local.mln"'
DOCUMENT = '#include "document.mln"'
# Tables over two links have 36 weights each, where the paper's over three have 216.
FEWER_WEIGHTS = f"""{LOCAL}
e2d(a, +d) => e2t(a, t, +r)
e2d(a, +d) => e2e(a, b, +r)
e2d(b, +d) => e2e(a, b, +r)
e2d(a, +d) => e2s(a, b, +r)
e2d(b, +d) => e2s(a, b, +r)
"""
# It takes the place of local.mln where that model's scores are evidence.
SCORES_ALONE = """#include "facts.mln"
relation = {BEFORE, OVERLAP, AFTER, BEFORE-OR-OVERLAP, OVERLAP-OR-AFTER, VAGUE}
e2t(mention, mention, relation!) for taskC
e2d(mention, relation!) for taskD
e2e(mention, mention, relation!) for taskE
e2s(mention, mention, relation!) for taskF
1 e2t(e, t, r) * score(e, t, r)
1 date(t) => e2d(e, r) * score(e, t, r)
1 e2e(e1, e2, r) * score(e1, e2, r)
1 e2s(e1, e2, r) * score(e1, e2, r)
"""


@dataclass(frozen=True)
class Learning:
    formulas: str = DOCUMENT
    method: mln.Method = "perceptron"
    out_of_fold: bool = False  # the global weights are learned on the local model's scores
    hidden_dates: bool = False


class Fold(NamedTuple):
    """A model, and the documents that it has not seen."""

    model: Model
    documents: Sequence[Document]
    scores: Sequence[Scores] | None

    def decode(self, *, consistent: bool = False) -> Iterator[Decoding]:
        unlabelled = [document.unlabelled() for document in self.documents]
        return self.model.decode_all(
            unlabelled, allow_contradictions=not consistent, scores=self.scores
        )


@cache
def program(formulas: str, *, on_scores: bool) -> mln.Program:
    sources = dict(temporal.load_formulas("document").sources)
    if on_scores:
        sources["local.mln"] = SCORES_ALONE
    return mln.parse(formulas, includes=sources)


def with_hidden_dates(document: Document) -> Document:
    """Each event that has no link to the date gets an unlabelled one, after the other links."""
    linked = {link.source for link in document.links if link.task == "D"}
    others = [event for event in document.events if event.id not in linked]
    hidden = [Link(event.id, document.date_id, task="D") for event in others]
    return replace(document, links=[*document.links, *hidden])


def by_pair(decoding: Decoding, table: Sequence[Sequence[float]]) -> Scores:
    """From a row for each question, and a column for each label."""
    rows = (dict(zip(decoding.instance.labels, row, strict=True)) for row in table)
    return dict(zip(decoding.questions.pairs, rows, strict=True))


class Experiment:
    """Cross-validation with one seed. Each model is trained once."""

    def __init__(self, documents: Sequence[Document], seed: int) -> None:
        self.parts = [part for _, part in corpora.folds(documents)]
        self.seed = seed
        self._folds: dict[Learning, list[Fold]] = {}
        self._local_models: dict[frozenset[int], Model] = {}
        self._scores: dict[tuple[int, int], list[Scores]] = {}

    def score(self, learning: Learning, label: Callable[[Fold], list[Document]]) -> Evaluation:
        """Unlabelled gold links are not scored, and nor are the hidden ones."""
        folds = self.folds(learning)
        gold = [document for fold in folds for document in fold.documents]
        score = temporal.score(gold, [document for fold in folds for document in label(fold)])
        return Evaluation([answer for answer in score.answers if answer.gold != NO_GOLD])

    def folds(self, learning: Learning) -> list[Fold]:
        if learning not in self._folds:
            self._folds[learning] = [self._fold(learning, n) for n in range(len(self.parts))]
        return self._folds[learning]

    def _fold(self, learning: Learning, held_out: int) -> Fold:
        others = [part for part in range(len(self.parts)) if part != held_out]
        seen = [document for part in others for document in self.parts[part]]
        unseen = self.parts[held_out]
        if learning.hidden_dates:
            seen = list(map(with_hidden_dates, seen))
            unseen = list(map(with_hidden_dates, unseen))
        if not learning.out_of_fold:
            return Fold(self._train(learning, seen), unseen, None)
        scores = [its for part in others for its in self._local_scores(part, held_out)]
        model = self._train(learning, seen, scores)
        return Fold(model, unseen, self._local_scores(held_out, held_out))

    def _local_scores(self, part: int, held_out: int) -> list[Scores]:
        """A part's scores, by a local model that has seen neither it nor the held-out part."""
        left_out = frozenset([part, held_out])
        if left_out not in self._local_models:
            seen = [d for n, some in enumerate(self.parts) if n not in left_out for d in some]
            self._local_models[left_out] = self._train(Learning(LOCAL), seen)
        if (part, held_out) not in self._scores:
            documents = list(map(with_hidden_dates, self.parts[part]))
            decodings = Fold(self._local_models[left_out], documents, None).decode()
            scores = [by_pair(one, (-one.local_costs).tolist()) for one in decodings]
            self._scores[part, held_out] = scores
        return self._scores[part, held_out]

    def _train(
        self, learning: Learning, documents: list[Document], scores: list[Scores] | None = None
    ) -> Model:
        formulas = program(learning.formulas, on_scores=learning.out_of_fold)
        if learning.method == "perceptron":
            return temporal.train(documents, formulas, scores=scores, seed=self.seed)
        builder = EvidenceBuilder(formulas)
        learned = mln.learn(
            formulas,
            training.worlds(builder, documents, scores),
            builder.query,
            method=learning.method,
            l2=L2,
            epochs=ITERATIONS_WITH_HIDDEN_DATES if learning.hidden_dates else None,
        )
        return Model(learned)


def best_world(fold: Fold, *, consistent: bool = False) -> list[Document]:
    return [decoding.document for decoding in fold.decode(consistent=consistent)]


def by_marginals(fold: Fold, *, consistent: bool = False) -> list[Document]:
    """The labels whose probabilities add up to the most, so that the most are expected right."""
    decodings = list(fold.decode())
    worlds = [decoding.instance.evidence for decoding in decodings]
    query = decodings[0].questions.predicates
    all_marginals = mln.marginals_all(fold.model.program, worlds, query)
    scores = []
    for decoding, marginals in zip(decodings, all_marginals, strict=True):
        table = [
            [marginals.probabilities[question.atom(label)] for label in fold.model.labels]
            for question in decoding.questions.named
        ]
        scores.append(by_pair(decoding, table))
    adder = Model(program(LOCAL, on_scores=True))
    return best_world(Fold(adder, fold.documents, scores), consistent=consistent)


def oracle(fold: Fold) -> list[Document]:
    """In each round every tenth link is decided, and the others keep their gold labels."""
    answers = [list(document.links) for document in fold.documents]
    for first in range(ORACLE_ROUNDS):
        asked = slice(first, None, ORACLE_ROUNDS)
        documents = [_without_labels(document, asked) for document in fold.documents]
        labelled = fold.model.label_all(documents, allow_contradictions=True, scores=fold.scores)
        for links, document in zip(answers, labelled, strict=True):
            links[asked] = document.links[asked]
    return [replace(d, links=links) for d, links in zip(fold.documents, answers, strict=True)]


def _without_labels(document: Document, places: slice) -> Document:
    links = list(document.links)
    links[places] = [link.unlabelled() for link in links[places]]
    return replace(document, links=links)


class Row(NamedTuple):
    title: str
    learning: Learning
    label: Callable[[Fold], list[Document]] = best_world
    one_seed: bool = False  # to save time, or since the seed plays no part


def rows() -> list[Row]:
    """The first is the local model, which the others are tested against."""
    plain = Learning()
    hidden = Learning(hidden_dates=True)
    stacked = Learning(method="likelihood", out_of_fold=True)
    both = replace(stacked, hidden_dates=True)
    likelihood = Learning(method="likelihood")
    return [
        Row("local", Learning(LOCAL)),
        Row("document", plain),
        Row("out-of-fold scores", stacked),
        Row("marginals", plain, by_marginals),
        Row("hidden dates", hidden),
        Row("out-of-fold scores, marginals", stacked, by_marginals),
        Row("hidden dates, marginals", hidden, by_marginals),
        Row("out-of-fold scores, hidden dates", both),
        Row("all three", both, by_marginals),
        Row("hidden dates, fewer weights", replace(hidden, formulas=FEWER_WEIGHTS), one_seed=True),
        Row("likelihood, local", replace(likelihood, formulas=LOCAL), one_seed=True),
        Row("likelihood", likelihood, one_seed=True),
        Row("likelihood, marginals", likelihood, by_marginals, one_seed=True),
        Row("pseudo-likelihood", Learning(method="pseudo-likelihood"), one_seed=True),
        Row("consistent", plain, partial(best_world, consistent=True)),
        Row("consistent, marginals", plain, partial(by_marginals, consistent=True)),
        Row("oracle", plain, oracle, one_seed=True),
        Row("oracle, out-of-fold scores", stacked, oracle, one_seed=True),
        Row("oracle, out-of-fold scores, hidden dates", both, oracle, one_seed=True),
    ]


def figures(scores: Sequence[Evaluation], baselines: Sequence[Evaluation]) -> list[object]:
    """Each seed's score is compared with the local model's for that seed."""
    pairs = list(zip(scores, baselines, strict=False))
    tasks = [np.mean([score.by_kind[task].accuracy for score in scores]) for task in "CDEF"]
    accuracy = harness.spread([score.accuracy for score in scores])
    gains = ", ".join(f"{score.correct - local.correct:+}" for score, local in pairs)
    return [*tasks, accuracy, gains, min(harness.p_value(*pair) for pair in pairs)]


def reach(folds: Sequence[Fold]) -> dict[str, int]:
    """How many of the pairs to decide stand in a ground formula with another."""
    networks = [decoding.network for fold in folds for decoding in fold.decode()]
    tied = [{n for scopes in network.scopes for n in scopes.flat} for network in networks]
    return {
        "pairs": sum(len(network.atoms.sizes) for network in networks),
        "pairs_in_a_global_formula": sum(map(len, tied)),
    }


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    documents = corpora.tempeval2(arguments.data or download.tempeval2()).training
    experiments = [Experiment(documents, seed) for seed in range(arguments.seeds)]
    report.figures(**reach(experiments[0].folds(Learning())))
    scores = {}
    for row in rows():
        own = experiments[:1] if row.one_seed else experiments
        scores[row.title] = [experiment.score(row.learning, row.label) for experiment in own]
    table = [(title, *figures(its, scores["local"])) for title, its in scores.items()]
    header = ("", *"CDEF", "all", "more links right than local, by seed", "smallest p")
    report.table("Five-fold cross-validation", header, table)


def options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seeds", type=int, default=3)


if __name__ == "__main__":
    harness.main(run, __doc__, options, needs_data=False)
