"""Ground the training worlds once, run a learner over them, and give the program its weights."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from mln.grounding.grounder import empty_index, network_of
from mln.grounding.plan import Lift
from mln.grounding.query import Query, hidden_predicates
from mln.grounding.variables import atom_table
from mln.language.evidence import Evidence, check_many, check_world
from mln.language.program import Formula, Program
from mln.language.weights import Blocks, FeatureIndex, Key, Weights
from mln.language.written import listed_blocks
from mln.learning import online
from mln.learning.example import Example
from mln.network.batch import Batch
from mln.support.arrays import Floats
from mln.support.deadline import Deadline, log
from mln.support.errors import Error

Method = Literal["perceptron", "mira", "pseudo-likelihood"]
METHODS: tuple[Method, ...] = ("perceptron", "mira", "pseudo-likelihood")

_MIN_EPOCHS, _MIN_STEPS = 10, 100


def learn(
    program: Program,
    worlds: Sequence[Evidence],
    query: Query = None,
    *,
    method: Method = "perceptron",
    epochs: int | None = None,
    rate: float = 0.1,
    max_step: float = 2.0,
    l2: float = 0.25,
    seed: int = 0,
    development: Sequence[Evidence] = (),
) -> Program:
    """The program with weights learned from worlds that hold both the evidence and the answer.

    Written weights are where learning starts. `rate` is the perceptron's step and the cap on
    MIRA's, against a margin of 1 for each wrong variable. The perceptron moves no weight by more
    than `max_step` at once, and by less after it has moved far. `l2` is pseudo-likelihood's
    penalty.

    By default there are 10 epochs, or enough for 100 steps. Accuracy on the `development` worlds
    is only logged: it chooses nothing.
    """
    if method not in METHODS:
        raise Error(f"unknown method {method}; choose from {', '.join(METHODS)}")
    if not (
        0 < rate < math.inf and 0 <= l2 < math.inf and seed >= 0 and (epochs is None or epochs > 0)
    ):
        raise Error("the rate and the epochs must be above zero, and l2 and the seed not below it")
    if not max_step > 0:
        raise Error("the largest step must be above zero")
    worlds = _listed(worlds)
    hidden = hidden_predicates(program, query, worlds, training=True)
    index = empty_index(program)
    lazy = False if method == "pseudo-likelihood" else None
    examples = [e for e in _examples(program, worlds, hidden, index, lazy) if e.labelled.any()]
    if not examples:
        raise Error(f"there is nothing to learn from: no atom of {', '.join(hidden)} is labelled")
    groundings = np.sum([example.network.groundings for example in examples], axis=0)
    idle = tuple(
        formula
        for formula, blocks, count in zip(program.formulas, index.formulas, groundings, strict=True)
        if not (count if formula.hard else blocks.starts)
    )
    weights = _start(program, index)
    index.growing = False
    held_out = _examples(program, _listed(development), hidden, index, None)
    labelled = sum(int(example.labelled.sum()) for example in examples)
    log.info("%d weights, %d labelled variables in %d worlds", index.size, labelled, len(examples))
    if broken := [example.broken for example in examples if example.broken]:
        log.warning(
            "the gold breaks %d ground hard formulas, in %d worlds", sum(broken), len(broken)
        )

    if method == "pseudo-likelihood":
        from mln.learning.likelihood import fit  # noqa: PLC0415 - SciPy's optimisers are slow to import

        weights = fit(examples, weights, l2) if index.size else weights
        log.info("converged%s", _accuracy(held_out, weights))
    else:
        epochs = epochs or max(_MIN_EPOCHS, math.ceil(_MIN_STEPS / len(examples)))
        step = online.mira if method == "mira" else _perceptron(program, index, examples, max_step)
        passes = itertools.islice(online.epochs(examples, weights, step, rate, seed), epochs)
        for epoch, (weights, loss) in enumerate(passes, 1):
            if epoch % math.ceil(epochs / 20) == 0 or epoch == epochs:
                progress = f"{loss / labelled:.1%} inside the margin{_accuracy(held_out, weights)}"
                log.info("epoch %d of %d: %s", epoch, epochs, progress)
    return replace(
        program,
        weights=Weights(index, weights),
        constants=_constants(program, hidden, index, examples),
        predicates=program.closing(name for name in program.decidable if name not in hidden),
        learned=True,
        closed_world=False,
        idle=idle,
    )


def _listed(worlds: Sequence[Evidence]) -> list[Evidence]:
    check_many(worlds)
    listed = list(worlds)
    for world in listed:
        check_world(world)
    return listed


def _perceptron(
    program: Program, index: FeatureIndex, examples: Sequence[Example], max_step: float
) -> online.Perceptron:
    """Where large values multiply a weight, its steps are that much shorter."""
    largest_steps = np.full(index.size, float(max_step))
    for formula, blocks in zip(program.formulas, index.formulas, strict=True):
        if formula.scale and blocks.starts:
            given = (e.network.atoms.batch.listed(formula.scale.predicate) for e in examples)
            sizes = [abs(listed.finite_values).mean() for listed in given if listed.relation.size]
            starts = np.array(list(blocks.starts.values()))
            places = starts[:, None] + np.arange(formula.width * blocks.dimension)
            largest_steps[places] /= max(float(np.mean(sizes or [1])), 1)
    return online.Perceptron(largest_steps)


def _constants(
    program: Program, hidden: Sequence[str], index: FeatureIndex, examples: Sequence[Example]
) -> dict[str, tuple[str, ...]]:
    """The program's, with the labels and the `+` constants of hidden atoms that training saw.

    New evidence will not name them, but they are among the answers.
    """
    constants = defaultdict(
        dict[str, None], {name: dict.fromkeys(some) for name, some in program.constants.items()}
    )
    predicates = [program.predicates[name] for name in hidden]
    for type_name in [p.types[p.label] for p in predicates if p.label is not None]:
        for atoms in (example.network.atoms for example in examples):
            constants[type_name] |= dict.fromkeys(atoms.batch.members(type_name))
    for formula, blocks in zip(program.formulas, index.formulas, strict=True):
        for position, name in enumerate(formula.keys):
            if any(formula.types[name] in predicate.types for predicate in predicates):
                constants[formula.types[name]] |= dict.fromkeys(
                    key[position] for key in blocks.starts
                )
    return {name: tuple(some) for name, some in constants.items()}


def _examples(
    program: Program,
    worlds: Sequence[Evidence],
    hidden: Sequence[str],
    index: FeatureIndex,
    lazy: bool | None,
) -> list[Example]:
    clock = Deadline()
    examples = []
    for world in worlds:
        atoms = atom_table(Batch(program, [world]), hidden, world.open, training=True)
        network = network_of(atoms, clock, lazy=lazy, lift=Lift.LABEL_VARIABLES, index=index)
        examples.append(Example.of(network))
    return examples


def _start(program: Program, index: FeatureIndex) -> Floats:
    """The written weights. Those that training never meets get a place too, and so are kept."""
    written: dict[int, Floats] = {}  # by the start of their block
    for number, formula in enumerate(program.formulas):
        blocks = index.formulas[number]
        for key, block in _written_blocks(formula, blocks).items():
            blocks.dimension = blocks.dimension or block.shape[1]
            if block.shape[1] != blocks.dimension:
                cause = f"this weight needs {blocks.dimension} numbers, as its vectors have"
                raise Error(cause, formula.at)
            written[index.start(number, key, block.size)] = block.ravel()
    weights = np.zeros(index.size)
    for start, block in written.items():
        weights[start : start + len(block)] = block
    return weights


def _written_blocks(formula: Formula, blocks: Blocks) -> dict[Key, Floats]:
    if formula.stated is None:
        return listed_blocks(formula)
    block = np.tile(formula.stated, (formula.width, 1))
    return dict.fromkeys(blocks.starts if formula.keys else [()], block)


def _accuracy(examples: Sequence[Example], weights: Floats) -> str:
    total = sum(int(example.labelled.sum()) for example in examples)
    wrong = sum(example.loss(example.predict(weights)) for example in examples)
    return f", development accuracy {1 - wrong / total:.3f}" if total else ""
