"""The benchmark's reading of Universal Propositions."""

from importlib.util import find_spec

import propbank
import pytest

# Each word has its head, its label, its sense, and its role for each of the three predicates.
SENTENCE = """
President 3 nsubj _ _ ARG0 ARG0
Lee 1 flat _ _ _ _
made 0 root make.LV V ARGM-LVB _
a 5 det _ _ _ _
promise 3 obj promise.01 ARGM-PRR V _
to 7 mark _ _ _ _
resign 5 acl resign.01 _ ARG1 V
on 9 case _ _ _ _
Tuesday 7 obl _ _ _ ARGM-TMP
"""


@pytest.mark.skipif(not find_spec(propbank.PIPELINE), reason="spaCy's pipeline is not installed")
def test_an_argument_is_the_top_of_its_phrase_in_the_parse(tmp_path):
    lines = ["# newdoc id = news"]
    for number, word in enumerate(SENTENCE.strip().split("\n"), 1):
        form, head, label, *rest = word.split()
        lines.append("\t".join([str(number), form, *"____", head, label, *"__", *rest]))
    (tmp_path / "propbank").mkdir()
    (tmp_path / "propbank/en_ewt-up-dev.conllu").write_text("\n".join(lines))

    ((analysis, arguments),) = propbank.lessons(tmp_path, "dev")
    words = analysis.tokens.words
    assert list(analysis.event_words.values()) == ["promise", "resign"]
    assert {(words[predicate], words[word], role) for predicate, word, role in arguments} == {
        ("promise", "lee", "A0"),
        ("promise", "resign", "A1"),
        ("resign", "lee", "A0"),
        ("resign", "on", "AM-TMP"),
    }
