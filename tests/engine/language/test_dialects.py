"""What other engines write: it is read with their meaning, or refused by its name."""

import math

import pytest

import mln

HEAD = "P(thing)\nQ(thing)\nR(thing, thing)\nRain\n"


@pytest.mark.parametrize(
    ("line", "weight", "formula"),
    [
        ("log(0.9 / 0.1) P(x)", math.log(9), "P(x)"),
        ("-log(4)/2 !P(x)", -math.log(2), "!P(x)"),
        ("2 * 3 (P(x) v Q(x))", 6, "P(x) v Q(x)"),
        ("logx(0) P(x)", -100, "P(x)"),
        ("1 -2 < x ^ P(x)", 1, "-2 < x ^ P(x)"),
        ("1 +x = y ^ R(x, y)", 1, "+x = y ^ R(x, y)"),
        ("1 + x = y ^ R(x, y)", None, "1 + x = y ^ R(x, y)"),
        ("2 * x = y ^ R(x, y)", None, "2 * x = y ^ R(x, y)"),
        ("2 *Rain", 2, "Rain"),
        ("Rain() v (P(1) ^ Q(1))", None, "Rain v P(1) ^ Q(1)"),
        ("1 R(x-1, x--) ^ R(x -1, -1)", 1, "R(x - 1, x - 1) ^ R(x - 1, -1)"),
        ("1 P(x) ^ x =/= y => Q(y)", 1, "P(x) ^ x != y => Q(y)"),
        ("1 P(x), Q(y), x <> y => R(x, y)", 1, "P(x) ^ Q(y) ^ x != y => R(x, y)"),
        ("EXIST y P(x), x > 1 => R(x, y).", None, "EXIST y P(x) ^ x > 1 => R(x, y)."),
        ("1 P(x) ^ x = Rain", 1, "P(x) ^ x = Rain"),
        ("R(x, y) v [x < y OR y = 1 AND x > 2].", None, "R(x, y) v (x < y v y = 1 ^ x > 2)."),
    ],
)
def test_a_line_is_read(line, weight, formula):
    first = mln.parse(HEAD + line).formulas[0]
    assert first.stated == pytest.approx(weight)
    assert str(first) == formula


@pytest.mark.parametrize(
    ("line", "declared"),
    [
        ("*knows(Person, Person)", "*knows(Person, Person)"),
        ("lives(person who, city where!)", "lives(person, city!)"),
        ("is-a(word-sense, concept)", "is-a(word-sense, concept)"),
        ("fluent meet(id,id)", "fluent meet(id, id)"),
    ],
)
def test_a_declaration_is_read(line, declared):
    *_, last = mln.parse(HEAD + line).predicates.values()
    assert str(last) == declared


def test_repeated_lines_keep_what_is_their_own():
    lines = [
        "thing f(thing)\nS(Thing)",
        "S(A)",
        "log(2) P(f(A))\nlog(3) P(f(B))",
        "@2 Q(A)\n@2 Q(B)\n@3 Q(C)",
    ]
    formulas = mln.parse(HEAD + "\n".join(lines)).formulas
    assert list(map(str, formulas)) == ["S(A)", "P(f(A))", "P(f(B))", "Q(A)", "Q(B)", "Q(C)"]
    assert [formula.stated for formula in formulas] == [None, math.log(2), math.log(3), 2, 2, 3]


@pytest.mark.parametrize(
    ("line", "name", "our_way"),
    [
        ("2 P(x) :- Q(x) ^ R(x, y)", ":-", "Body => Head"),
        ("P(x) := Q(x).", "scoping rule", "for Candidates"),
        ("2 P(x) <= Q(x)", "<=", "Body => Head"),
        ("?P(A)", "? before an atom", "evidence"),
        ("\ufeff1 P(A)", "byte order mark", "delete it"),
        ("#domains", "#domains", "type = {A, B}"),
        ("#fixweight", "#fixweight", "write @"),
        ("#unique{+?x, +?y}", "#unique", "x < y"),
        ("#fuzzy", "#fuzzy", "'real'"),
        ("#include <a.mln>", "<file>", '"file"'),
        ('#include "a.cpp"', "C++", "list its values"),
        ("1 P(?x)", "?x", "write x"),
        ("S(thing, tag?)", "type?", "ATMOST 1"),
        ("S(thing!, tag!)", "more than one !", "EXACTLY 1"),
        ("P(Q(x)) = 0.15", "probability constraint", "a weight"),
        ("1+0.1*domSize(thing) P(x)", "domSize", "the number"),
        ("count(R(x, y) | x) = 2.", "count(...)", "EXACTLY"),
        ("|y| R(x, y) <= 1", "cardinality", "ATMOST"),
        ("!P(x) v Q([x + 1]).", "[x + 1]", "declare the type's range"),
        ("sum(x, y, z) := [x + y == z]", "numerical predicate", "x + y = z"),
        ('1 P(!"a")', "negated constant", "x !="),
        ("1 P|Q(x)", "P|Q(x)", "a formula for each"),
        ("w: !R(x, w) v P(x)", "w: formula", "* Value(x)"),
        ("FD: a -> b", "functional dependency", "put !"),
        ("1.5. P(x)", "period after a weight", "write @"),
        ("P(x) * (Length(x) = 0.02)", "hybrid", "* Value(x)"),
        ("1 P(x), [x < 0.5] => Q(x)", "real numbers", "compare integers"),
        ("1 P(x), [x / 2 < 1] => Q(x)", "does not round", "multiply"),
        ("1 P(x), [1 + x % 2 < 1] => Q(x)", "% binds", "add brackets"),
        ("1 P(x) => Q(x), [x > 1]", "a comma joins only the premises", "write ^ or v"),
        ("1 P(x), Q(x)", "a comma joins only the premises", "write ^ or v"),
        ("1 P(x), Q(x) v Rain => Rain", "a comma joins only the premises", "write ^ or v"),
        ("EXIST y P(x), x != y => R(x, y).", "on y under EXIST", "EXIST y x != y ^"),
        ("EXIST y P(x), Q(y) => R(x, y).", "on y under EXIST", "join it to the conclusion"),
        ("EXIST y !P(x) v R(x, y) v [x = y].", "on y under EXIST", "EXIST y x != y ^"),
        ("1 R(x, y), [x ^ 2 = y] => Rain", "bitwise", "use arithmetic"),
        ("1 R(x, y), [y = x ^ 2] => Rain", "bitwise", "use arithmetic"),
        ("1 R(x, y), [x & 1 = y] => Rain", "bitwise", "use arithmetic"),
        ("1 R(x, y), [x << 1 = y] => Rain", "bitwise", "use arithmetic"),
        ("lt(x, y) := x < y", "RockIt's numerical predicate", "x + y = z"),
        ("P(x) :- R(x, y).", ":-", "Head => (EXIST y Body1)"),
        ("inf P(x)", "a finite number", "a final period"),
        ("-inf P(x) => Q(x)", "a finite number", "a final period"),
        ("not P(1)", "'not'", "write !"),
        ("1 Q(x) => not P(x)", "'not'", "write !"),
        ("w P(x)", "declared as a predicate", "w is not a weight"),
        ("2 -1 P(x)", "one weight", "2 - 1"),
        ("- 1.5 P(x)", "sign", "-1.5"),
        ("abs(-2) P(x)", "may call only", "log"),
        ("1 P(concat(x, y))", "concat", "list its values"),
        ("logx(2) P(x) ^ Q(x) v Rain", "v binds tighter", "add brackets"),
        ("logx(2) EXIST y (R(x, y)) => Q(x)", "a quantifier takes only", "add brackets"),
    ],
)
def test_what_is_not_read_is_refused_by_name(line, name, our_way):
    with pytest.raises(mln.Error, match=r"^f\.mln:5:") as caught:
        mln.parse(HEAD + line, "f.mln")
    message = str(caught.value).splitlines()[0]
    assert name in message
    assert our_way in message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("---", "give each world a file"),
        ("thing = {A, B}", "move this line to the program"),
        ("P(A) 0.5", "real value after an atom"),
        ("P(f(A))", "no function inside an atom"),
        (" \ufeffP(A)", "byte order mark"),
        ("P('a b')", 'write "a b"'),
        ("P(“a”)", 'write "a"'),
    ],
)
def test_evidence_that_is_not_read_is_refused_by_name(line, cause):
    with pytest.raises(mln.Error, match=rf"^e\.db:1:.*{cause}"):
        mln.parse_evidence(mln.parse(HEAD), line, "e.db")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("2 Wet = Rain", "Wet is a predicate.*<=>"),
        ("2 True != Rain", "Rain is a predicate.*<=>"),
        ("2 P(x) ^ x = calm", "calm is a predicate"),
        ("2 P(x) = Q(x)", "P is a predicate.*<=>"),
        ("1 P(boss)", r"write boss\(\)"),
        ("1 P(A)\n1 P(Chief)", r"write Chief\(\)"),
    ],
)
def test_a_name_with_no_arguments_does_not_pass_for_a_term(line, cause):
    with pytest.raises(mln.Error, match=cause):
        mln.parse(f"{HEAD}Wet\ncalm\nthing boss()\nthing Chief()\n{line}")


def test_the_advice_for_a_definite_clause_makes_just_its_heads_true():
    program = mln.parse(f"{HEAD}R(x, y) => P(x).\nP(x) => (EXIST y R(x, y)) v Q(x).\n1 P(x)")
    evidence = mln.parse_evidence(program, "R(A, B)\n!Q(B)")
    assert mln.infer(program, evidence, "P").rows("P") == [("A",)]


@pytest.mark.parametrize(
    ("line", "is_in_doubt"),
    [
        ("log(2) P(x) ^ Q(x) v Rain", True),
        ("log(2) Rain\nEXIST y R(x, y) => Q(x).", True),
        ("log(2) (P(x) ^ Q(x)) v Rain", False),
        ("2 P(x) ^ Q(x) v Rain", False),
    ],
)
def test_a_file_with_log_weights_is_told_where_probcog_would_differ(line, is_in_doubt, caplog):
    mln.parse(HEAD + line)
    assert ("in ProbCog and pracmln" in caplog.text) == is_in_doubt


@pytest.mark.parametrize("date", ["2024-12-25", "2024-01-05", "25/12/2024"])
def test_a_date_without_quotes_does_not_pass_for_arithmetic(date):
    with pytest.raises(mln.Error, match=f'write "{date}"'):
        mln.parse(f"Shut(date)\nShut({date}).")


def test_soft_evidence_is_a_prior():
    program = mln.parse(f"{HEAD}log(3) Q(x) ^ P(x)")
    facts = "0.8 P(A)\n0.8 !P(B)\n1 P(C)\n0 P(D)\n0.5 P(E)\nQ(E)\n0.25 Rain"
    found = mln.marginals(program, mln.parse_evidence(program, facts), "P,Rain")
    assert {str(atom): share for atom, share in found.probabilities.items()} == pytest.approx(
        {"P(A)": 0.8, "P(B)": 0.2, "P(C)": 1, "P(E)": 0.75, "Rain": 0.25}
    )


def test_a_network_with_soft_evidence_takes_the_programs_weights():
    program = mln.parse(f"{HEAD}1 Rain")
    evidence = mln.Evidence(program)
    evidence.add("Rain", probabilities=0.1)
    network = mln.ground(program, evidence, "Rain")
    assert mln.solve(network).rows("Rain") == []
    assert mln.solve(network, weights=[3]).rows("Rain") == [()]


@pytest.mark.parametrize("probabilities", [[1.5], [math.nan], [0.5, 0.5], ["high"]])
def test_probabilities_that_do_not_fit_are_refused(probabilities):
    with pytest.raises(mln.Error, match="one probability, from 0 to 1"):
        mln.Evidence(mln.parse(HEAD)).add("P", ["A"], probabilities=probabilities)


@pytest.mark.parametrize("method", mln.METHODS)
def test_a_kept_weight_outlasts_learning_and_storing(method):
    program = mln.parse(f"{HEAD}@-2 R(x, +y) => P(x)\n-2 Q(x) => P(x)")
    world = mln.parse_evidence(program, "R(A, B)\nP(A)\nQ(C)\nP(C)")
    learned = mln.learn(program, [world], "P", method=method)
    again = mln.learn(mln.parse(mln.dumps(learned)), [world], "P", method=method)
    for copy in (learned, again, mln.with_weights(program, mln.weights_to_data(learned))):
        lines = mln.dumps(copy).splitlines()
        assert "@-2.0 R(x, +y) => P(x)" in lines
        assert "-2.0 Q(x) => P(x)" not in lines
        unseen = mln.parse_evidence(copy, "R(D, New)")
        found = mln.marginals(copy, unseen, "P").probabilities
        assert found["P", ("D",)] == pytest.approx(1 / (1 + math.exp(2)))


def test_included_evidence_is_in_every_world_and_in_the_stored_program(tmp_path):
    (tmp_path / "p.mln").write_text(f'{HEAD}#include "given.db"\nQ(x) => P(x).\n-1 P(x)')
    (tmp_path / "given.db").write_text("Q(A) /* of all\nworlds */\n?Q(C)")
    program = mln.load(tmp_path / "p.mln")
    for copy in (program, mln.parse(mln.dumps(program))):
        worlds = [mln.parse_evidence(copy, "Q(B)"), mln.Evidence(copy)]
        first, second = mln.infer_all(copy, worlds, "P")
        assert first.rows("P") == [("A",), ("B",)]
        assert second.rows("P") == [("A",)]
        assert mln.cost(copy, worlds[1], mln.parse_evidence(copy, "P(A)"), "P") == mln.Score(1, 0)


def test_a_mistake_in_included_evidence_names_its_own_line():
    with pytest.raises(mln.Error, match=r"^given\.db:2:.*unknown predicate S"):
        mln.parse(f'{HEAD}#include "given.db"', includes={"given.db": "P(A)\nS(A)"})
    with pytest.raises(mln.Error, match=r"^<text>:7:.*unknown predicate S"):
        mln.parse(f"{HEAD}#evidence\nP(A)\nS(A)")
