"""Training worlds as examples. They are grounded in batches, and then taken apart."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from mln.grounding.grounder import network_of
from mln.grounding.plan import Lift
from mln.grounding.variables import atom_table
from mln.inference.stream import windows
from mln.language.evidence import Evidence
from mln.language.program import Program
from mln.language.weights import FeatureIndex
from mln.learning.example import Example
from mln.network.atoms import AtomTable
from mln.network.batch import Batch
from mln.network.network import Network
from mln.network.splitting import split
from mln.support.deadline import Deadline
from mln.support.errors import TooLargeError


@dataclass(frozen=True)
class ExampleMaker:
    program: Program
    hidden: Sequence[str]
    index: FeatureIndex
    lazy: bool | None
    clock: Deadline

    def examples(self, worlds: Sequence[Evidence]) -> list[Example]:
        return [
            Example.of(network)
            for window in windows(self.program, worlds)
            for _, alike in itertools.groupby(window, lambda world: world.open)
            for network in self._networks(list(alike))
        ]

    def _networks(self, worlds: Sequence[Evidence]) -> Iterator[Network]:
        """Cutting planes join on a world's own atoms, so a world that needs them goes alone."""
        tables = [self._atoms([world]) for world in worlds]
        if len(worlds) > 1:
            with suppress(TooLargeError):
                together = self._network(self._atoms(worlds))
                if not together.lazy:
                    return split(together, tables)
        return map(self._network, tables)

    def _atoms(self, worlds: Sequence[Evidence]) -> AtomTable:
        return atom_table(Batch(self.program, worlds), self.hidden, worlds[0].open, training=True)

    def _network(self, atoms: AtomTable) -> Network:
        lift = Lift.LABEL_VARIABLES
        return network_of(atoms, self.clock, lazy=self.lazy, lift=lift, index=self.index)
