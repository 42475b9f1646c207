"""From plain text to timelines, for Python's users."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import replace
from typing import Any

import mln
from temporal.corrections.table import Corrections, Given, read_corrections
from temporal.dating.timeline import Timeline
from temporal.document import Document
from temporal.links.model import Model
from temporal.links.storage import load_model
from temporal.mentions.pairs import unlabelled_links
from temporal.pipeline import stages
from temporal.pipeline.stages import Date, Sentences, Text
from temporal.support.batches import batches, beside
from temporal.support.errors import raise_if_error

_UNNAMED = "text"


def annotate(
    text: str,
    date: Date = None,
    *,
    model: mln.PathLike | Model | None = None,
    name: str = _UNNAMED,
    reasons: bool = False,
    sentences: Sentences | None = None,
    corrections: Given | None = None,
) -> Timeline:
    """Find a text's events and times, and put them in order. `date` is when it was written.

    `model` labels pairs, and votes on the links that are unsure.
    With `reasons`, the timeline also keeps the strongest formulas behind each link. `sentences`
    has the offsets of each sentence's tokens, if they are already known. `corrections` is a CSV
    file with its `correction` column filled, such rows as dicts, or a dict from ids to dates.
    """
    own = read_corrections(corrections).of_the_only(None if name == _UNNAMED else str(name))
    (outcome,) = _outcomes([Text(text, date, str(name), sentences, own)], model, reasons)
    return raise_if_error(outcome)


def annotate_many(
    texts: Iterable[str],
    dates: Date | Iterable[Date] = None,
    *,
    model: mln.PathLike | Model | None = None,
    names: str | Iterable[str] = _UNNAMED,
    reasons: bool = False,
    corrections: Given | None = None,
) -> Iterator[Timeline]:
    """Like `annotate` for each text in order, but in batches and in bounded memory.

    `dates` and `names` have one item for each text, or are one value for all. A bad text raises
    its error when its turn comes, and the iterator can still go on to the next. `corrections`
    go to the texts by their names; those that name none raise an error after the last.
    """
    if not _is_many(texts) or isinstance(texts, Mapping):
        raise mln.Error(f"give the texts in a list, even if there is one, not {texts!r:.40}")
    if any(hasattr(values, "columns") for values in (texts, dates, names)):
        raise mln.Error('give one column of a table, such as frame["text"], and not the table')
    _check_length(texts, dates, "dates")
    _check_length(texts, names, "names")
    with_dates = _for_each(texts, dates, "dates")
    rows = _for_each(with_dates, names, "names")
    table = read_corrections(corrections)
    table.check_named()
    named = (Text(text, date, str(name)) for (text, date), name in rows)
    outcomes = _outcomes(_with_corrections(named, table), model, reasons)
    timelines = map(_raise_with_number, outcomes, itertools.count())  # a generator would end there
    return itertools.chain(timelines, _checking_use(table))


def find_mentions(
    text: str, date: Date = None, *, name: str = "text", sentences: Sentences | None = None
) -> Document:
    """The text with its events, its times, and the links to decide."""
    (outcome,) = stages.find_all([Text(text, date, name, sentences)])
    document, analysis = raise_if_error(outcome)
    return replace(document, links=unlabelled_links(analysis))


def _outcomes(
    texts: Iterable[Text], model: mln.PathLike | Model | None, reasons: bool
) -> Iterator[Timeline | mln.Error]:
    loaded = model if isinstance(model, Model | None) else load_model(model)
    return (
        outcome
        for batch in batches(texts, lambda text: text.length)
        for outcome in stages.timelines(batch, loaded, reasons=reasons)
    )


def _with_corrections(texts: Iterable[Text], table: Corrections) -> Iterator[Text]:
    names_met: set[str] = set()
    for text in texts:
        own = table.of(text.name)
        if own and text.name in names_met:
            raise mln.Error(f"two texts are named {text.name!r}, so its corrections fit neither")
        if own:
            names_met.add(text.name)
        yield replace(text, corrections=own)


def _checking_use(table: Corrections) -> Iterator[Timeline]:
    """Nothing, once the texts are done; or the error for the rows that name none of them."""
    table.check_used()
    yield from ()


def _raise_with_number(outcome: Timeline | mln.Error, number: int) -> Timeline:
    if isinstance(outcome, mln.Error):
        outcome.args = (f"at index {number}: {outcome}",)
    return raise_if_error(outcome)


def _is_many(values: object) -> bool:
    return isinstance(values, Iterable) and not isinstance(values, str | bytes)


def _check_length(texts: object, values: object, what: str) -> None:
    """Before any work is done, if both lengths are known."""
    if not (isinstance(texts, Sized) and isinstance(values, Sized) and _is_many(values)):
        return
    if len(texts) != len(values):
        raise mln.Error(f"there are {len(texts):,} texts, but {len(values):,} {what}")


def _for_each(texts: Iterable[Any], values: Any, what: str) -> Iterator[tuple[Any, Any]]:
    """Each text with its own value, or with the one for all."""
    if _is_many(values):
        return beside(texts, values, "text", what)
    return zip(texts, itertools.repeat(values))
