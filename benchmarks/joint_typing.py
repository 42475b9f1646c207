"""Entities and relations for batches.py: generated scores, the engine's decoder, and two ILPs.

Each decoder gives a sentence's labels in one array: the mentions' types, then the pairs' relations.

The ILP has a 0/1 column for each label, and is the tight one. For each end of a pair and each
type, one row says that all the relations which need that type add up to at most the type's column.
"""

import itertools
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import highspy
import numpy as np
import pulp
from scipy import sparse

import mln
from mln.support.arrays import Floats, Ints

PROGRAM = mln.load(Path(__file__).parent.parent / "examples" / "decoding" / "typing.mln")
TYPES = PROGRAM.domains["entity"]
RELATIONS = PROGRAM.domains["relation"]
ENDS = {
    "WorksFor": ("Person", "Organization"),
    "LivesIn": ("Person", "Place"),
    "BasedIn": ("Organization", "Place"),
    "LocatedIn": ("Place", "Place"),
    "Knows": ("Person", "Person"),
}

_RELATION_RATE = 0.4  # of the pairs whose types allow a relation, those that have it
_SIGNAL = 2.5  # the true label's lead, in standard deviations of the noise

# On programs this small, HiGHS's presolve and heuristics take longer than the proof.
_HIGHS_OPTIONS = {
    "output_flag": False,
    "threads": 1,
    "mip_rel_gap": 0.0,
    "presolve": "off",
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
}


class Sentence(NamedTuple):
    types: Floats  # scores by mention and type
    relations: Floats  # scores by mention, mention and relation
    pairs: Ints  # a row for each ordered pair of different mentions


def sentence(random: np.random.Generator) -> Sentence:
    """Two classifiers' scores for 2 to 6 mentions."""
    mentions = int(random.integers(2, 7))
    truth = random.integers(len(TYPES), size=mentions)
    types = random.normal(size=(mentions, len(TYPES)))
    types[np.arange(mentions), truth] += _SIGNAL
    relations = random.normal(size=(mentions, mentions, len(RELATIONS)))
    between = {ends: name for name, ends in ENDS.items()}
    for a, b in _pairs(mentions):
        possible = between.get((TYPES[truth[a]], TYPES[truth[b]]), "None")
        name = possible if random.random() < _RELATION_RATE else "None"
        relations[a, b, RELATIONS.index(name)] += _SIGNAL
    return Sentence(types, relations, np.array(_pairs(mentions)))


def evidence_of(sentence: Sentence) -> mln.Evidence:
    evidence = mln.Evidence(PROGRAM)
    evidence.add("Pair", sentence.pairs)
    evidence.add("TypeScore", values=sentence.types)
    evidence.add("RelationScore", values=sentence.relations)
    return evidence


def in_a_batch(sentences: Sequence[Sentence]) -> list[Ints]:
    solutions = mln.infer_all(PROGRAM, map(evidence_of, sentences), "Type,Relation")
    return [
        np.concatenate([solution.array("Type"), solution.array("Relation")[*sentence.pairs.T]])
        for sentence, solution in zip(sentences, solutions, strict=True)
    ]


def in_highspy(sentences: Sequence[Sentence]) -> list[Ints]:
    """One solver serves all the sentences, and the rows are built once for each size."""
    highs = highspy.Highs()
    for name, value in _HIGHS_OPTIONS.items():
        highs.setOptionValue(name, value)
    labels = []
    for sentence in sentences:
        model = _highspy_model(len(sentence.types))
        model.col_cost_ = -_scores(sentence)
        highs.passModel(model)
        highs.run()
        labels.append(_labels(sentence, highs.getSolution().col_value))
    return labels


def in_pulp(sentences: Sequence[Sentence]) -> list[Ints]:
    """HiGHS runs in this process, which is far quicker than starting CBC for each sentence."""
    solver = pulp.HiGHS(msg=False, **_HIGHS_OPTIONS)
    labels = []
    for sentence in sentences:
        model, columns = _pulp_model(len(sentence.types))
        scores = _scores(sentence).tolist()
        model.setObjective(pulp.lpDot(scores, columns))
        model.solve(solver)
        labels.append(_labels(sentence, [column.value() for column in columns]))
    return labels


def _pairs(mentions: int) -> list[tuple[int, int]]:
    return list(itertools.permutations(range(mentions), 2))


def _scores(sentence: Sentence) -> Floats:
    """Each column's score."""
    return np.append(sentence.types, sentence.relations[*sentence.pairs.T])


def _labels(sentence: Sentence, columns: Sequence[float]) -> Ints:
    types = np.reshape(columns[: sentence.types.size], (-1, len(TYPES)))
    relations = np.reshape(columns[sentence.types.size :], (-1, len(RELATIONS)))
    return np.append(types.argmax(axis=1), relations.argmax(axis=1))


def _width(mentions: int) -> int:
    return mentions * len(TYPES) + len(_pairs(mentions)) * len(RELATIONS)


def _rows(mentions: int) -> Iterator[tuple[dict[int, int], bool]]:
    """Each row's factors by column, and whether it equals 1; otherwise it is at most 0."""
    numbers = itertools.count()
    types = [{name: next(numbers) for name in TYPES} for _ in range(mentions)]
    for columns in types:
        yield dict.fromkeys(columns.values(), 1), True
    for pair in _pairs(mentions):
        relations = {name: next(numbers) for name in RELATIONS}
        yield dict.fromkeys(relations.values(), 1), True
        for end, mention in enumerate(pair):
            for type_name, column in types[mention].items():
                needing = [relations[name] for name in ENDS if ENDS[name][end] == type_name]
                if needing:
                    yield dict.fromkeys(needing, 1) | {column: -1}, False


@cache
def _highspy_model(mentions: int) -> highspy.HighsLp:
    rows = list(_rows(mentions))
    width = _width(mentions)
    dense = np.zeros((len(rows), width))
    for number, (factors, _) in enumerate(rows):
        dense[number, list(factors)] = list(factors.values())
    matrix = sparse.csc_array(dense)
    is_choice = np.array([equals_one for _, equals_one in rows])

    model = highspy.HighsLp()
    model.num_row_, model.num_col_ = matrix.shape
    model.col_lower_ = np.zeros(width)
    model.col_upper_ = np.ones(width)
    model.integrality_ = [highspy.HighsVarType.kInteger] * width
    model.row_lower_ = np.where(is_choice, 1.0, -np.inf)
    model.row_upper_ = np.where(is_choice, 1.0, 0.0)
    model.a_matrix_.start_ = matrix.indptr
    model.a_matrix_.index_ = matrix.indices
    model.a_matrix_.value_ = matrix.data
    return model


@cache
def _pulp_model(mentions: int) -> tuple[pulp.LpProblem, list[pulp.LpVariable]]:
    model = pulp.LpProblem("typing", pulp.LpMaximize)
    columns = [model.add_variable(f"x{number}", cat="Binary") for number in range(_width(mentions))]
    for factors, equals_one in _rows(mentions):
        total = pulp.lpSum(factor * columns[number] for number, factor in factors.items())
        model += total == 1 if equals_one else total <= 0
    return model, columns
