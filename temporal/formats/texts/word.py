"""A Word file as it reads with its tracked changes accepted."""

import html
import io
import itertools
import zipfile
from collections.abc import Iterator

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from lxml import etree

import mln
from temporal.formats.texts import elements
from temporal.formats.texts.contents import Contents, check_limit
from temporal.formats.texts.elements import Element
from temporal.formats.texts.layout import laid_out

MAX_MEMBERS = 10_000
MAX_XML = 50_000_000  # bytes
MAX_TAGS = 1_500_000

_WORDS_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_TEXT = qn("w:t")
_TAGS = {qn("w:p"): "p", qn("w:tbl"): "table", qn("w:tr"): "tr", qn("w:tc"): "td"}
_SIGNS = {
    qn("w:br"): "<br>",
    qn("w:cr"): "<br>",
    qn("w:tab"): " ",
    qn("w:ptab"): " ",
    qn("w:noBreakHyphen"): "-",
}
_UNREAD = {
    *map(qn, ("w:del", "w:moveFrom", "w:pPr", "w:rPr")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",  # a text box's copy
}
_UNREAD_RUNS = set(map(qn, ("w:vanish", "w:strike", "w:dstrike")))
_RAISED = 6  # half points
_OFF = ("0", "false", "off")
_MOST_SETTINGS = 50
_NOTES = ("/footnotes", "/endnotes")


def read(data: bytes, encoding: str) -> Contents:
    if data.startswith(_OLD_CONTAINER):
        raise mln.Error("it is encrypted, or an old .doc file; save it as .docx with no password")
    try:
        parts = _parts(data)
    except mln.Error:
        raise
    except Exception:  # the zip, XML and Word libraries each have errors of their own
        raise mln.Error("it is damaged, or is not a Word file") from None
    root = elements.parsed("".join(piece for part in parts for piece in _as_html(part)))
    text = laid_out(root, elements.unseen(root))
    if not text:
        raise mln.Error("it has no text")
    return Contents(text)


def _parts(data: bytes) -> list[Element]:
    """The body, and then the notes."""
    document = docx.Document(_without_pictures(data))
    links = [link for link in document.part.rels.values() if not link.is_external]
    notes = {link.reltype: link.target_part for link in links if link.reltype.endswith(_NOTES)}
    return [document.element, *(parse_xml(part.blob) for part in notes.values())]


def _without_pictures(data: bytes) -> io.BytesIO:
    """A copy in which all but the XML is empty, and no member is longer than it declared."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = archive.infolist()
    check_limit(len(members), MAX_MEMBERS, "parts")
    xml = {one for one in members if one.filename.lower().endswith((".xml", ".rels"))}
    check_limit(sum(member.file_size for member in xml), MAX_XML, "bytes of XML")
    if any(member.compress_type not in _WORDS_PACKINGS for member in xml):
        raise zipfile.BadZipFile  # the others are unpacked whole, whatever size is asked for
    unpacked = {member.filename: archive.open(member).read(member.file_size) for member in xml}
    check_limit(sum(part.count(b"<") for part in unpacked.values()), MAX_TAGS, "tags")
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as copied:
        for name in set(archive.namelist()):
            copied.writestr(name, unpacked.get(name, b""))
    return copy


def _as_html(part: Element) -> Iterator[str]:
    walk = etree.iterwalk(part, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            if element.tag in _TAGS:
                yield f"</{_TAGS[element.tag]}>"
        elif element.tag in _UNREAD:
            walk.skip_subtree()
        elif element.tag in _TAGS:
            yield f"<{_TAGS[element.tag]}{_row_span(element)}>"
        elif element.tag == _TEXT:
            yield _run_text(element)
        elif element.tag in _SIGNS:
            yield _SIGNS[element.tag]


def _run_text(text: Element) -> str:
    settings = _settings(text.getparent(), "w:rPr")
    if any(settings.get(name, "off") not in _OFF for name in _UNREAD_RUNS):
        return ""
    words = html.escape(text.text or "")
    return f"<sup>{words}</sup>" if _is_raised(settings) else words


def _is_raised(settings: dict[str, str]) -> bool:
    height = settings.get(qn("w:position"), "")
    is_high = len(height) < 4 and height.isdecimal() and int(height) >= _RAISED
    return is_high or settings.get(qn("w:vertAlign")) == "superscript"


def _row_span(cell: Element) -> str:
    """Word marks each cell that a merged one covers, where HTML counts them."""
    row = cell.getparent()
    if row is None or _merging(cell) != "restart" or cell is not row.find(qn("w:tc")):
        return ""
    below = (_merging(other.find(qn("w:tc"))) for other in row.itersiblings(qn("w:tr")))
    covered = list(itertools.takewhile(lambda merging: merging in ("", "continue"), below))
    return f" rowspan={1 + len(covered)}"


def _merging(cell: Element | None) -> str | None:
    return _settings(cell, "w:tcPr").get(qn("w:vMerge"))


def _settings(element: Element | None, name: str) -> dict[str, str]:
    """The properties of a run or a cell, which are its first child."""
    first = None if element is None else next(iter(element), None)
    if first is None or first.tag != qn(name):
        return {}
    settings = itertools.islice(first, _MOST_SETTINGS)
    return {setting.tag: setting.get(qn("w:val"), "") for setting in settings}
