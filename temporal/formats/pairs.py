"""TimeBank-Dense and MATRES: lists of labelled pairs over TimeML documents."""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import mln
from temporal.algebra import relations
from temporal.document import Document, Link

log = logging.getLogger("temporal")

_DENSE_LABELS = dict(zip(("b", "a", "i", "ii", "s", "v"), relations.DENSE, strict=True))
_MATRES_LABELS = dict(zip(("before", "after", "equal", "vague"), relations.MATRES, strict=True))


def read_timebank_dense(path: mln.PathLike, documents: Iterable[Document]) -> list[Document]:
    """The documents that the list names, with its pairs in place of their own links."""
    return _read(path, documents, 4, _DENSE_LABELS, str)


def read_matres(path: mln.PathLike, documents: Iterable[Document]) -> list[Document]:
    """The same for MATRES. Its labels become STARTS_BEFORE, STARTS_AFTER and STARTS_WITH."""
    return _read(path, documents, 6, _MATRES_LABELS, "ei{}".format)


def _read(
    path: mln.PathLike,
    documents: Iterable[Document],
    width: int,
    labels: Mapping[str, str],
    to_id: Callable[[str], str],
) -> list[Document]:
    """A row starts with its document and ends with two ids and a label."""
    by_name = {document.name: document for document in documents}
    links: dict[str, list[Link]] = {}
    missing = []
    for number, line in enumerate(mln.support.read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        at, columns = (
            mln.Location(str(path), number),
            [column.strip() for column in line.strip().split("\t")],
        )
        if len(columns) != width:
            raise mln.Error(
                f"expected {width} columns with tabs between them, not {len(columns)}", at
            )
        name, *_, source, target, label = columns
        if name not in by_name:
            raise mln.Error(f"there is no document {name}{mln.support.nearest(name, by_name)}", at)
        if label.lower() not in labels:
            raise mln.Error(f"unknown relation {label!r}; expected one of {', '.join(labels)}", at)
        ends = [by_name[name].ids.get(to_id(end)) for end in (source, target)]
        if ends[0] and ends[1]:
            links.setdefault(name, []).append(Link(ends[0], ends[1], labels[label.lower()], at=at))
        else:
            missing.append(f"\n  {at}: {name} has no {to_id(target if ends[0] else source)}")
    if missing:
        log.warning(
            "%d pairs name an id that does not exist, and are left out:%s",
            len(missing),
            "".join(missing),
        )
    return [replace(by_name[name], links=found) for name, found in links.items()]
