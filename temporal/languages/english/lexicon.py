"""The word lists of `formulas/words.toml`."""

from collections.abc import Mapping

from temporal.support.resources import shipped_table

_WORDS = shipped_table("words")


def by_phrase(clusters: Mapping[str, str]) -> dict[tuple[str, ...], str]:
    """Each phrase's cluster, from each cluster's phrases with commas between them."""
    return {
        tuple(phrase.split()): cluster
        for cluster, phrases in clusters.items()
        for phrase in phrases.split(",")
    }


AUXILIARIES = frozenset(_WORDS["auxiliaries"].split())
MODALS = frozenset(_WORDS["modals"].split())
HEDGES = frozenset(_WORDS["hedges"].split())
CONNECTIVES = frozenset(_WORDS["connectives"].split())
FUNCTION_WORDS = frozenset(_WORDS["function_words"].split())
ADVERBS = frozenset(_WORDS["adverbs"].split())
COORDINATORS = frozenset(_WORDS["coordinators"].split())
RELATIVES = frozenset(_WORDS["relatives"].split())
SUBORDINATORS = frozenset(_WORDS["subordinators"].split())
PREPOSITIONAL = frozenset(_WORDS["prepositional"].split())
BEFORE_PARTICIPLES = frozenset(_WORDS["before_participles"].split())
SUBJECT_STARTS = frozenset(_WORDS["subject_starts"].split())
PRONOUNS = frozenset(_WORDS["pronouns"].split())
INVERTING = MODALS | frozenset(_WORDS["inverting"].split())
FILLERS = frozenset(_WORDS["fillers"].split())
WITHIN_A_DATE = frozenset(_WORDS["within_a_date"].split())
WITHIN_A_RANGE = frozenset(_WORDS["within_a_range"].split())
UP_TO_AN_OFFSET = frozenset(_WORDS["up_to_an_offset"].split())
DETERMINERS = frozenset(_WORDS["determiners"].split())
CUES = frozenset(_WORDS["cues"].split())
UNREAD = frozenset(_WORDS["unread"].split())
ONLY_ENGLISH = frozenset(_WORDS["only_english"].split())
IN_NAMES = frozenset(_WORDS["in_names"].split())
CLOSED_CLASS = FUNCTION_WORDS | CONNECTIVES | AUXILIARIES | ADVERBS | DETERMINERS
TO_THE_PRESENT = frozenset(_WORDS["to_the_present"])
BEFORE_A_SPAN = frozenset(_WORDS["before_a_span"].split())
LOOKING_BACK = frozenset(_WORDS["looking_back"].split())
LOOKING_AHEAD = frozenset(_WORDS["looking_ahead"].split())
OF_THE_PAST = frozenset(_WORDS["of_the_past"].split())
OF_THE_FUTURE = frozenset(_WORDS["of_the_future"].split())
ENDED = frozenset(_WORDS["ended"].split())
EVENT_BOUNDS = frozenset(_WORDS["event_bounds"].split())
ENDS_A_REFERENCE = frozenset(_WORDS["ends_a_reference"].split())
POSTPONING = frozenset(_WORDS["postponing"].split())
RESCHEDULING = frozenset(_WORDS["rescheduling"].split())
SOON = frozenset(_WORDS["soon"].split())
SOON_AFTER: dict[str, str] = _WORDS["soon_after"]
NEARLY = frozenset(_WORDS["nearly"].split())
SUBJECTS = {word: words[0] for words in map(str.split, _WORDS["subjects"]) for word in words}
SAME_EVENT: dict[str, str] = _WORDS["same_event"]
BEING: dict[str, str] = _WORDS["being"]
PERIODS: dict[str, str] = _WORDS["periods"]
COUNTLESS = frozenset(_WORDS["countless"].split())
VAGUE_LENGTHS: dict[str, str] = _WORDS["vague_lengths"]
OFFSETS: dict[str, int] = _WORDS["offsets"]
BOUNDS: dict[str, str] = {
    preposition: bound
    for bound, prepositions in _WORDS["bounds"].items()
    for preposition in prepositions.split(", ")
}
SIGNALS = by_phrase(_WORDS["signals"])
ATTACHING = by_phrase(_WORDS["attaching"])
UNDOING = {cluster: frozenset(words.split()) for cluster, words in _WORDS["undoing"].items()}
CAUSES = {tuple(phrase.split()): "CAUSE" for phrase in _WORDS["causes"].split(",")}
PHASES = {word: phase for phase, words in _WORDS["phases"].items() for word in words.split()}
