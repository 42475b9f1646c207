"""Undo the wrapping of lines, so that a paragraph is one line and its words are whole."""

import re

from temporal.languages import lines
from temporal.languages.english import dictionary

_LINE_BREAK = re.compile(r"\n[^\S\n]*+(?=\S)")
_BROKEN_WORD = re.compile(r"\b(?P<start>\w++)[-‐]\n(?P<end>\w+)")


def unwrapped(text: str) -> str:
    starts = lines.sentence_starts(text)
    return _LINE_BREAK.sub(lambda gap: gap[0] if gap.end() in starts else " ", text)


def dehyphenated(text: str) -> str:
    """At a line's end, "inspec-ted" loses its hyphen, and "German-born" and "4-6" keep theirs."""
    used = set(re.findall(r"[\w-]+", text.lower()))

    def is_word(letters: str) -> bool:
        return letters in used or bool(dictionary.readings(letters))

    def mended(broken: re.Match[str]) -> str:
        start, end = broken.group("start", "end")
        whole = start + end
        compound = f"{start}-{end}"
        if not whole.isalpha() or compound.lower() in used:
            return compound
        if is_word(whole.lower()):
            return whole
        return compound if not end.islower() or dictionary.readings(end) else whole

    return _BROKEN_WORD.sub(mended, text)
