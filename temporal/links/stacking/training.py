"""From labelled documents to a model whose scores come from the paper's classifiers."""

from collections.abc import Sequence
from dataclasses import replace

import mln
from temporal.document import Document
from temporal.languages.language import ENGLISH
from temporal.links.calibration import developed
from temporal.links.evidence import EvidenceBuilder
from temporal.links.formulas import STACKED
from temporal.links.likelihood import written_weight
from temporal.links.model import Model
from temporal.links.stacking.stack import DEFAULT_PIPELINE, Stack
from temporal.support.progress import with_progress

_NOTE = "The classifiers' own weights are the arrays in the folder scorer/ of the model's zip file."


def is_stacked(program: mln.Program) -> bool:
    """Its one formula would suit any classifier's scores, so a declaration says whose they are."""
    return program.domains.get("scorer") == ("MirzaTonelli",)


def train_stacked(
    builder: EvidenceBuilder, documents: Sequence[Document], development: Sequence[Document]
) -> Model:
    if builder.language is not ENGLISH:
        raise mln.Error(f"{STACKED} is for English only, since it needs WordNet")
    if len(builder.program.formulas) > 1:
        raise mln.Error(
            f"{STACKED}.mln takes no further formulas; "
            "to add some, give a StackedClassifier's scores to temporal.train"
        )
    builder = replace(builder, pipeline=builder.pipeline or DEFAULT_PIPELINE)
    analyses = map(builder.analyse, documents)
    stack = Stack.fit(with_progress(analyses, "reading facts", total=len(documents)))
    # The one formula's weight needs no learning: any above zero gives the same labels.
    weights = list(map(written_weight, builder.program.formulas))
    program = mln.with_weights(builder.program, weights)
    return developed(Model(program, builder.pipeline, note=_NOTE, scorer=stack), development)
