"""Likelihood against brute force, and gold that is a set of labels."""

import itertools
import logging
import math
import random

import numpy as np
import pytest

import mln
from mln.solving import forest
from tests.engine.inference.test_brute_force import SEEDS
from tests.engine.oracle import Case

L2 = 0.5
TAGS = "ABC"
CHAIN = """
tag = {A, B, C}
Next(item, item)
Word(item, word)
Same(item, tag, item, tag)
Score(item, tag) real
Shape(item) vector
Tag(item, tag!)
Word(i, +w) ^ Tag(i, +x)
Tag(i, +x) * Shape(i)
Tag(i, x) * Score(i, x)
Next(a, b) ^ Tag(a, +x) ^ Tag(b, +y)
Same(a, x, b, y) ^ Tag(a, x) ^ Tag(b, y)
Next(a, b) ^ Tag(b, C) => Tag(a, B) v Tag(a, C).
"""
WORDS = "tag = {A, B, C}\nWord(item, word)\nTag(item, tag!)\nWord(i, +w) ^ Tag(i, +x)\n"


def assert_is_least(loss, weights, directions):
    for direction in directions:
        slope = (loss(weights + 1e-4 * direction) - loss(weights - 1e-4 * direction)) / 2e-4
        assert slope == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 4])
def test_any_programs_likelihood_ends_at_its_optimum(seed):
    case = Case(seed, hard=0.1)
    case.rules = [rule for rule in case.rules if rule.scale != "Shape"]
    case.given, case.unknown = {}, []
    for rule in case.rules:
        rule.plus = ()
    declarations = case.text.split("vector\n")[0] + "vector\n"
    program = mln.parse(declarations + "\n".join(map(str, case.rules)))
    worlds = [world for world in case.worlds() if case.cost(world) < math.inf]
    if not worlds:
        return
    gold = case.rng.choice(worlds)
    evidence = case.evidence(gold, program)
    learned = mln.learn(program, [evidence], case.query, method="likelihood", l2=L2)
    numbered = zip(case.rules, learned.weights.index.formulas, strict=True)
    soft = [(rule, blocks.starts[()]) for rule, blocks in numbered if () in blocks.starts]
    prior = np.array([rule.weight for rule, _ in soft])

    def loss(weights):
        for (rule, _), weight in zip(soft, weights, strict=True):
            rule.weight = weight
        everything = np.logaddexp.reduce([-case.cost(world) for world in worlds])
        return case.cost(gold) + everything + L2 / 2 * np.square(weights - prior).sum()

    weights = learned.weights.values[[place for _, place in soft]]
    assert_is_least(loss, weights, np.eye(len(weights)))


def chain_world(program, rng):
    """With each item's right labels. B is among them, so the hard formula allows the gold."""
    items = range(rng.randint(1, 4))
    pairs = [(rng.randrange(item), item) for item in items[1:]]
    evidence = mln.Evidence(program)
    evidence.add("Next", pairs)
    evidence.add("Word", [(item, rng.choice("uv")) for item in items])
    same = [(a, rng.choice(TAGS), b, rng.choice(TAGS)) for a, b in pairs * 2]
    evidence.add("Same", same)
    scores = [[rng.choice([rng.gauss(), -math.inf]), rng.gauss(), rng.gauss()] for _ in items]
    evidence.add("Score", values=scores)
    evidence.add("Shape", values=[[rng.gauss(), rng.gauss()] for _ in items])
    return evidence, [rng.choice(["B", "B", "AB", "BC", TAGS]) for _ in items]


@pytest.mark.parametrize("seed", range(8))
def test_sets_of_right_labels_are_summed_over(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(forest, "_FEW_FACTORS", 0)
    rng = random.Random(seed)
    program = mln.parse(CHAIN)
    cases = [chain_world(program, rng) for _ in range(5)]
    training = [evidence.copy() for evidence, _ in cases]
    for evidence, (_, right) in zip(training, cases, strict=True):
        evidence.add("Tag", [(i, x) for i, tags in enumerate(right) if tags != TAGS for x in tags])
    learned = mln.learn(program, training, "Tag", method="likelihood", l2=L2)
    networks = [mln.ground(learned, evidence, "Tag", lazy=False) for evidence, _ in cases]

    def cost_of_all(problem, choices):
        worlds = itertools.product(*([TAGS.index(tag) for tag in tags] for tags in choices))
        return -np.logaddexp.reduce([-problem.cost(np.array(world)) for world in worlds])

    def loss(weights):
        total = L2 / 2 * weights @ weights
        for network, (_, right) in zip(networks, cases, strict=True):
            problem = network.problem(weights)
            total += cost_of_all(problem, right) - cost_of_all(problem, [TAGS] * len(right))
        return total

    weights = learned.weights.values
    assert_is_least(loss, weights, np.random.default_rng(seed).normal(size=(3, len(weights))))


def learned_tag(gold, method):
    program = mln.parse(WORDS)
    world = mln.parse_evidence(program, f"Word(0, W)\nWord(1, W)\n{gold}")
    learned = mln.learn(program, [world], "Tag", method=method)
    return mln.infer(learned, mln.parse_evidence(learned, "Word(0, W)"), "Tag").rows("Tag")[0][1]


@pytest.mark.parametrize("method", ["perceptron", "mira", "likelihood"])
@pytest.mark.parametrize("gold", ["Tag(0, B)\nTag(0, C)", "!Tag(0, A)"])
def test_one_of_the_right_labels_is_learned(method, gold):
    assert learned_tag(gold, method) in "BC"


def test_the_label_that_all_the_sets_share_is_the_most_likely():
    assert learned_tag("Tag(0, B)\nTag(0, C)\nTag(1, A)\nTag(1, C)", "likelihood") == "C"


def test_gold_that_the_hard_formulas_forbid_is_left_out(caplog):
    program = mln.parse(WORDS + "Word(i, Never) => !Tag(i, A).\nTag(0, B) => Tag(1, B).")
    sound = "Word(0, W)\nWord(1, W)\nTag(0, A)\nTag(1, C)\nWord(2, Never)"
    broken = "Word(0, W)\nWord(1, W)\nTag(0, B)\nTag(1, A)\nWord(2, Never)\nTag(2, A)"
    worlds = [mln.parse_evidence(program, text) for text in (sound, broken)]
    with caplog.at_level(logging.WARNING, "mln"):
        both = mln.learn(program, worlds, "Tag", method="likelihood")
    assert "3 labels are left out" in caplog.text
    alone = mln.learn(program, worlds[:1], "Tag", method="likelihood")
    assert both.weights.values == pytest.approx(alone.weights.values, abs=1e-3)


def test_a_program_that_elimination_cannot_take_is_refused():
    program = mln.parse("p = {1, ..., 40}\nOn(p)\nOn(x) ^ On(y)")
    with pytest.raises(mln.TooLargeError, match="use pseudo-likelihood"):
        mln.learn(program, [mln.parse_evidence(program, "On(1)")], "On", method="likelihood")


@pytest.mark.parametrize("rule", ["!Word(i, Never).", "Word(i, Never) ^ Tag(i, x) => i > 5."])
def test_evidence_that_breaks_a_hard_formula_is_reported(rule, caplog):
    program = mln.parse(WORDS + rule)
    world = mln.parse_evidence(program, "Word(0, Never)\nTag(0, A)\nWord(1, W)\nTag(1, B)")
    mln.learn(program, [world], "Tag", method="likelihood")
    assert "hard formulas" in caplog.text


def test_gold_that_is_all_forbidden_is_refused():
    program = mln.parse(WORDS + "!Tag(i, A).")
    world = mln.parse_evidence(program, "Word(0, W)\nTag(0, A)")
    with pytest.raises(mln.Error, match="nothing to learn from: the hard formulas forbid"):
        mln.learn(program, [world], "Tag", method="likelihood")


@pytest.mark.parametrize("method", ["likelihood", "pseudo-likelihood"])
def test_gold_that_breaks_a_huge_weight_does_not_stop_learning(method):
    def learned(weight):
        program = mln.parse(WORDS + f"{weight} Word(i, Never) => !Tag(i, A)")
        lines = [f"Word({i}, W{i % 3})\nTag({i}, {TAGS[i % 3]})" for i in range(1, 60)]
        world = mln.parse_evidence(program, "\n".join([*lines, "Word(0, Never)\nTag(0, A)"]))
        return mln.learn(program, [world], "Tag", method=method).weights.values[:-1]

    assert learned(1e10) == pytest.approx(learned(100), abs=0.02)


@pytest.mark.parametrize("option", [{"epochs": 2.5}, {"seed": 0.5}, {"l2": "1"}, {"rate": None}])
def test_an_option_of_the_wrong_type_is_named(option):
    program = mln.parse(WORDS)
    with pytest.raises(mln.Error, match=f"{next(iter(option))} must be a"):
        mln.learn(program, [mln.parse_evidence(program, "Tag(0, A)")], **option)


def test_an_array_of_sets_of_labels_is_refused_with_advice():
    with pytest.raises(mln.Error, match="give a set of right labels as rows"):
        mln.Evidence(mln.parse(WORDS)).add("Tag", values=np.eye(3, dtype=bool))
