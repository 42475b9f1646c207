"""The words that may be a predicate's arguments, and the way through the tree to each.

They are its dependents, a noun that it describes, and the subjects, objects and adverbials of the
words above it. In "the woman who tried to leave on Monday", those of "leave" are:

    word     up             down
    on                      prep
    who      xcomp          nsubj
    woman    xcomp relcl
"""

import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from spacy.tokens import Doc

_NEVER_ARGUMENTS = frozenset(
    {
        "aux",
        "auxpass",
        "case",
        "cc",
        "conj",
        "det",
        "intj",
        "mark",
        "neg",
        "preconj",
        "prt",
        "punct",
    }
)
_DESCRIBING = frozenset({"relcl", "acl", "amod", "compound"})
_SHARED = frozenset(
    {"nsubj", "nsubjpass", "csubj", "poss", "dobj", "advmod", "npadvmod", "prep", "advcl"}
)
# These two bound the work for a predicate, however long its sentence is.
_MOST_STEPS_UP = 3
_MOST_ON_A_SIDE = 6


class Candidate(NamedTuple):
    predicate: int
    word: int
    up: tuple[str, ...]  # the labels on the way up from the predicate
    down: str  # the word's own label, or "" if it is above the predicate


def candidates_of(doc: "Doc", predicates: Iterable[int]) -> list[Candidate]:
    tree = _Tree(doc)
    return [candidate for predicate in predicates for candidate in tree.candidates(predicate)]


class _Tree:
    """A parse in plain lists, which are quicker to walk than spaCy's tokens."""

    def __init__(self, doc: "Doc") -> None:
        self.heads = [token.head.i for token in doc]
        self.labels = [token.dep_ for token in doc]
        self.dependents: defaultdict[int, list[int]] = defaultdict(list)
        for word, head in enumerate(self.heads):
            if word != head and self.labels[word] not in _NEVER_ARGUMENTS:
                self.dependents[head].append(word)

    def candidates(self, predicate: int) -> Iterator[Candidate]:
        for word in self._dependents_of(predicate, near=predicate):
            yield Candidate(predicate, word, (), self.labels[word])
        below = predicate
        up: tuple[str, ...] = ()
        while len(up) < _MOST_STEPS_UP and self.heads[below] != below:
            above = self.heads[below]
            up += (self.labels[below],)
            if self.labels[below] in _DESCRIBING:
                yield Candidate(predicate, above, up, "")
            for word in self._dependents_of(above, near=below):
                if word != below and self.labels[word] in _SHARED:
                    yield Candidate(predicate, word, up, self.labels[word])
            below = above

    def _dependents_of(self, head: int, near: int) -> list[int]:
        dependents = self.dependents[head]
        place = bisect.bisect(dependents, near)
        return dependents[max(place - _MOST_ON_A_SIDE, 0) : place + _MOST_ON_A_SIDE]
