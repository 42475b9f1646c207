"""One file as `tlink annotate` reads it, for Python's users."""

import logging
from pathlib import Path
from typing import NamedTuple

import mln
from temporal.pipeline.collections.inputs import is_collection
from temporal.pipeline.collections.items import read_items
from temporal.pipeline.stages import Date, checked_date

log = logging.getLogger("temporal")


class DatedText(NamedTuple):
    """The first two arguments of `annotate`."""

    text: str
    date: str | None


def read_file(path: mln.PathLike, date: Date = None, *, encoding: str = "utf-8") -> DatedText:
    """The text of a mail, a page or a document, and its date. `date` is for one that has none."""
    if is_collection([path]):
        raise mln.Error(f"{path} holds many texts; give it to annotate_all")
    file = Path(path)
    (item,) = read_items([(file, file.stem)], date=checked_date(date), encoding=encoding)
    if item.error:
        raise mln.Error(f"{item.origin}: {item.error}")
    for warning in item.warnings:
        log.warning("%s", warning)
    return DatedText(item.text, item.date)
