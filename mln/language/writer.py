"""A program with its weights, as a formula file for people or as plain data for JSON."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mln.arrays import Floats
from mln.errors import Error
from mln.language.program import Formula, Program
from mln.language.spelling import spell
from mln.weights import ABSENT, Blocks, FeatureIndex, Key, Weights

FORMAT_VERSION = 1


def dumps(program: Program) -> str:
    """The program as one file that means the same: a line for each weight, strongest first."""
    weights = program.require_weights()
    lines = [f"// temporal-mln program, format {FORMAT_VERSION}"]
    labels = [p.types[p.label] for p in program.predicates.values() if p.label is not None]
    learned = {
        name: program.constants[name]
        for name in labels
        if name in program.constants and program.has_learned
    }
    for name, constants in {**program.domains, **learned}.items():
        lines.append(f"{name} = {{{', '.join(map(spell, constants))}}}")
    lines += map(str, program.predicates.values())
    for formula, blocks in zip(program.formulas, weights.index.formulas, strict=True):
        lines.append("")
        if formula.hard:
            lines.append(str(formula))
        elif blocks.default != ABSENT:
            lines.append(f"{_number(formula.stated)} {formula}")
        else:
            is_vector = (
                formula.scale and program.predicate(formula.scale.predicate).valued == "vector"
            )
            lines += [f"// {formula}"] if formula.plus or not blocks.starts else []
            rows = sorted(
                _rows(formula, blocks, weights.values), key=lambda row: -abs(row[1]).max()
            )
            lines += (
                f"{_number(tuple(weight) if is_vector else weight[0])} {formula.text(constants)}"
                for constants, weight in rows
                if weight.any() or not formula.plus
            )
    return "\n".join(lines) + "\n"


def weights_to_data(program: Program) -> list[dict[str, Any]]:
    """Learned weights as lists and dicts: for each formula, its keys and their blocks."""
    weights = program.require_weights()
    data = []
    for formula, blocks in zip(program.formulas, weights.index.formulas, strict=True):
        if blocks.default != ABSENT:
            raise Error("only learned weights can be turned into data")
        kept = {
            key: block for key, block in _blocks(formula, blocks, weights.values) if block.any()
        }
        values = [block.ravel().tolist() for block in kept.values()]
        data.append(
            {"dimension": blocks.dimension, "keys": list(map(list, kept)), "values": values}
        )
    return data


def with_weights(program: Program, data: Sequence[Mapping[str, Any]]) -> Program:
    """The program with the weights that `weights_to_data` gave for the same formulas."""
    index = FeatureIndex([])
    values = [np.zeros(0)]
    try:
        for formula, entry in zip(program.formulas, data, strict=True):
            length = formula.width * entry["dimension"]
            starts = {tuple(key): index.allocate(length) for key in entry["keys"]}
            index.formulas.append(Blocks(starts, dimension=int(entry["dimension"])))
            values.append(np.array(entry["values"], float).reshape(len(entry["keys"]) * length))
            if not np.isfinite(values[-1]).all() or set(map(len, starts)) - {len(formula.keys)}:
                raise ValueError
    except (KeyError, TypeError, ValueError):
        raise Error("the weights do not fit the formulas") from None
    return replace(program, weights=Weights(index, np.concatenate(values)))


def _blocks(formula: Formula, blocks: Blocks, values: Floats) -> Iterator[tuple[Key, Floats]]:
    length = formula.width * blocks.dimension
    for key, start in blocks.starts.items():
        yield key, values[start : start + length].reshape(formula.width, blocks.dimension)


def _rows(
    formula: Formula, blocks: Blocks, values: Floats
) -> Iterator[tuple[dict[str, str], Floats]]:
    """Each weight of a formula, with the constants of its `+` variables."""
    names = formula.keys + formula.labels
    for key, block in _blocks(formula, blocks, values):
        for labels, weight in zip(formula.label_combinations(), block, strict=True):
            yield dict(zip(names, key + labels, strict=True)), weight


def _number(weight: Any) -> str:
    if isinstance(weight, tuple):
        return f"[{', '.join(map(_number, weight))}]"
    return repr(float(weight) + 0.0)
