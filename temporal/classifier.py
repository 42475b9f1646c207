"""The system of Mirza and Tonelli (2016): rules for T-T pairs, logistic regression for the rest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.multiclass import OneVsRestClassifier

import mln
from temporal.algebra import dates, relations
from temporal.document import Document, Link, Scores, Timex
from temporal.facts import FACTS, VALUES, Analysis, AskedPairs
from temporal.links.questions import HiddenPredicate, ask
from temporal.links.scores import label_by_scores

Setting = Literal["features", "concatenation", "addition", "subtraction", "S1", "S2"]

# The paper's Table 1, as the facts of `formulas/facts.mln`.
_OF_MENTIONS = (
    "class",
    "tense",
    "aspect",
    "polarity",
    "type",
    "tag",
    "chunk",
    "mainVerb",
    "modalVerb",
)
_OF_PAIRS = ("same", "sameTag", "layout", "entityDistance", "dep", "signal", "signalDep", "wnSim")
_PAPERS_CHOICE: dict[str, Setting] = {"E-D": "S2", "E-T": "features", "E-E": "S2"}
_STACKING_FOLDS = 10
_C = {"E-D": 0.3, "E-T": 0.03, "E-E": 0.03}  # the paper gives none; by cross-validation
_FLOOR = 1e-3  # the probability of a label that a classifier never saw


@dataclass(frozen=True)
class Pair:
    """A link as the classifiers see it: events in the text's order, and an event before a time."""

    document: str
    kind: str
    ends: tuple[str, str]
    label: str | None
    features: dict[str, int]
    vectors: tuple[NDArray[np.float64], ...]  # of the events' words
    same_sentence: bool


def pairs(document: Document, spacy: str) -> list[Pair]:
    """One for each of the document's links, unless it joins a mention to itself."""
    analysis = Analysis.of(document, spacy)
    questions = ask(document, analysis, [HiddenPredicate("rel", "pair", relations.DENSE)]).by_link
    asked = AskedPairs(analysis, list(dict.fromkeys((q.source, q.target) for q in questions if q)))
    found: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in _OF_MENTIONS + _OF_PAIRS:
        width = 1 if name in _OF_MENTIONS else 2
        for row in FACTS[name](asked):
            found[row[:width]] += _simplified(name, row[width:])
    vectors = VALUES["wordVector"](asked)
    length = analysis.parse.vocab.vectors.shape[1] if analysis.parse is not None else 0
    result = []
    for link, question in zip(document.links, questions, strict=True):
        if question:
            a, b, kind = question.source, question.target, document.kind(link)
            names = [
                *(f"1 {name}" for name in found[a,]),
                *(f"2 {name}" for name in found[b,]),
                *found[a, b],
            ]
            label = link.relation and relations.coarsen(
                question.oriented(link, link.relation), relations.DENSE
            )
            words = tuple(
                vectors.get(end, np.zeros(length)) for end in (a, b)[: 1 + (kind == "E-E")]
            )
            result.append(
                Pair(
                    document.name,
                    kind,
                    (a, b),
                    label,
                    dict.fromkeys(names, 1),
                    words,
                    analysis.same_sentence(a, b),
                )
            )
    return result


def _simplified(name: str, values: tuple[str, ...]) -> Iterator[str]:
    """The paper's features are coarser than the facts: distances are binary, and paths short."""
    if name == "layout":
        yield f"entityOrder {values[0].startswith('Forward')}"
        yield f"sentenceDistance {values[0].endswith('0')}"
    elif name == "entityDistance":
        yield f"{name} {values[0] == '0'}"
    elif name == "signal":
        yield from (f"signalCluster {values[0]}", f"signalPosition {values[1]}")
    elif name != "dep" or ("far" not in values[0] and len(values[0].split()) <= 2):
        yield " ".join((name, *values))


class Classifier:
    """L2-regularised logistic regression, in LIBLINEAR, for labelled pairs of one kind."""

    def __init__(self, training: Sequence[Pair], setting: Setting) -> None:
        self.setting, self.vectorizer = (
            setting,
            DictVectorizer().fit([pair.features for pair in training]),
        )
        if setting != "features" and not training[0].vectors[0].size:
            raise mln.Error(
                "word vectors need a spaCy pipeline that has them, such as en_core_web_lg"
            )
        guesses: list[str] = []
        if setting == "S2":  # stacking: the vectors' own prediction, made out of fold, is a feature
            self.first = Classifier(training, "concatenation")
            guesses = self.first.predict(training)
            folds = KFold(_STACKING_FOLDS, shuffle=True, random_state=0)
            for seen, unseen in folds.split(guesses) if len(training) >= _STACKING_FOLDS else ():
                inner = Classifier([training[i] for i in seen], "concatenation")
                for i, guess in zip(
                    unseen, inner.predict([training[i] for i in unseen]), strict=True
                ):
                    guesses[i] = guess
        labels = [pair.label for pair in training]
        regression = OneVsRestClassifier(
            LogisticRegression(
                C=_C[training[0].kind], solver="liblinear", dual=True, tol=0.1, random_state=0
            )
        )
        self.model = (regression if len(set(labels)) > 1 else DummyClassifier()).fit(
            self._matrix(training, guesses), labels
        )

    def probabilities(self, some: Sequence[Pair]) -> list[dict[str, float]]:
        guesses = self.first.predict(some) if self.setting == "S2" else []
        rows = self.model.predict_proba(self._matrix(some, guesses)).tolist()
        return [dict(zip(map(str, self.model.classes_), row, strict=True)) for row in rows]

    def predict(self, some: Sequence[Pair]) -> list[str]:
        return [max(row, key=row.__getitem__) for row in self.probabilities(some)]

    def _matrix(self, some: Sequence[Pair], guesses: Sequence[str]) -> Any:
        vectors = np.array([pair.vectors for pair in some])
        if self.setting == "addition":
            return vectors.sum(axis=1)
        if self.setting == "subtraction":
            return vectors[:, -1] - vectors[:, 0]
        beside = vectors.reshape(len(some), -1)
        if self.setting == "concatenation":
            return beside
        if self.setting != "S1":
            beside = np.array(
                [[guess == label for label in relations.DENSE] for guess in guesses], float
            ).reshape(len(some), -1)
        matrix = sparse.hstack(
            [self.vectorizer.transform([pair.features for pair in some]), beside], "csr"
        )
        return sparse.csr_matrix(
            (matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)),
            matrix.shape,
        )


class StackedClassifier:
    """The paper's final system. `spacy` names a pipeline with a parser and vectors."""

    def __init__(self, documents: Sequence[Document], spacy: str = "en_core_web_lg") -> None:
        self.spacy = spacy
        labelled = [pair for document in documents for pair in pairs(document, spacy) if pair.label]
        self.classifiers = {
            kind: Classifier(training, setting)
            for kind, setting in _PAPERS_CHOICE.items()
            if (training := [pair for pair in labelled if pair.kind == kind])
        }

    def scores(self, document: Document) -> Scores:
        """Log-probabilities for the links that name an event, for `Model.label` and `train`."""
        result, found = {}, pairs(document, self.spacy)
        for kind, classifier in self.classifiers.items():
            if some := [pair for pair in found if pair.kind == kind]:
                for pair, row in zip(some, classifier.probabilities(some), strict=True):
                    result[pair.ends] = {
                        label: float(np.log(row.get(label, 0) + _FLOOR))
                        for label in relations.DENSE
                    }
        return result

    def label(self, document: Document) -> Document:
        """Every link is labelled on its own, so the result may contradict itself."""
        links = label_by_scores(document, self.scores(document)).links
        return replace(
            document,
            links=[replace(k, relation=_by_rule(document, k) or k.relation) for k in links],
        )


def _by_rule(document: Document, link: Link) -> str | None:
    """The order of two dates or times. The annotators took the document's date for a whole day."""
    day, values = document.dct.value[:10], []
    for end in (document.mentions[link.source], document.mentions[link.target]):
        if not isinstance(end, Timex) or end.type not in ("DATE", "TIME"):
            return None
        values.append(day if end is document.dct else end.value)
    order = dates.order(values[0], values[1], day)
    return order and relations.coarsen(order, relations.DENSE)
