"""What Python callers give is read as they mean it, or refused."""

import random
from decimal import Decimal

import numpy as np
import pytest

import mln

PROGRAM = mln.parse(
    "Knows(p, p)\nIll(p)\nRisk(p) real\n1 Knows(x, y) ^ Ill(x) => Ill(y)\n-0.1 Ill(x)"
)


def added(predicate, rows, **options):
    evidence = mln.Evidence(PROGRAM)
    evidence.add(predicate, rows, **options)
    return mln.infer(PROGRAM, evidence, "Knows,Ill").rows(predicate)


def test_a_data_frame_gives_its_rows():
    pandas = pytest.importorskip("pandas", reason="the dev extra is not installed")
    frame = pandas.DataFrame({"who": [7, 2**60], "whom": [8.0, 9.0]})
    assert {("7", "8"), (str(2**60), "9")} <= set(added("Knows", frame))
    assert added("Ill", frame[["whom"]]) == added("Ill", frame["whom"]) == [("8",), ("9",)]
    with pytest.raises(mln.Error, match="a constant is missing"):
        added("Ill", pandas.Series([1, None], dtype="Int64"))


def test_values_may_be_any_collection_of_numbers_with_none_masked():
    risks = {"A": 0.5, "B": 2}
    assert added("Risk", risks, values=risks.values()) == [("A",), ("B",)]
    with pytest.raises(mln.Error, match="not a number"):
        added("Risk", ["A", "B"], values=np.ma.array([1, 2], mask=[0, 1]))


def test_a_world_must_be_evidence():
    with pytest.raises(mln.Error, match="a world is an Evidence"):
        mln.infer(PROGRAM, "facts.db")
    with pytest.raises(mln.Error, match="in a list"):
        mln.learn(PROGRAM, mln.Evidence(PROGRAM))


def test_a_tensor_gives_its_rows():
    torch = pytest.importorskip("torch", reason="the neural extra is not installed")
    assert added("Ill", torch.tensor([3, 4])) == added("Ill", list(torch.tensor([3.0, 4.0])))
    values = torch.ones(2, requires_grad=True)
    assert added("Risk", torch.tensor([[3], [4]]), values=values) == [("3",), ("4",)]


@pytest.mark.parametrize(
    "rows", [[0.0, Decimal("1.0")], np.array([-0.0, 1.0]), np.float32([[0], [1]])]
)
def test_a_whole_float_is_the_same_constant_as_the_integer(rows):
    assert added("Ill", rows) == [("0",), ("1",)]


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ([float("nan")], {}, "missing"),
        ([None], {}, "missing"),
        ([1e17], {}, "too large"),
        ([b"Anna"], {}, "a string or a number"),
        ([{"who": "Anna"}], {}, "a row is a tuple"),
        ({"Anna": False}, {}, "would be ignored"),
        (np.array([True, False]), {}, "not a mask"),
        (7, {}, "a list of rows"),
        (["Anna"], {"truth": "false"}, "True or False"),
        (["Anna"], {"truth": [False]}, "True or False"),
    ],
)
def test_what_could_be_misread_is_refused(rows, options, cause):
    with pytest.raises(mln.Error, match=cause):
        added("Ill", rows, **options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"fixed": {"Ill(A)": None}}, "True or False"),
        ({"fixed": {("Knows", "AB"): True}}, "wrong number of arguments"),
        ({"constraints": lambda _: [mln.at_most(0, ["Ill(Z)"])]}, r"Ill\(Z\), which does not"),
        ({"fixed": ["Ill(A)"]}, "as a dict"),
        ({"constraints": [mln.at_most(0, ["Ill(A)"])]}, "as a function"),
        ({"constraints": lambda _: mln.at_most(0, ["Ill(A)"])}, "must yield"),
        ({"time_limit": float("nan")}, "not a number"),
    ],
)
def test_an_unknown_atom_or_value_is_refused(options, cause):
    with pytest.raises(mln.Error, match=cause):
        mln.infer(PROGRAM, mln.parse_evidence(PROGRAM, "Knows(A, B)"), "Ill", **options)


@pytest.mark.parametrize(
    ("spelling", "constant"),
    [
        (r'"C:\new\table"', r"C:\new\table"),
        (r'"C:\users\\"', "C:\\users\\"),
        (r'"\"\u00e9\ud83c\udf89"', '"é🎉'),
    ],
)
def test_a_backslash_is_itself_unless_it_starts_an_escape(spelling, constant):
    evidence = mln.parse_evidence(PROGRAM, f"Ill({spelling})")
    assert mln.infer(PROGRAM, evidence, "Ill").rows("Ill") == [(constant,)]
    assert mln.parse(f"t = {{{spelling}}}").domains["t"] == (constant,)


def test_any_constant_reads_back_from_its_spelling_which_is_safe_to_print():
    rng = random.Random(0)
    pieces = [*'\\\\"nu0a /*,)é\n\t\x1b\x9b\u202e', "u0041", "\\u"]
    names = {"".join(rng.choices(pieces, k=rng.randint(1, 6))) for _ in range(3000)}
    text = "\n".join(str(mln.GroundAtom("Ill", (name,))) for name in names)
    assert text.replace("\n", "").isprintable()
    solution = mln.infer(PROGRAM, mln.parse_evidence(PROGRAM, text), "Ill")
    assert {name for (name,) in solution.rows("Ill")} == names
