"""A TimeML file as XML: whether it is one, its encoding, and its tree."""

import re
from pathlib import Path

from lxml import etree

import mln
from temporal.formats import encodings

MAX_BYTES = 50_000_000
_DECLARATION = re.compile(rb"""<\?xml[^>]{0,200}?encoding\s*=\s*["']([\w.-]+)""")
_UTF16_STARTS = {"utf-16-le": (b"\xff\xfe", b"<\0?\0"), "utf-16-be": (b"\xfe\xff", b"\0<\0?")}


def is_timeml(path: Path) -> bool:
    """By its suffix; but many things end in .xml, so such a file must also mention TimeML."""
    if not path.is_file() or path.name.startswith("."):
        return False
    if path.suffix.lower() == ".xml":
        return b"TimeML" in path.read_bytes().replace(b"\0", b"")  # UTF-16 has zeros in between
    return path.suffix.lower() in (".tml", ".timeml")


def encoding_of(path: Path, given: str) -> str:
    """The one that it declares, which by default is UTF-8. If that does not fit, the given one."""
    data = path.read_bytes()
    for encoding, starts in _UTF16_STARTS.items():
        if data.startswith(starts):
            return encoding
    declaration = _DECLARATION.match(data)
    own = declaration[1].decode() if declaration else encodings.DEFAULT
    if encodings.is_plainly_utf8(data):  # an editor saved it again, and kept its declaration
        return encodings.DEFAULT
    try:
        data.decode(own)
    except LookupError:
        return given
    except UnicodeError:
        if given != encodings.DEFAULT:
            return given
    return encodings.checked(own)


def parse(path: Path, given_encoding: str) -> etree._ElementTree:
    if path.stat().st_size > MAX_BYTES:
        raise mln.TooLargeError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes")
    encoding = encoding_of(path, given_encoding)
    source = encodings.decoded(path, encoding).removeprefix("\ufeff").encode(errors="replace")
    # Without `huge_tree`, a text of 10 MB is malformed. Entities still cannot multiply.
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        huge_tree=True,
    )
    try:
        return etree.fromstring(source, parser).getroottree()
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", str(error.msg))
        at = mln.Location(str(path), error.lineno or 1)
        raise mln.Error(f"malformed XML: {cause}", at) from None
