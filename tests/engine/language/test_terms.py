"""Arithmetic and functions: what they mean at the edges, and what they cost to ground."""

import itertools
import logging

import numpy as np
import pytest

import mln

HEAD = """
time = {1, ..., 4}
tag = {A, B}
Seen(time)
Link(time, time)
Size(time) real
On(time)
Tag(time, tag!)
time after(time)
tag tagOf(time)
"""
CHAIN = "tag = {A, B, C}\nNext(time, time)\nSeen(time)\nScore(time, tag) real\nTag(time, tag!)\n"


def steps_on(formulas, facts=""):
    """The steps that these formulas turn on, where it costs a little to be on."""
    program = mln.parse(f"{HEAD}-0.1 On(t)\n{formulas}")
    evidence = mln.parse_evidence(program, facts.replace(";", "\n"))
    return [int(step) for (step,) in mln.infer(program, evidence, "On").rows("On")]


@pytest.mark.parametrize(
    ("formula", "facts", "steps"),
    [
        ("Seen(t) => On(t + 1).", "Seen(2);Seen(4)", [3]),
        ("!Seen(t + 1) => On(t).", "Seen(2)", [2, 3]),
        ("Seen(t) ^ t + 5 > u + 2 => On(u).", "Seen(1)", [1, 2, 3]),
        ("(FORALL u Seen(u + 1)) => On(1).", "Seen(2);Seen(3);Seen(4)", [1]),
        ("(EXIST u Seen(u + 1)) => On(1).", "Seen(1)", []),
        ("!(EXIST u Link(t + 1, u)) => On(t).", "Link(2, 1)", [2, 3]),
        ("Seen(t) => On(t * 2 - 1 - 2).", "Seen(3)", [3]),
        ("Seen(t) => On((0 - t) / 2 + 2).", "Seen(3)", [1]),
        ("Seen(t) => On((0 - t) % 2 + 2).", "Seen(3)", [1]),
        ("4 / (t - 2) != 2 => On(t).", "", [1, 3]),
        ("Seen(t) ^ t * 10000000000 * 10000000000 > u => On(u).", "Seen(1)", [1, 2, 3, 4]),
        ("Seen(t) => On(t + 2).", "Seen(-1)", [1]),
        ("Seen(t) => On(t - 5).", "Seen(08)", [3]),
        ("Seen(t) ^ u = t + 1 => On(u - 1).", "Seen(4)", [4]),
        ("Seen(t) ^ u - 1 = t => On(u - 1).", "Seen(4)", []),
        ("1 On(t) ^ t != u * Size(u)", "Size(2) = 1", [1, 3, 4]),
        ("1 On(t) ^ t = u + 1 * Size(u)", "Size(2) = 1", [3]),
        ("1 On(t) * Size(t - 1)", "Size(2) = 1", [3]),
        ("On(t * after(t)).", "2 = after(2)", [4]),
        ("On(after(after(t) + 1)).", "2 = after(1);4 = after(3)", [4]),
        ("tagOf(t) != A => On(t).", "A = tagOf(1);B = tagOf(2)", [2]),
        ("!Seen(t) v !isReturnValueOfafter(u, t) v On(u).", "Seen(1);3 = after(1)", [3]),
        ("1 On(t) ^ d = t - 1 ^ d < 1", "", [1]),
        ("Seen(t) ^ d = t - 1 => On(d + 2).", "Seen(1)", [2]),
        ("t + 9 != d v d != 12 v On(t).", "", [3]),
        ("e = d * 10 ^ d = t - 2 ^ e < 0 => On(t).", "", [1]),
        ("d = 4 / (t - 2) ^ d != 2 => On(t).", "", [1, 3]),
        ("d = t + 4 ^ (EXIST u Seen(u) ^ d = 3 * u) => On(t).", "Seen(2)", [2]),
        ("1 On(+t++)", "", [2, 3, 4]),
        ("Seen(t) ^ substr(t, u) => On(u).", "Seen(2);!Seen(12)", [12, 2]),
    ],
)
def test_a_term_has_its_value_or_drops_the_grounding(formula, facts, steps):
    assert steps_on(formula, facts) == steps


@pytest.mark.parametrize(
    "formula",
    [
        "On(t) ^ (d = t + 1 v d = t - 1) ^ d < t",
        "On(t) ^ EXIST d d = t - 1 ^ d < 1",
        "On(t) ^ d + 1 = t",
        "On(t) ^ d < t - 1",
        "On(t) ^ d = t - 1 ^ EXIST t Seen(t) ^ t > d",
    ],
)
def test_a_variable_with_neither_a_type_nor_one_value_is_refused(formula):
    with pytest.raises(mln.Error, match=r"d .* so it has no type"):
        steps_on(f"1 {formula}")


def test_names_that_multiply_a_term_past_the_limit_are_refused():
    doublings = " ^ ".join(f"d{n + 1} = d{n} + d{n}" for n in reversed(range(40)))
    with pytest.raises(mln.Error, match="200 parts at most"):
        steps_on(f"1 On(d0) ^ {doublings}")


@pytest.mark.parametrize("method", mln.METHODS)
def test_each_value_of_a_named_term_gets_a_weight(method):
    program = mln.parse("On(time)\n+d = t % 3 - 1 ^ On(t)")
    world = mln.parse_evidence(program, "On(0)\nOn(1)\n!On(2)\nOn(3)\nOn(4)\n!On(5)")
    learned = mln.learn(program, [world], "On", method=method)
    stored = mln.parse(mln.dumps(learned))
    from_data = mln.with_weights(program, mln.weights_to_data(learned, coded=True))
    assert set(learned.weights.index.formulas[0].starts) == {("-1",), ("0",), ("1",)}
    for copy in (learned, stored, from_data, mln.split_weights(stored)):
        worlds = [mln.parse_evidence(copy, f"?On({step})") for step in (30, 31, 32)]
        assert [len(found.atoms) for found in mln.infer_all(copy, worlds, "On")] == [1, 1, 0]


@pytest.mark.parametrize(
    ("formula", "facts", "cause"),
    [
        ("Seen(t) => On(t + 18).", "Seen(2)", "t + 18 is never a constant of the type time"),
        ("1 On(t - 1) ^ On(t + 3)", "", "is never a constant of the type time"),
        ("1 Seen(t) => On(after(t) + 1)", "Seen(2);2 = after(1)", "gives after(t) no value"),
        ("Seen(t) => On(t + 1).", "Seen(2);Seen(4)", None),
        ("Seen(t) => On(t + 18).", "!Seen(2)", None),
    ],
)
def test_a_formula_whose_groundings_are_all_dropped_gets_a_warning(formula, facts, cause, caplog):
    with caplog.at_level(logging.WARNING):
        steps_on(formula, facts)
    assert ("<text>:12: this formula never applies" in caplog.text) == bool(cause)
    assert (cause or "") in caplog.text


def test_a_declared_name_hides_a_built_in_one():
    formulas = "greaterThan(time, time)\ntime succ(time)\ngreaterThan(t, u) => On(succ(t))."
    assert steps_on(formulas, "greaterThan(1, 3);4 = succ(1)") == [4]


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ("Seen(End)", r"<text>:12:.* the time End, which is no integer"),
        ("Seen(02)", r"<text>:12:.* the time 2, which is also spelt 02"),
        ("Seen(09);!Seen(9)", "the time 09, which is also spelt 9"),
        ("Seen(0);Seen(-0)", "the time -0, which is also spelt 0"),
        ("2 = after(1);3 = after(1)", r"<text>:2: .*after\(1\) has two values, 2 and 3"),
        ("C = tagOf(1)", "C is not a constant of the type tag"),
        ("after(1, 2)", "after is a function"),
        ("2 = after(1, 1)", r"wrong number of arguments for time after\(time\)"),
    ],
)
def test_a_value_that_cannot_be_is_refused(facts, cause):
    with pytest.raises(mln.Error, match=cause):
        steps_on("On(t) => On(t + 1).", facts)


def test_each_world_of_a_batch_may_pad_its_integers_in_its_own_way():
    program = mln.parse("Seen(time)\nOn(time)\nSeen(t) => On(t + 1).\n-1 On(t)")
    worlds = [mln.parse_evidence(program, f"Seen({pad}8)\n!Seen({pad}9)") for pad in ("0", "")]
    found = mln.infer_all(program, worlds, "On")
    assert [world.rows("On") for world in found] == [[("09",)], [("9",)]]


def test_a_padded_range_is_refused():
    with pytest.raises(mln.Error, match="a range has no padding"):
        mln.parse("hour = {00, ..., 23}")


def test_a_function_is_evidence_and_is_never_false():
    program = mln.parse(f"{HEAD}1 On(after(t))")
    evidence = mln.Evidence(program)
    with pytest.raises(mln.Error, match="all true"):
        evidence.add("after", [(1, 2)], truth=False)
    with pytest.raises(mln.Error, match="after cannot be in the query"):
        mln.infer(program, evidence, "after")


def test_a_function_with_no_values_gets_a_warning(caplog):
    with caplog.at_level(logging.WARNING):
        assert steps_on("On(after(t)).") == []
    assert "no values of after" in caplog.text


def chain(formula, length):
    program = mln.parse(f"{CHAIN}1 Tag(t, a) * Score(t, a)\n{formula}")
    evidence = mln.Evidence(program)
    evidence.add("Score", values=np.random.default_rng(0).normal(size=(length, 3)))
    evidence.add("Next", np.column_stack([np.arange(length - 1), np.arange(1, length)]))
    evidence.add("Seen", np.arange(0, length, 10))
    return program, evidence, "Tag"


@pytest.mark.parametrize(
    ("formula", "groundings"),
    [
        ("Tag(t, A) => Tag(t + 1, B)", 99_999),
        ("Tag(t, A) ^ u - t = 1 => Tag(u, B)", 99_999),
        ("Seen(t) ^ t < u ^ u <= t + 3 => Tag(u, A)", 30_000),
        ("Seen(t) ^ abs(u - t) = 2 => Tag(u, A)", 19_999),
        ("Seen(t) ^ (u = t + 1 v u = t - 1) => Tag(u, A)", 19_999),
        ("Seen(t) ^ d = u - t ^ d > 0 ^ d <= 3 => Tag(u, A)", 30_000),
        ("Seen(t / 2) => Tag(t, A)", 10_000),
        ("Seen(t) ^ t / 5 = u / 5 => Tag(u, A)", 50_000),
        ("Seen(t) => EXIST u u > t ^ u <= t + 2 ^ Tag(u, A)", 10_000),
    ],
)
def test_a_long_chain_is_grounded_without_listing_its_pairs(formula, groundings):
    """There are ten thousand million pairs, which no join may have."""
    network = mln.ground(*chain(f"1 {formula}", 100_000), lazy=False, time_limit=60)
    assert network.groundings[1] == groundings


def test_a_step_over_labels_is_the_same_table_as_with_a_predicate():
    with_sum = mln.ground(*chain("0.7 Tag(t, a) ^ Tag(t + 1, a)", 50))
    with_next = mln.ground(*chain("0.7 Next(t, u) ^ Tag(t, a) ^ Tag(u, a)", 50))
    assert len(with_sum.circuit) == 0
    assert mln.solve(with_sum).atoms == mln.solve(with_next).atoms


@pytest.mark.parametrize("method", mln.METHODS)
def test_transitions_are_learned_as_with_a_predicate(method):
    def learned(formula):
        program = mln.parse(CHAIN + formula)
        world = mln.Evidence(program)
        world.add("Tag", list(enumerate("ABCABCABCA")))
        world.add("Next", itertools.pairwise(range(10)))
        stored = mln.dumps(mln.learn(program, [world], "Tag", method=method))
        return mln.parse(stored).weights.values

    with_sum = learned("Tag(t, +a) ^ Tag(t + 1, +b)")
    assert with_sum == pytest.approx(learned("Next(t, u) ^ Tag(t, +a) ^ Tag(u, +b)"))
    assert with_sum.any()


def test_a_clause_is_dropped_only_for_its_own_terms_once_weights_are_split():
    program = mln.parse(f"{HEAD}2 On(t) => Seen(t) ^ On(t + 1)\n2 [On(t) => Seen(t) ^ On(t + 1)]")
    split = mln.parse(mln.dumps(mln.split_weights(program)))
    assert [(formula.stated, str(formula)) for formula in split.formulas] == [
        (1, "!On(t) v Seen(t)"),
        (1, "!On(t) v On(t + 1)"),
        (2, "[On(t) => Seen(t) ^ On(t + 1)]"),
    ]


@pytest.mark.parametrize(
    "formula",
    [
        "Far(p) ^ t = p + 1 <=> On(t)",
        "Seen(1) => On(p) ^ p > 1",
        "Seen(1) => FORALL p On(p) ^ p > 1",
        "On(t) ^ p = t - 1 ^ (p < t v Seen(t))",
    ],
)
def test_a_split_that_would_change_a_variables_type_is_refused(formula):
    program = mln.parse(f"{HEAD}Far(place)\n1 {formula}")
    with pytest.raises(mln.Error, match="no atom gives p its type"):
        mln.split_weights(program)
