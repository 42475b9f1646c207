"""A rule is left uncompiled only where it cannot match."""

import re

import pytest

from temporal.languages.english.times import KINDS
from temporal.mentions.times.screening import could_match
from temporal.mentions.times.symbols import Encoded, translated

RULES = {
    example: pattern
    for kind in KINDS.values()
    for way, patterns in kind.items()
    if way != "trigger"
    for example, pattern in patterns.items()
}


def passes(pattern, text):
    return could_match(pattern, frozenset(Encoded.of(text).symbols))


def test_every_match_of_every_rule_passes_by_its_own_symbols():
    symbols = Encoded.of(". ".join(re.sub(r"[()?]", "", example) for example in RULES)).symbols
    for pattern in RULES.values():
        for match in re.finditer(translated(pattern).replace(r"\K", ""), symbols):
            assert could_match(pattern, frozenset(match[0])), pattern


@pytest.mark.parametrize("text", ["the Monday at 5", "today at 5", "5 at today"])
def test_a_text_with_all_that_is_needed_passes(text):
    assert passes(r"(?:the )?(?:<weekday>|today) at \d(?!%)", text)


@pytest.mark.parametrize("text", ["the month at 5", "today 5", "Monday at five"])
def test_a_text_that_lacks_a_needed_part_does_not(text):
    assert not passes(r"(?:the )?(?:<weekday>|today) at \d(?!%)", text)
