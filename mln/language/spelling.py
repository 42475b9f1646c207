"""How constants and comments are spelt, in formula files and evidence files alike."""

import json
import re
from functools import lru_cache

from mln.support.errors import Error, Location, escape_controls

STRING = r'"(?:[^"\\\n]++|\\.)*+"'
CONSTANT = rf"{STRING}|[\w'-]++"  # what may be one; `read_constant` decides
_STRING = re.compile(STRING)
_BARE = re.compile(r"[^\W\d_][\w'-]*|-?[0-9]+")
_ESCAPE = re.compile(
    r'\\["\\]'
    r"|\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"  # a surrogate pair
    r"|\\u[0-9a-fA-F]{4}"
)
# A quote, and a backslash unless what follows it shows that it starts no escape.
_NEEDS_ESCAPE = re.compile(r'"|\\(?![ !#-\[\]-tv-~]|u(?![0-9a-fA-F]{4}))')
_CODE_THEN_COMMENT = re.compile(
    rf'(?P<code>(?:[^"/]++|{STRING}|"|/(?![/*]))*+)'
    r"(?P<comment>//[^\n]*+|/\*(?s:.*?)\*/|(?P<unclosed>/\*)|\Z)"
)


def is_bare_constant(name: str) -> bool:
    """Whether the name reads as a constant without quotes: an integer, or no lower-case initial."""
    return _BARE.fullmatch(name) is not None and not name[0].islower()


@lru_cache(maxsize=65_536)
def spell(constant: str) -> str:
    """A constant as files write it, in quotes only where it needs them."""
    if is_bare_constant(constant):
        return constant
    escaped = _NEEDS_ESCAPE.sub(r"\\\g<0>", constant)
    return f'"{escape_controls(escaped)}"'


def read_constant(spelling: str) -> str | None:
    """The constant that is spelt so, in quotes or not. None if it is no constant."""
    if _STRING.fullmatch(spelling):
        return unquote(spelling)
    return spelling if is_bare_constant(spelling) else None


def unquote(string: str) -> str:
    r"""The constant that a quoted string stands for.

    The escapes are `\"`, `\\` and `\u00e9`. Any other backslash is itself, as it is in Alchemy.
    """
    inside = string[1:-1]
    if "\\" not in inside:
        return inside
    return _ESCAPE.sub(lambda match: json.loads(f'"{match[0]}"'), inside)


def blank_comments(text: str, file: str) -> str:
    """The text with spaces in place of its comments, so that lines and columns stay as they are."""

    def blank(match: re.Match[str]) -> str:
        if match["unclosed"]:
            line = text.count("\n", 0, match.start("unclosed")) + 1
            raise Error("this /* comment is never closed", Location(file, line))
        blanks = (" " * len(line) for line in match["comment"].split("\n"))
        return match["code"] + "\n".join(blanks)

    return _CODE_THEN_COMMENT.sub(blank, text) if "/" in text else text
