"""An encoder as a model stores it. Torch is imported only when it is first used."""

import threading
from typing import TYPE_CHECKING

import mln
from temporal.document import Document
from temporal.facts import Analysis
from temporal.neural import Pin
from temporal.neural.link_scores import LinkScores

if TYPE_CHECKING:
    from temporal.neural.encoder import Encoder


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
        self._encoder: Encoder | None = None
        self._lock = threading.Lock()

    def load(self) -> "Encoder":
        with self._lock:
            if self._encoder is None:
                require_neural()
                from temporal.neural.encoder import Encoder  # noqa: PLC0415 - it imports torch

                self._encoder = Encoder.for_scoring(self)
            return self._encoder

    def unload(self) -> None:
        """Give back its memory, until it is next used."""
        with self._lock:
            self._encoder = None

    def scores(self, document: Document, analysis: Analysis | None = None) -> LinkScores:
        (scores,) = self.load().scores([document], analysis or Analysis.of(document))
        return scores

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Another process, such as one of `nlp.pipe`'s, loads the encoder for itself."""
        return TunedEncoder, (self.base, self.adapters, self.labels, self.pin, self.window)
