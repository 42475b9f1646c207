"""Types that the program does not declare, and that learning must."""

import json

import pytest

import mln

CLASSES = "Word(doc, word)\nClass(doc, class!)\nWord(d, +w) ^ Class(d, +c)\n"
MAIL = ["Word(0, Free)\nClass(0, Spam)", "Word(0, Agenda)\nClass(0, Ham)"]


def learn(text, databases, query, **options):
    program = mln.parse(text)
    worlds = [mln.parse_evidence(program, database) for database in databases]
    return mln.learn(program, worlds, query, **options)


def answer(program, database, query):
    return mln.infer(program, mln.parse_evidence(program, database), query)


@pytest.mark.parametrize("method", mln.METHODS)
def test_a_world_learns_against_the_labels_of_the_others(method):
    learned = learn(CLASSES, MAIL, "Class", method=method)
    assert not learned.idle
    assert answer(learned, "Word(0, Free)", "Class").rows("Class") == [("0", "Spam")]
    assert answer(learned, "Word(0, Agenda)", "Class").rows("Class") == [("0", "Ham")]


@pytest.mark.parametrize("text", [CLASSES, CLASSES.replace("!", "")])
def test_a_learned_program_is_the_same_fresh_or_from_text_or_from_data(text):
    fresh = learn(text, ["Word(0, Free)\nClass(0, Spam)\nWord(1, Agenda)\nClass(1, Ham)"], "Class")
    data = json.loads(json.dumps(mln.weights_to_data(fresh)))
    expected = answer(fresh, "Word(0, Free)", "Class").array("Class").tolist()
    for other in mln.parse(mln.dumps(fresh)), mln.with_weights(mln.parse(text), data):
        assert other.domains == fresh.domains
        assert [some.labels for some in other.formulas] == [some.labels for some in fresh.formulas]
        assert answer(other, "Word(0, Free)", "Class").array("Class").tolist() == expected


def test_labels_that_are_numbers_keep_their_places():
    databases = [f"Word(0, W{number})\nClass(0, {number})" for number in reversed(range(11))]
    learned = learn(CLASSES, databases, "Class")
    assert answer(learned, "Word(0, W10)", "Class").array("Class").tolist() == [10]


def test_labels_that_each_worlds_evidence_lists_stay_its_own():
    text = "Near(mention, entity)\nLink(mention, entity!)\nNear(m, e) ^ Link(m, e)\n"
    databases = [f"Near(0, A{n})\nNear(1, B{n})\nLink(0, A{n})\nLink(1, B{n})" for n in range(3)]
    fresh = learn(text, databases, "Link")
    for learned in fresh, mln.parse(mln.dumps(fresh)):
        assert not learned.domains
        links = answer(learned, "Near(0, C)\nNear(1, D)", "Link").rows("Link")
        assert links == [("0", "C"), ("1", "D")]


def test_a_development_world_with_a_new_label_is_left_out(caplog):
    unseen = mln.parse_evidence(mln.parse(CLASSES), "Word(0, Free)\nClass(0, Eggs)")
    learned = learn(CLASSES, MAIL, "Class", development=[unseen])
    assert learned.domains["class"] == ("Ham", "Spam")
    assert "a development world is left out: <text>:2: Eggs is not" in caplog.text
