"""Bytes as text. The encoding is one that the file or the user names; it is never guessed."""

import codecs
import io
import re
from pathlib import Path
from typing import NamedTuple

import mln

DEFAULT = "utf-8"

_EXAMPLES = ("latin-1", "gb18030")
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",  # it starts as UTF-16's does
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
LONGEST_MARK = max(map(len, _MARKS))
_BIG_ENDIAN_MARKS = {"utf-16": codecs.BOM_UTF16_BE, "utf-32": codecs.BOM_UTF32_BE}
_UPPER_LATIN_1 = re.compile(r"[\x80-\xff]")
_FEWEST_TO_TELL = 8  # characters


def checked(encoding: str) -> str:
    """Python's own name for it. UTF-8 may always start with a byte order mark."""
    try:
        "".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise mln.Error(f"unknown encoding {encoding}") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


def marked(data: bytes) -> str | None:
    """The encoding that a byte order mark names."""
    return next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), None)


def chosen(data: bytes, declared: str | None, given: str) -> str:
    """That of a byte order mark; or else the declared one, if it fits; or else the user's."""
    return marked(data) or (declared if declared and fits(data, declared) else given)


def fits(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except (LookupError, UnicodeError):
        return False
    return True


def is_plainly_utf8(data: bytes) -> bool:
    """Bytes beyond ASCII in another encoding are hardly ever valid UTF-8 too."""
    return not data.isascii() and fits(data, DEFAULT)


def bytes_of(path: mln.PathLike) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise mln.Error(f"cannot read {path}: {error.strerror}") from None


def decoded(path: mln.PathLike, data: bytes, encoding: str, advice: str = "") -> str:
    """The text of a file's bytes, or an error at the first line that does not fit."""
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        good = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        raise _wrong(path, encoding, good.decode(encoding, "replace"), advice) from None


class CorpusFile(NamedTuple):
    """Its text keeps its line ends and byte order mark, so it encodes to the same bytes again."""

    path: mln.PathLike
    text: str
    encoding: str  # with its byte order, if it has one

    @classmethod
    def read(cls, path: mln.PathLike, encoding: str = DEFAULT) -> "CorpusFile":
        return cls.of(path, bytes_of(path), encoding)

    @classmethod
    def of(cls, path: mln.PathLike, data: bytes, encoding: str) -> "CorpusFile":
        encoding = _keeping_its_mark(encoding, data)
        text = decoded(path, data, encoding)
        # UTF-16 and a narrow encoding each read the other, but then the lines fall apart.
        if "\0" in text or (b"\n" in data and "\n" not in text):
            raise _wrong(path, encoding, text.partition("\0")[0])
        return cls(path, text, encoding)

    def check_words(self, words: str) -> None:
        """Refuse it if its words are plainly garbled, since Latin-1 and its like read any bytes.

        UTF-8's "más" is then "mÃ¡s", and GB18030's "广东" is "¹ã¶«".
        """
        if self.encoding.startswith("utf") or words.isascii():
            return
        if is_plainly_utf8(self.text.encode(self.encoding)):
            cause = f"this is UTF-8, not {_shown(self.encoding)}; leave out --encoding"
            raise mln.Error(cause, _place(self.path, _ascii_start(self.text)))
        is_mostly_accents = 2 * len(_UPPER_LATIN_1.findall(words)) > len(words)
        if is_mostly_accents and len(words) >= _FEWEST_TO_TELL:
            raise _wrong(self.path, self.encoding, _ascii_start(self.text))


def lines(text: str) -> list[str]:
    """With their ends. `str.splitlines` would also end one at NEL, which Latin-1 words can hold."""
    return io.StringIO(text, newline="").readlines()


def _keeping_its_mark(encoding: str, data: bytes) -> str:
    """Python's "utf-16" drops a byte order mark, and writes in the machine's own order."""
    if encoding not in _BIG_ENDIAN_MARKS:
        return encoding.removesuffix("-sig")
    return f"{encoding}-be" if data.startswith(_BIG_ENDIAN_MARKS[encoding]) else f"{encoding}-le"


def _ascii_start(text: str) -> str:
    return re.split(r"[^\x00-\x7f]", text, maxsplit=1)[0]


def _wrong(path: mln.PathLike, encoding: str, text_before: str, advice: str = "") -> mln.Error:
    others = " or ".join(name for name in _EXAMPLES if checked(name) != encoding)
    advice = advice or f"name its encoding with --encoding, such as {others}"
    return mln.Error(f"this is not {_shown(encoding)}; {advice}", _place(path, text_before))


def _shown(encoding: str) -> str:
    return "Latin-1" if encoding == "iso8859-1" else encoding.removesuffix("-sig").upper()


def _place(path: mln.PathLike, text_before: str) -> mln.Location:
    return mln.Location(str(path), len(lines(f"{text_before}.")))
