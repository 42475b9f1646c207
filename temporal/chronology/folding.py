"""Gather the accounts that tell of one event, in three passes:

1. those in the same words, such as quoted mail;
2. those in other words, whose dates agree;
3. those whose dates disagree, unless they look like a series.

In each pass, a pile of accounts joins the one better pile that it matches. If it matches two, that
is unsure, and it stays alone. Piles are found by an index, in which a key that very many share is
no evidence, so the time is linear.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from temporal.algebra.dates import DAY
from temporal.chronology import likeness
from temporal.chronology.accounts import Account, Kind
from temporal.chronology.participants import THEME
from temporal.chronology.telling import Telling
from temporal.document import CORRECTED

_COMMONEST_KEY = 40  # piles
_MOST_COMPARED = 8  # of the piles that have joined one
_MOST_VERSIONS = {Kind.ONCE: 3, Kind.SELDOM: 2}  # of a date. More make a series.

Pile = list[Account]  # the best comes first


class Fold(NamedTuple):
    tellings: Sequence[Telling]  # the best comes first
    is_disputed: bool = False


@dataclass(eq=False)
class _Stack:
    """The piles that one pass puts together."""

    piles: list[Pile] = field(default_factory=list)
    sources: set[str] = field(default_factory=set)

    @property
    def best(self) -> Account:
        return self.piles[0][0]

    @property
    def accounts(self) -> Pile:
        return [account for pile in self.piles for account in pile]

    def add(self, pile: Pile) -> None:
        self.piles.append(pile)
        self.sources.update(account.telling.source for account in pile)

    def matches(self, pile: Pile, is_like: Callable[[Account, Account], bool]) -> bool:
        return all(is_like(own[0], pile[0]) for own in self.piles[:_MOST_COMPARED])

    def shares_a_source(self, pile: Pile) -> bool:
        return any(account.telling.source in self.sources for account in pile)


def fold(accounts: Iterable[Account]) -> Iterator[Fold]:
    """The result does not depend on the accounts' order."""
    piles = [[account] for account in sorted(accounts, key=_originals_first)]
    piles = [stack.accounts for stack in _stacked(piles, _wording_keys, _is_a_copy)]
    piles.sort(key=lambda pile: _best_first(pile[0]))
    piles = [stack.accounts for stack in _stacked(piles, _deed_keys, _agrees)]
    for stack in _stacked(piles, _deed_keys, _disputes):
        versions = len(stack.piles)
        if 1 < versions <= _MOST_VERSIONS.get(stack.best.kind, 1):
            stack.piles.sort(key=_most_trusted_first)
            yield _fold(stack.accounts, is_disputed=True)
        else:
            yield from (_fold(pile, is_disputed=False) for pile in stack.piles)


def _fold(pile: Pile, is_disputed: bool) -> Fold:
    return Fold([account.telling for account in pile], is_disputed)


def _most_trusted_first(pile: Pile) -> tuple[bool, int]:
    sources = {account.telling.source for account in pile if account.is_firm}
    return pile[0].telling.basis != CORRECTED, -len(sources)


def _originals_first(account: Account) -> tuple[object, ...]:
    telling = account.telling
    return (
        telling.basis != CORRECTED,
        account.is_quoted,
        not account.is_firm,
        not telling.has_a_place,
        not (telling.bounds.earliest and telling.bounds.latest),
        telling.timeline.document.date or "",
        telling.source,
        telling.event.start,
    )


def _best_first(account: Account) -> tuple[object, ...]:
    """The best gives the row its date. Of equals, the fullest can tell the others apart."""
    return (
        account.telling.basis != CORRECTED,
        not account.is_firm,
        not account.telling.has_a_place,
        account.length,
        -len(account.participants.words),
        _originals_first(account),
    )


def _stacked(
    piles: Iterable[Pile],
    keys_of: Callable[[Account], Iterable[Hashable]],
    belongs: Callable[[_Stack, Pile], bool],
) -> list[_Stack]:
    stacks: list[_Stack] = []
    index: dict[Hashable, list[_Stack]] = defaultdict(list)
    for pile in piles:
        buckets = [index[key] for key in keys_of(pile[0])]
        near = {stack for bucket in buckets if len(bucket) <= _COMMONEST_KEY for stack in bucket}
        stack = _the_one([stack for stack in near if belongs(stack, pile)], pile[0])
        if stack is None:
            stack = _Stack()
            stacks.append(stack)
            for bucket in buckets:
                bucket.append(stack)
        stack.add(pile)
    return stacks


def _the_one(matches: Sequence[_Stack], account: Account) -> _Stack | None:
    """Of several, one with the same date is meant, or else one whose date is possible."""
    if len(matches) > 1:
        matches = [stack for stack in matches if likeness.dates_meet(stack.best, account)]
    if len(matches) > 1:
        matches = [stack for stack in matches if stack.best.period == account.period]
    return matches[0] if len(matches) == 1 else None


def _wording_keys(account: Account) -> list[Hashable]:
    exactly = account.wording, account.period, account.contexts, account.repeats
    return [account.wording, exactly]


def _deed_keys(account: Account) -> list[Hashable]:
    theme = account.participants.parties.get(THEME)
    if theme is None or account.participants.has_a_pronoun:
        return []
    day = account.period.start // DAY
    keys: list[Hashable] = [(account.action, word) for word in theme.heads | theme.names]
    return [*keys, *((key, day) for key in keys)]


def _is_a_copy(stack: _Stack, pile: Pile) -> bool:
    return likeness.is_a_copy(stack.best, pile[0])


def _agrees(stack: _Stack, pile: Pile) -> bool:
    """What one text tells twice is two events, unless it happens once."""
    if not stack.matches(pile, likeness.agree):
        return False
    return pile[0].kind is Kind.ONCE or not stack.shares_a_source(pile)


def _disputes(stack: _Stack, pile: Pile) -> bool:
    return stack.matches(pile, likeness.dispute) and not stack.shares_a_source(pile)
