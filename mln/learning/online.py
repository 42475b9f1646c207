"""The averaged structured perceptron with a cost-augmented margin, and MIRA."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mln.arrays import Floats, Ints, sum_by
from mln.learning.example import Example

# The update to each listed place, given the weights, a difference of features, a loss and the rate.
Step = Callable[[Floats, Ints, Floats, int, float], Floats]


class Perceptron:
    """Each formula's step is scaled down until it moves no grounding's cost by over `max_step`.

    One wrong world can break a formula over triples thousands of times, and another formula once.
    At one rate for both, the first would swing too far to ever come back.
    """

    def __init__(self, formula_of: Ints, value_sizes: Floats, max_step: float) -> None:
        """`formula_of` is by place. `value_sizes` is by formula: what multiplies its weights."""
        self.formula_of = formula_of
        self.largest_moves = max_step / value_sizes
        self._sums = np.zeros(len(formula_of))

    def __call__(
        self, _weights: Floats, places: Ints, amounts: Floats, _loss: int, rate: float
    ) -> Floats:
        np.add.at(self._sums, places, amounts)  # a place may be listed several times
        moves = rate * abs(self._sums[places])
        self._sums[places] = 0
        formulas, largest = self.formula_of[places], np.zeros(len(self.largest_moves))
        np.maximum.at(largest, formulas, moves)
        excess = np.maximum(largest / self.largest_moves, 1)
        return amounts * (rate / excess[formulas])


def mira(weights: Floats, places: Ints, amounts: Floats, loss: int, rate: float) -> Floats:
    """The shortest step that makes the guess cost `loss` more than the gold, but `rate` at most."""
    distinct, place_of = np.unique(places, return_inverse=True)
    direction = sum_by(place_of, amounts, len(distinct))
    length = float(direction @ direction)
    shortfall = max(0.0, loss - float(weights[distinct] @ direction))
    return amounts * (min(rate, shortfall / length) if length else 0.0)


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
                update = step(weights, places, amounts, loss, rate)
                np.add.at(weights, places, update)
                np.add.at(lag, places, seen * update)
            seen, total_loss = seen + 1, total_loss + loss
        yield weights - lag / seen, total_loss
