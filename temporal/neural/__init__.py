"""Networks that score links: a pretrained encoder, and a small student that learns from it.

Only this package imports torch, and a student needs it only to learn.
"""

from typing import NamedTuple


class Pin(NamedTuple):
    """The very encoder that some adapters were tuned on, whatever its name stands for later."""

    revision: str  # its commit on the hub; empty for a folder
    fingerprint: str  # of its weights
