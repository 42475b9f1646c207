"""Why a link got its label."""

from dataclasses import replace

import temporal
from temporal import Link


def test_explain_names_the_links_that_forced_a_label(here):
    (gold,) = temporal.read("harbour.tml").documents
    links = [Link("e4", "e2", "BEFORE"), Link("e2", "e5", "BEFORE"), Link("e4", "e5")]
    found = temporal.explain(
        temporal.load_model("dense"),
        replace(gold, links=links),
        "ei5",
        "e4",
        scores={("e4", "e5"): {"AFTER": 50, "BEFORE": 20}},
    )
    chain = {"'stopped' (e4) BEFORE 'said' (e2)", "'said' (e2) BEFORE 'inspected' (e5)"}
    assert found.link.relation == "BEFORE"
    assert found.preferred == "AFTER"
    assert set(found.ruled_out_by) == chain
    assert set(found.implied_by) == chain
    assert any(reason.supports and "composes" in reason.formula for reason in found.reasons)
