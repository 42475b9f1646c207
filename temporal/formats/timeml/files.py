"""A TimeML file as XML: whether it is one, its encoding, and its tree."""

import re
from pathlib import Path

from lxml import etree

import mln

MAX_BYTES = 50_000_000
_UTF16_STARTS = {"utf-16-le": (b"\xff\xfe", b"<\0?\0"), "utf-16-be": (b"\xfe\xff", b"\0<\0?")}


def is_timeml(path: Path) -> bool:
    """By its suffix; but many things end in .xml, so such a file must also mention TimeML."""
    if not path.is_file() or path.name.startswith("."):
        return False
    if path.suffix.lower() == ".xml":
        return b"TimeML" in path.read_bytes().replace(b"\0", b"")  # UTF-16 has zeros in between
    return path.suffix.lower() in (".tml", ".timeml")


def encoding_of(path: Path) -> str:
    """lxml reads UTF-16 by its first bytes, but reports UTF-8 unless the file declares it."""
    data = path.read_bytes()
    for encoding, starts in _UTF16_STARTS.items():
        if data.startswith(starts):
            return encoding
    return parse(path).docinfo.encoding or "utf-8"


def parse(path: Path) -> etree._ElementTree:
    if path.stat().st_size > MAX_BYTES:
        raise mln.TooLargeError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes")
    # Without `huge_tree`, a text of 10 MB is malformed. Entities still cannot multiply.
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, huge_tree=True)  # type: ignore[arg-type]
    try:
        return etree.fromstring(path.read_bytes(), parser).getroottree()
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", str(error.msg))
        at = mln.Location(str(path), error.lineno or 1)
        raise mln.Error(f"malformed XML: {cause}", at) from None
