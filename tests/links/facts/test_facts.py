"""The facts that formulas can use."""

from importlib.util import find_spec

import pytest

import temporal
from temporal.facts import FACTS, VALUES, Analysis, AskedPairs
from temporal.links.questions import SCOPES


def test_the_declared_facts_are_those_that_python_offers():
    assert set(temporal.load_formulas("dense").predicates) == {
        *FACTS,
        *VALUES,
        *SCOPES,
        "score",
        "rel",
    }


@pytest.mark.skipif(
    not find_spec("en_core_web_sm"), reason="spaCy's en_core_web_sm is not installed"
)
def test_a_parser_adds_dependencies_and_roles(harbour):
    asked = AskedPairs(Analysis.of(harbour, "en_core_web_sm"), [("e1", "t1")])
    assert {("e1", "t1", "AM-TMP"), ("e3", "t2", "AM-TMP"), ("e2", "e3", "A1")} <= set(
        FACTS["srl"](asked)
    )
    assert list(FACTS["dep"](asked)) == [("e1", "t1", "prep> pobj>")]
    assert list(FACTS["srl"](AskedPairs(Analysis.of(harbour)))) == []
