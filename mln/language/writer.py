"""A program with its weights, as a formula file for people or as plain data for JSON."""

import itertools
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mln.language import stored
from mln.language.listing import Listing, Weight, around_gaps
from mln.language.program import Formula, Program
from mln.language.spelling import spell
from mln.language.weights import (
    ABSENT,
    Blocks,
    CodedStarts,
    FeatureIndex,
    Key,
    KeyColumn,
    Weights,
    key_columns,
)
from mln.support.arrays import Floats, Ints
from mln.support.errors import Error


def dumps(program: Program) -> str:
    """The program as one file that means the same: a line for each weight, strongest first."""
    index = program.require_weights().index
    written = []  # the formulas that are more than a comment
    sections = []
    for formula, blocks in zip(program.formulas, index.formulas, strict=True):
        if formula.hard:
            written.append(formula)
            sections += ["", str(formula)]
            continue
        listing = weight_lines(program, formula, blocks)
        if listing:
            written.append(formula)
        sections.append("")
        if listing.constants or not listing:
            sections.append(f"// {formula}")
        sections += _spelt(formula, listing)

    header = stored.Header(stored.FORMAT, program.closed_world)
    types = [
        f"{name} = {{{', '.join(map(spell, constants))}}}"
        for name, constants in _declared_types(program, written).items()
    ]
    predicates = map(str, program.predicates.values())
    return "\n".join([str(header), *types, *predicates, *sections]) + "\n"


def weight_lines(program: Program, formula: Formula, blocks: Blocks) -> Listing:
    """A soft formula's weights, strongest first. With `+`, those that are zero are left out."""
    if blocks.default != ABSENT and formula.stated is not None:
        return Listing({}, [formula.stated], formula.at.file, [formula.at.line])
    table = _table(formula, blocks, program.require_weights().values)
    rows = table.reshape(len(table) * formula.width, blocks.dimension)
    strengths = abs(rows).max(axis=1, initial=0)
    order = np.argsort(-strengths, kind="stable")
    if formula.plus:
        order = order[strengths[order] > 0]

    key_of, labels_of = np.divmod(order, formula.width)
    constants = {
        **_columns(formula.keys, list(blocks.starts), key_of),
        **_columns(formula.labels, list(formula.label_combinations()), labels_of),
    }
    is_vector = formula.scale and program.predicate(formula.scale.predicate).valued == "vector"
    weights = list(map(tuple, rows[order].tolist())) if is_vector else rows[order].ravel().tolist()
    return Listing(constants, weights, formula.at.file, [formula.at.line] * len(order))


def weights_to_data(program: Program, *, coded: bool = False) -> list[dict[str, Any]]:
    """Learned weights as lists and dicts. For each formula: its keys and their blocks, the
    constants that training added to its types, and its predicates that were evidence.

    With `coded`, the keys are columns of numbers, which are several times quicker to read back.
    """
    weights = program.require_weights()
    data = []
    for formula, blocks in zip(program.formulas, weights.index.formulas, strict=True):
        if blocks.default != ABSENT:
            raise Error("only learned weights can be turned into data")
        table = _table(formula, blocks, weights.values)
        kept = np.count_nonzero(table, axis=1) > 0
        entry = {
            "dimension": blocks.dimension,
            "keys": list(map(list, itertools.compress(blocks.starts, kept))),
            "values": table[kept].tolist(),
            "constants": _undeclared_constants(program, formula),
        }
        if coded and formula.keys and kept.any():
            columns = key_columns(itertools.compress(blocks.starts, kept))
            entry["keys"] = {
                "names": [column.names for column in columns],
                "codes": [column.codes.tolist() for column in columns],
            }
            entry["values"] = table[kept].ravel().tolist()
        if not program.closed_world:
            closed = (name for name in formula.predicates if program.predicates[name].closed)
            entry["closed"] = sorted(closed)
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
            values.append(_add_blocks(index, formula, entry))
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


def _add_blocks(index: FeatureIndex, formula: Formula, entry: Mapping[str, Any]) -> Floats:
    """Give one formula's keys their places in the index, and return their weights."""
    length = formula.width * entry["dimension"]
    values = np.array(entry["values"], float).ravel()
    starts = _starts(formula, entry["keys"], index.allocate(len(values)), length)
    if not np.isfinite(values).all() or len(values) != len(starts) * length:
        raise ValueError
    index.formulas.append(Blocks(starts, dimension=int(entry["dimension"])))
    return values


def _starts(formula: Formula, keys: Any, first: int, length: int) -> MutableMapping[Key, int]:
    """From either form of the keys that `weights_to_data` gives."""
    if not isinstance(keys, Mapping):
        if set(map(len, keys)) - {len(formula.keys)}:
            raise ValueError
        return dict(zip(map(tuple, keys), itertools.count(first, length), strict=False))
    codes = np.array(keys["codes"], np.int64)
    _, count = codes.shape
    columns = [KeyColumn(*column) for column in zip(keys["names"], codes, strict=True)]
    are_places = all(0 <= own.min() <= own.max() < len(names) for names, own in columns)
    if len(columns) != len(formula.keys) or not are_places:
        raise ValueError
    return CodedStarts(columns, first + length * np.arange(count))


def _declared_types(program: Program, written: Sequence[Formula]) -> Mapping[str, Sequence[str]]:
    """Lines of weights add no constants, so a learned program must declare those it would lose.

    Its labels are all declared. Any other type stays as it was if it can, since a declaration
    fixes the length of an array's axis.
    """
    if not program.has_learned:
        return program.domains
    kept = {name: set(program.domains.get(name, ())) for name in program.constants}
    for formula in written:
        for predicate, position, constant in formula.constants:
            kept[program.predicates[predicate].types[position]].add(constant)
    labels = {p.label_type for p in program.predicates.values() if p.label is not None}
    declared = dict(program.domains)
    for name, constants in program.constants.items():
        if name in labels or not kept[name].issuperset(constants):
            declared[name] = constants
    return declared


def _undeclared_constants(program: Program, formula: Formula) -> dict[str, list[str]]:
    found = {}
    for name in formula.types.values():
        declared = len(program.domains.get(name, ()))
        if others := program.constants.get(name, ())[declared:]:
            found[name] = list(others)
    return found


def _table(formula: Formula, blocks: Blocks, values: Floats) -> Floats:
    """A row for each key, with the weights of its block."""
    starts = np.fromiter(blocks.starts.values(), np.int64)
    return values[starts[:, None] + np.arange(formula.width * blocks.dimension)]


def _columns(names: Sequence[str], rows: Sequence[Key], chosen: Ints) -> dict[str, list[str]]:
    """The chosen rows of constants, as a column for each variable."""
    picked = [rows[number] for number in chosen.tolist()]
    return {name: [row[position] for row in picked] for position, name in enumerate(names)}


def _spelt(formula: Formula, listing: Listing) -> Iterator[str]:
    """Each line: its weight, and the formula with its constants in place of the `+` variables."""
    pieces, gaps = around_gaps(formula.body, formula.scale, list(listing.constants))
    template = "%s " + "%s".join(piece.replace("%", "%%") for piece in pieces)
    columns = [map(spell, listing.constants[name]) for name in gaps]
    for row in zip(map(_number, listing.weights), *columns, strict=True):
        yield template % row


def _number(weight: Weight) -> str:
    if isinstance(weight, tuple):
        return f"[{', '.join(map(_number, weight))}]"
    return repr(float(weight) + 0.0)  # the sum turns -0.0 into 0.0
