"""A mail: its sender, its subject, its body, and the messages that it quotes or forwards."""

import email.utils
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from email.message import Message

import mln
from temporal.formats.texts import elements, mime, quoted_dates, threads
from temporal.formats.texts.contents import Contents, check_limit, first_few, knowledge, with_date
from temporal.formats.texts.layout import laid_out
from temporal.languages.tokens import MAX_CHARACTERS

_REPLY = re.compile(knowledge("mail")["reply"], re.IGNORECASE)
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_IS_ENCRYPTED = "it is encrypted; save its text from your mail program"
_HEADING_FIELDS = ("from", "date", "subject")
_MOST_NAMED = 3  # attachments


@dataclass
class _Body:
    own: list[str] = field(default_factory=list)  # the writer's words, from each part
    quoted: list[str] = field(default_factory=list)  # other messages, each under its heading
    attached: list[str] = field(default_factory=list)  # the names of what is not read

    @property
    def length(self) -> int:
        return sum(map(len, self.own + self.quoted))


def read(data: bytes, encoding: str) -> Contents:
    mail = mime.parsed(data)
    dated = with_date(Contents(""), [_day(mime.header(mail, "date", encoding))])
    body = _body(mail, encoding, dated.date)
    sender = mime.header(mail, "from", encoding)
    subject = mime.header(mail, "subject", encoding)
    if body.quoted and _REPLY.match(subject):
        # A reply's subject was written with the first message, and "today" there is that one's.
        if "\nSubject: " not in body.quoted[-1]:
            body.quoted[-1] = body.quoted[-1].replace("\n\n", f"\nSubject: {subject}\n\n", 1)
        subject = ""
    text = _joined(threads.heading(sender, None, subject), *body.own, *body.quoted)
    return replace(dated, text=text, warnings=(*_warnings(mail, body.attached), *dated.warnings))


def _body(part: Message, encoding: str, day: str | None) -> _Body:
    kind = part.get_content_type()
    if kind in _ENCRYPTED:
        raise mln.Error(_IS_ENCRYPTED)
    if part.is_multipart():
        children = mime.children(part)
        if kind == "multipart/alternative":
            return _best([_body(child, encoding, day) for child in children])
        if kind == "message/rfc822":
            return _together([_forwarded(child, encoding) for child in children])
        return _together([_body(child, encoding, day) for child in children])
    if part.get_content_maintype() == "multipart":
        raise mln.Error("it is damaged: its parts cannot be found")
    if mime.is_inline_text(part):
        own, *quoted = _messages(part, encoding, day)
        return _Body([own], quoted)
    is_decoration = kind.startswith("image/") and part["content-id"]
    if is_decoration or kind.endswith("-signature"):
        return _Body()
    return _Body(attached=[mime.readable(part.get_filename() or kind)])


def _best(versions: list[_Body]) -> _Body:
    """The first, which is plain text, unless it only says to look at a far longer one."""
    longest = max((version.length for version in versions), default=0)
    best = next((version for version in versions if 2 * version.length >= longest), _Body())
    attached = [name for version in versions for name in version.attached]
    return _Body(best.own, best.quoted, attached)


def _together(parts: list[_Body]) -> _Body:
    whole = _Body()
    for part in parts:
        whole.own += part.own
        whole.quoted += part.quoted
        whole.attached += part.attached
    return whole


def _forwarded(mail: Message, encoding: str) -> _Body:
    sender, date, subject = (mime.header(mail, name, encoding) for name in _HEADING_FIELDS)
    day, spelling = quoted_dates.settled(date, None)
    body = _body(mail, encoding, day)
    message = _joined(threads.heading(sender, spelling, subject), *body.own)
    return _Body([], [message, *body.quoted], body.attached)


def _messages(part: Message, encoding: str, day: str | None) -> list[str]:
    text = mime.text_of(part, encoding)
    if text.lstrip().startswith("-----BEGIN PGP MESSAGE"):
        raise mln.Error(_IS_ENCRYPTED)
    if part.get_content_subtype() == "html":
        root = elements.parsed(text)
        return threads.messages(laid_out(root, elements.unseen(root), marks_quotes=True), day)
    check_limit(len(text), MAX_CHARACTERS, "characters")
    return threads.messages(
        text,
        day,
        is_flowed=str(part.get_param("format")).lower() == "flowed",
        deletes_space=str(part.get_param("delsp")).lower() == "yes",
    )


def _joined(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs))


def _warnings(mail: Message, attached: list[str]) -> Iterator[str]:
    if mime.is_cut_short(mail):
        yield "it seems to be cut short"
    if attached:
        some = first_few(attached, _MOST_NAMED)
        yield f"its attachments were not read ({some}); save them as files to have them read"


def _day(header: str) -> str:
    """Mail has spellings of its own, with comments, old zones and years of two digits."""
    parts = email.utils.parsedate(header)
    return "{:04}-{:02}-{:02}".format(*parts[:3]) if parts else header
