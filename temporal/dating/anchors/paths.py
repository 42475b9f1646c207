"""How an event stands to a phrase of its own sentence.

In May we argued about the house that she sold in 1990.

event   phrase  path           kin           gap
argued  May     < verb         < verb same   < 0 events, 0 marks, 0 phrases
argued  1990    > verb vthat   > verb below  > 1 events, 0 marks, 0 phrases
sold    May     < verb ^that   < verb above  < 1 events, 0 marks, 0 phrases
"""

from typing import NamedTuple

from temporal.dating.anchors.setting import Setting
from temporal.dating.outline import Outline
from temporal.languages.english.clauses import BARE, Form

_NAMED_STEPS = 2  # of a path through the clauses
_LONGEST_GAP = 30  # tokens that are read
_MARKS = frozenset(",;:()")


class Tie(NamedTuple):
    path: str  # the openers on the way up from the event's clause, and then down to the phrase's
    kin: str  # the same in outline, which more examples share
    gap: str  # what lies between them


def tie(setting: Setting, event: int, phrase: int) -> Tie:
    outline = setting.outline
    token = outline.heads[event]
    tokens = setting.phrases[phrase].tokens
    if token in tokens:
        return Tie("inside", "inside", "inside")
    side = "<" if tokens.start < token else ">"
    between = range(tokens.stop, token) if side == "<" else range(token + 1, tokens.start)
    gap = f"{side} {_contents(setting, between[:_LONGEST_GAP])}"

    own = outline.lineage(outline.clause_of[token])
    theirs = outline.lineage(setting.phrases[phrase].host(outline))
    shared = next((clause for clause in own if clause in theirs), None)
    if shared is None:
        return Tie(f"{side} far", f"{side} far", gap)
    ups = own[: own.index(shared)]
    downs = theirs[: theirs.index(shared)]
    start = f"{side} {'verb' if outline.clauses[own[0]].verb == token else 'noun'}"
    path = " ".join([start, *_steps(outline, ups, downs)])
    return Tie(path, f"{start} {_kin(ups, downs)}", gap)


def opener_name(outline: Outline, number: int) -> str:
    """In "the house she sold", a "that" is left out. A bare participle is known by its kind."""
    clause = outline.clauses[number]
    if clause.opener != BARE:
        return clause.opener
    if clause.form is Form.FINITE:
        return "that"
    return "-ing" if outline.words[clause.verb].endswith("ing") else "-ed"


def _steps(outline: Outline, ups: list[int], downs: list[int]) -> list[str]:
    if len(ups) + len(downs) > _NAMED_STEPS:
        return ["^"] * len(ups) + ["v"] * len(downs)
    steps = [f"^{opener_name(outline, clause)}" for clause in ups]
    return steps + [f"v{opener_name(outline, clause)}" for clause in downs]


def _kin(ups: list[int], downs: list[int]) -> str:
    if ups:
        return "aside" if downs else "above"
    return "below" if downs else "same"


def _contents(setting: Setting, tokens: range) -> str:
    outline = setting.outline
    events = min(sum(token in outline.event_at for token in tokens), 2)
    marks = min(sum(outline.words[token] in _MARKS for token in tokens), 2)
    phrases = min(len(setting.numbers_in(tokens)), 1)
    return f"{events} events, {marks} marks, {phrases} phrases"
