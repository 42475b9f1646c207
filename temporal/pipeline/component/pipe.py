"""The component itself, with the methods that spaCy calls to run it and to save it."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.util import raise_error

import mln
from temporal.links.model import Model
from temporal.links.storage import SHIPPED, load_model, save_model
from temporal.pipeline import stages
from temporal.pipeline.component import docs
from temporal.support.batches import MAX_TEXTS, batches
from temporal.support.errors import raise_if_error

ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]

_FILE = "links.model"


class Component:
    """Fills `doc.spans["events"]`, `doc.spans["times"]` and `doc._.timeline`.

    A document's own `doc._.dct` outranks the component's date.
    """

    def __init__(self, name: str, model: str | None, date: str | None) -> None:
        self.name = name
        self.model_name = model
        self.date = stages.checked_date(date)
        # A saved pipeline names a file that may be gone, and brings its own copy a moment later.
        self.model = None
        if model is not None and (model in SHIPPED or Path(model).is_file()):
            self.model = load_model(model)
        self._error_handler: ErrorHandler = raise_error
        docs.register_extensions()

    def __call__(self, doc: Doc) -> Doc:
        (outcome,) = self._annotate([doc])
        return raise_if_error(outcome)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """A Doc that fails goes to the pipeline's error handler, which by default raises."""
        most = batch_size or MAX_TEXTS
        for batch in batches(stream, _length, lambda batch: len(batch) >= most):
            for doc, outcome in zip(batch, self._annotate(batch), strict=True):
                try:
                    yield raise_if_error(outcome)
                except mln.Error as error:
                    self._error_handler(self.name, self, [doc], error)

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The model's name, and then its file unless it is a shipped one."""
        if self.model_name in SHIPPED or (model := self._loaded_model()) is None:
            return b""
        with tempfile.TemporaryDirectory() as folder:
            save_model(model, Path(folder, _FILE))
            return self._heading + Path(folder, _FILE).read_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        """A configuration that names another model than the saved one outranks it."""
        if data.startswith(self._heading):
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, _FILE).write_bytes(data.removeprefix(self._heading))
                self.model = load_model(Path(folder, _FILE))
        return self

    def to_disk(self, path: mln.PathLike, *, exclude: Iterable[str] = ()) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: mln.PathLike, *, exclude: Iterable[str] = ()) -> "Component":
        return self.from_bytes(Path(path).read_bytes()) if Path(path).is_file() else self

    @property
    def _heading(self) -> bytes:
        return f"{self.model_name}\0".encode()

    def _loaded_model(self) -> Model | None:
        """Not a property: spaCy looks at a component's attributes before it loads what it saved."""
        if self.model is None and self.model_name is not None:
            self.model = load_model(self.model_name)
        return self.model

    def _annotate(self, batch: Sequence[Doc]) -> Iterator[Doc | mln.Error]:
        docs.register_extensions()  # a worker process gets the component without making it
        texts = [docs.text_of(doc, self.date) for doc in batch]
        timelines = stages.timelines(texts, self._loaded_model())
        for doc, outcome in zip(batch, timelines, strict=True):
            if isinstance(outcome, mln.Error):
                yield outcome
            else:
                docs.store(doc, outcome)
                yield doc


def _length(doc: Doc) -> int:
    return doc[:].end_char
