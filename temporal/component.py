"""The spaCy component: `nlp.add_pipe("tlink")`. spaCy finds it by its entry point."""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc, Span

from temporal.document import Mention
from temporal.reports.data import from_data, to_data
from temporal.storage import load_model
from temporal.text.pipeline import annotate, checked_date
from temporal.timeline import Timeline

_KEY = "tlink"


@Language.factory("tlink", default_config={"model": "dense", "date": None}, assigns=["doc.spans"])
def make_component(nlp: Language, name: str, model: str, date: str | None) -> Callable[[Doc], Doc]:
    return Component(model, checked_date(date))


class Component:
    """Fills `doc.spans["events"]`, `doc.spans["times"]` and `doc._.timeline`.

    A document's own `doc._.dct` outranks the component's date.
    """

    def __init__(self, model: str, date: str | None) -> None:
        self.model, self.date = load_model(model), date
        _register()

    def __call__(self, doc: Doc) -> Doc:
        _register()
        timeline = annotate(doc.text, doc._.dct or self.date, model=self.model)
        document = timeline.document
        groups: dict[str, list[tuple[Mention, str, str]]] = {
            "events": [(event, event.cls, "") for event in document.events],
            "times": [(time, time.type, time.value) for time in document.times],
        }
        for key, mentions in groups.items():
            spans = (
                doc.char_span(
                    m.start, m.end, label, kb_id=value, span_id=m.id, alignment_mode="expand"
                )
                for m, label, value in mentions
            )
            doc.spans[key] = [span for span in spans if isinstance(span, Span)]
        doc.user_data[_KEY] = to_data(timeline)  # plain data, so that the Doc can be serialised
        return doc


def _timeline(doc: Doc) -> Timeline | None:
    return from_data(doc.user_data[_KEY]) if _KEY in doc.user_data else None


def _register() -> None:
    if not Doc.has_extension("dct"):
        Doc.set_extension("dct", default=None, force=True)
    if not Doc.has_extension("timeline"):
        Doc.set_extension("timeline", getter=_timeline, force=True)
