"""The averaged structured perceptron with a cost-augmented margin, and MIRA."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mln.arrays import Floats, Ints, sum_by
from mln.learning.example import Example

# How far to move along a difference of features, given the weights and the loss.
Step = Callable[[Floats, Ints, Floats, int, float], float]


def perceptron(_weights: Floats, _places: Ints, _amounts: Floats, _loss: int, rate: float) -> float:
    return rate


def mira(weights: Floats, places: Ints, amounts: Floats, loss: int, rate: float) -> float:
    """The shortest step that makes the guess cost `loss` more than the gold, but `rate` at most."""
    distinct, place_of = np.unique(places, return_inverse=True)
    direction = sum_by(place_of, amounts, len(distinct))
    length = float(direction @ direction)
    return (
        min(rate, max(0.0, loss - float(weights[distinct] @ direction)) / length) if length else 0.0
    )


def epochs(
    examples: Sequence[Example], start: Floats, step: Step, rate: float, seed: int
) -> Iterator[tuple[Floats, int]]:
    """After each pass over the examples: the average of all weights so far, and the pass's loss."""
    random, weights = np.random.default_rng(seed), start.copy()
    lag, seen = np.zeros(len(start)), 0  # the average is `weights - lag / seen`
    while True:
        total_loss = 0
        for number in random.permutation(len(examples)):
            example = examples[number]
            gold, guess = example.rivals(weights)
            if loss := example.loss(guess):
                places, amounts = example.difference(guess, gold)
                update = amounts * step(weights, places, amounts, loss, rate)
                np.add.at(weights, places, update)
                np.add.at(lag, places, seen * update)
            seen, total_loss = seen + 1, total_loss + loss
        yield weights - lag / seen, total_loss
