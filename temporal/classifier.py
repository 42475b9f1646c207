"""The system of Mirza and Tonelli (2016) on its own. `train` makes a `Model` of it."""

from collections.abc import Sequence

from temporal.document import Document, Link, Scores
from temporal.facts import Analysis
from temporal.links.scores import label_by_scores
from temporal.links.stacking.stack import DEFAULT_PIPELINE, Stack


class StackedClassifier:
    """`spacy` names a pipeline with a parser and vectors."""

    def __init__(self, documents: Sequence[Document], spacy: str = DEFAULT_PIPELINE) -> None:
        self.spacy = spacy
        self._stack = Stack.fit(Analysis.of(document, spacy) for document in documents)

    def scores(self, document: Document) -> Scores:
        """Log-probabilities for the links that name an event, for `Model.label` and `train`."""
        scores = self._all_scores(document)
        return {ends: row for ends, row in scores.items() if document.kind(Link(*ends)) != "T-T"}

    def label(self, document: Document) -> Document:
        """Every link is labelled on its own, so the result may contradict itself."""
        return label_by_scores(document, self._all_scores(document))

    def _all_scores(self, document: Document) -> Scores:
        return self._stack.scores(document, Analysis.of(document, self.spacy))
