"""An encoder as a model stores it. Torch is imported only when it is first used."""

import threading
from collections.abc import Callable

import mln
from temporal.document import Document, Scores
from temporal.neural import Pin


def require_neural() -> None:
    try:
        import temporal.neural.encoder  # noqa: F401, PLC0415 - it imports torch
    except ImportError as error:
        raise mln.Error(
            f"an encoder needs {error.name}; get it with: pip install 'temporal-mln[neural]'"
        ) from None


class TunedEncoder:
    """A pretrained encoder's name, with our adapters."""

    def __init__(
        self, base: str, adapters: bytes, labels: tuple[str, ...], pin: Pin | None = None
    ) -> None:
        self.base = base
        self.adapters = adapters
        self.labels = labels
        self.pin = pin
        self._scores: Callable[[Document], Scores] | None = None
        self._lock = threading.Lock()

    def load(self) -> Callable[[Document], Scores]:
        with self._lock:
            if self._scores is None:
                require_neural()
                from temporal.neural.encoder import Encoder  # noqa: PLC0415 - it imports torch

                self._scores = Encoder(self.base, self.labels, self.adapters, self.pin).scores
            return self._scores

    def scores(self, document: Document) -> Scores:
        return self.load()(document)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Another process, such as one of `nlp.pipe`'s, loads the encoder for itself."""
        return TunedEncoder, (self.base, self.adapters, self.labels, self.pin)
