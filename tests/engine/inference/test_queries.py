"""Atoms, patterns and files in a query. They choose what is listed, and change no answer."""

import json
import math
import pickle
import random
from pathlib import Path

import pytest

import mln
from tests.engine import oracle
from tests.engine.inference.test_brute_force import SEEDS, solved

SMOKERS = "smokers/smokers.mln -e smokers/friends.db"
PEOPLE = mln.parse("""
person = {Anna, Bob, "C, (d)"}
Knows(person, person)
Rich(person)
1 Knows(x, y)
1 Rich(x)
""")


def listed(query):
    return list(map(str, mln.infer(PEOPLE, mln.Evidence(PEOPLE), query).atoms))


def random_patterns(case, seed):
    """One for each hidden predicate, and the atoms that they match."""
    rng = random.Random(seed)
    patterns = []
    matched = set()
    for name in case.query:
        example = rng.choice(case.rows(name))
        typed = zip(example, oracle.TYPES[name], strict=True)
        terms = [rng.choice([constant, *oracle.VARIABLES[kind][:2]]) for constant, kind in typed]
        patterns.append(f"{name}({', '.join(terms)})")
        for row in case.rows(name):
            bound = {t: constant for t, constant in zip(terms, row, strict=True) if t.islower()}
            if tuple(bound.get(term, term) for term in terms) == row:
                matched.add((name, row))
    return patterns, matched


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_patterns_list_their_part_of_the_oracles_answer(seed):
    case, costs = solved(seed)
    if min(costs.values()) == math.inf:
        return
    patterns, matched = random_patterns(case, seed)
    solution = mln.infer(case.program, case.evidence(), patterns)
    world = case.world_of(solution)
    assert costs[world] == pytest.approx(min(costs.values()))
    assert set(solution.atoms) == world & matched

    found = mln.marginals(case.program, case.evidence(), ",".join(patterns)).probabilities
    expected = case.probabilities(costs)
    assert set(found) <= matched
    assert {a: found[a] for a in matched} == pytest.approx({a: expected[a] for a in matched})

    answer = case.listed((world & matched) | (world & set(case.unknown)))
    score = mln.cost(case.program, case.evidence(), answer, patterns)
    assert score.hard_violations == 0
    assert score.cost == pytest.approx(solution.cost)


@pytest.mark.parametrize(
    "query",
    [
        'Knows(Anna,Bob),Rich("C, (d)")',
        ' Knows( "Anna" , Bob ) ; Rich("C, (d)"); ',
        'Rich("C, (d)") Knows(Anna, Bob) Knows(Anna, Bob)',
        ["Knows(Anna, Bob).", ("Rich", ["C, (d)"])],
        [mln.GroundAtom("Knows", ("Anna", "Bob")), '/* a, b */ Rich("C, (d)") // Rich(x)'],
    ],
)
def test_a_query_has_many_spellings(query):
    assert listed(query) == ["Knows(Anna,Bob)", 'Rich("C, (d)")']


def test_a_repeated_variable_takes_one_constant():
    assert listed("Knows(x, x)")[:2] == ["Knows(Anna,Anna)", "Knows(Bob,Bob)"]
    assert len(listed("Knows(x, x)")) == 3


@pytest.mark.parametrize("whole", ["Rich", "Rich(x)", "Rich/1"])
def test_a_whole_predicate_covers_its_atoms(whole):
    assert listed(f"Rich(Bob), {whole}") == listed("Rich")


def test_a_file_as_windows_saves_it_is_read(tmp_path):
    path = tmp_path / "query.db"
    path.write_bytes(b"\xef\xbb\xbf// who?\r\n\r\nKnows(Bob, x) \r\n/* and\r\n */\tRich(Anna)")
    assert listed(path) == listed("Knows(Bob, x), Rich(Anna)")
    assert listed(mln.read_query(PEOPLE, f"Rich(Bob),{path}")) == listed([path, "Rich(Bob)"])
    with pytest.raises(mln.Error, match="as a Path"):
        listed(str(path))


def test_a_formula_in_a_file_may_take_several_lines(tmp_path):
    path = tmp_path / "query.db"
    path.write_text("EXIST x, y\n Knows(x, y) ^\n Rich(x)\n v Rich(y)\nRich(Bob)\n")
    found = mln.marginals(PEOPLE, mln.Evidence(PEOPLE), path).probabilities
    assert list(map(str, found)) == ["Rich(Bob)", "EXIST x, y Knows(x, y) ^ Rich(x) v Rich(y)"]


def test_each_of_many_worlds_is_asked_by_its_own_constants():
    program = mln.parse("Seen(person)\nRich(person)\n1 Seen(x) => Rich(x)")
    texts = ["Seen(Anna)\nSeen(Bob)", "Seen(Bob)\nSeen(Anna)", "Seen(Carl)"]
    worlds = [mln.parse_evidence(program, text) for text in texts]
    *answered, other = mln.infer_all(program, worlds, "Rich(Bob)")
    assert [solution.atoms for solution in answered] == [[("Rich", ("Bob",))]] * 2
    assert "no person called Bob" in str(other.error)
    _, second = mln.infer_all(program, worlds[:2], "Rich(Bob)")
    assert pickle.loads(pickle.dumps(second)).atoms == [("Rich", ("Bob",))]
    _, found = mln.marginals_all(program, worlds[:2], "Rich(Bob)")
    assert list(found.probabilities) == [("Rich", ("Bob",))]


def test_a_query_may_have_functions_arithmetic_and_predicates_with_no_arguments():
    program = mln.parse("""
        time = {1, ..., 3}
        person motherOf(person)
        Rain
        Met(person, time)
        Step(time, time)
        1 Rain
        2 Met(p, t)
        3 Step(t, u)
    """)
    texts = ["Beth = motherOf(Anna)", "Carl = motherOf(Dora)\nBeth = motherOf(Anna)"]
    worlds = [mln.parse_evidence(program, text) for text in texts]
    query = "Rain, Met(motherOf(Anna), 1 + 1), Step(t, t + 1)"
    for solution in mln.infer_all(program, worlds, query):
        assert list(map(str, solution.atoms)) == ["Rain", "Met(Beth,2)", "Step(1,2)", "Step(2,3)"]

    formula = "Rain() ^ Met(motherOf(Anna), t) ^ !Met(Anna, t++)"
    found = mln.marginals(program, worlds[1], [query, formula]).probabilities
    rain = found["Rain"]
    met = found["Met(motherOf(Anna), 2)"]
    assert (rain, met) == pytest.approx((1 / (1 + math.exp(-1)), 1 / (1 + math.exp(-2))))
    assert list(found)[-2:] == [f"Rain ^ Met(Beth, {t}) ^ !Met(Anna, {t + 1})" for t in (1, 2)]
    assert found[formula.replace("t)", "1)").replace("t++", "2")] == pytest.approx(
        rain * met * (1 - met)
    )


def test_an_atom_that_is_asked_by_name_is_listed_even_if_false():
    evidence = mln.parse_evidence(PEOPLE, "!Rich(Bob)")
    found = mln.marginals(PEOPLE, evidence, "Rich(Bob)").probabilities
    assert found == {("Rich", ("Bob",)): 0}
    with pytest.raises(KeyError):
        found["Rich(Anna)"]


def test_an_atom_that_is_no_candidate_is_refused():
    program = mln.parse("Pair(p, p)\nTie(p, p) for Pair\n1 Tie(x, y)")
    evidence = mln.parse_evidence(program, "Pair(A, B)")
    with pytest.raises(mln.Error, match=r"Tie\(B,A\) is not among the candidates that Pair"):
        mln.infer(program, evidence, "Tie(B, A)")
    with pytest.raises(mln.Error, match="not among its candidates"):
        mln.marginals(program, evidence, "!Tie(B, A)")


@pytest.mark.parametrize("options", ["-q query.db", "-f query.db", "-q Smokes(Bob) -q Cancer"])
def test_every_command_takes_patterns_and_files(run, options):
    Path("query.db").write_text("Smokes(Bob)\nCancer(x)\n")
    answer = json.loads(run(f"mln infer {SMOKERS} {options} --json").out)
    assert answer["atoms"] == ["Smokes(Bob)", "Cancer(Anna)", "Cancer(Bob)"]
    assert answer["cost"] == 1.4
    run(f"mln infer {SMOKERS} {options} -o world.db")
    assert run(f"mln cost {SMOKERS} {options} --world world.db").out.startswith("cost 1.4,")
    for command in (
        f"mln check {SMOKERS}",
        f"mln explain {SMOKERS} Smokes(Carl)",
        "mln learn smokers/smokers.mln -t smokers/training.db -o /dev/null",
    ):
        assert run(f"{command} {options}") == run(f"{command} -q Smokes,Cancer")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Cancer(Ana)", "query.db:2:1: the program and the evidence have no person called Ana"),
        ("Friends(x, Ana)", "did you mean Anna?"),
        ("Cancr(x)", "query.db:2:1: unknown predicate Cancr; did you mean Cancer?"),
        ("Cancer(Anna, Bob)", "wrong number of arguments for Cancer(person)"),
        ("Cancer(Anna", "query.db:2:7: this bracket is never closed"),
        ("0.5 Cancer(x)", "with no weight"),
        ("Cancer(+x)", "+ and * make weights"),
        ("Smokes(x) ^ Cancer(x)", "query.db:2:1: a formula can only be asked for its probability"),
        ("// nothing", "the query file query.db is empty"),
    ],
)
def test_a_mistake_in_a_query_is_named_with_its_place(run, line, cause):
    Path("query.db").write_text(f"\n{line}\n")
    result = run(f"mln infer {SMOKERS} -q query.db")
    assert result.status == 1
    assert cause in result.err


def test_the_query_file_is_not_overwritten(run):
    Path("query.db").write_text("Cancer")
    assert "is also an input" in run(f"mln infer {SMOKERS} -q query.db -o query.db").err
    assert Path("query.db").read_text() == "Cancer"


FAMILY = mln.parse("""
step = {1, ..., 4}
Tall(person)
At(step, person)
person motherOf(person)
1 Tall(x)
1 At(t, x)
#evidence
Anna = motherOf(Bob)
Bob = motherOf(Carl)
""")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("At(4 + 1, x)", r"4 \+ 1 is no step"),
        ("At(t, motherOf(Anna))", r"gives motherOf\(Anna\) no value"),
        ("Tall(motherOf(motherOf(Bob)))", r"gives motherOf\(motherOf\(Bob\)\) no value"),
        ("Tall(x) ^ EXIST y At(1 - 1, y)", "1 - 1 is no step"),
    ],
)
def test_a_term_with_no_variable_and_no_value_is_refused(query, cause):
    with pytest.raises(mln.Error, match=cause):
        mln.marginals(FAMILY, mln.Evidence(FAMILY), query)


def test_nested_terms_with_values_are_asked():
    solution = mln.infer(FAMILY, mln.Evidence(FAMILY), "At(3 + 1, motherOf(motherOf(Carl)))")
    assert list(map(str, solution.atoms)) == ["At(4,Anna)"]


def test_a_formula_alone_says_which_predicate_to_close(run):
    command = f"mln infer {SMOKERS} --marginals -q Friends(x,y)^Smokes(Bob)"
    assert "--closed Friends or --open Friends" in run(command).err
    assert run(f"{command} --closed").out == run(f"{command} --closed Friends").out != ""


@pytest.mark.parametrize("people", [3, 400])  # the second is sparse
@pytest.mark.parametrize(("weight", "fact"), [(1, ""), (-1, ""), (-1, "Rain"), (1, "!Rain")])
def test_a_predicate_with_no_arguments_is_read_in_every_way(people, weight, fact):
    declarations = f"person = {{1, ..., {people}}}\nRain\n*Calm\nKnows(person, person)"
    program = mln.parse(f"{declarations}\n-1 Knows(x, y)\n{weight} Rain")
    evidence = mln.parse_evidence(program, fact)
    rains = fact == "Rain" if fact else weight > 0
    query = "Rain, Knows"
    solutions = [
        mln.infer(program, evidence, query),
        *mln.infer_all(program, [evidence] * 2, query),
    ]
    solutions.append(pickle.loads(pickle.dumps(solutions[-1])))
    for solution in solutions:
        assert solution.array("Rain").tolist() is rains
        assert solution.array("Calm").tolist() is False
        assert solution.rows("Rain") == [()] * rains
        assert ("Rain" in solution) is rains
    ids = solutions[0].ids("Rain", [()])
    assert solutions[0].holds(ids).tolist() == [rains]
    assert solutions[0].local_costs(ids).shape == (1,)

    chance = float(rains) if fact else 1 / (1 + math.exp(-weight))
    evidence.add("Knows", [])
    for found in (
        mln.marginals(program, evidence, "Rain"),
        *mln.marginals_all(program, [evidence] * 2, "Rain"),
    ):
        assert found.array("Rain").tolist() == pytest.approx(chance)
        assert found.probabilities["Rain"] == pytest.approx(chance)
        assert found.errors["Rain()"] == 0


@pytest.mark.parametrize("item", ["Weather(t+{},Sun)", "Weather(t,Rain)^Weather(t+{},Sun)"])
def test_a_query_whose_terms_never_have_a_value_gets_a_warning(run, item):
    command = "mln infer weather/weather.mln -e weather/week.db --marginals -q Weather -q"
    assert "t + 7 is never a constant of the type day" in run(command, item.format(7)).err
    assert "never" not in run(command, item.format(6)).err
