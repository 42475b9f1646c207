"""A run's corrections: each goes to its document, and none is dropped in silence."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import mln
from temporal.corrections.table import Given, read_corrections
from temporal.pipeline.collections.items import Item


class Correcting:
    def __init__(self, given: Given | None, output: Path | None, form: str) -> None:
        self._table = read_corrections(given)
        self.rewritten = output if _is_the_file(given, output) else None
        if self.rewritten and form != "csv":
            raise mln.Error(f"{output} has the corrections, so only a CSV may replace it")

    def given_to(self, items: Iterable[Item], *, many: bool) -> Iterator[Item]:
        if many:
            self._table.check_named()
        for item in items:
            own = self._table.of(item.name)
            if not (many or item.error):
                self.check_used()
                own = self._table.of_the_only(item.name)
            yield replace(item, corrections=own)

    def check_used(self) -> None:
        """Once all the inputs are read."""
        self._table.check_used()

    def check_nothing_lost(self, *, any_failed: bool) -> None:
        """The file of corrections is replaced only by one that has them all."""
        if self.rewritten is None:
            return
        self.check_used()
        if any_failed:
            raise mln.Error(f"some documents failed, so {self.rewritten} was left as it is")


def _is_the_file(given: Given | None, output: Path | None) -> bool:
    if output is None or not isinstance(given, str | os.PathLike):
        return False
    return output.is_file() and output.samefile(given)
