"""Whether two accounts tell of one event. Where that is unsure, they do not.

Police arrested Tom Reed on 3 May.    and    Reed was detained on 3 May.      one event
                                             Reed was arrested on 4 May.      one, disputed
                                             Ann Reed was arrested on 3 May.  two
The board met on 3 May.               and    The board met on 4 May.          two
"""

import re
from collections.abc import Set

from temporal.algebra.dates import DAY
from temporal.chronology import vocabulary
from temporal.chronology.accounts import Account, Kind
from temporal.chronology.participants import AGENT, THEME, Participants, Party

_DETAILED = 3  # words in common
_ROUGHLY = 5  # two months differ by less than a fifth
_FEW_DAYS = 3 * DAY
_WEEK = 7 * DAY
_MONTH = 31 * DAY
_YEAR = 366 * DAY


def is_a_copy(one: Account, other: Account) -> bool:
    """For two in the same words. A quotation's "yesterday" may have been given the wrong day."""
    if _corrections_differ(one, other) or _writers_differ(one, other):
        return False
    if one.is_quoted != other.is_quoted:
        return True
    is_known = bool(one.contexts & other.contexts) or (_is_specific(one) and _is_specific(other))
    is_alike = is_known and one.repeats == other.repeats
    is_same_words = one.is_quoted and one.telling.dated_by == other.telling.dated_by
    return is_alike and (is_same_words or dates_meet(one, other))


def agree(one: Account, other: Account) -> bool:
    """Whether they tell of one event, and their sources do not differ on its date.

    Here and in `dispute`, both must have a theme, and no pronoun.
    """
    return _dates_agree(one, other) and _is_same_deed(one, other)


def dispute(one: Account, other: Account) -> bool:
    """Whether they tell of one event, to which their sources give different dates."""
    kind = _kind(one, other)
    if kind is Kind.OFTEN or not (one.is_firm and other.is_firm) or dates_meet(one, other):
        return False
    if not (_is_near(one, other, kind) and _is_same_deed(one, other)):
        return False
    shared = one.participants.words & other.participants.words
    is_named = _have_a_name_in_common(one.participants, other.participants)
    if any(account.participants.parties[THEME].is_indefinite for account in (one, other)):
        return is_named and len(shared) >= _DETAILED
    is_as_precise = abs(one.length - other.length) <= min(one.length, other.length) / _ROUGHLY
    return (is_named or is_as_precise) and (kind is Kind.ONCE or len(shared) > 1)


def dates_meet(one: Account, other: Account) -> bool:
    return _gap(one, other) < 0


def _is_specific(account: Account) -> bool:
    """Whether a name or a number, and a close date, make it known without its neighbours."""
    parties = account.participants.parties.values()
    has_a_detail = any(party.names or party.numbers for party in parties)
    return has_a_detail and not account.participants.has_a_pronoun and account.length <= _WEEK


def _gap(one: Account, other: Account) -> int:
    return max(one.period.start, other.period.start) - min(one.period.end, other.period.end)


def _kind(one: Account, other: Account) -> Kind:
    return one.kind if one.kind is other.kind else Kind.OFTEN


def _corrections_differ(one: Account, other: Account) -> bool:
    """Then each needs its row, to show it."""
    return len({one.telling.event.correction, other.telling.event.correction} - {""}) > 1


def _writers_differ(one: Account, other: Account) -> bool:
    """The same writer may be "Ann Lee", "Lee, Ann" or "ann@example.org"."""
    names = (account.telling.writer.partition("@")[0].casefold() for account in (one, other))
    first, second = (set(re.findall(r"\w+", name)) for name in names)
    return not _only_adds_detail(first, second)


def _dates_agree(one: Account, other: Account) -> bool:
    """The less often such a thing is done, the less of its date is needed to know it."""
    kind = _kind(one, other)
    longest = max(one.length, other.length)
    are_firm = one.is_firm and other.is_firm
    if _has_only_words(one) or _has_only_words(other):
        is_alike = one.telling.dated_by.casefold() == other.telling.dated_by.casefold()
        return is_alike and kind is not Kind.OFTEN
    if kind is Kind.ONCE and _is_of_one_named_party(one.participants, other.participants):
        return dates_meet(one, other) or (not are_firm and _is_near(one, other, kind))
    if not (one.telling.has_a_place and other.telling.has_a_place and dates_meet(one, other)):
        return False
    if longest <= DAY or (are_firm and one.period == other.period):
        return True
    if kind is not Kind.OFTEN and _have_a_name_in_common(one.participants, other.participants):
        return longest <= _YEAR
    return kind is Kind.ONCE and are_firm and longest <= _MONTH


def _has_only_words(account: Account) -> bool:
    """Whether its date is one that the calendar cannot place, such as "1 May"."""
    return bool(account.telling.dated_by) and not any(account.telling.bounds)


def _is_near(one: Account, other: Account, kind: Kind) -> bool:
    """Whether one date may be a mistake for the other. A year may be, for the next."""
    shortest = min(one.length, other.length, _YEAR)
    gap = _gap(one, other)
    if kind is not Kind.ONCE:
        return gap <= _FEW_DAYS and shortest == DAY
    needs_a_name = one.action in vocabulary.ONCE_IF_NAMED
    may_recur = needs_a_name and not _have_a_name_in_common(one.participants, other.participants)
    longest = min(max(one.length, other.length), _YEAR)
    return gap <= max(_FEW_DAYS if may_recur else max(_MONTH, longest), 2 * shortest)


def _is_same_deed(one: Account, other: Account) -> bool:
    if one.action != other.action or one.telling.status is not other.telling.status:
        return False
    if _corrections_differ(one, other):
        return False
    first = one.participants
    second = other.participants
    kind = _kind(one, other)
    if first.is_intransitive != second.is_intransitive and kind is not Kind.ONCE:
        return False  # "Ann called" is not "Bob called Ann", as "it closed" is "Bob closed it"
    if not _is_same_party(first.parties[THEME], second.parties[THEME]):
        return False
    roles = (first.parties.keys() & second.parties.keys()) - {THEME}
    if one.is_turned != other.is_turned and roles.isdisjoint([AGENT, "from"]):
        return False  # "Ann bought it" is not "Ann sold it"
    pairs = {role: (first.parties[role], second.parties[role]) for role in roles}
    if kind is Kind.ONCE and _is_of_one_named_party(first, second):
        has_one_agent = AGENT not in pairs or _may_be_one_agent(*pairs[AGENT])
        return has_one_agent and not any(_clash(*pair) for pair in pairs.values())
    if kind is Kind.OFTEN and not _only_adds_detail(first.words, second.words):
        return False
    return all(_is_same_party(*pair) for pair in pairs.values())


def _have_a_name_in_common(first: Participants, second: Participants) -> bool:
    return bool((first.names | second.names) & first.words & second.words)


def _is_of_one_named_party(first: Participants, second: Participants) -> bool:
    """Whether their theme is one that has a name."""
    one = first.parties[THEME]
    other = second.parties[THEME]
    return bool((one.names | other.names) & one.words & other.words)


def _is_same_party(one: Party, other: Party) -> bool:
    """One that has a name may be described in any words."""
    if _clash(one, other):
        return False
    heads = one.heads & other.heads
    if heads & (one.names | other.names):
        return True
    is_a_short_name = _shortens(one, other) or _shortens(other, one)
    return is_a_short_name or (bool(heads) and _only_adds_detail(one.words, other.words))


def _may_be_one_agent(one: Party, other: Party) -> bool:
    return _is_same_party(one, other) or bool((one.heads | other.heads) & vocabulary.ANY_AGENT)


def _shortens(short: Party, long: Party) -> bool:
    """As "Northfield" does "Northfield Bank", but not "Northfield's bank"."""
    return short.words <= long.names and long.heads <= long.names and not long.is_owned


def _clash(one: Party, other: Party) -> bool:
    """Whether each has a name that the other lacks, or a title or a number; or one is "another"."""
    titles = vocabulary.TITLES
    if one.names - other.words - titles and other.names - one.words - titles:
        return True
    differences = one.words - other.words, other.words - one.words
    if all(words & titles for words in differences):
        return True
    if any(words & vocabulary.AGAIN for words in differences):
        return True
    return bool(one.numbers - other.words and other.numbers - one.words)


def _only_adds_detail(first: Set[str], second: Set[str]) -> bool:
    return first <= second or second <= first
