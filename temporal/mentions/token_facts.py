"""The facts of `events.mln` and `attributes.mln`, for a row of tokens.

Each fact is a column with a value for every token that is to be tagged. In "She had never been
tried or fined", the leader of "tried" is "been", its auxiliaries are "had been", and its denial is
"never". The leader of "fined" is "or", so it has "had been" as shared auxiliaries.
"""

import itertools
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

import mln
from temporal.languages.english import word_traits
from temporal.mentions.token_row import TokenRow, coded
from temporal.support.arrays import Bools, Ints

_LONGEST_VERB_GROUP = 4  # auxiliaries
_LINES = ("Prose", "Fragment", "Heading", "Label")
_NEAR_TIME = 4  # tokens, as in "surgery on the 20th June"
_FAR_TIME = 9  # as in "the release of the second version on 20 June"
_SIDES = ("none", "elsewhere", "far", "before", "after")
_PAST_FORMS = ("verbed", "verbirregular")
_TENSED = ("Be", "Have", "Do", "Modal", "verbs", *_PAST_FORMS)
# For each predicate: a trait, and how many tokens away the word that has it is.
_FOR_BOTH = {
    "word": ("word", 0),
    "lemma": ("lemma", 0),
    "shape": ("shape", 0),
    "role": ("role", 0),
    "usage": ("usage", 0),
    "verbTopic": ("verb_topic", 0),
    "wordAfter": ("word", 1),
    "roleAfter": ("role", 1),
}
_FOR_FINDING = {
    "ending": ("ending", 0),
    "nounTopic": ("noun_topic", 0),
    "wordBefore": ("word", -1),
    "roleBefore": ("role", -1),
    "secondWordBefore": ("word", -2),
    "secondWordAfter": ("word", 2),
    "secondRoleBefore": ("role", -2),
    "secondRoleAfter": ("role", 2),
}

Facts = Mapping[str, mln.Coded]  # by predicate, with a value for each target


class TokenFacts:
    def __init__(self, row: TokenRow) -> None:
        self._row = row

    def for_finding(self, targets: Ints) -> Facts:
        """For tokens that may be events."""
        return {
            **self._nearby(_FOR_BOTH | _FOR_FINDING, targets),
            "auxiliaries": self._auxiliaries(targets),
            "line": self._lines(targets),
            "governor": self._governors(targets),
            "timeAfter": self._times_after(targets),
            "timeBeside": self._times_beside(targets),
        }

    def for_describing(self, events: Ints) -> Facts:
        """For all the events of the row, in order."""
        row = self._row
        role = row.column("role")
        stops = row.having("role", {*_TENSED, *word_traits.CLAUSE_STARTS})
        auxiliaries = self._auxiliaries(events)
        shared = self._shared(events, auxiliaries)
        return {
            **self._nearby(_FOR_BOTH, events),
            "auxiliaries": auxiliaries,
            "firstAuxiliary": _first_words(auxiliaries),
            "line": self._lines(events),
            "leader": _at(row.column("word"), self._leaders[events]),
            "leaderRole": _at(role, self._leaders[events]),
            "shared": shared,
            "firstShared": _first_words(shared),
            "denial": self._denials(events),
            "verbBefore": _at(role, row.last(stops)[events]),
            "verbAfter": _at(role, row.following(stops)[events]),
        }

    def _nearby(self, predicates: Mapping[str, tuple[str, int]], targets: Ints) -> Facts:
        """Two tokens past a sentence's end is the marker of the next, or the row's own end."""
        row = self._row
        return {
            predicate: _at(row.column(trait), np.clip(targets + offset, 0, len(row) - 1))
            for predicate, (trait, offset) in predicates.items()
        }

    def _lines(self, targets: Ints) -> mln.Coded:
        """Where no other word is likely to be a verb, a doubtful one more often is an event."""
        row = self._row
        is_verb = row.having("role", ("verb", *_TENSED))
        is_alone = row.in_sentence(is_verb)[targets] == is_verb[targets]
        return mln.Coded(2 * row.in_heading[targets] + is_alone, _LINES)

    @cached_property
    def _leaders(self) -> Ints:
        """For each token, the one before it, past adverbs and a prefix such as "re-"."""
        row = self._row
        in_prefix = row.is_prefix | np.roll(row.is_prefix, 1)
        follows_auxiliary = np.roll(row.having("role", ("Have", "Do", "Modal")), 1)
        is_inverted = row.having("role", ("Subject",)) & follows_auxiliary
        return row.last(~(row.is_interposed | in_prefix | is_inverted))

    def _governors(self, targets: Ints) -> mln.Coded:
        """The role of what stands before the noun phrase that each may end."""
        outside = ~self._row.having("role", word_traits.IN_NOUN_PHRASE)
        return _at(self._row.column("role"), self._row.last(outside)[targets])

    def _times_after(self, targets: Ints) -> mln.Coded:
        """The role of the next word, if a time comes soon."""
        row = self._row
        is_near = self._way_to_a_time[targets] <= _NEAR_TIME
        return _at(row.column("role"), np.where(is_near, targets + 1, 0))

    def _times_beside(self, targets: Ints) -> mln.Coded:
        """Where a time stands that may be each one's own, unless it modifies a noun."""
        row = self._row
        in_phrase = row.having("role", word_traits.IN_NOUN_PHRASE)
        modifies = np.roll(row.having("role", word_traits.NOUNS) & ~row.is_time, -1)
        last = row.last(row.is_time | ~in_phrase | row.having("role", ["Determiner"]))[targets]
        way = self._way_to_a_time[targets]
        is_on = {
            "after": way <= _NEAR_TIME,
            "before": row.is_time[last],
            "far": way <= _FAR_TIME,
            "elsewhere": row.in_sentence(row.is_time)[targets] > 0,
        }
        codes = np.select(list(is_on.values()), list(map(_SIDES.index, is_on)))
        has_none = modifies | row.is_time | row.having("role", ["Be"])
        return mln.Coded(np.where(has_none[targets], 0, codes), _SIDES)

    @cached_property
    def _way_to_a_time(self) -> Ints:
        """For each token, how far it is to the next time, if no verb or clause comes first."""
        row = self._row
        stops = row.having("role", {*_TENSED, *word_traits.CLAUSE_STARTS} - {"that", "(", ":"})
        following = row.following(row.is_time | stops)
        way = following - np.arange(len(row))
        return np.where(row.is_time[following], way, _FAR_TIME + 1)

    def _auxiliaries(self, targets: Ints) -> mln.Coded:
        auxiliary = self._row.column("auxiliary")  # the code 0 is for none, as a marker has
        chains = np.zeros((_LONGEST_VERB_GROUP, len(targets)), np.int64)
        goes_on: Bools = np.ones(len(targets), bool)
        reached = targets
        for step in chains[::-1]:
            reached = self._leaders[reached]
            goes_on &= auxiliary.codes[reached] != 0
            step[goes_on] = auxiliary.codes[reached[goes_on]]
        sizes = (len(auxiliary.names),) * _LONGEST_VERB_GROUP
        keys = np.ravel_multi_index(tuple(chains), sizes)
        _, examples, which = np.unique(keys, return_index=True, return_inverse=True)
        names = [
            " ".join(auxiliary.names[code] for code in chain if code)
            for chain in chains.T[examples].tolist()
        ]
        return mln.Coded(which, names)

    def _shared(self, events: Ints, auxiliaries: mln.Coded) -> mln.Coded:
        """After "and" or a comma, the auxiliaries of the sentence's last verb of a like form."""
        row = self._row
        is_joined = row.having("role", ("Coordinator", ","))[self._leaders[events]]
        usages = _values(_at(row.column("usage"), events))
        sentences = row.sentence_at[events].tolist()
        groups: dict[tuple[int, str], str] = {}
        shared = []
        for sentence, usage, own, joined in zip(
            sentences, usages, _values(auxiliaries), is_joined.tolist(), strict=True
        ):
            form, _, _ = usage.partition(" ")
            key = sentence, "past" if form in _PAST_FORMS else form
            if joined and key in groups:
                shared.append(groups[key])
            else:
                shared.append("")
                groups[key] = own or "none"
        return coded(shared)

    def _denials(self, events: Ints) -> mln.Coded:
        """The negation before each event, if no other event and no clause's start lies between."""
        row = self._row
        is_negation = row.having("word", word_traits.NEGATIONS)
        starts_clause = row.having("role", {",", *word_traits.CLAUSE_STARTS})
        stops = is_negation | (starts_clause & ~row.is_interposed)
        stops[events] = True
        nearest = row.last(stops)[events]
        return _at(row.column("word"), np.where(is_negation[nearest], nearest, 0))


def evidence(program: mln.Program, facts: Facts, part: slice = slice(None)) -> mln.Evidence:
    """A world for a part of the facts' targets. Its tokens are numbered from 0."""
    tokens = np.arange(len(facts["word"].codes[part]))
    world = mln.Evidence(program)
    world.add("token", tokens)
    for predicate, column in facts.items():
        world.add(predicate, mln.Columns(tokens, _in_use(column.codes[part], column.names)))
    return world


def _in_use(codes: Ints, names: Sequence[str]) -> mln.Coded:
    """Without the other names, each of which the engine would look up."""
    is_used = np.bincount(codes, minlength=len(names)) > 0
    new_codes = is_used.cumsum() - 1
    return mln.Coded(new_codes[codes], list(itertools.compress(names, is_used.tolist())))


def _first_words(column: mln.Coded) -> mln.Coded:
    return mln.Coded(column.codes, [name.partition(" ")[0] for name in column.names])


def _at(column: mln.Coded, positions: Ints) -> mln.Coded:
    return mln.Coded(column.codes[positions], column.names)


def _values(column: mln.Coded) -> list[str]:
    return [column.names[code] for code in column.codes.tolist()]
