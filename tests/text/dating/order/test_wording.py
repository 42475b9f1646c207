"""Formulas with words in place of ids."""

import mln
from temporal.dating.order.wording import in_words
from tests.text.reports.made import dated, event, time

DOCUMENT = dated(
    "It rose and fell for four months.", event("rose"), event("fell"), time("four months", "P4M")
).document
PROGRAM = mln.parse(
    "rel(pair, relation)\nphase(event, phaseName)\nshape(time, shapeName)\n"
    "reach(pair, count)\nstem(mention, word)"
)


def worded(formula):
    return in_words(formula, PROGRAM, DOCUMENT, ("rose", "fell"))


def test_numbers_become_the_words_of_their_events():
    assert worded("events(7, 1, 2) ^ phase(2, Past) => rel(7, BEFORE)") == (
        "phase('fell', Past) => rel('rose', 'fell', BEFORE)"
    )


def test_codes_are_left_out():
    assert worded('shape(1, "P9M") ^ reach(7, 2)') == "shape('four months') ^ reach('rose', 'fell')"


def test_a_word_that_looks_like_an_id_or_an_atom_stays_as_it_is():
    assert worded('stem("rose", "fell")') == "stem('rose', \"fell\")"
    assert worded('stem("t0", "f(a, \\"b)")') == 'stem(the document\'s date, "f(a, \\"b)")'
