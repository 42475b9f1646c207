"""Plain text, exactly as it is."""

import re

import mln
from temporal.formats.texts.contents import UNDECODABLE, Contents, decoded
from temporal.languages.tokens import MAX_CHARACTERS

MAX_BYTES = 12 * MAX_CHARACTERS  # JSON may spell one character in twelve bytes
TOO_LONG = f"it is far past the limit of {MAX_CHARACTERS:,} characters"
TIMEML = "this is TimeML or other XML, not plain text; tlink label decides a TimeML file's links"
JSON = 'this is JSON, not plain text; give JSON Lines with a "text" in each record, with --jsonl'

_BINARY_STARTS = {
    b"%PDF-": "this is a PDF, not plain text; give it as a file that ends in .pdf",
    b"PK\3\4": "this is a zip archive, not plain text; a Word file must end in .docx",
    b"{\\rtf": "this is RTF, not plain text; save it as .docx",
}
_MARKUP_STARTS = {
    r"(?i)<(!DOCTYPE html|html\b)": "this is HTML, not plain text; give it as an .html file",
    r"<(\?xml|TimeML)\b": TIMEML,
    r'(?s)(\[\s*)?\{\s*"[^"\n]*"\s*:.*[}\]]\Z|\[\s*".*"\s*\]\Z': JSON,
}


def read(data: bytes, encoding: str) -> Contents:
    """Markup and data have words too, and would get a timeline that means nothing."""
    text = as_text(data, encoding)
    for start, cause in _MARKUP_STARTS.items():
        if re.match(start, text.strip()):
            raise mln.Error(cause)
    return Contents(text)


def as_text(data: bytes, encoding: str, declared: str | None = None) -> str:
    """A whole file that should be text."""
    for start, cause in _BINARY_STARTS.items():
        if data.startswith(start):
            raise mln.Error(cause)
    text = decoded(data, encoding, declared)
    if text.count("\0") > len(text) / 10 + 1:  # UTF-16 with no byte order mark
        raise mln.Error(UNDECODABLE)
    return text
