"""A mail's parts and headers, parsed within limits."""

import codecs
import email
import email.errors
import email.policy
import itertools
from email.message import Message
from typing import Any, cast

import mln
from temporal.formats.texts.contents import check_limit, decoded

MAX_LINES = 1_000_000
MAX_TEXT = 10_000_000  # bytes
MAX_PARTS = 1_000
MAX_DEPTH = 20

_LONGEST_HEADER = 2_000  # characters that are kept, since parsing one takes more than linear time
_USUAL_HEADERS = ("from", "to", "date", "subject", "content-type")


class _Part(Message):
    depth = 0

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        check_limit(payload.depth, MAX_DEPTH, "levels of nesting")
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        super().set_raw(name, value[:_LONGEST_HEADER])


def parsed(data: bytes) -> Message:
    check_limit(max(data.count(b"\n"), data.count(b"\r")), MAX_LINES, "lines")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise mln.Error("it was saved as UTF-16, which a mail cannot be; save it as UTF-8")
    numbers = itertools.count()

    def new_part(policy: Any = email.policy.compat32) -> Message:
        check_limit(next(numbers), MAX_PARTS, "parts")
        return _Part(policy)

    mail = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), new_part)
    if not any(name in mail for name in _USUAL_HEADERS):
        raise mln.Error("it has no headers, so it is not a mail; if it is plain text, name it .txt")
    texts = (part for part in mail.walk() if is_inline_text(part))
    check_limit(sum(len(_payload(part)) for part in texts), MAX_TEXT, "bytes of text")
    return mail


def is_inline_text(part: Message) -> bool:
    is_attached = part.get_content_disposition() == "attachment" or part.get_filename()
    return part.get_content_type() in ("text/plain", "text/html") and not is_attached


def children(part: Message) -> list[Message]:
    return cast("list[Message]", part.get_payload())


def text_of(part: Message, encoding: str) -> str:
    return _decoded(_payload(part), encoding, part.get_content_charset())


def _payload(part: Message) -> bytes:
    data = cast("bytes", part.get_payload(decode=True))
    if any(isinstance(defect, email.errors.InvalidBase64LengthDefect) for defect in part.defects):
        raise mln.Error("it is damaged: its text is not whole base64")
    return data


def _decoded(data: bytes, encoding: str, charset: str | None) -> str:
    """The user's encoding is for other files too, and may be one that ASCII is no part of."""
    return decoded(data, "ascii" if data.isascii() else encoding, charset)


def is_cut_short(mail: Message) -> bool:
    return any(isinstance(one, email.errors.CloseBoundaryNotFoundDefect) for one in mail.defects)


def header(mail: Message, name: str, encoding: str) -> str:
    """On one line, and empty if there is none."""
    raw = next((value for key, value in mail.raw_items() if key.lower() == name), "")
    data = raw.encode("ascii", "surrogateescape")
    charset = None if data.isascii() else next(filter(None, mail.get_charsets()), None)
    return readable(_decoded(data, encoding, charset))


def readable(value: str) -> str:
    """With words such as =?utf-8?q?Caf=C3=A9?= decoded."""
    words = email.policy.default.header_factory("subject", " ".join(value.split()))
    return " ".join(words.split())
