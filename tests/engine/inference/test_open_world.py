"""A predicate with no evidence is open, and a learned program reads back as it was learned."""

import json
import math
from pathlib import Path

import pytest

import mln

CHAIN = (
    "Smokes(person)\nTar(person)\nCancer(person)\n3 Smokes(x) => Tar(x)\n3 Tar(x) => Cancer(x)\n"
)
OPEN = (math.exp(6) + math.exp(3)) / (math.exp(6) + 3 * math.exp(3))


@pytest.mark.parametrize(
    ("mark", "option", "expected"),
    [
        ("", "", OPEN),
        ("", "--open", OPEN),
        ("", "--closed --open Tar", OPEN),
        ("", "--closed Tar", 0.5),
        ("", "--closed Tar --closed Smokes", 0.5),
        ("", "--closed", 0.5),
        ("*", "", 0.5),
    ],
)
def test_a_chain_of_rules_works_unless_its_middle_is_closed(run, mark, option, expected):
    Path("p.mln").write_text(CHAIN.replace("Tar(person)", f"{mark}Tar(person)"))
    Path("e.db").write_text("Smokes(Al)")
    result = run(f"mln infer p.mln -e e.db -q Cancer --marginals --json {option}")
    assert json.loads(result.out)["marginals"] == {"Cancer(Al)": pytest.approx(expected)}


def test_one_line_says_which_predicates_are_open(run):
    Path("p.mln").write_text(CHAIN + "Unused(person)")
    Path("e.db").write_text("Smokes(Al)")
    lines = run("mln infer p.mln -e e.db -q Cancer --write-ilp p.lp").err.splitlines()
    assert lines[:-1] == [
        "warning: open for want of evidence: Tar (--closed or * would make it false)"
    ]


def test_adding_no_rows_closes_a_predicate():
    program = mln.parse("t = {A}\nP(t)\nQ(t)\nQ(x).\nQ(x) => P(x).")
    evidence = mln.Evidence(program)
    assert mln.infer(program, evidence, "P").rows("P") == [("A",)]
    evidence.add("Q", [])
    with pytest.raises(mln.ConflictError):
        mln.infer(program, evidence, "P")


def test_an_answer_costs_what_infer_says_though_it_omits_the_open_atoms(run):
    Path("p.mln").write_text(CHAIN + "-0.5 Tar(x)\nCancer(x) => Tar(x).")
    Path("e.db").write_text("Smokes(Al)\n!Smokes(Bo)")
    assert "cost 0.5," in run("mln infer p.mln -e e.db -q Cancer -o w.db").err
    result = run("mln cost p.mln -e e.db -q Cancer --world w.db")
    assert result.out == "cost 0.5, hard violations 0\n"


def copies(learned, program):
    data = json.loads(json.dumps(mln.weights_to_data(learned)))
    return learned, mln.parse(mln.dumps(learned)), mln.with_weights(program, data)


def test_what_was_evidence_in_training_stays_closed_but_can_be_asked_for():
    program = mln.parse(CHAIN)
    learned = mln.learn(program, [mln.parse_evidence(program, "Tar(A)\nCancer(A)")], "Cancer")
    evidence = mln.parse_evidence(program, "Smokes(Al)")
    for copy in copies(learned, program):
        assert mln.marginals(copy, evidence, "Cancer").probabilities["Cancer(Al)"] == 0.5
        assert mln.infer(copy, evidence, "Tar,Cancer").rows("Tar") == [("Al",)]


@pytest.mark.parametrize(
    "formula",
    [
        "Has(d, +w) => Spam(d)\n(FORALL w Has(d, w)) => Spam(d).",
        "!Has(d, +w) => Spam(d)",
        "Has(d, +w) ^ Has(e, w) ^ Has(d, +v) ^ Spam(e) => Spam(d)\n1 Has(d, w) v !Spam(d)",
        "Has(d, +w) ^ Has(d, Rare) => Spam(d)\n1 Has(d, w) v !Spam(d)",
    ],
)
def test_a_written_weights_constants_do_not_join_their_type(formula):
    program = mln.parse(f"Has(doc, word)\nSpam(doc)\n{formula}")
    world = mln.parse_evidence(program, 'Has(A, Free)\nHas(A, "a b")\nSpam(A)\nHas(B, Agenda)')
    learned = mln.learn(program, [world], "Spam", method="pseudo-likelihood")
    evidence = mln.parse_evidence(program, "Has(C, Agenda)\nHas(D, Agenda)")
    first, *others = (mln.marginals(c, evidence, "Spam") for c in copies(learned, program))
    for other in others:
        assert other.probabilities == pytest.approx(first.probabilities)


@pytest.fixture
def written():
    program = mln.parse("k = {X, Y}\nHas(doc, word)\nKind(doc, k!)\nHas(d, +w) => Kind(d, +c)")
    world = mln.parse_evidence(program, "Has(A, One)\nKind(A, X)\nHas(B, Two)\nKind(B, Y)")
    return mln.dumps(mln.learn(program, [world]))


def test_a_learned_program_can_be_edited(written):
    program = mln.parse(written + "9 Has(d, One) => Kind(d, Y)  // mine\n9 Kind(Z, X)\n")
    solution = mln.infer(program, mln.parse_evidence(program, "Has(C, One)"))
    assert solution.labels("Kind") == {("C",): "Y", ("Z",): "X"}
    with pytest.raises(mln.Error, match=rf"f:{written.count(chr(10)) + 1}: W is not a constant"):
        mln.parse(written + "1 Has(d, One) => Kind(d, W)\n", "f")


def test_learning_and_splitting_go_on_from_a_learned_programs_weights(written):
    program = mln.parse(written)
    again = mln.learn(program, [mln.parse_evidence(program, "Has(A, Three)\nKind(A, Y)")])
    for copy in (again, mln.split_weights(again)):
        evidence = mln.parse_evidence(copy, "Has(A, One)\nHas(B, Two)\nHas(C, Three)")
        assert list(mln.infer(copy, evidence).labels("Kind").values()) == ["X", "Y", "Y"]


def test_a_later_format_is_refused(written):
    with pytest.raises(mln.Error, match="needs a newer temporal-mln"):
        mln.parse(written.replace("format 2", "format 3"))
