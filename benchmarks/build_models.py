"""Rebuild the shipped models in temporal/models. No test document of any benchmark goes into one
that the benchmark scores."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import dated
import dating_lessons
import harness
import order_lessons
import propbank
import time_corpora

import temporal
from temporal import Model
from temporal.dating.anchors.dater import Dater
from temporal.dating.order.model import OrderModel
from temporal.links.storage import SHIPPED
from temporal.mentions.tagger import Tagger

FOLDER = Path(__file__).parents[1] / "temporal/models"
_CORPORA = """TimeBank-Dense (Cassidy, McDowell, Chambers and Bethard 2014), TempEval-2 (Verhagen,
Saurí, Caselli and Pustejovsky 2010; CC BY-SA 3.0), MATRES (Ning, Wu and Roth 2018), TimeBank and
AQUAINT (UzZaman et al. 2013), without any of their test documents"""
_TEXTS = """TempEval-3's silver texts, TDG's Wikinews articles (Yao, Qiu, Min and Xue 2020; CC BY)
and this project's model-written texts"""
_STUDENT = f"""The student learned from the labels that eight encoders gave to {_TEXTS}.
They were tuned on {_CORPORA}. The word vectors derive from roberta-base (MIT).
The corpora are for research use."""
_ENCODER = f"""LoRA adapters for FacebookAI/roberta-base, tuned on {_CORPORA}, and on the labels
that eight other encoders gave to {_TEXTS}. The corpora are for research use."""
NOTES = {
    "tagger": """Trained on TempEval-3's TimeBank, AQUAINT and machine-labelled silver data
(UzZaman et al. 2013), without TimeBank-Dense's 36 documents, and on this project's model-labelled
texts. TempEval-3's data is for research use.""",
    "times": """Trained on WikiWars (Mazur and Dale 2010; CC BY-SA 3.0), on TempEval-3's TimeBank
and AQUAINT (UzZaman et al. 2013; for research use) without TimeBank-Dense's test documents, and on
the model-written texts of data/texts.""",
    "dating": """Trained on the model-written texts of data/texts, on TDG's training articles (Yao,
Qiu, Min and Xue 2020), on EventTime (Reimers, Dehghani and Gurevych 2016), TimeBank and AQUAINT
without TimeBank-Dense's test documents, and on 53 model-labelled excerpts of public texts. The
corpora are for research use.""",
    "order": """Trained on TempEval-3's TimeBank, AQUAINT and silver data, TimeBank-Dense, MATRES,
TDG, CaTeRS's training stories and data/texts, without any test document. The corpora are for
research use.""",
    "roles": """Trained on en_core_web_sm's parses of the development file of Universal Propositions
1.0 (CDLA-Sharing 1.0), whose text is the English Web Treebank's (CC BY-SA 4.0).""",
    "document": f"""The formulas were trained with no parser on the 162 English training documents
of TempEval-2 (Verhagen, Saurí, Caselli and Pustejovsky 2010; CC BY-SA 3.0). {_STUDENT}""",
    "dense": f"""The formulas were trained on TimeBank-Dense's 27 training and development documents
(Cassidy, McDowell, Chambers and Bethard 2014). {_STUDENT}""",
    "accurate": _ENCODER,
    "accurate-tempeval2": _ENCODER,
}
_ACCURATE = {"accurate": "dense", "accurate-tempeval2": "document"}  # each one's formulas


def tagger(data: Path, without_fold: int | None = None) -> Tagger:
    import tagger_corpus  # noqa: PLC0415 - it needs a parser

    return Tagger.train(tagger_corpus.documents(data, without_fold))


def dater(data: Path, excerpts: Path | None) -> Dater:
    cases = dated.excerpts(excerpts) if excerpts else []
    return Dater.train(dating_lessons.lessons(data) + dating_lessons.of_excerpts(cases))


def link_models(names: Sequence[str], arguments: argparse.Namespace) -> Iterator[tuple[str, Model]]:
    from networks import Networks  # noqa: PLC0415 - it imports torch

    networks = Networks(arguments.data, arguments.checkpoints)
    for name in names:
        kept = temporal.load_model(name) if arguments.keep_networks else None
        if formulas := _ACCURATE.get(name):
            encoder = kept.encoder if kept else networks.encoder(seed=0)[formulas]
            yield name, networks.with_encoder(formulas, encoder)
        else:
            student = kept.scorer if kept else networks.students[name]
            yield name, networks.with_student(name, student)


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
    if of_links := [name for name in arguments.models if name in SHIPPED]:
        for name, model in link_models(of_links, arguments):
            note = " ".join(NOTES[name].split())
            temporal.save_model(replace(model, note=note), FOLDER / f"{name}.model")
    sizes = [(path.name, path.stat().st_size / 1e6) for path in sorted(FOLDER.glob("*.model"))]
    report.table("Shipped", ("", "MB"), sizes)


def options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="+", choices=list(NOTES))
    parser.add_argument("--excerpts", type=Path, metavar="FILE", help="dated-events.jsonl")
    parser.add_argument("--checkpoints", type=Path, default=Path("checkpoints"), metavar="DIR")
    parser.add_argument(
        "--keep-networks", action="store_true", help="fit only the formulas over the shipped ones"
    )


if __name__ == "__main__":
    harness.main(run, __doc__, options)
