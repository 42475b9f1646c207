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
        self, base: str, adapters: bytes, labels: tuple[str, ...], pin: Pin | None, window: int
    ) -> None:
        self.base = base
        self.adapters = adapters
        self.labels = labels
        self.pin = pin
        self.window = window  # the subwords that it reads at once
        self._scores: Callable[[Document], list[Scores]] | None = None
        self._lock = threading.Lock()

    def load(self) -> Callable[[Document], list[Scores]]:
        with self._lock:
            if self._scores is None:
                require_neural()
                from temporal.neural.encoder import Encoder  # noqa: PLC0415 - it imports torch

                self._scores = Encoder.for_scoring(self).scores
            return self._scores

    def scores(self, document: Document) -> Scores:
        (scores,) = self.load()(document)
        return scores

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Another process, such as one of `nlp.pipe`'s, loads the encoder for itself."""
        return TunedEncoder, (self.base, self.adapters, self.labels, self.pin, self.window)
