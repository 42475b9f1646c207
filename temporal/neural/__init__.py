"""A pretrained encoder that scores links. Only this package imports torch."""

from typing import NamedTuple


class Pin(NamedTuple):
    """The very encoder that some adapters were tuned on, whatever its name stands for later."""

    revision: str  # its commit on the hub; empty for a folder
    fingerprint: str  # of its weights
