"""Whether an event happened, by the words of its clause and of those that it hangs on.

She denied taking the file, and said that she would sue if they sacked her.

taking    DENIED      it hangs on "denied"
sue       PLANNED     by "would", in what is said
sacked    SUPPOSED    its clause opens with "if"
"""

import itertools
from enum import StrEnum

from temporal.chronology import vocabulary
from temporal.chronology.claims import claimed_clauses, is_a_claim
from temporal.chronology.statements import TIME, Statements, lemma_of
from temporal.languages.english import dictionary, lexicon
from temporal.languages.english.clauses import BARE, Clause, Form

_REACH = 4  # words: between a noun and its "no", or a verb and its complement
_FARTHEST = 16  # the same, with those of times: "alleged on 3 May 2021 that"


class Status(StrEnum):
    """Each value is the mark that a reader sees."""

    HAPPENED = ""
    NEGATED = "did not happen"
    RULED_OUT = "will not happen"
    DENIED = "denied"  # someone says that it did not happen
    PLANNED = "planned"  # it was still to come, or was asked for
    SUPPOSED = "supposed"  # it is only possible or alleged, or is a condition or a question


_NEGATED = {Status.HAPPENED: Status.NEGATED, Status.PLANNED: Status.RULED_OUT}


class StatusReader:
    def __init__(self, statements: Statements) -> None:
        self._statements = statements
        self._outline = statements.outline
        tokens = self._outline.analysis.tokens
        self._conditional = {tokens.sentence_of[one] for one in tokens.find(vocabulary.CONDITIONS)}
        self._moods: list[Status] = []  # each clause's status, were it not negated
        self._statuses: list[Status] = []
        claimed = claimed_clauses(statements)
        for number in range(len(self._outline.clauses)):
            mood = self._own_mood(number) or self._inherited(number)
            if not mood and number in claimed:
                mood = Status.SUPPOSED
            self._moods.append(mood)
            self._statuses.append(_NEGATED.get(mood, mood) if self._is_negated(number) else mood)

    def status(self, event: int) -> Status:
        clause = self._statements.clause(event)
        if self._statements.is_verb(event):
            is_negated = self._statuses[clause] is Status.NEGATED
            return Status.DENIED if is_negated and self._is_said(clause) else self._statuses[clause]
        before = self._phrase_before(self._outline.heads[event])
        if not vocabulary.ABSENCES.isdisjoint(before) or self.fell_through(event):
            return Status.NEGATED
        is_known = not vocabulary.DEFINITE.isdisjoint(before)  # "did not attend the meeting"
        is_an_aside = self._outline.forms[event].opener != "NONE"  # "did not speak after a crash"
        return Status.HAPPENED if is_known or is_an_aside else self._statuses[clause]

    def fell_through(self, event: int) -> bool:
        """As the vote did in "the vote on 3 May was cancelled", or "... never took place"."""
        statements = self._statements
        statement = statements.of_event(event)
        noun = self._outline.heads[event]
        verb = self._outline.clauses[statement].verb
        if statements.is_verb(event) or noun > verb or self._outline.forms[event].opener != "NONE":
            return False
        lemma = lemma_of(statements.words[verb])
        said = {lemma, " ".join([lemma, *statements.words[verb + 1 : verb + 2]])}
        if self._statuses[statement] is Status.NEGATED:
            return not vocabulary.HAPPENING.isdisjoint(said)
        is_called_off = not self._statuses[statement] and bool(vocabulary.CALLING_OFF & said)
        is_an_occasion = statements.words[noun].removesuffix("s") in vocabulary.OCCASIONS
        return is_called_off and is_an_occasion and TIME in statements.words[noun:verb]

    def _is_said(self, number: int) -> bool:
        """Whether its statement is only somebody's word, as after "they say that"."""
        clause = self._outline.clauses[self._statements.of_clause[number]]
        if clause.parent is None or clause.opener not in (BARE, "that"):
            return False
        return not vocabulary.SAYING.isdisjoint(self._governors(clause, clause.parent))

    def _phrase_before(self, noun: int) -> list[str]:
        """Its adjectives, and the word that leads up to them."""
        sentence = self._outline.analysis.tokens.sentence_at(noun)
        words = []
        for word in reversed(self._outline.words[max(noun - _REACH, sentence.start) : noun]):
            words.append(word)
            if word in lexicon.CLOSED_CLASS or not word.isalnum():
                break
        return words

    def _is_negated(self, number: int) -> bool:
        """To say "did not leave until May" or "not only left" is to say that she left."""
        clause = self._outline.clauses[number]
        lead_in = self._statements.lead_in(number)
        auxiliaries = self._statements.auxiliaries(number)
        rest = self._statements.words[clause.verb : self._statements.tokens(number).stop + 1]
        if self._has_an_until(number) or ("not", "only") in itertools.pairwise(lead_in):
            return False
        if self._is_tagged_negative(clause) and not vocabulary.NEGATIONS.isdisjoint(lead_in):
            return True
        if clause.opener in vocabulary.ABSENCES or not vocabulary.NEGATIONS.isdisjoint(auxiliaries):
            return True
        subject = [word for word in _after_last_comma(lead_in) if word not in lexicon.CONNECTIVES]
        return _has_no_object(rest) or not vocabulary.ABSENCES.isdisjoint(subject[:1])

    def _has_an_until(self, number: int) -> bool:
        """It may come after an infinitive, as in "did not begin to work until May"."""
        statements = self._statements
        verb = self._outline.clauses[number].verb
        following = statements.following(number)
        is_fulfilling = lemma_of(statements.words[verb]) in vocabulary.FULFILLING
        goes_on = is_fulfilling and following is not None and following.form is not Form.FINITE
        stop = statements.tokens(number + 1 if goes_on else number).stop
        return not vocabulary.UNTIL.isdisjoint(statements.words[verb : stop + 1])

    def _is_tagged_negative(self, clause: Clause) -> bool:
        event = self._outline.event_at.get(clause.verb)
        return event is not None and self._outline.events[event].polarity == "NEG"

    def _own_mood(self, number: int) -> Status:
        clause = self._outline.clauses[number]
        lead_in = self._statements.lead_in(number)
        if clause.opener in vocabulary.CONDITIONS or not vocabulary.DOUBTS.isdisjoint(lead_in):
            return Status.SUPPOSED
        if clause.parent is None and self._is_a_question(number):
            return Status.SUPPOSED
        if self._is_a_request(clause, lead_in) or self._is_scheduled(clause):
            return Status.PLANNED
        auxiliaries = self._statements.auxiliaries(number)
        return self._by_modal(clause, auxiliaries, lead_in) if auxiliaries else Status.HAPPENED

    def _by_modal(self, clause: Clause, auxiliaries: list[str], lead_in: list[str]) -> Status:
        modal = auxiliaries[0]
        looks_back = "have" in auxiliaries[1:]
        if modal in vocabulary.POSSIBILITIES:
            is_unable = not vocabulary.NEGATIONS.isdisjoint(auxiliaries) and modal.startswith("c")
            return Status.HAPPENED if is_unable else Status.SUPPOSED
        if modal in vocabulary.OBLIGATIONS:
            return Status.SUPPOSED if looks_back else Status.PLANNED
        if modal == "would":
            sentence = self._outline.analysis.tokens.sentence_of[clause.verb]
            if looks_back or sentence in self._conditional:
                return Status.SUPPOSED
            return Status.PLANNED if vocabulary.HINDSIGHT.isdisjoint(lead_in) else Status.HAPPENED
        is_to_come = lexicon.PHASES.get(modal) == "Future" or "to" in auxiliaries[1:]
        has_to = auxiliaries[:2] == ["had", "to"]
        return Status.PLANNED if is_to_come and not has_to else Status.HAPPENED

    def _is_a_question(self, number: int) -> bool:
        sentence = self._statements.sentence(number)
        ending = self._outline.words[max(sentence.stop - 2, sentence.start) : sentence.stop]
        is_inverted = not lexicon.AUXILIARIES.isdisjoint(self._statements.lead_in(number)[:2])
        is_the_last = self._statements.tokens(number).stop == sentence.stop
        return "?" in ending and (is_inverted or is_the_last)

    def _is_a_request(self, clause: Clause, lead_in: list[str]) -> bool:
        if not vocabulary.REQUESTS.isdisjoint(lead_in):
            return True
        event = self._outline.event_at.get(clause.verb)
        if event is None or self._outline.events[event].tense == "PAST":
            return False
        verb = self._outline.words[clause.verb]
        opens_its_sentence = clause.parent is None and not any(map(str.isalpha, lead_in))
        return opens_its_sentence and _is_a_base_form(verb)

    def _is_scheduled(self, clause: Clause) -> bool:
        verb, *following = self._outline.words[clause.verb : clause.verb + 2]
        return following == ["for"] and lemma_of(verb) in vocabulary.SCHEDULING

    def _inherited(self, number: int) -> Status:
        clause = self._outline.clauses[number]
        parent = clause.parent
        if parent is None or parent > number:
            return Status.HAPPENED
        if clause.opener in lexicon.COORDINATORS:
            return self._as_a_sequel(number, parent)
        is_a_complement = clause.opener == BARE or clause.opener in vocabulary.BEFORE_A_COMPLEMENT
        if is_a_complement and (status := self._by_governor(number, parent)):
            return status
        if clause.form is Form.FINITE or (clause.form is Form.PARTICIPLE and clause.opener == BARE):
            return Status.HAPPENED
        if clause.opener != "to":
            return self._moods[min(self._statements.of_clause[parent], parent)]
        if not vocabulary.FULFILLING.isdisjoint(self._governors(clause, parent)):
            return self._statuses[parent]
        return Status.SUPPOSED if self._moods[parent] is Status.SUPPOSED else Status.PLANNED

    def _as_a_sequel(self, number: int, parent: int) -> Status:
        """The second verb of "may close and sell" shares the mood of the first."""
        clause = self._outline.clauses[number]
        if clause.opener == "but":
            return Status.HAPPENED
        is_in_a_condition = self._outline.clauses[parent].opener in vocabulary.CONDITIONS
        has_own_tense = self._statements.has_subject(number) or self._statements.auxiliaries(number)
        if has_own_tense and not is_in_a_condition:
            return Status.HAPPENED
        if clause.opener in ("or", "nor"):
            return self._statuses[parent]
        event = self._outline.event_at.get(clause.verb)
        if event is None or is_in_a_condition:
            return self._moods[parent]
        is_past = self._outline.events[event].tense == "PAST"
        is_present = self._outline.forms[event].phase == "Present"  # "will close, and plans to"
        has_left_its_modal = is_present and self._statements.auxiliaries(parent)
        return Status.HAPPENED if is_past or has_left_its_modal else self._moods[parent]

    def _by_governor(self, number: int, parent: int) -> Status:
        clause = self._outline.clauses[number]
        governors = self._governors(clause, parent)
        is_affirmed = self._statuses[parent] is self._moods[parent]
        is_finite = clause.form is Form.FINITE
        if is_affirmed and not vocabulary.DENYING.isdisjoint(governors):
            return Status.DENIED
        if is_finite and self._is_called_untrue(clause):
            return Status.DENIED
        if is_affirmed and not is_finite and not vocabulary.PREVENTING.isdisjoint(governors):
            return _NEGATED.get(self._moods[parent], self._moods[parent])
        if not is_finite and not vocabulary.PLANNING.isdisjoint(governors):
            return Status.PLANNED
        if is_finite and not vocabulary.URGING.isdisjoint(governors) and self._is_tenseless(number):
            return Status.PLANNED
        if is_finite and is_a_claim(self._statements, parent):
            return Status.SUPPOSED
        is_unproved = not is_affirmed and not vocabulary.PROOFS.isdisjoint(governors)
        if is_unproved or not vocabulary.SUPPOSING.isdisjoint(governors):
            return Status.SUPPOSED
        return Status.HAPPENED

    def _is_called_untrue(self, clause: Clause) -> bool:
        """As after "it is not true that"."""
        before = self._statements.words[max(clause.start - _REACH, 0) : clause.start]
        is_of_truth = not vocabulary.TRUTHS.isdisjoint(before[-1:])
        return is_of_truth and not vocabulary.NEGATIONS.isdisjoint(before)

    def _is_tenseless(self, number: int) -> bool:
        """As "that it be closed" and "that he pay" are."""
        verb = self._statements.words[self._outline.clauses[number].verb]
        first, *_ = *self._statements.auxiliaries(number), verb
        return first == "be" or (first == verb and _is_a_base_form(verb))

    def _governors(self, clause: Clause, parent: int) -> set[str]:
        """The words that a complement may hang on: the one before it, and the verb above it."""
        words = self._outline.words
        verb = self._outline.clauses[parent].verb
        is_of_the_verb = clause.opener != BARE or clause.form is Form.FINITE
        governors = {lemma_of(words[clause.start - 1]), words[clause.start - 1]}
        times = self._statements.words[verb : min(clause.start, verb + _FARTHEST)].count(TIME)
        if is_of_the_verb and clause.start - verb - times <= _REACH:
            governors.add(lemma_of(words[verb]))
        return governors


def _is_a_base_form(word: str) -> bool:
    return "verb" in dictionary.readings(word) and lemma_of(word) == word


def _has_no_object(words: list[str]) -> bool:
    """As in "made no payment", but not in "voted no and left". The words start at the verb."""
    if words[1:2] != ["no"] or len(words) < 3:
        return False
    noun = words[2]
    return noun.isalpha() and noun not in lexicon.CLOSED_CLASS | vocabulary.AFTER_AN_IDLE_NO


def _after_last_comma(words: list[str]) -> list[str]:
    commas = [place for place, word in enumerate(words) if word == ","]
    return words[commas[-1] + 1 :] if commas else words
