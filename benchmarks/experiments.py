"""Training and scoring the paper's three models on one language of TempEval-2."""

import statistics
from collections.abc import Sequence
from dataclasses import replace

import corpora

import mln
import temporal
from temporal import Document, Evaluation, Model
from temporal.languages.language import language_named
from temporal.links import training
from temporal.links.evaluation import NO_GOLD
from temporal.links.evidence import EvidenceBuilder

MODELS = ("local", "sentence", "document")


class Experiment:
    """The three models declare the same predicates, so each document's facts are found once."""

    def __init__(self, split: corpora.Split, spacy: str | None, language: str = "en") -> None:
        self.split = split
        self.spacy = spacy
        self.language = language
        builder = EvidenceBuilder(
            temporal.load_formulas("document"), spacy, language_named(language)
        )
        names = [document.name for document in split.training]
        self.worlds = dict(zip(names, training.worlds(builder, split.training), strict=True))
        self.analyses = {
            document.name: builder.analyse(document) for document in split.training + split.test
        }

    def train(self, program: mln.Program, documents: Sequence[Document], seed: int = 0) -> Model:
        """As `temporal.train` does."""
        worlds = [self.worlds[document.name] for document in documents]
        rate = training.default_rate(documents)
        learned = training.fit(EvidenceBuilder(program), worlds, rate=rate, seed=seed)
        return Model(learned, self.spacy, language=self.language)

    def label(
        self, model: Model, documents: Sequence[Document], *, consistent: bool
    ) -> list[Document]:
        decodings = model.decode_all(
            [document.unlabelled() for document in documents],
            allow_contradictions=not consistent,
            analyses=[self.analyses[document.name] for document in documents],
        )
        return [decoding.document for decoding in decodings]

    def test(self, model: Model, documents: Sequence[Document], *, consistent: bool) -> Evaluation:
        return temporal.score(self.split.test, self.label(model, documents, consistent=consistent))

    def folds(self, program: mln.Program) -> list[tuple[Model, list[Document]]]:
        """For each fold, a model and the documents that it has not seen."""
        folds = corpora.folds(self.split.training)
        return [(self.train(program, seen), unseen) for seen, unseen in folds]

    def cross_validate(
        self, folds: Sequence[tuple[Model, Sequence[Document]]], *, consistent: bool
    ) -> Evaluation:
        """Unlabelled gold links are not scored."""
        labelled = []
        for model, unseen in folds:
            labelled += self.label(model, unseen, consistent=consistent)
        score = temporal.score(self.split.training, labelled)
        answers = [answer for answer in score.answers if answer.gold != NO_GOLD]
        return replace(score, answers=answers)


def majority(split: corpora.Split, documents: Sequence[Document]) -> Evaluation:
    """The score when every link gets its task's commonest label in training."""
    links = [link for document in split.training for link in document.links]
    commonest = {
        task: statistics.mode(link.relation for link in links if link.task == task)
        for task in {link.task for link in links}
    }
    labelled = []
    for document in documents:
        guesses = [replace(link, relation=commonest[link.task]) for link in document.links]
        labelled.append(replace(document, links=guesses))
    return temporal.score(split.test, labelled)
