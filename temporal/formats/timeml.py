"""TimeML files. An event's first instance is known by its `eid`, and any other by its `eiid`."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from lxml import etree

import mln
from temporal.algebra import dates, relations
from temporal.document import Document, Event, Link, Span, Timex

log = logging.getLogger("temporal")

MAX_BYTES = 50_000_000
_UTF16 = {"utf-16-le": (b"\xff\xfe", b"<\0?\0"), "utf-16-be": (b"\xfe\xff", b"\0<\0?")}
_ENDS = ("eventInstanceID", "timeID"), ("relatedToEventInstance", "relatedToTime")
_ATTRIBUTES = ("tense", "aspect", "polarity", "pos", "modality")
_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
# Comments and the like are matched only so that a TLINK inside one is passed over.
_MARKUP = re.compile(
    rf"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>"
    rf"|<(?:[\w.-]+:)?TLINK(?:\s+[^\s=]+\s*=\s*{_QUOTED})*?\s+relType\s*=\s*({_QUOTED})",
    re.DOTALL,
)


def read(path: Path) -> Document:
    root = _parse(path).getroot()

    def at(element: etree._Element) -> mln.Location:
        return mln.Location(str(path), element.sourceline or 1)  # type: ignore[arg-type]

    def required(element: etree._Element, *names: str) -> str:
        for name in names:
            if value := element.get(name, "").strip():
                return value
        raise mln.Error(
            f"this {etree.QName(element).localname} has no {' or '.join(names)}", at(element)
        )

    def by_id(tag: str, name: str) -> dict[str, etree._Element]:
        found: dict[str, etree._Element] = {}
        for element in root.iter(f"{{*}}{tag}"):
            if found.setdefault(required(element, name), element) is not element:
                raise mln.Error(f"the id {element.get(name)} is used twice", at(element))
        return found

    if etree.QName(root).localname != "TimeML":
        raise mln.Error(
            f"this is not TimeML: its root is <{etree.QName(root).localname}>", at(root)
        )
    text, spans = _text(next(root.iter("{*}TEXT"), root))
    times = {
        name: Timex(name, *spans.get(element, (0, 0)), **_given(element, "type", "value"))
        for name, element in by_id("TIMEX3", "tid").items()
    }
    events = {
        name: Event(
            name,
            *spans.get(element, (0, 0)),
            element.get("class", "").strip().upper() or "OCCURRENCE",
            **_given(element, *_ATTRIBUTES),
        )
        for name, element in by_id("EVENT", "eid").items()
    }
    ids = {}
    for name, element in by_id("MAKEINSTANCE", "eiid").items():
        event = events.get(required(element, "eventID"))
        if event is None:
            raise mln.Error(
                f"this instance names the unknown event {element.get('eventID')}", at(element)
            )
        ids[name] = name if event.instance else event.id
        events[ids[name]] = replace(
            event, id=ids[name], instance=name, **_given(element, *_ATTRIBUTES)
        )
    links = []
    for element in root.iter("{*}TLINK"):
        source, target = (
            ids.get(end, end) for end in (required(element, *names) for names in _ENDS)
        )
        links.append(
            Link(
                source,
                target,
                relations.parse(required(element, "relType"), at(element)),
                at=at(element),
            )
        )

    date_id = next(_creation_times(root), "t0" if "t0" not in times else "DCT").strip()
    value = times.pop(date_id).value if date_id in times else ""
    date = dates.parse_date(value) or (value if dates.period(value) else None)
    name = (root.findtext("{*}DOCID") or "").strip() or path.stem
    document = Document(
        text, list(events.values()), list(times.values()), links, date, name, date_id=date_id
    )
    if date is None:
        log.warning(
            "%s: no DCT gives the document's date, so no time can be compared with it", path
        )
    return document


def labelled(path: Path, document: Document) -> bytes:
    """The file, with the labels of the document that was read from it."""
    data, links = path.read_bytes(), list(document.links)
    encoding = _utf16(data) or _parse(path).docinfo.encoding or "utf-8"
    try:
        source = data.decode(encoding)
    except (LookupError, UnicodeError):
        raise mln.Error(f"cannot write {path} back in {encoding}; save it as UTF-8") from None
    matches = [match for match in _MARKUP.finditer(source) if match[1]]
    if len(matches) != len(links):
        raise mln.Error(
            f"{path} has {len(matches)} TLINK tags, but its document has {len(links)} links"
        )
    pieces, done = [], 0
    for match, link in zip(matches, links, strict=True):
        if relations.parse(match[1][1:-1]) != link.relation:
            if link.relation in relations.MATRES[:-1]:
                raise mln.Error(
                    f"TimeML has no relation {link.relation}: it orders only the starts"
                )
            pieces += [source[done : match.start(1) + 1], link.relation or "NONE"]
            done = match.end(1) - 1
    return "".join([*pieces, source[done:]]).encode(encoding)


def is_timeml(path: Path) -> bool:
    """By its suffix; but many things end in .xml, so such a file must also mention TimeML."""
    suffix = path.suffix.lower()
    if not path.is_file() or path.name.startswith(".") or suffix not in (".tml", ".timeml", ".xml"):
        return False
    return suffix != ".xml" or b"TimeML" in path.read_bytes().replace(b"\0", b"")  # as in UTF-16


def _utf16(data: bytes) -> str | None:
    """lxml reads UTF-16 by its first bytes, but reports UTF-8 unless the file declares it."""
    return next((name for name, starts in _UTF16.items() if data.startswith(starts)), None)


def _parse(path: Path) -> etree._ElementTree:
    if path.stat().st_size > MAX_BYTES:
        raise mln.TooLargeError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes")
    # Without `huge_tree`, a text of 10 MB is malformed. Entities still cannot multiply.
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, huge_tree=True)  # type: ignore[arg-type]
    try:
        return etree.fromstring(path.read_bytes(), parser).getroottree()
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", str(error.msg))
        raise mln.Error(
            f"malformed XML: {cause}", mln.Location(str(path), error.lineno or 1)
        ) from None


def _text(body: etree._Element) -> tuple[str, dict[etree._Element, Span]]:
    """The text inside an element, and the offsets into it of every element there."""
    pieces: list[str] = []
    spans, length = {}, 0

    def add(piece: str | None) -> None:
        nonlocal length
        pieces.append(piece or "")
        length += len(pieces[-1])

    starts = []
    for event, element in etree.iterwalk(body, ("start", "end", "comment", "pi")):
        if event == "start":
            starts.append(length)
            add(element.text)
            continue
        if event == "end":
            spans[element] = starts.pop(), length
        if element is not body:
            add(element.tail)
    return "".join(pieces), spans


def _given(element: etree._Element, *names: str) -> dict[str, Any]:
    """These attributes, but for those that are missing or empty."""
    return {name: value for name in names if (value := element.get(name, "").strip().upper())}


def _creation_times(root: etree._Element) -> Iterator[str]:
    yield from (time.get("tid", "") for time in root.iterfind(".//{*}DCT/{*}TIMEX3"))
    for function in ("CREATION_TIME", "PUBLICATION_TIME"):
        times = root.iter("{*}TIMEX3")
        yield from (
            t.get("tid", "") for t in times if t.get("functionInDocument", "").upper() == function
        )
