"""A timeline from plain text as TimeML that is valid under TempEval-3's schema."""

import re
from collections.abc import Iterator

from lxml import etree

import mln
from temporal.algebra import relations
from temporal.dating.timeline import Timeline
from temporal.document import Document, Event, Mention

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STEERING = re.compile("[\x7f-\x9f]")  # XML holds these, but a terminal would obey them


def segments(document: Document) -> Iterator[tuple[str, Mention | None]]:
    """The text in pieces: mentions, and what lies between. Of two that overlap, the first."""
    done = 0
    for mention in sorted(document.marked, key=lambda mention: mention.start):
        if done <= mention.start < mention.end:
            yield document.text[done : mention.start], None
            yield document.text[mention.start : mention.end], mention
            done = mention.end
    yield document.text[done:], None


def to_timeml(timeline: Timeline) -> str:
    """A character that XML cannot hold becomes a space, so that offsets stay as they are.

    VAGUE links are left out: TempEval-3's scorer does not know them, and counts each as wrong.
    """
    document, root = timeline.document, etree.Element("TimeML")
    etree.SubElement(root, "DOCID").text = _NOT_XML.sub(" ", document.name)
    value = document.dct.value
    date = {"tid": document.date_id, "type": "TIME" if "T" in value else "DATE", "value": value}
    etree.SubElement(
        etree.SubElement(root, "DCT"), "TIMEX3", date, functionInDocument="CREATION_TIME"
    ).text = value
    body, last = etree.SubElement(root, "TEXT"), None
    for piece, mention in segments(document):
        text = _NOT_XML.sub(" ", piece)
        if isinstance(mention, Event):
            last = etree.SubElement(body, "EVENT", {"eid": mention.id, "class": mention.cls})
            last.text = text
        elif mention:
            last = etree.SubElement(
                body, "TIMEX3", tid=mention.id, type=mention.type, value=mention.value
            )
            last.text = text
        elif last is None:
            body.text = text
        else:
            last.tail = text
    instances = {event.id: f"ei{number}" for number, event in enumerate(document.events, 1)}
    for event in document.events:
        attributes = {name: getattr(event, name) for name in ("tense", "aspect", "polarity", "pos")}
        etree.SubElement(
            root, "MAKEINSTANCE", {"eiid": instances[event.id], "eventID": event.id, **attributes}
        )
    definite = (link for link in document.links if link.relation != relations.VAGUE)
    for number, link in enumerate(definite, 1):
        if link.relation in relations.MATRES[:-1]:
            raise mln.Error(f"TimeML has no relation {link.relation}: it orders only the starts")
        element = etree.SubElement(root, "TLINK", lid=f"l{number}", relType=link.relation or "NONE")
        element.set(
            "eventInstanceID" if link.source in instances else "timeID",
            instances.get(link.source, link.source),
        )
        element.set(
            "relatedToEventInstance" if link.target in instances else "relatedToTime",
            instances.get(link.target, link.target),
        )
    root.text = "\n"
    for child in root:
        child.tail = "\n"
    markup = _STEERING.sub(
        lambda match: f"&#{ord(match[0])};", etree.tostring(root, encoding="unicode")
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{markup}\n'
