"""The table of rules, and the matching of it."""

import pytest

from temporal.languages.english.times import KINDS
from temporal.mentions.times import rules
from temporal.mentions.times.symbols import Encoded

EXAMPLES = [
    example
    for kind in KINDS.values()
    for way, patterns in kind.items()
    if way not in ("trigger", "none")
    for example in patterns
]


def found(text, sentence_starts=()):
    matches = rules.matches(Encoded.of(text, sentence_starts))
    return [text[match.start : match.end] for match in matches]


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_rule_is_the_one_that_reads_its_example(example):
    text = example.removesuffix("?").replace("(", "").replace(")", "")
    assert example in [match.rule for match in rules.matches(Encoded.of(text))]


def test_offsets_hold_after_wide_spaces_and_other_scripts():
    assert found("Ελένη \u00a0 😀 left  on 4\u00a0March   2011.") == ["4\u00a0March   2011"]


def test_a_time_runs_over_a_wrapped_line_but_not_into_a_new_sentence():
    assert found("in March\n2011") == ["March\n2011"]
    assert found("in March\n2011", sentence_starts={9}) == ["March", "2011"]


def test_digits_of_other_scripts_are_no_times():
    assert found("in ٢٠١١ or ２０１１") == []
