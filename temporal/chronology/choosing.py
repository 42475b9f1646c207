"""Which of a text's events a reader gets, and which of those share a row.

According to the board, the firm began to sell the mill on 3 May after a vote on 1 May.

According     left out: it is no event
began, sell   one row, whose main event is "sell"
vote          a row of its own, since its date is stated. With none it would be left out.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from temporal.chronology import vocabulary
from temporal.chronology.claims import is_an_aside
from temporal.chronology.event_dates import EventDate
from temporal.chronology.statements import TIME, Statements, lemma_of
from temporal.chronology.status import StatusReader
from temporal.chronology.writers import Writers
from temporal.dating.bounds import Bounds
from temporal.languages.english import dictionary, lexicon
from temporal.languages.english.clauses import BARE, Form

_BEFORE_SPEECH = frozenset({'"', ",", ":"})
_NEAREST_COMPLEMENT = 2  # tokens after its verb, as in "let him go"
_LONGEST_SECTION_NAME = 6  # tokens
_MOSTLY = 2 / 3


class Group(NamedTuple):
    """The events of one row, by their numbers."""

    main: int
    others: Sequence[int] = ()


class Chooser:
    def __init__(
        self,
        statements: Statements,
        dates: Sequence[EventDate],
        statuses: StatusReader,
        writers: Writers,
    ) -> None:
        self._writers = writers
        self._statuses = statuses
        self._statements = statements
        self._outline = statements.outline
        self._dates = dates

    def groups(self) -> Iterator[Group]:
        sentences = defaultdict(list)
        for event in range(len(self._dates)):
            if self._dates[event].is_corrected or not self._adds_nothing(event):
                sentences[self._statements.sentence_of(event)].append(event)
        for events in sentences.values():
            yield from self._of_a_sentence(events)

    def _adds_nothing(self, event: int) -> bool:
        """Not even a date that it states."""
        if self._writers.is_a_correspondent(event) or self._names_a_section(event):
            return True
        if self._is_only_the_title(event):
            return self._dates[event].bounds in self._bounds_below_the_title
        return self._is_a_stamp(event)

    def _names_a_section(self, event: int) -> bool:
        """As "To do" and "Lessons learned" do."""
        sentence = self._outline.analysis.tokens.sentence_at(self._outline.heads[event])
        if len(sentence) > _LONGEST_SECTION_NAME:
            return False
        words = " ".join(self._statements.words[sentence.start : sentence.stop])
        return re.fullmatch(vocabulary.SECTION_NAME, words) is not None

    def _is_a_stamp(self, event: int) -> bool:
        """As in "Sent: 3 May" and "By Ann Lee | Published 3 May", but not "3 May: sent a bill"."""
        words = self._statements.words
        token = self._outline.heads[event]
        if words[token] not in vocabulary.STAMPS:
            return False
        sentence = self._outline.analysis.tokens.sentence_at(token)
        before = words[token - 1] if token > sentence.start else ""
        has_a_subject = before.isalnum() and before not in vocabulary.BEFORE_A_STAMP
        is_a_byline = words[sentence.start] == "by"
        after = [word for word in words[token + 1 : token + 4] if word not in (":", "on", "at")]
        is_a_line = self._outline.is_heading(self._statements.sentence_of(event))
        is_a_label = is_a_line or words[token + 1 : token + 2] == [":"]
        return is_a_label and after[:1] == [TIME] and (is_a_byline or not has_a_subject)

    def _of_a_sentence(self, events: Sequence[int]) -> list[Group]:
        """The "he said" of indirect speech is shown if nothing that he said is."""
        groups = list(self._by_statement_and_date(events))
        eventful = [group for group in groups if self._is_an_event(group.main)]
        shown = [group for group in eventful if not self._reports_speech(group.main)]
        if not shown and not self._has_a_quotation(events[0]):
            shown = eventful[:1]
        return [*shown, *self._with_unshown_dates(groups, shown)]

    def _by_statement_and_date(self, events: Iterable[int]) -> Iterator[Group]:
        together = defaultdict(list)
        for event in events:
            together[self._statements.of_event(event), self._date_key(event)].append(event)
        for members in together.values():
            main = min(members, key=self._unimportance) if len(members) > 1 else members[0]
            others = [event for event in members if event != main]
            yield Group(main, [event for event in others if not self._dates[event].is_corrected])
            yield from (Group(event) for event in others if self._dates[event].is_corrected)

    def _date_key(self, event: int) -> object:
        """An infinitive goes with its verb if the same words date both, however each reads them."""
        date = self._dates[event]
        verb = self._statements.event_of(self._statements.of_event(event))
        if verb is None or self._outline.forms[event].role != "Infinitive" or not date.is_stated:
            return date.key
        above = self._dates[verb]
        return above.key if above.is_stated and above.words == date.words else date.key

    def _with_unshown_dates(self, groups: Iterable[Group], shown: Iterable[Group]) -> list[Group]:
        """A date that the sentence states is never hidden."""
        seen = set().union(*map(self._stated_dates, shown))
        needed = []
        unshown = [group for group in groups if not self._stated_dates(group) <= seen]
        for group in sorted(unshown, key=lambda group: self._unimportance(group.main)):
            if not self._stated_dates(group) <= seen and not self._is_a_preposition(group.main):
                seen |= self._stated_dates(group)
                needed.append(group)
        return needed

    def _stated_dates(self, group: Group) -> set[object]:
        dates = (self._dates[event] for event in (group.main, *group.others))
        return {date.key for date in dates if date.is_stated}

    def _unimportance(self, event: int) -> tuple[bool, ...]:
        """Of equals, the first is the main one."""
        statements = self._statements
        return (
            self._is_a_preposition(event),
            not self._statuses.fell_through(event),
            statements.lemma(event) in vocabulary.STATES,
            not statements.is_verb(event),
            self._leads_up_to_another(event),
            statements.clause(event) != statements.of_event(event),
            not self._dates[event].is_stated,
        )

    def _is_an_event(self, event: int) -> bool:
        date = self._dates[event]
        form = self._outline.forms[event]
        if date.is_corrected:
            return True
        if self._is_noise(event) or self._leads_up_to_another(event):
            return False
        if form.role in ("Main", "Finite"):
            return date.is_stated or not self._is_timeless(event)
        if self._is_led_up_to(event) or self._statuses.fell_through(event):
            return True
        is_a_quality = form.phase == "Adjective"
        return date.has_a_place and not is_a_quality and self._stands_for_its_statement(event)

    def _is_noise(self, event: int) -> bool:
        lemma = self._statements.lemma(event)
        if lemma in vocabulary.COURTESIES:
            return self._outline.forms[event].phase not in ("Past", "Pluperfect")
        if lemma in vocabulary.STATES or self._is_a_reading(event):
            return True
        return self._is_a_preposition(event) or self._is_only_the_title(event)

    def _is_a_reading(self, event: int) -> bool:
        """As "BP 128/76" is, whose name was taken for a verb."""
        token = self._outline.heads[event]
        name, *following = self._statements.words[token : token + 2]
        is_a_name = self._statements.is_verb(event) and "verb" not in dictionary.readings(name)
        return is_a_name and not name.endswith("ed") and "".join(following)[:1].isdigit()

    def _is_a_preposition(self, event: int) -> bool:
        """As in "following the vote", but not in "they were following him"."""
        is_listed = self._outline.words[self._outline.heads[event]] in vocabulary.NEVER
        clause = self._statements.clause(event)
        has_an_auxiliary = self._statements.is_verb(event) and self._statements.auxiliaries(clause)
        return is_listed and not has_an_auxiliary

    def _is_only_the_title(self, event: int) -> bool:
        """A title's noun is the text's topic, and its verb is often told again below."""
        if self._statements.sentence_of(event) or not self._outline.is_heading(0):
            return False
        is_retold = self._statements.lemma(event) in self._told_below_the_title
        return is_retold or not self._statements.is_verb(event)

    @cached_property
    def _told_below_the_title(self) -> set[str]:
        statements = self._statements
        dated = (event for event, date in enumerate(self._dates) if date.has_a_place)
        verbs = (event for event in dated if statements.is_verb(event))
        return {statements.lemma(event) for event in verbs if statements.sentence_of(event)}

    @cached_property
    def _bounds_below_the_title(self) -> set[Bounds]:
        stated = (event for event, date in enumerate(self._dates) if date.is_stated)
        return {self._dates[one].bounds for one in stated if self._statements.sentence_of(one)}

    def _is_timeless(self, event: int) -> bool:
        """The simple present tells what is always so, unless it is a headline's or a story's."""
        phase = self._outline.forms[event].phase
        date = self._dates[event]
        word = self._outline.words[self._outline.heads[event]]
        if phase == "Modal" or (phase == "Bare" and word == self._statements.lemma(event)):
            return not date.has_a_place
        if phase != "Present" or self._is_told_in_the_present:
            return False
        is_a_headline = self._outline.is_heading(self._statements.sentence_of(event))
        return not date.has_a_place or (date.is_the_documents and not is_a_headline)

    @cached_property
    def _is_told_in_the_present(self) -> bool:
        phases = [form.phase for form in self._outline.forms if form.role == "Main"]
        return phases.count("Present") > _MOSTLY * len(phases)

    def _stands_for_its_statement(self, event: int) -> bool:
        """As in "there was a fire" and "he is due to leave", or in a note with no verb."""
        statement = self._statements.of_event(event)
        has_no_verb = self._statements.event_of(statement) is None
        if self._statements.is_verb(event):
            return has_no_verb
        verb = self._outline.clauses[statement].verb
        around = self._outline.words[max(verb - 1, 0) : verb + 1]
        if not vocabulary.BEFORE_A_NOUN_EVENT.isdisjoint(map(lemma_of, around)):
            return True
        return has_no_verb and self._outline.words[verb] not in lexicon.AUXILIARIES

    def _leads_up_to_another(self, event: int) -> bool:
        """As "began" does in "began to sell"."""
        token = self._outline.heads[event]
        if vocabulary.LEADING.isdisjoint(
            [self._statements.lemma(event), self._outline.words[token]]
        ):
            return False
        following = self._statements.following(self._statements.clause(event))
        return (
            following is not None
            and following.form is not Form.FINITE
            and following.opener in ("to", BARE)
            and following.start - token <= _NEAREST_COMPLEMENT
            and following.verb in self._outline.event_at
        )

    def _is_led_up_to(self, event: int) -> bool:
        parent = self._outline.clauses[self._statements.clause(event)].parent
        above = None if parent is None else self._statements.event_of(parent)
        is_verb = self._statements.is_verb(event)
        return is_verb and above is not None and self._leads_up_to_another(above)

    def _reports_speech(self, event: int) -> bool:
        """As "wrote" does in "he wrote that it fell", and not in "he wrote a book"."""
        lemma = self._statements.lemma(event)
        date = self._dates[event]
        clause = self._statements.clause(event)
        is_a_tag = self._statements.is_verb(event) and is_an_aside(self._statements, clause)
        if is_a_tag or lemma in vocabulary.ONLY_SAYING:
            return not date.is_corrected
        if lemma not in vocabulary.SAYING or date.is_corrected or date.is_stated:
            return False
        following = self._statements.following(clause)
        if following is None or following.form is not Form.FINITE:
            is_after_speech = self._outline.clauses[clause].opener == '"'
            return (
                is_after_speech or self._outline.words[self._statements.tokens(clause)[-1]] == ":"
            )
        is_next = following.start - self._outline.heads[event] <= _NEAREST_COMPLEMENT
        return following.opener in (BARE, "that") or (
            is_next and following.opener in _BEFORE_SPEECH
        )

    def _has_a_quotation(self, event: int) -> bool:
        sentence = self._statements.sentence(self._statements.clause(event))
        words = self._outline.words[sentence.start : sentence.stop]
        return '"' in words or words[-1] == ":"
