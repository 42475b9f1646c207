"""How large a network may grow. A batch of several worlds gets less, since it can be split."""

from typing import NamedTuple

from mln.network.batch import Batch


class Limits(NamedTuple):
    atoms: int  # the hidden ones of one predicate
    entries: int  # literals, weights and table entries
    literal_size: int  # in entries: solving takes far more memory for a literal
    terms: int  # of one quantifier
    rows: int = 1_000_000_000  # of one join


_ALONE = Limits(atoms=20_000_000, entries=100_000_000, literal_size=1, terms=50_000_000)
_SEVERAL = Limits(atoms=1_000_000, entries=25_000_000, literal_size=16, terms=5_000_000)


def limits_of(batch: Batch) -> Limits:
    return _ALONE if batch.size == 1 else _SEVERAL
