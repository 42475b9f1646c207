"""The system of Mirza and Tonelli (2016): rules for T-T pairs, logistic regression for the rest."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.multiclass import OneVsRestClassifier

import mln
from temporal.algebra import dates, relations
from temporal.document import Document, Link, Scores, Timex
from temporal.facts import VALUES, Analysis, AskedPairs, rows_of
from temporal.links.questions import HiddenPredicate, ask
from temporal.links.scores import label_by_scores
from temporal.support.arrays import Floats

# What a classifier sees. Three settings combine the two events' word vectors. S1 has the features
# beside the vectors, and S2 has them beside the label that the vectors alone predict.
Setting = Literal["features", "concatenation", "addition", "subtraction", "S1", "S2"]

# The paper's Table 1, as the facts of `formulas/facts.mln`.
_ATTRIBUTES = ("class", "tense", "aspect", "polarity", "type")
_OF_MENTIONS = (*_ATTRIBUTES, "tag", "chunk", "mainVerb", "modalVerb")
_OF_PAIRS = ("same", "sameTag", "layout", "entityDistance", "dep", "signal", "signalDep", "wnSim")
_PAPERS_CHOICE: dict[str, Setting] = {"E-D": "S2", "E-T": "features", "E-E": "S2"}
_STACKING_FOLDS = 10
_C = {"E-D": 0.3, "E-T": 0.03, "E-E": 0.03}  # the paper gives none; by cross-validation
_FLOOR = 1e-3  # the probability of a label that a classifier never saw
_ANY_PAIR = HiddenPredicate("rel", "pair", relations.DENSE)


@dataclass(frozen=True)
class Example:
    """A link as the classifiers see it: events in the text's order, and an event before a time."""

    document: str
    kind: str
    ends: tuple[str, str]
    label: str | None
    features: dict[str, int]
    vectors: tuple[Floats, ...]  # of the events' words
    same_sentence: bool


def examples(document: Document, spacy: str) -> list[Example]:
    """One for each of the document's links, unless it joins a mention to itself."""
    analysis = Analysis.of(document, spacy)
    questions = ask(document, analysis, [_ANY_PAIR])
    asked = AskedPairs(analysis, questions.pairs)
    features = _features(asked)
    vectors = VALUES["wordVector"](asked)
    no_vector = np.zeros(0 if analysis.parse is None else analysis.parse.vocab.vectors.shape[1])

    result = []
    for link, question in zip(document.links, questions.by_link, strict=True):
        if question is None:
            continue
        a, b = question.source, question.target
        kind = document.kind(link)
        label = None
        if link.relation:
            label = relations.coarsen(question.oriented(link, link.relation), relations.DENSE)
        names = [f"1 {name}" for name in features[a,]]
        names += [f"2 {name}" for name in features[b,]]
        names += features[a, b]
        events = (a, b) if kind == "E-E" else (a,)
        result.append(
            Example(
                document.name,
                kind,
                ends=(a, b),
                label=label,
                features=dict.fromkeys(names, 1),
                vectors=tuple(vectors.get(event, no_vector) for event in events),
                same_sentence=analysis.same_sentence(a, b),
            )
        )
    return result


def _features(asked: AskedPairs) -> dict[tuple[str, ...], list[str]]:
    """The names of the features of each mention, and of each pair."""
    features: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in _OF_MENTIONS + _OF_PAIRS:
        width = 1 if name in _OF_MENTIONS else 2
        for row in rows_of(name, asked):
            features[row[:width]] += _simplified(name, row[width:])
    return features


def _simplified(name: str, values: tuple[str, ...]) -> Iterator[str]:
    """The paper's features are coarser than the facts: distances are binary, and paths short."""
    if name == "layout":
        yield f"entityOrder {values[0].startswith('Forward')}"
        yield f"sentenceDistance {values[0].endswith('0')}"
    elif name == "entityDistance":
        yield f"{name} {values[0] == '0'}"
    elif name == "signal":
        yield f"signalCluster {values[0]}"
        yield f"signalPosition {values[1]}"
    elif name != "dep" or _is_short_path(values[0]):
        yield " ".join((name, *values))


def _is_short_path(path: str) -> bool:
    return "far" not in path and len(path.split()) <= 2


class Classifier:
    """L2-regularised logistic regression, in LIBLINEAR, for labelled examples of one kind."""

    def __init__(self, training: Sequence[Example], setting: Setting) -> None:
        if setting != "features" and not training[0].vectors[0].size:
            raise mln.Error(
                "word vectors need a spaCy pipeline that has them, such as en_core_web_lg"
            )
        self.setting = setting
        self.vectorizer = DictVectorizer().fit([example.features for example in training])
        guesses: list[str] = []
        if setting == "S2":
            self.by_vectors = Classifier(training, "concatenation")
            guesses = self._guesses_out_of_fold(training)
        labels = [example.label for example in training]
        regression = LogisticRegression(
            C=_C[training[0].kind], solver="liblinear", dual=True, tol=0.1, random_state=0
        )
        self.model = OneVsRestClassifier(regression) if len(set(labels)) > 1 else DummyClassifier()
        self.model.fit(self._matrix(training, guesses), labels)

    def probabilities(self, some: Sequence[Example]) -> list[dict[str, float]]:
        guesses = self.by_vectors.predict(some) if self.setting == "S2" else []
        rows = self.model.predict_proba(self._matrix(some, guesses)).tolist()
        labels = [str(label) for label in self.model.classes_]
        return [dict(zip(labels, row, strict=True)) for row in rows]

    def predict(self, some: Sequence[Example]) -> list[str]:
        return [max(row, key=row.__getitem__) for row in self.probabilities(some)]

    def _guesses_out_of_fold(self, training: Sequence[Example]) -> list[str]:
        """What the vectors predict for examples that they were not trained on, as in use."""
        if len(training) < _STACKING_FOLDS:
            return self.by_vectors.predict(training)
        guesses = np.empty(len(training), object)
        for seen, unseen in KFold(_STACKING_FOLDS, shuffle=True, random_state=0).split(guesses):
            classifier = Classifier([training[i] for i in seen], "concatenation")
            guesses[unseen] = classifier.predict([training[i] for i in unseen])
        return guesses.tolist()

    def _matrix(self, some: Sequence[Example], guesses: Sequence[str]) -> Any:
        vectors = np.array([example.vectors for example in some])
        if self.setting == "addition":
            return vectors.sum(axis=1)
        if self.setting == "subtraction":
            return vectors[:, -1] - vectors[:, 0]
        concatenated = vectors.reshape(len(some), -1)
        if self.setting == "concatenation":
            return concatenated

        blocks = [self.vectorizer.transform([example.features for example in some])]
        if self.setting == "S1":
            blocks.append(concatenated)
        elif self.setting == "S2":
            blocks.append(np.equal.outer(guesses, relations.DENSE).astype(float))
        return _with_short_indices(sparse.hstack(blocks, "csr"))


def _with_short_indices(matrix: Any) -> Any:
    """LIBLINEAR takes no other."""
    parts = (matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32))
    return sparse.csr_matrix(parts, matrix.shape)


class StackedClassifier:
    """The paper's final system. `spacy` names a pipeline with a parser and vectors."""

    def __init__(self, documents: Sequence[Document], spacy: str = "en_core_web_lg") -> None:
        self.spacy = spacy
        found = [example for document in documents for example in examples(document, spacy)]
        self.classifiers = {}
        for kind, setting in _PAPERS_CHOICE.items():
            if training := [example for example in found if example.label and example.kind == kind]:
                self.classifiers[kind] = Classifier(training, setting)

    def scores(self, document: Document) -> Scores:
        """Log-probabilities for the links that name an event, for `Model.label` and `train`."""
        found = examples(document, self.spacy)
        scores = {}
        for kind, classifier in self.classifiers.items():
            if some := [example for example in found if example.kind == kind]:
                for example, row in zip(some, classifier.probabilities(some), strict=True):
                    scores[example.ends] = _logarithms(row)
        return scores

    def label(self, document: Document) -> Document:
        """Every link is labelled on its own, so the result may contradict itself."""
        classified = label_by_scores(document, self.scores(document))
        links = [
            replace(link, relation=_by_rule(document, link) or link.relation)
            for link in classified.links
        ]
        return replace(document, links=links)


def _logarithms(probabilities: dict[str, float]) -> dict[str, float]:
    return {label: math.log(probabilities.get(label, 0) + _FLOOR) for label in relations.DENSE}


def _by_rule(document: Document, link: Link) -> str | None:
    """The order of two dates or times. The annotators took the document's date for a whole day."""
    day = document.dct.value[:10]
    values = []
    for end in (document.mentions[link.source], document.mentions[link.target]):
        if not isinstance(end, Timex) or end.type not in ("DATE", "TIME"):
            return None
        values.append(day if end is document.dct else end.value)
    order = dates.order(values[0], values[1], day)
    return order and relations.coarsen(order, relations.DENSE)
