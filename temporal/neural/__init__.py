"""Networks that score links: a pretrained encoder, and a small student that learns from it.

Only this package imports torch, and a student needs it only to learn.
"""

from collections.abc import Sequence
from typing import NamedTuple

from temporal.document import Document


class Pin(NamedTuple):
    """The very encoder that some adapters were tuned on, whatever its name stands for later."""

    revision: str  # its commit on the hub; empty for a folder
    fingerprint: str  # of its weights


class Course(NamedTuple):
    """A corpus to learn from. It gets a head of its own, for its own labels."""

    labels: tuple[str, ...]
    training: Sequence[Document]
    development: Sequence[Document] = ()
