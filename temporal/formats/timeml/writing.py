"""From a document to TimeML: as a new file, or as the labels in the file that it came from."""

import re
from collections.abc import Mapping
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

import mln
from temporal.algebra import relations
from temporal.document import Document, Event, Link, Mention
from temporal.formats import encodings
from temporal.formats.segments import segments
from temporal.formats.timeml import files, schema

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STEERING = re.compile("[\x7f-\x9f]")  # XML holds these, but a terminal would obey them
_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
# Comments and the like are matched only so that a TLINK inside one is passed over.
_TLINK = re.compile(
    rf"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>"
    rf"|<(?:[\w.-]+:)?TLINK(?:\s+[^\s=]+\s*=\s*{_QUOTED})*?\s+relType\s*=\s*(?P<label>{_QUOTED})",
    re.DOTALL,
)


def markup(document: Document) -> str:
    """A new file that is valid under TempEval-3's schema.

    VAGUE links are left out: TempEval-3's scorer does not know them, and counts each as wrong.
    """
    root = etree.Element("TimeML")
    etree.SubElement(root, "DOCID").text = _as_xml(document.name)
    _add_date(root, document)
    _add_text(root, document)
    instances = _add_instances(root, document)
    definite = [link for link in document.links if link.relation != relations.VAGUE]
    for number, link in enumerate(definite, 1):
        _add_link(root, f"l{number}", link, instances)

    root.text = "\n"
    for child in root:
        child.tail = "\n"
    xml = etree.tostring(root, encoding="unicode")
    xml = _STEERING.sub(lambda match: f"&#{ord(match[0])};", xml)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n'


def labelled(path: Path, document: Document, given_encoding: str = encodings.DEFAULT) -> bytes:
    """The file, with the labels of the document that was read from it.

    Its text is edited, since writing its tree again would change other bytes too.
    """
    file = files.read(path, given_encoding)
    source = file.text
    tags = [match for match in _TLINK.finditer(source) if match["label"]]
    if len(tags) != len(document.links):
        raise mln.Error(
            f"{path} has {len(tags)} TLINK tags, but its document has {len(document.links)} links"
        )
    pieces = []
    done = 0
    for tag, link in zip(tags, document.links, strict=True):
        start = tag.start("label") + 1  # inside the quotes
        end = tag.end("label") - 1
        if relations.parse(source[start:end]) != link.relation:
            pieces += [source[done:start], _rel_type(link)]
            done = end
    pieces.append(source[done:])
    return "".join(pieces).encode(file.encoding)


def _rel_type(link: Link) -> str:
    if link.relation in relations.MATRES and link.relation != relations.VAGUE:
        raise mln.Error(
            f"TimeML has no relation {link.relation}, which orders only the starts; "
            "use a model with the labels of dense, or call model.label in Python"
        )
    return link.relation or "NONE"


def _add_date(root: Element, document: Document) -> None:
    value = document.dct.value
    attributes = {
        "functionInDocument": "CREATION_TIME",
        "tid": document.date_id,
        "type": "TIME" if "T" in value else "DATE",
        "value": schema.allowed_value(value),
    }
    holder = etree.SubElement(root, "DCT")
    etree.SubElement(holder, "TIMEX3", attributes).text = value


def _add_text(root: Element, document: Document) -> None:
    body = etree.SubElement(root, "TEXT")
    last = None
    for piece, mention in segments(document):
        if mention is not None:
            last = _add_mention(body, mention)
            last.text = _as_xml(piece)
        elif last is None:
            body.text = _as_xml(piece)
        else:
            last.tail = _as_xml(piece)


def _add_mention(body: Element, mention: Mention) -> Element:
    if isinstance(mention, Event):
        return etree.SubElement(body, "EVENT", {"eid": mention.id, "class": mention.cls})
    element = etree.SubElement(body, "TIMEX3", tid=mention.id)
    for name in schema.TIME_ATTRIBUTES:
        if (value := getattr(mention, name)) is not None:
            element.set(name, schema.allowed_value(value) if name == "value" else value)
    return element


def _add_instances(root: Element, document: Document) -> dict[str, str]:
    """Returns each event's instance."""
    instances = {}
    for number, event in enumerate(document.events, 1):
        instances[event.id] = f"ei{number}"
        element = etree.SubElement(root, "MAKEINSTANCE", eiid=instances[event.id], eventID=event.id)
        for name in schema.INSTANCE_ATTRIBUTES:
            element.set(name, getattr(event, name))
    return instances


def _add_link(root: Element, name: str, link: Link, instances: Mapping[str, str]) -> None:
    element = etree.SubElement(root, "TLINK", lid=name, relType=_rel_type(link))
    for end, attribute in ((link.source, schema.SOURCE), (link.target, schema.TARGET)):
        if end in instances:
            element.set(attribute.event, instances[end])
        else:
            element.set(attribute.time, end)


def _as_xml(text: str) -> str:
    """A character that XML cannot hold becomes a space, so that offsets stay as they are."""
    return _NOT_XML.sub(" ", text)
