"""Which reader a file gets, by its suffix."""

import importlib
from typing import BinaryIO, NamedTuple

import mln
from temporal.formats.texts import plain
from temporal.formats.texts.contents import Contents, check_limit
from temporal.languages.tokens import check_text

_MEGABYTE = 1_000_000


class _Kind(NamedTuple):
    reader: str  # a module of this package with a function `read`, imported when it is needed
    max_bytes: int


_PLAIN = _Kind("plain", plain.MAX_BYTES)
_KINDS = {
    **dict.fromkeys((".txt", ".text", ""), _PLAIN),
    **dict.fromkeys((".md", ".markdown"), _Kind("markdown", 50 * _MEGABYTE)),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _Kind("web", 50 * _MEGABYTE)),
    ".eml": _Kind("mail", 50 * _MEGABYTE),
    ".pdf": _Kind("pdf", 200 * _MEGABYTE),
    ".docx": _Kind("word", 200 * _MEGABYTE),
}
_OTHER_DOCUMENTS = {
    **{
        suffix: f"{suffix} files cannot be read; save it as .docx"
        for suffix in (".doc", ".rtf", ".odt")
    },
    ".msg": "Outlook's .msg files cannot be read; save it as .eml",
}
_DATA = {
    **dict.fromkeys((".tml", ".timeml", ".xml"), plain.TIMEML),
    ".json": plain.JSON,
    **dict.fromkeys((".csv", ".tsv", ".tab"), "this is a table; give its texts as JSON Lines"),
}
# The suffixes of files that hold a text, whether or not it can be read.
SUFFIXES = (*_KINDS, *_OTHER_DOCUMENTS)


def read_contents(stream: BinaryIO, suffix: str, encoding: str) -> Contents:
    """A file with an unknown suffix is plain text."""
    suffix = suffix.lower()
    if cause := _OTHER_DOCUMENTS.get(suffix) or _DATA.get(suffix):
        raise mln.Error(cause)
    kind = _KINDS.get(suffix, _PLAIN)
    try:
        reader = importlib.import_module(f"{__package__}.{kind.reader}")
    except ImportError as error:
        raise mln.Error(
            f"a {suffix} file needs {error.name}; "
            "get it with: pip install 'temporal-mln[documents]'"
        ) from None
    data = stream.read(kind.max_bytes + 1)
    if kind is _PLAIN and len(data) > kind.max_bytes:
        raise mln.TooLargeError(plain.TOO_LONG)
    check_limit(len(data), kind.max_bytes, "bytes")
    contents: Contents = reader.read(data, encoding)
    check_text(contents.text)
    return contents
