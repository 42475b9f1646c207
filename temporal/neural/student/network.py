"""The student's arithmetic. It is written once, in what NumPy's arrays and torch's have in common.

Each token starts as the sum of its features' embeddings. Residual convolutions with gaps of 1 to 16
tokens then let it see about 35 tokens on each side. A link is scored from its two mentions, and
from the mean of what stands between them.
"""

from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import NamedTuple

from temporal.neural.student.inputs import MOST_BETWEEN, ROLES, Array, Links, Text, Vocabulary
from temporal.neural.traits import DISTANCES, LAYOUTS, TRAITS

Weights = Mapping[str, Array]

_GAPS = (1, 2, 4, 8, 16, 1, 2)


class Widths(NamedTuple):
    meaning: int
    spelling: int = 64
    token: int = 160
    pair: int = 192

    @classmethod
    def of(cls, weights: Weights) -> "Widths":
        spelling, token = weights["spelling"].shape
        return cls(len(weights["meaning"]), spelling, token, len(weights["product"]))


class Mentions(NamedTuple):
    """A row for each mention."""

    as_earlier: Array
    as_later: Array
    sums: Array  # of what the tokens up to it add to a link across them
    places: Array


def body_shapes(vocabulary: Vocabulary, widths: Widths) -> dict[str, tuple[int, int]]:
    shapes = {
        "meanings": (len(vocabulary.meanings), widths.meaning),
        "meaning": (widths.meaning, widths.token),
        "spellings": (len(vocabulary.spellings), widths.spelling),
        "spelling": (widths.spelling, widths.token),
        "roles": (ROLES, widths.token),
        "traits": (len(TRAITS), widths.token),
    }
    for layer in range(len(_GAPS)):
        shapes[f"convolution {layer}"] = (3 * widths.token, widths.token)
        shapes[f"bias {layer}"] = (1, widths.token)
        shapes[f"mixing {layer}"] = (widths.token, widths.token)
    mention_width = 2 * widths.token + len(TRAITS)
    return shapes | {
        "as earlier": (mention_width, widths.pair),
        "as later": (mention_width, widths.pair),
        "across": (widths.token, widths.pair),
        "product": (widths.pair, widths.pair),
        "distances": (DISTANCES, widths.pair),
        "between": (MOST_BETWEEN + 1, widths.pair),
    }


def head_shapes(labels: Sequence[str], widths: Widths) -> dict[str, tuple[int, int]]:
    return {
        "layouts": (len(LAYOUTS), widths.pair),
        "output": (widths.pair, len(labels)),
        "output bias": (1, len(labels)),
    }


def mentions_of(text: Text, weights: Weights, library: ModuleType) -> Mentions:
    """`library` is numpy or torch."""
    states = _states(text, weights, library)
    described = library.concatenate([states[text.firsts], states[text.lasts], text.traits], 1)
    return Mentions(
        as_earlier=described @ weights["as earlier"],
        as_later=described @ weights["as later"],
        sums=states.cumsum(0)[text.firsts] @ weights["across"],
        places=text.firsts,
    )


def logits(mentions: Mentions, links: Links, weights: Weights) -> Array:
    """Of the earlier mention's relation to the later one."""
    earlier = mentions.as_earlier[links.earlier]
    later = mentions.as_later[links.later]
    lengths = mentions.places[links.later] - mentions.places[links.earlier]
    shares = (lengths > 0) / lengths.clip(min=1)  # a mention with no words has nothing between
    across = (mentions.sums[links.later] - mentions.sums[links.earlier]) * shares[:, None]
    geometry = weights["layouts"][links.layouts] + weights["distances"][links.distances]
    geometry = geometry + weights["between"][links.between]
    hidden = earlier + later + (earlier * later) @ weights["product"] + across + geometry
    return hidden.clip(min=0) @ weights["output"] + weights["output bias"]


def _states(text: Text, weights: Weights, library: ModuleType) -> Array:
    states = weights["spellings"][text.spellings].sum(1) @ weights["spelling"]
    states = states + weights["meanings"][text.meanings] @ weights["meaning"]
    states = states + weights["roles"][text.roles] + (text.traits @ weights["traits"])[text.owners]
    for layer, gap in enumerate(_GAPS):
        here = _normalised(states, text)
        around = [library.roll(here, gap, 0), here, library.roll(here, -gap, 0)]
        seen = library.concatenate(around, 1) @ weights[f"convolution {layer}"]
        active = (seen + weights[f"bias {layer}"]).clip(min=0)
        states = states + active @ weights[f"mixing {layer}"]
    return _normalised(states, text)


def _normalised(states: Array, text: Text) -> Array:
    """The margin becomes zeros, so that no text sees another, or its own other end."""
    power = (states * states).mean(1)[:, None]
    return states * (text.is_token * (power + 1e-6) ** -0.5)
