"""A program with its weights, as a formula file for people or as plain data for JSON."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mln.language import stored
from mln.language.program import Formula, Program, WeightLine
from mln.language.spelling import spell
from mln.language.weights import ABSENT, Blocks, FeatureIndex, Key, Weights
from mln.support.arrays import Floats
from mln.support.errors import Error


def dumps(program: Program) -> str:
    """The program as one file that means the same: a line for each weight, strongest first."""
    weights = program.require_weights()
    lines = [str(stored.Header(stored.FORMAT, program.closed_world))]
    for name, constants in _declared_types(program).items():
        lines.append(f"{name} = {{{', '.join(map(spell, constants))}}}")
    lines += map(str, program.predicates.values())
    for formula, blocks in zip(program.formulas, weights.index.formulas, strict=True):
        lines.append("")
        if formula.hard:
            lines.append(str(formula))
            continue
        found = weight_lines(program, formula, blocks)
        if not found or found[0].constants:
            lines.append(f"// {formula}")
        lines += (f"{_number(line.weight)} {formula.text(line.constants)}" for line in found)
    return "\n".join(lines) + "\n"


def weight_lines(program: Program, formula: Formula, blocks: Blocks) -> list[WeightLine]:
    """A soft formula's weights, strongest first. With `+`, those that are zero are left out."""
    if blocks.default != ABSENT and formula.stated is not None:
        return [WeightLine({}, formula.stated, formula.at)]
    is_vector = formula.scale and program.predicate(formula.scale.predicate).valued == "vector"
    rows = _rows(formula, blocks, program.require_weights().values)
    return [
        WeightLine(constants, tuple(weight.tolist()) if is_vector else float(weight[0]), formula.at)
        for constants, weight in sorted(rows, key=lambda row: -abs(row[1]).max())
        if weight.any() or not formula.plus
    ]


def weights_to_data(program: Program) -> list[dict[str, Any]]:
    """Learned weights as lists and dicts. For each formula: its keys and their blocks, the
    constants that training added to its types, and its predicates that were evidence."""
    weights = program.require_weights()
    data = []
    for formula, blocks in zip(program.formulas, weights.index.formulas, strict=True):
        if blocks.default != ABSENT:
            raise Error("only learned weights can be turned into data")
        kept = {
            key: block for key, block in _blocks(formula, blocks, weights.values) if block.any()
        }
        entry = {
            "dimension": blocks.dimension,
            "keys": list(map(list, kept)),
            "values": [block.ravel().tolist() for block in kept.values()],
            "constants": _undeclared_constants(program, formula),
        }
        if not program.closed_world:
            entry["closed"] = sorted(n for n in formula.predicates if program.predicates[n].closed)
        data.append(entry)
    return data


def with_weights(program: Program, data: Sequence[Mapping[str, Any]]) -> Program:
    """The program with the weights that `weights_to_data` gave for the same formulas."""
    index = FeatureIndex([])
    values = [np.zeros(0)]
    constants = dict(program.constants)
    closed = {name for name, predicate in program.predicates.items() if predicate.closed}
    try:
        for formula, entry in zip(program.formulas, data, strict=True):
            length = formula.width * entry["dimension"]
            starts = {tuple(key): index.allocate(length) for key in entry["keys"]}
            index.formulas.append(Blocks(starts, dimension=int(entry["dimension"])))
            values.append(np.array(entry["values"], float).reshape(len(entry["keys"]) * length))
            if not np.isfinite(values[-1]).all() or set(map(len, starts)) - {len(formula.keys)}:
                raise ValueError
            closed.update(entry.get("closed", ()))
            for name, more in entry.get("constants", {}).items():
                constants[name] = tuple(dict.fromkeys([*constants.get(name, ()), *map(str, more)]))
    except (AttributeError, KeyError, TypeError, ValueError):
        raise Error("the weights do not fit the formulas") from None
    return replace(
        program,
        weights=Weights(index, np.concatenate(values)),
        constants=constants,
        predicates=program.closing(closed),
        learned=True,
        closed_world=any("closed" not in entry for entry in data),  # as all of format 1 is
    )


def _declared_types(program: Program) -> Mapping[str, Sequence[str]]:
    """A learned program declares all its constants, since its lines of weights add none."""
    return program.constants if program.has_learned else program.domains


def _undeclared_constants(program: Program, formula: Formula) -> dict[str, list[str]]:
    found = {}
    for name in formula.types.values():
        declared = len(program.domains.get(name, ()))
        if others := program.constants.get(name, ())[declared:]:
            found[name] = list(others)
    return found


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
