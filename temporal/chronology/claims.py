"""What is only somebody's claim, wherever its sentence says so.

Prosecutors said that he fled.        He fled, they alleged.
According to the lawsuit, he fled.    He, they claimed, fled.
"""

from temporal.chronology import vocabulary
from temporal.chronology.statements import TIME, Statements, lemma_of
from temporal.languages.english.clauses import Form

_LONGEST_SOURCE = 5  # tokens after "according"
_BEFORE_AN_ASIDE = frozenset({",", '"', "(", "--", "—", "–"})


def claimed_clauses(statements: Statements) -> set[int]:
    """Those of a sentence with such an aside as "they alleged", but for the aside itself."""
    outline = statements.outline
    tokens = outline.analysis.tokens
    asides = {number for number in range(len(outline.clauses)) if is_an_aside(statements, number)}
    sources = (token for token in tokens.find({"according"}) if _is_an_accusers(statements, token))
    marks = [*sources, *(outline.clauses[number].verb for number in asides)]
    sentences = {tokens.sentence_of[token] for token in marks}
    verbs = enumerate(clause.verb for clause in outline.clauses)
    return {number for number, verb in verbs if tokens.sentence_of[verb] in sentences} - asides


def is_a_claim(statements: Statements, clause: int) -> bool:
    """Whether the clause is such as "she alleged" or "prosecutors said"."""
    verb = lemma_of(statements.words[statements.outline.clauses[clause].verb])
    if verb in vocabulary.SAYING:
        return not vocabulary.ACCUSERS.isdisjoint(statements.lead_in(clause))
    return verb in vocabulary.CLAIMING


def _is_an_accusers(statements: Statements, according: int) -> bool:
    for word in statements.words[according + 1 : according + 1 + _LONGEST_SOURCE]:
        if word in vocabulary.ACCUSERS or word in (",", "."):
            return word in vocabulary.ACCUSERS
    return False


def is_an_aside(statements: Statements, number: int) -> bool:
    """Such as ", she alleged". It has no object, as "he came, claimed the prize and left" has."""
    _, verb, form, opener, parent = statements.outline.clauses[number]
    if form is not Form.FINITE or not is_a_claim(statements, number):
        return False
    following = "".join(statements.words[verb + 1 : verb + 2])
    if parent is None:
        return following == "," and "," in statements.lead_in(number)
    has_no_object = following in {TIME, *vocabulary.PREPOSITIONS} or not following.isalnum()
    is_inverted = statements.words[verb - 1] == '"'
    is_complete = is_inverted or (has_no_object and statements.has_subject(number))
    return is_complete and opener in _BEFORE_AN_ASIDE
