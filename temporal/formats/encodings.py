"""A corpus's files as text, in the encoding that the user names. It is checked, never guessed."""

import codecs
import io
import re
from pathlib import Path

import mln

DEFAULT = "utf-8"

_ADVICE = "name its encoding with --encoding, such as latin-1 or gb18030"
_BIG_ENDIAN_MARKS = {"utf-16": codecs.BOM_UTF16_BE, "utf-32": codecs.BOM_UTF32_BE}
_BEYOND_ASCII = re.compile(r"[^\W\x00-\xbf]")  # a letter
_UPPER_LATIN_1 = re.compile(r"[\x80-\xff]")
_FEWEST_TO_TELL = 8  # characters


def checked(encoding: str) -> str:
    """Python's own name for it. UTF-8 may always start with a byte order mark."""
    try:
        "".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise mln.Error(f"unknown encoding {encoding}") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


def decoded(path: mln.PathLike, encoding: str) -> str:
    """With its line ends and byte order mark, so that `encoded` gives the same bytes again."""
    data = _bytes_of(path)
    codec = _with_byte_order(encoding, data)
    try:
        text = data.decode(codec)
    except UnicodeError as error:
        before = data[: getattr(error, "start", 0)].decode(codec, "replace")
        raise _wrong(encoding, path, before) from None
    # UTF-16 and a narrow encoding each read the other, but then the lines fall apart.
    if "\0" in text or (b"\n" in data and "\n" not in text):
        raise _wrong(encoding, path, text.partition("\0")[0])
    return text


def encoded(text: str, path: Path, encoding: str) -> bytes:
    """A new text for a file that was `decoded`."""
    return text.encode(_with_byte_order(encoding, _bytes_of(path)))


def lines(text: str) -> list[str]:
    """With their ends. `str.splitlines` would also end one at NEL, which Latin-1 words can hold."""
    return io.StringIO(text, newline="").readlines()


def check_words(path: Path, encoding: str, words: str) -> None:
    """Refuse a file whose words are plainly garbled, since Latin-1 and its like read any bytes.

    UTF-8's "más" is then "mÃ¡s", and GB18030's "广东" is "¹ã¶«".
    """
    if encoding == DEFAULT or words.isascii():
        return
    data = _bytes_of(path)
    if is_plainly_utf8(data):
        at = _place(path, _BEYOND_ASCII.split(data.decode(), maxsplit=1)[0])
        raise mln.Error(f"this is UTF-8, not {_shown(encoding)}; leave out --encoding", at)
    is_mostly_accents = 2 * len(_UPPER_LATIN_1.findall(words)) > len(words)
    if is_mostly_accents and len(words) >= _FEWEST_TO_TELL:
        raise _wrong(encoding, path, _UPPER_LATIN_1.split(decoded(path, encoding), maxsplit=1)[0])


def is_plainly_utf8(data: bytes) -> bool:
    """Letters beyond ASCII in another encoding are hardly ever valid UTF-8 too."""
    text = data.decode(DEFAULT, "replace")
    return text.encode() == data and bool(_BEYOND_ASCII.search(text))


def _with_byte_order(encoding: str, data: bytes) -> str:
    if encoding not in _BIG_ENDIAN_MARKS:
        return encoding
    return f"{encoding}-be" if data.startswith(_BIG_ENDIAN_MARKS[encoding]) else f"{encoding}-le"


def _bytes_of(path: mln.PathLike) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise mln.Error(f"cannot read {path}: {error.strerror}") from None


def _wrong(encoding: str, path: mln.PathLike, text_before: str) -> mln.Error:
    return mln.Error(f"this is not {_shown(encoding)}; {_ADVICE}", _place(path, text_before))


def _shown(encoding: str) -> str:
    return "Latin-1" if encoding == "iso8859-1" else encoding.upper()


def _place(path: mln.PathLike, text_before: str) -> mln.Location:
    return mln.Location(str(path), len(lines(f"{text_before}.")))
