"""The spaCy component: `nlp.add_pipe("tlink")`. spaCy finds it by its entry point."""

import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span

import mln
from temporal.dating.timeline import Timeline
from temporal.document import Mention
from temporal.links.model import Model
from temporal.links.storage import SHIPPED, load_model, save_model
from temporal.pipeline.annotate import annotate, checked_date
from temporal.reports.data import from_data, to_data

_KEY = "tlink"
_FILE = "links.model"


@Language.factory("tlink", default_config={"model": "dense", "date": None}, assigns=["doc.spans"])
def make_component(nlp: Language, name: str, model: str, date: str | None) -> Callable[[Doc], Doc]:
    return Component(model, checked_date(date))


class Component:
    """Fills `doc.spans["events"]`, `doc.spans["times"]` and `doc._.timeline`.

    A document's own `doc._.dct` outranks the component's date.
    """

    def __init__(self, model: str, date: str | None) -> None:
        self.model_name, self.date = model, date
        # A saved pipeline names a file that may be gone, and brings its own copy a moment later.
        self._model = load_model(model) if model in SHIPPED or Path(model).is_file() else None
        _register()

    @property
    def model(self) -> Model:
        if self._model is None:
            self._model = load_model(self.model_name)
        return self._model

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The model's name, and then its file unless it is a shipped one."""
        if self.model_name in SHIPPED:
            return b""
        with tempfile.TemporaryDirectory() as folder:
            save_model(self.model, Path(folder, _FILE))
            return self._heading + Path(folder, _FILE).read_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        """A configuration that names another model than the saved one outranks it."""
        if data.startswith(self._heading):
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, _FILE).write_bytes(data.removeprefix(self._heading))
                self._model = load_model(Path(folder, _FILE))
        return self

    def to_disk(self, path: mln.PathLike, *, exclude: Iterable[str] = ()) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: mln.PathLike, *, exclude: Iterable[str] = ()) -> "Component":
        return self.from_bytes(Path(path).read_bytes()) if Path(path).is_file() else self

    @property
    def _heading(self) -> bytes:
        return f"{self.model_name}\0".encode()

    def __call__(self, doc: Doc) -> Doc:
        _register()
        date = doc._.dct or self.date
        timeline = annotate(doc.text, date, model=self.model, sentences=_sentences(doc))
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


def _sentences(doc: Doc) -> list[list[tuple[int, int]]] | None:
    """The Doc's own sentences and tokens, if it has been given sentences."""
    if not doc.has_annotation("SENT_START"):
        return None
    words = ([token for token in sentence if not token.is_space] for sentence in doc.sents)
    return [[(word.idx, word.idx + len(word)) for word in some] for some in words if some]


def _timeline(doc: Doc) -> Timeline | None:
    """A Doc that was cut from another may have that one's data, whose offsets do not fit it."""
    data = doc.user_data.get(_KEY)
    return from_data(data) if data and data["text"] == doc.text else None


def _register() -> None:
    if not Doc.has_extension("dct"):
        Doc.set_extension("dct", default=None, force=True)
    if not Doc.has_extension("timeline"):
        Doc.set_extension("timeline", getter=_timeline, force=True)
