"""Words in the title of a work or a statute are no times.

his album "Midnight in June"        none
she saw The Day After Tomorrow      none
"Tomorrow," he said                 tomorrow
the album Thriller in November      November
under the Housing Act 2004          none
"""

import bisect
import re
from collections.abc import Iterator, Sequence

from temporal.languages.english.times import CUES
from temporal.mentions.times.rules import Match

_REACH = 40  # characters from a title to the words that introduce it
_CAPITALISED = r"[A-Z\d][\w'’]{0,30}"
_NEXT_WORD = rf",?[ -](?:(?:{CUES['minor'].pattern}) ){{0,3}}{_CAPITALISED}"
_QUOTED = re.compile(
    rf"(?<!\w)(?:[\"“‘'*]|``){_CAPITALISED}(?:{_NEXT_WORD}){{0,11}}(?P<sign>[,.!?]?)[\"”’'*](?!\w)"
)
_UNQUOTED = re.compile(rf"\b(?:[a-z]+,?) (?P<title>(?!\d){_CAPITALISED}(?:{_NEXT_WORD}){{1,11}})")
_MID_SENTENCE = re.compile(r"[\w,] \(?$")
# The fields of words that have a capital in any sentence, or often do.
_PROPER = {
    "year",
    "month",
    "weekday",
    "holiday",
    "season",
    "fraction",
    "century",
    "decade",
    "frequency",
}


def outside_titles(matches: Sequence[Match], text: str) -> list[Match]:
    if not matches:
        return []
    starts = [match.start for match in matches]
    dropped = {match.start for match in matches if _is_a_statutes_year(match, text)}
    for pattern, in_title in ((_QUOTED, _in_quoted), (_UNQUOTED, _in_unquoted)):
        for title in pattern.finditer(text):
            first, stop = (bisect.bisect_left(starts, offset) for offset in title.span())
            if first < stop:
                dropped.update(match.start for match in in_title(title, matches[first:stop]))
    return [match for match in matches if match.start not in dropped]


def _is_a_statutes_year(match: Match, text: str) -> bool:
    return "year" in match.fields and _ends_with("statute", _before(match.end, text))


def _in_quoted(title: re.Match[str], inside: Sequence[Match]) -> Sequence[Match]:
    text = title.string
    before = _before(title.start(), text)
    if _ends_with("work", before):
        return inside
    is_a_sentence = title["sign"] and not _MID_SENTENCE.search(before)
    is_one_name = len(title[0].split()) == 1 and not _PROPER.isdisjoint(inside[0].fields)
    if is_a_sentence or is_one_name or _ends_with("saying", before):
        return []
    return [match for match in inside if not _has_digits(match, text)]


def _in_unquoted(title: re.Match[str], inside: Sequence[Match]) -> Iterator[Match]:
    """Nothing marks its end, so a time after "in" or "on" may be the sentence's own."""
    text = title.string
    start, end = title.span("title")
    before = _before(start, text)
    if _ends_with("time_preposition", before):
        return
    is_a_work = _ends_with("work", before)
    follows_one = False
    for match in inside:
        is_whole_title = match.start <= start and end <= match.end
        if match.start < start or _has_digits(match, text) or (is_whole_title and not is_a_work):
            continue
        has_odd_capital = _PROPER.isdisjoint(match.fields)
        is_attached = follows_one or not _ends_with("time_preposition", _before(match.start, text))
        if text[match.start : match.end].istitle() and is_attached:
            follows_one = has_odd_capital or is_a_work
            if follows_one:
                yield match


def _before(offset: int, text: str) -> str:
    return text[max(offset - _REACH, 0) : offset]


def _ends_with(cue: str, words: str) -> bool:
    words = words.rstrip(",: ")
    return any(found.end() == len(words) for found in CUES[cue].finditer(words))


def _has_digits(match: Match, text: str) -> bool:
    return any(map(str.isdigit, text[match.start : match.end]))
