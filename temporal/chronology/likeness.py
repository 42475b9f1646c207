"""Whether two accounts tell of one event. Where that is unsure, they do not.

Police arrested Tom Reed on 3 May.    and    Reed was detained on 3 May.      one event
                                             Reed was arrested on 4 May.      one, disputed
                                             Ann Reed was arrested on 3 May.  two
The board met on 3 May.               and    The board met on 4 May.          two
"""

from collections.abc import Set

from temporal.algebra.dates import DAY
from temporal.chronology import vocabulary
from temporal.chronology.accounts import Account, Kind
from temporal.chronology.participants import AGENT, THEME, Participants, Party

_MOSTLY = 0.6  # of their words that two phrases share
_DETAILED = 4  # words in common
_ROUGHLY = 5  # two months differ by less than a fifth
_MONTH = 31 * DAY
_YEAR = 366 * DAY
# How far apart two dates can be, and still be a mistake rather than another event
_WIDEST_GAP = {Kind.ONCE: _MONTH, Kind.SELDOM: 3 * DAY}


def is_a_copy(one: Account, other: Account) -> bool:
    """For two in the same words. A quotation's "yesterday" may have been given the wrong day."""
    if _corrections_differ(one, other):
        return False
    if one.is_quoted != other.is_quoted:
        return True
    is_alike = one.context == other.context and one.repeats == other.repeats
    is_same_words = one.is_quoted and one.telling.dated_by == other.telling.dated_by
    return is_alike and (is_same_words or dates_meet(one, other))


def agree(one: Account, other: Account) -> bool:
    """Whether they tell of one event, and their sources do not differ on its date."""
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


def _gap(one: Account, other: Account) -> int:
    return max(one.period.start, other.period.start) - min(one.period.end, other.period.end)


def _kind(one: Account, other: Account) -> Kind:
    return one.kind if one.kind is other.kind else Kind.OFTEN


def _corrections_differ(one: Account, other: Account) -> bool:
    """Then each needs its row, to show it."""
    return len({one.telling.event.correction, other.telling.event.correction} - {""}) > 1


def _dates_agree(one: Account, other: Account) -> bool:
    """The less often such a thing is done, the less of its date is needed to know it."""
    kind = _kind(one, other)
    longest = max(one.length, other.length)
    are_firm = one.is_firm and other.is_firm
    if kind is Kind.ONCE and _is_of_one_named_party(one.participants, other.participants):
        return dates_meet(one, other) or (not are_firm and _is_near(one, other, kind))
    if not (one.telling.has_a_place and other.telling.has_a_place and dates_meet(one, other)):
        return False
    if longest <= DAY or (are_firm and one.period == other.period):
        return True
    if kind is not Kind.OFTEN and _have_a_name_in_common(one.participants, other.participants):
        return longest <= _YEAR
    return kind is Kind.ONCE and are_firm and longest <= _MONTH


def _is_near(one: Account, other: Account, kind: Kind) -> bool:
    """A year and the next are as near as a day and the next."""
    shortest = min(one.length, other.length, _YEAR)
    if kind is Kind.ONCE:
        return _gap(one, other) <= max(_WIDEST_GAP[kind], 2 * shortest)
    return _gap(one, other) <= _WIDEST_GAP[kind] and shortest == DAY


def _is_same_deed(one: Account, other: Account) -> bool:
    if one.action != other.action or one.telling.status is not other.telling.status:
        return False
    if _corrections_differ(one, other):
        return False
    first = one.participants
    second = other.participants
    kind = _kind(one, other)
    if first.has_a_pronoun or second.has_a_pronoun:
        return False
    if THEME not in first.parties or THEME not in second.parties:
        return False
    if first.is_intransitive != second.is_intransitive and kind is not Kind.ONCE:
        return False  # "Ann called" is not "Bob called Ann", as "it closed" is "Bob closed it"
    if not _is_same_party(first.parties[THEME], second.parties[THEME]):
        return False
    roles = (first.parties.keys() & second.parties.keys()) - {THEME}
    pairs = {role: (first.parties[role], second.parties[role]) for role in roles}
    if kind is Kind.ONCE and _is_of_one_named_party(first, second):
        has_one_agent = AGENT not in pairs or _may_be_one_agent(*pairs[AGENT])
        return has_one_agent and not any(_clash(*pair) for pair in pairs.values())
    if kind is Kind.OFTEN and not _is_much_the_same(first.words, second.words):
        return False
    return all(_is_same_party(*pair) for pair in pairs.values())


def _have_a_name_in_common(first: Participants, second: Participants) -> bool:
    return bool((first.names | second.names) & first.words & second.words)


def _is_of_one_named_party(first: Participants, second: Participants) -> bool:
    """Whether their theme is one that has a name."""
    if THEME not in first.parties or THEME not in second.parties:
        return False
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
    return is_a_short_name or (bool(heads) and _is_much_the_same(one.words, other.words))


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


def _is_much_the_same(first: Set[str], second: Set[str]) -> bool:
    shared = len(first & second)
    return shared == min(len(first), len(second)) or shared >= _MOSTLY * len(first | second)
