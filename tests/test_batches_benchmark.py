"""The hand-written decoders of benchmarks/batches.py find the labels that the engine does."""

import joint_typing
import numpy as np
import pytest
import tagging


def as_lists(labels):
    return [array.tolist() for array in labels]


@pytest.mark.parametrize("has_transitions", [False, True])
def test_viterbi_finds_the_engines_tags(has_transitions):
    random = np.random.default_rng(1)
    sentences = [tagging.sentence(random) for _ in range(30)]
    tagger = tagging.Tagger(tagging.transition_scores(random) if has_transitions else None)
    expected = as_lists(tagger.viterbi(sentences))
    assert as_lists(tagger.in_a_batch(sentences)) == expected
    assert as_lists(tagger.one_by_one(sentences)) == expected
    assert as_lists(scores.argmax(axis=1) for scores in sentences) != expected


@pytest.mark.parametrize("peer", [joint_typing.in_highspy, joint_typing.in_pulp])
def test_an_ilp_finds_the_engines_types_and_relations(peer):
    random = np.random.default_rng(1)
    sentences = [joint_typing.sentence(random) for _ in range(30)]
    assert as_lists(peer(sentences)) == as_lists(joint_typing.in_a_batch(sentences))
