"""How constants and comments are spelt, in formula files and evidence files alike."""

import json
import re

from mln.errors import Error, Location

STRING = r'"(?:\\.|[^"\\\n])*"'
_BARE = re.compile(r"[^\W\d_][\w'-]*|-?[0-9]+")
_COMMENT = re.compile(rf"{STRING}|(//[^\n]*|/\*.*?(?:\*/|(\Z)))", re.DOTALL)


def is_bare_constant(name: str) -> bool:
    """Whether the name reads as a constant without quotes: an integer, or no lower-case initial."""
    return _BARE.fullmatch(name) is not None and not name[0].islower()


def spell(constant: str) -> str:
    """A constant as files write it, in quotes only where it needs them."""
    return constant if is_bare_constant(constant) else json.dumps(constant, ensure_ascii=False)


def unquote(string: str) -> str:
    """The constant that a quoted string stands for. Escapes are JSON's; a bad one is ValueError."""
    constant: str = json.loads(string, strict=False)
    constant.encode()  # half of a surrogate pair could never be printed
    return constant


def blank_comments(text: str, file: str) -> str:
    """The text with spaces in place of its comments, so that lines and columns stay as they are."""

    def blank(match: re.Match[str]) -> str:
        if match[2] is not None:
            line = text.count("\n", 0, match.start()) + 1
            raise Error("this /* comment is never closed", Location(file, line))
        return re.sub(r"[^\n]", " ", match[1]) if match[1] else match[0]

    return _COMMENT.sub(blank, text) if "/" in text else text
