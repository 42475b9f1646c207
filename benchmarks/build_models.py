"""Rebuild the shipped models in temporal/models. No test document of any benchmark goes into one
that the benchmark scores."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import corpora
import dated
import dating_lessons
import harness
import order_lessons
import propbank
import time_corpora

import temporal
from temporal import Document, Model
from temporal.dating.anchors.dater import Dater
from temporal.dating.order.model import OrderModel
from temporal.mentions.tagger import Tagger, shipped_tagger

FOLDER = Path(__file__).parents[1] / "temporal/models"
NOTES = {
    "document": """Trained with no parser on the 162 English training documents of TempEval-2
(Verhagen, Saurí, Caselli and Pustejovsky 2010). Their annotations are CC BY-SA 3.0, and their
text is its publishers'.""",
    "tagger": """Trained on TempEval-3's TimeBank, AQUAINT and machine-labelled silver data
(UzZaman et al. 2013), without TimeBank-Dense's 36 documents, and on this project's model-labelled
texts. TempEval-3's data is for research use.""",
    "times": """Trained on WikiWars (Mazur and Dale 2010; CC BY-SA 3.0), on TempEval-3's TimeBank
and AQUAINT (UzZaman et al. 2013; for research use) without TimeBank-Dense's test documents, and on
the model-written texts of data/texts.""",
    "dense": """Trained with no parser on TimeBank-Dense's 27 training and development documents
(Cassidy, McDowell, Chambers and Bethard 2014). The data is for research use.""",
    "dating": """Trained on the model-written texts of data/texts, on TDG's training articles (Yao,
Qiu, Min and Xue 2020), on EventTime (Reimers, Dehghani and Gurevych 2016), TimeBank and AQUAINT
without TimeBank-Dense's test documents, and on 53 model-labelled excerpts of public texts. The
corpora are for research use.""",
    "order": """Trained on TempEval-3's TimeBank, AQUAINT and silver data, TimeBank-Dense, MATRES,
TDG, CaTeRS's training stories and data/texts, without any test document. The corpora are for
research use.""",
    "roles": """Trained on en_core_web_sm's parses of the development file of Universal Propositions
1.0 (CDLA-Sharing 1.0), whose text is the English Web Treebank's (CC BY-SA 4.0).""",
    "accurate": """LoRA adapters for FacebookAI/roberta-base, tuned on TimeBank-Dense's 22 training
documents (Cassidy, McDowell, Chambers and Bethard 2014). The formulas' weights are from its 5
development documents. The data is for research use.""",
}


def tagger(data: Path, without_fold: int | None = None) -> Tagger:
    import tagger_corpus  # noqa: PLC0415 - it needs a parser

    return Tagger.train(tagger_corpus.documents(data, without_fold))


def dater(data: Path, excerpts: Path | None) -> Dater:
    cases = dated.excerpts(excerpts) if excerpts else []
    return Dater.train(dating_lessons.lessons(data) + dating_lessons.of_excerpts(cases))


def dense_model(documents: Sequence[Document], spacy: str | None = None) -> Model:
    """Each document with its gold attributes, and again with those that the tagger gives it."""
    both = [*documents, *map(shipped_tagger().redescribe, documents)]
    return temporal.train(both, "dense", spacy=spacy, epochs=6)


def calibrated_dense_model(documents: Sequence[Document]) -> Model:
    """Its confidences are fitted by cross-validation, on the tagger's attributes."""
    cases = []
    for seen, unseen in corpora.folds(documents, 3):
        model = dense_model(seen)
        cases += [(model, shipped_tagger().redescribe(document), None) for document in unseen]
    return replace(dense_model(documents), calibration=temporal.calibrate(cases))


def build(name: str, data: Path, checkpoints: Path) -> Model:
    if name == "document":
        return temporal.train(corpora.tempeval2(data).training, "document")
    if name == "dense":
        return calibrated_dense_model(corpora.timebank_dense(data).known)
    import encoder  # noqa: PLC0415 - only this model needs it

    return encoder.tuned("dense", data, 0, checkpoints)


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    for name in arguments.models:
        if name == "tagger":
            tagger(arguments.data).save(FOLDER, NOTES[name])
        elif name == "times":
            time_corpora.time_model(arguments.data).save(FOLDER, NOTES[name])
        elif name == "dating":
            dater(arguments.data, arguments.excerpts).save(FOLDER, NOTES[name])
        elif name == "order":
            OrderModel.train(order_lessons.lessons(arguments.data)).save(FOLDER, NOTES[name])
        elif name == "roles":
            propbank.role_model(propbank.lessons(arguments.data, "dev")).save(FOLDER, NOTES[name])
        else:
            model = build(name, arguments.data, arguments.checkpoints)
            temporal.save_model(replace(model, note=NOTES[name]), FOLDER / f"{name}.model")
    sizes = [(path.name, path.stat().st_size / 1e6) for path in sorted(FOLDER.glob("*.model"))]
    report.table("Shipped", ("", "MB"), sizes)


def options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="+", choices=list(NOTES))
    parser.add_argument("--excerpts", type=Path, metavar="FILE", help="dated-events.jsonl")
    parser.add_argument("--checkpoints", type=Path, default=Path("checkpoints"), metavar="DIR")


if __name__ == "__main__":
    harness.main(run, __doc__, options)
