"""What a run asks of every output."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import MappingProxyType

import mln
from temporal.pipeline.collections.items import Item
from temporal.pipeline.collections.job import Result


class TakenError(mln.Error):
    """One document's place in the output holds something that must not be lost."""


class Sink(ABC):
    done: Mapping[str, str] = MappingProxyType({})  # the digest of each document that is there
    can_replace = True  # a result that an earlier run made from other input

    @abstractmethod
    def write(self, item: Item, digest: str, result: Result) -> None:
        """The digest is of what the result was made from."""

    def keep(self, item: Item) -> None:  # noqa: B027 - most sinks have nothing to do
        """Take note of a document whose result was already there."""
