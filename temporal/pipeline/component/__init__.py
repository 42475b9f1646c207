"""The spaCy component: `nlp.add_pipe("tlink")`.

spaCy imports this for every pipeline that it makes, so the rest waits until it is asked for.
"""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc


@Language.factory("tlink", default_config={"model": None, "date": None}, assigns=["doc.spans"])
def make_component(
    nlp: Language, name: str, model: str | None, date: str | None
) -> Callable[[Doc], Doc]:
    from temporal.pipeline.component.pipe import Component  # noqa: PLC0415

    return Component(name, model, date)
