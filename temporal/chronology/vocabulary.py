"""The word lists of `formulas/chronology.toml`."""

from temporal.languages.english import stemmer
from temporal.support.resources import shipped_table

_LISTS = shipped_table("chronology")

_CALENDAR = _LISTS["calendar"]
MONTHS: list[str] = _CALENDAR["months"].split()
WEEKDAYS: list[str] = _CALENDAR["weekdays"].split()
PARTS_OF_DAY: dict[str, str] = _CALENDAR["parts_of_day"]
PARTS_OF_YEAR: dict[str, str] = _CALENDAR["parts_of_year"]
REFERENCES: dict[str, str] = _CALENDAR["references"]
UNITS: dict[str, list[str]] = _CALENDAR["units"]
MODS: dict[str, str] = _CALENDAR["mods"]


def _words(table: str, name: str) -> frozenset[str]:
    return frozenset(_LISTS[table][name].split())


def _phrases(table: str, name: str) -> frozenset[str]:
    return frozenset(_LISTS[table][name].split(", "))


def _stems(table: str, name: str) -> frozenset[str]:
    """A noun such as "resignation" has its verb's."""
    return frozenset(map(stemmer.stem, _words(table, name)))


NEGATIONS = _words("status", "negations")
ABSENCES = _words("status", "absences")
AFTER_AN_IDLE_NO = _words("status", "after_an_idle_no")
UNTIL = _words("status", "until")
CONDITIONS = _words("status", "conditions")
POSSIBILITIES = _words("status", "possibilities")
OBLIGATIONS = _words("status", "obligations")
DOUBTS = _words("status", "doubts")
HINDSIGHT = _words("status", "hindsight")
REQUESTS = _words("status", "requests")
DEFINITE = _words("status", "definite")
BEFORE_A_COMPLEMENT = _words("status", "before_a_complement")
DENYING = _words("status", "denying")
PREVENTING = _words("status", "preventing")
TRUTHS = _words("status", "truths")
CLAIMING = _words("status", "claiming")
ACCUSERS = _words("status", "accusers")
SUPPOSING = _words("status", "supposing") | CLAIMING
URGING = _words("status", "urging")
PROOFS = _words("status", "proofs")
PLANNING = _words("status", "planning")
FULFILLING = _words("status", "fulfilling")
SCHEDULING = _words("status", "scheduling")
HAPPENING = _phrases("status", "happening")
CALLING_OFF = _phrases("status", "calling_off")
OCCASIONS = _words("status", "occasions")

NEVER = _words("rows", "never")
COURTESIES = _words("rows", "courtesies")
LEADING = _words("rows", "leading")
SAYING = _words("rows", "saying")
STATES = _words("rows", "states")
ONLY_SAYING = _words("rows", "only_saying")
BEFORE_A_NOUN_EVENT = _words("rows", "before_a_noun_event")
STAMPS = _words("rows", "stamps")
BEFORE_A_STAMP = _words("rows", "before_a_stamp")
SECTION_NAME: str = _LISTS["rows"]["section_name"]

UNDATED_ATTRIBUTION: str = _LISTS["writers"]["undated_attribution"]
ADDRESSING = _words("writers", "addressing")
ADDRESS_FIELDS = _words("writers", "address_fields")

ONCE_IF_NAMED = _stems("folding", "once_if_named")
ONCE = _stems("folding", "once") | ONCE_IF_NAMED
OFTEN = _stems("folding", "often")
OFTEN_IF_UNNAMED = _stems("folding", "often_if_unnamed")
AGAIN = _words("folding", "again")
ANY_AGENT = _words("folding", "any_agent")
PRONOUNS = _words("folding", "pronouns")
POINTERS = _words("folding", "pointers")
SPEAKERS = _words("folding", "speakers")
WITH_AN_OBJECT = _words("folding", "with_an_object")
TWO_OBJECTS = _words("folding", "two_objects")
INDEFINITE = _words("folding", "indefinite")
TITLES = _words("folding", "titles")
IDLE_WORDS = _words("folding", "idle_words")
PARTICLES = _words("folding", "particles")
PREPOSITIONS = _words("folding", "prepositions")
NUMBERS: list[str] = _LISTS["folding"]["numbers"].split()
ORDINALS = _words("folding", "ordinals")
ROLES: dict[str, str] = _LISTS["folding"]["roles"]
CONVERSES: dict[str, str] = _LISTS["folding"]["converses"]
SYNONYMS: dict[str, str] = {
    synonym: word
    for word, synonyms in _LISTS["folding"]["synonyms"].items()
    for synonym in synonyms.split(", ")
}
