"""Arrays go in and arrays come out, on the axes of their types."""

import itertools

import numpy as np
import pytest

import mln
from mln.support.arrays import connected_components

PROGRAM = mln.parse("""
tag = {Noun, Verb, Other}
Next(token, token)
Score(token, tag) real
Step(tag, tag) real
Shape(token) vector
Marked(token)
Tag(token, tag!)
Link(token, token, tag!) for Next
1 Tag(t, x) * Score(t, x)
1 Next(t, u) ^ Tag(t, x) ^ Tag(u, y) * Step(x, y)
1 Next(t, u) ^ Tag(t, Verb) => Link(t, u, Verb)
[1, -1] Marked(t) * Shape(t)
""")


def sentence(scores, steps=None):
    evidence = mln.Evidence(PROGRAM)
    evidence.add("Next", itertools.pairwise(range(len(scores))))
    evidence.add("Score", values=scores)
    if steps is not None:
        evidence.add("Step", values=steps)
    return evidence


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("solver", ["auto", "highs"])
def test_scores_give_the_best_sequence_and_minus_infinity_forbids(seed, solver):
    random = np.random.default_rng(seed)
    scores, steps = random.normal(size=(4, 3)), random.normal(size=(3, 3))
    scores[random.random(scores.shape) < 0.3] = -np.inf
    steps[random.random(steps.shape) < 0.3] = -np.inf

    def total(tags):
        return scores[range(4), tags].sum() + steps[tags[:-1], tags[1:]].sum()

    best = max(itertools.product(range(3), repeat=4), key=total)
    (solution,) = mln.infer_all(PROGRAM, [sentence(scores, steps)], "Tag,Link", solver=solver)
    if total(best) == -np.inf:
        assert "= -inf" in str(solution.error)
    else:
        assert tuple(solution.array("Tag")) == best


def test_an_array_has_blanks_where_there_is_no_atom():
    evidence = sentence([[0, 2, 0], [1, 0, 0]])
    evidence.add("Shape", values=[[0, 1], [1, 0]])
    solution = mln.infer(PROGRAM, evidence, "Tag,Link,Marked")
    assert solution.array("Link").tolist() == [[-1, 1], [-1, -1]]
    assert solution.array("Marked").tolist() == [False, True]
    assert solution.array("Next").tolist() == [[False, True], [False, False]]
    assert solution.labels("Tag") == {("0",): "Verb", ("1",): "Noun"}


def test_an_answers_arrays_go_back_in_as_evidence():
    evidence = sentence(np.eye(3))
    evidence.add("Tag", values=[2, -1, 0])
    evidence.add("Marked", values=[True, False, True])
    solution = mln.infer(PROGRAM, evidence, "Tag,Link")
    assert solution.array("Tag").tolist() == [2, 1, 0]
    assert solution.rows("Marked") == [("0",), ("2",)]


def test_an_array_is_copied_so_that_its_owner_may_reuse_it():
    scores, pairs = np.eye(3), np.array([[0, 1]])
    evidence = mln.Evidence(PROGRAM)
    evidence.add("Score", values=scores)
    evidence.add("Next", pairs)
    scores[:], pairs[:] = 0, 2
    solution = mln.infer(PROGRAM, evidence, "Tag,Link")
    assert solution.array("Tag").tolist() == [0, 1, 2]
    assert solution.rows("Next") == [("0", "1")]


def test_an_empty_sentence_has_an_empty_array():
    worlds = [sentence(np.eye(3)), sentence(np.zeros((0, 3))), sentence(np.eye(3)[:1])]
    arrays = [solution.array("Tag") for solution in mln.infer_all(PROGRAM, worlds, "Tag,Link")]
    assert [array.tolist() for array in arrays] == [[0, 1, 2], [], [0]]


def test_a_declared_type_of_numbers_is_an_axis_in_its_own_order():
    program = mln.parse("n = {5, 3, 9}\nScore(n) real\nEdge(n, n)\nP(n)\n1 P(x) * Score(x)")
    evidence = mln.Evidence(program)
    evidence.add("Score", values=[1, -1, -1])
    evidence.add("Edge", np.array([[9, 5]]))
    solution = mln.infer(program, evidence, "P")
    assert solution.rows("P") == [("5",)]
    assert np.argwhere(solution.array("Edge")).tolist() == [[2, 0]]


def test_marginals_have_an_axis_for_the_label():
    scores = np.log([[0.2, 0.5, 0.3], [0.1, 0.1, 0.8]])
    scores[0, 0] = -np.inf
    evidence = mln.Evidence(PROGRAM)
    evidence.add("Score", values=scores)
    found = mln.marginals(mln.ground(PROGRAM, evidence, "Tag"), fixed={"Tag(1, Other)": False})
    assert found.array("Tag") == pytest.approx(np.array([[0, 0.625, 0.375], [0.5, 0.5, 0]]))


@pytest.mark.parametrize(
    "rows",
    [
        np.array([[0, 1], [1, 2]], np.uint8),
        mln.Columns([0, "1"], np.array([1, 2])),
        mln.Columns(mln.Coded(np.array([1, 0]), ["1", "0", "Unused"]), (1.0, 2.0)),
        mln.Columns(range(2), mln.Coded([0, 1], ["1", "2"])),
    ],
)
def test_rows_are_the_same_in_any_form(rows):
    evidence = mln.Evidence(PROGRAM)
    evidence.add("Next", rows)
    solution = mln.infer(PROGRAM, evidence, "Tag,Link")
    assert solution.rows("Next") == [("0", "1"), ("1", "2")]
    assert len(solution.rows("Tag")) == 3


def test_a_frames_names_say_which_score_is_which():
    pandas = pytest.importorskip("pandas", reason="the dev extra is not installed")

    def tags(frame):
        return mln.infer(PROGRAM, sentence(frame), "Tag,Link").array("Tag").tolist()

    frame = pandas.DataFrame({"Other": [9, 0], "Noun": [0, 0], "Verb": [0, 9]})
    assert tags(frame) == tags(frame.set_axis([40, 41])) == [2, 1]
    assert tags(frame.set_axis([1, 0])) == [1, 2]
    assert tags(pandas.DataFrame(frame.to_numpy())) == [0, 2]
    with pytest.raises(mln.Error, match="not the constants of tag"):
        tags(frame.rename(columns=str.lower))


def test_an_unknown_label_keeps_its_place():
    evidence = mln.Evidence(PROGRAM)
    evidence.add("Tag", values=[1, -1, -1])
    assert mln.infer(PROGRAM, evidence, "Tag").array("Tag").tolist() == [1, 0, 0]


@pytest.mark.parametrize(("tags", "order"), [(200, 1), (45, 2)])
def test_a_chain_with_many_labels_is_still_eliminated(tags, order, monkeypatch):
    monkeypatch.setattr("mln.solving.dispatch._highs", None)
    atoms = ["Next(t, u) ^ Tag(t, x) ^ Tag(u, y)", "Next(u, w) ^ Tag(w, z)"][:order]
    program = mln.parse(
        f"tag = {{0, ..., {tags - 1}}}\nNext(token, token)\nTag(token, tag!)\n"
        f"Step({', '.join(['tag'] * (order + 1))}) real\n"
        f"1 {' ^ '.join(atoms)} * Step({', '.join('xyz'[: order + 1])})"
    )
    path = np.arange(40)
    steps = np.zeros([tags] * (order + 1))
    steps[*(path[shift:][: 40 - order] for shift in range(order + 1))] = 1
    evidence = mln.Evidence(program)
    evidence.add("Next", itertools.pairwise(range(40)))
    evidence.add("Step", values=steps)
    evidence.add("Tag", [(3, 3)])
    assert mln.infer(program, evidence, "Tag").array("Tag").tolist() == path.tolist()


def test_integers_of_any_size_are_compared_exactly():
    program = mln.parse("At(t)\nBefore(t, t)\nBefore(x, y) <=> x < y.")
    for first in (10**17, 17 * 10**17, -(10**40)):
        evidence = mln.Evidence(program)
        evidence.add("At", [first, first + 1])
        found = mln.infer(program, evidence, "Before").rows("Before")
        assert found == [(str(first), str(first + 1))]


def test_tensors_go_in_as_arrays_do():
    torch = pytest.importorskip("torch", reason="the neural extra is not installed")
    evidence = mln.Evidence(PROGRAM)
    evidence.add("Next", torch.tensor([[0, 1]]))
    evidence.add("Score", values=torch.eye(3, dtype=torch.bfloat16, requires_grad=True))
    assert mln.infer(PROGRAM, evidence, "Tag,Link").array("Tag").tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("name", "rows", "values", "cause"),
    [
        ("Score", None, np.zeros((3, 4)), "the type tag has 3 constants"),
        ("Score", None, np.zeros(3), "an axis for each"),
        ("Score", None, [[0, np.nan, 0]], "not a number"),
        ("Score", None, [[0, np.inf, 0]], "not a number"),
        ("Shape", None, [[-np.inf, 0]], "not a number"),
        ("Score", None, [[0, -1e30, 0]], "to forbid, give -inf"),
        ("Score", None, [[0, 1, 2], [0]], "rectangular array of numbers"),
        ("Score", None, [[10**400, 0, 0]], "rectangular array of numbers"),
        ("Score", None, np.ones((1, 3), complex), "rectangular array of numbers"),
        ("Score", None, None, "a list of rows, or a dense array"),
        ("Marked", None, [0.5], "True and False"),
        ("Tag", None, [3], "places in the type tag"),
        ("Tag", np.array([[0, 1]]), None, "1 is not a constant of the type tag"),
        ("Next", np.zeros((2, 3), int), None, "wrong number of arguments"),
        ("Next", mln.Columns([0, 1], [1]), None, r"lengths \[1, 2\]"),
        ("Marked", mln.Columns(mln.Coded([-1], ["A"])), None, "not a place"),
    ],
)
def test_an_array_that_does_not_fit_is_refused(name, rows, values, cause):
    with pytest.raises(mln.Error, match=cause):
        mln.Evidence(PROGRAM).add(name, rows, values=values)


def test_only_a_world_whose_constants_have_no_place_lacks_an_array():
    worlds = [sentence(np.eye(3)), *(mln.Evidence(PROGRAM) for _ in range(2))]
    worlds[1].add("Next", [("Dogs", "Bark")])
    worlds[2].add("Next", [(0, 10**12)])
    for world in worlds[1:]:
        world.add("Score", [])
    numbered, named, sparse = mln.infer_all(PROGRAM, worlds, "Tag,Link")
    assert numbered.array("Tag").tolist() == [0, 1, 2]
    with pytest.raises(mln.Error, match="Tag has no array: Dogs is not a number"):
        named.array("Tag")
    with pytest.raises(mln.TooLargeError, match="number the constants from 0"):
        sparse.array("Tag")


def test_ids_give_truth_and_local_costs():
    evidence = sentence([[0, 2, 0], [1, 0, -np.inf]])
    _, solution = mln.infer_all(PROGRAM, [sentence(np.eye(3)), evidence], "Tag,Link")
    ids = solution.ids("Tag", [1, 0])
    assert solution.holds(ids).tolist() == [[True, False, False], [False, True, False]]
    assert solution.local_costs(ids).tolist() == [[0, 1, 1], [2, 0, 2]]
    with pytest.raises(mln.Error, match="no token called 2"):
        solution.ids("Tag", [2])
    with pytest.raises(mln.Error, match="not one of this world's"):
        solution.holds(ids + 1000)


@pytest.mark.parametrize("seed", range(20))
def test_components_are_those_that_scipy_finds(seed):
    from scipy import sparse  # noqa: PLC0415

    first, second = np.random.default_rng(seed).integers(60, size=(2, 3 * seed))
    graph = sparse.coo_array((np.ones(len(first)), (first, second)), (60, 60))
    expected = sparse.csgraph.connected_components(graph, directed=False)[1]
    assert connected_components(60, first, second).tolist() == expected.tolist()
