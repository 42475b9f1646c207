"""Training worlds, grounded in batches. A learner that takes one at a time gets them cut apart."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mln.grounding.grounder import network_of
from mln.grounding.plan import Lift
from mln.grounding.variables import atom_table
from mln.inference.stream import pieces, windows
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

_TABLES_AT_ONCE = 3_000_000  # entries. A pass over a batch holds several copies of them


@dataclass(frozen=True)
class TrainingGrounder:
    program: Program
    hidden: Sequence[str]
    index: FeatureIndex
    lazy: bool | None
    clock: Deadline

    def networks(self, worlds: Sequence[Evidence]) -> Iterator[Network]:
        """One for each batch, for a learner that takes it whole."""
        for batch in self._batches(worlds, Lift.HARD_FORMULAS):
            sizes = batch.atoms.sizes
            entries = sum(len(scopes) * sizes[scopes[0]].prod() for scopes in batch.scopes)
            own = batch.atoms.batch.worlds
            if entries <= _TABLES_AT_ONCE or len(own) == 1:
                yield batch
                continue
            for piece in pieces(own, math.ceil(entries / _TABLES_AT_ONCE)):
                yield from self._networks(piece, Lift.HARD_FORMULAS)

    def examples(self, worlds: Sequence[Evidence]) -> list[Example]:
        """One for each world."""
        batches = self._batches(worlds, Lift.LABEL_VARIABLES)
        return [Example.of(network) for batch in batches for network in self._apart(batch)]

    def _batches(self, worlds: Sequence[Evidence], lift: Lift) -> Iterator[Network]:
        for window in windows(self.program, worlds):
            for _, alike in itertools.groupby(window, lambda world: world.open):
                yield from self._networks(list(alike), lift)

    def _networks(self, worlds: Sequence[Evidence], lift: Lift) -> list[Network]:
        try:
            atoms = self._atoms(worlds)
            return [network_of(atoms, self.clock, lazy=self.lazy, lift=lift, index=self.index)]
        except TooLargeError:
            if len(worlds) == 1:
                raise
        return [network for piece in pieces(worlds) for network in self._networks(piece, lift)]

    def _apart(self, network: Network) -> Iterator[Network]:
        worlds = network.atoms.batch.worlds
        if len(worlds) == 1:
            return iter([network])
        return split(network, [self._atoms([world]) for world in worlds])

    def _atoms(self, worlds: Sequence[Evidence]) -> AtomTable:
        batch = Batch(self.program, worlds, several_labels=self.hidden)
        return atom_table(batch, self.hidden, worlds[0].open, training=True)
