"""One step of counting, in compiled code: make a literal true, and see what problem is left.

What is left falls into parts that share no input. Each part gets a signature, the sum of a hash
for each of its inputs and for each cost that is still open. A gate's hash depends only on what it
still needs of its undecided literals, and a gate with one such literal has that literal's. So
after `A(1)` and after `A(2)`, what remains of `A(x) ^ B(y)` is the same: a cost on each `B(y)`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mln.probability.boolean import Boolean
from mln.solving.moves import compiled, inlined, readers_of
from mln.support.arrays import Ints, offsets

Hashes = NDArray[np.uint64]

CONTRADICTION = -1
_OPEN = -1
_SIGNATURE, _CHOICE, _SIZE, _END = range(4)  # the columns of `Board.parts`
_NEGATION = np.uint64(0x5851F42D4C957F2D)
_REQUIRED = np.uint64(0x2545F4914F6CDD1D)  # stands for the infinite cost of the other value


class Board(NamedTuple):
    """The circuit, the values chosen so far, and room for the parts. By node, or as noted."""

    need: Ints  # 0 for an input
    starts: Ints
    literals: Ints  # gate after gate
    reader_starts: Ints
    readers: Ints  # node after node: its gates, as literals that are negated where it is
    rank: Ints  # of a part's inputs, the lowest is chosen next
    keys: Hashes
    tags: Hashes  # by literal: the same for equal costs, and 0 for none

    truth: Ints  # 0, 1 or _OPEN
    counts: Ints  # by literal: for a gate, how many of its literals hold, and how many fail
    trail: Ints  # the literals made true, in order
    height: Ints  # one number: the length of the trail

    matters: Ints
    leader: Ints  # a forest, with a tree for each part
    shapes: Hashes
    part_of: Ints
    members: Ints  # part after part: its nodes, in order
    parts: Ints  # by part: its signature, the input to choose, its number of nodes, and their end


def board_of(problem: Boolean) -> Board:
    circuit = problem.circuit
    count = circuit.nodes
    reader_starts, readers = readers_of(circuit)
    none = np.zeros(circuit.inputs, np.int64)  # an input needs nothing, and has no literals
    random = np.random.default_rng(0)
    _, kind_of_cost = np.unique(problem.costs, return_inverse=True)
    tags = random.integers(2**64, size=2 * count, dtype=np.uint64)[kind_of_cost] | np.uint64(1)
    tags[problem.costs == 0] = 0
    return Board(
        need=np.concatenate([none, circuit.need]),
        starts=offsets(np.concatenate([none, circuit.widths])),
        literals=circuit.literals,
        reader_starts=reader_starts,
        readers=readers,
        rank=_ranks(np.diff(reader_starts)[: circuit.inputs]),
        keys=random.integers(2**64, size=count, dtype=np.uint64),
        tags=tags,
        truth=np.full(count, _OPEN),
        counts=np.zeros(2 * count, np.int64),
        trail=np.zeros(count, np.int64),
        height=np.zeros(1, np.int64),
        matters=np.zeros(count, np.int64),
        leader=np.zeros(count, np.int64),
        shapes=np.zeros(count, np.uint64),
        part_of=np.zeros(count, np.int64),
        members=np.zeros(count, np.int64),
        parts=np.zeros((circuit.inputs, 4), np.int64),
    )


def _ranks(degrees: Ints) -> Ints:
    """Hubs come first. The others keep their order, which takes a relation row by row, and so
    leaves few different problems."""
    times_fewer = degrees.max() / np.maximum(degrees, 1)
    tier = np.log(np.maximum(times_fewer, 1)) // np.log(3)
    return tier.argsort(kind="stable").argsort()


@compiled
def step(board: Board, height: int, literals: Ints, nodes: Ints) -> tuple[int, int]:
    """Go back to this height of the trail, make the literals true, and split what is left of the
    nodes. Returns the number of parts or CONTRADICTION, and a measure of the work."""
    while board.height[0] > height:
        board.height[0] -= 1
        _record(board, board.trail[board.height[0]], -1)
    for literal in literals:
        if not _make_true(board, literal):
            return CONTRADICTION, 0
    if not _propagate(board, height):
        return CONTRADICTION, 0
    work = _connect(board, nodes)
    return _gather(board, nodes), work


@inlined
def _record(board: Board, literal: int, change: int) -> None:
    """Make a literal true if `change` is 1, and take that back if it is -1."""
    node = literal >> 1
    negated = literal & 1
    board.truth[node] = 1 - negated if change > 0 else _OPEN
    for i in range(board.reader_starts[node], board.reader_starts[node + 1]):
        board.counts[board.readers[i] ^ negated] += change


@inlined
def _make_true(board: Board, literal: int) -> bool:
    """False if it is already false."""
    if board.truth[literal >> 1] != _OPEN:
        return bool(board.truth[literal >> 1] != literal & 1)
    board.trail[board.height[0]] = literal
    board.height[0] += 1
    _record(board, literal, 1)
    return True


@inlined
def _propagate(board: Board, done: int) -> bool:
    """Draw all that follows from the trail past `done`. False if that is a contradiction."""
    while done < board.height[0]:
        node = board.trail[done] >> 1
        done += 1
        if board.need[node] and not _settle(board, node):
            return False
        for i in range(board.reader_starts[node], board.reader_starts[node + 1]):
            if not _settle(board, board.readers[i] >> 1):
                return False
    return True


@inlined
def _margins(board: Board, gate: int) -> tuple[int, int]:
    """How many more of its literals must hold to make a gate true, and fail to make it false."""
    may_fail = board.starts[gate + 1] - board.starts[gate] - board.need[gate]
    return board.need[gate] - board.counts[2 * gate], may_fail + 1 - board.counts[2 * gate + 1]


@inlined
def _settle(board: Board, gate: int) -> bool:
    """Give a gate the value that its literals force, or them the values that it forces."""
    to_true, to_false = _margins(board, gate)
    if to_true <= 0 or to_false <= 0:
        return _make_true(board, 2 * gate + (to_true > 0))
    truth = board.truth[gate]
    if (truth == 1 and to_false == 1) or (truth == 0 and to_true == 1):
        for i in range(board.starts[gate], board.starts[gate + 1]):
            if board.truth[board.literals[i] >> 1] == _OPEN:
                _make_true(board, board.literals[i] ^ (1 - truth))
    return True


@inlined
def _connect(board: Board, nodes: Ints) -> int:
    """Mark the nodes that still matter, and join each such gate to its undecided literals."""
    for node in nodes:
        board.leader[node] = node
        board.part_of[node] = -1
        if board.need[node]:
            has_cost = board.tags[2 * node] | board.tags[2 * node + 1] != 0
            is_required = board.truth[node] != _OPEN
            board.matters[node] = (has_cost or is_required) and min(_margins(board, node)) > 0
        else:
            board.matters[node] = board.truth[node] == _OPEN
    work = len(nodes)
    for place in range(len(nodes) - 1, -1, -1):
        gate = nodes[place]
        if board.matters[gate]:
            work += board.starts[gate + 1] - board.starts[gate]
            for i in range(board.starts[gate], board.starts[gate + 1]):
                child = board.literals[i] >> 1
                if board.truth[child] == _OPEN:
                    board.matters[child] = True
                    _join(board, gate, child)
    return work


@inlined
def _join(board: Board, node: int, other: int) -> None:
    roots = _root(board, node), _root(board, other)
    board.leader[max(roots)] = min(roots)


@inlined
def _root(board: Board, node: int) -> int:
    while board.leader[node] != node:
        board.leader[node] = board.leader[board.leader[node]]
        node = board.leader[node]
    return node


@inlined
def _gather(board: Board, nodes: Ints) -> int:
    """Fill in `parts` and `members`. A part's root is its first node, which is an input."""
    parts = board.parts
    count = 0
    for node in nodes:
        if not board.matters[node]:
            continue
        root = _root(board, node)
        if root == node:
            board.part_of[node] = count
            parts[count, _SIGNATURE] = 0
            parts[count, _CHOICE] = node
            parts[count, _SIZE] = 0
            count += 1
        part = board.part_of[root]
        board.part_of[node] = part
        parts[part, _SIGNATURE] += np.int64(_signature(board, node))
        parts[part, _SIZE] += 1
        if not board.need[node] and board.rank[node] < board.rank[parts[part, _CHOICE]]:
            parts[part, _CHOICE] = node

    # Each part's end begins at its start, and moves on as the members are listed.
    start = 0
    for part in range(count):
        parts[part, _END] = start
        start += parts[part, _SIZE]
    for node in nodes:
        if board.matters[node]:
            part = board.part_of[node]
            board.members[parts[part, _END]] = node
            parts[part, _END] += 1
    return count


@inlined
def _signature(board: Board, node: int) -> np.uint64:
    """What a node adds to its part's signature."""
    shape = _shape(board, node) if board.need[node] else board.keys[node]
    board.shapes[node] = shape
    if_true = _mix(shape)
    if_false = _mix(shape ^ _NEGATION)
    if board.truth[node] != _OPEN:
        return (if_true if board.truth[node] else if_false) * _REQUIRED
    costs = if_true * board.tags[2 * node] + if_false * board.tags[2 * node + 1]
    return costs if board.need[node] else costs + shape


@inlined
def _shape(board: Board, gate: int) -> np.uint64:
    """A hash of what a gate still needs of its undecided literals."""
    to_true, to_false = _margins(board, gate)
    total = np.uint64(0)
    last = np.uint64(0)
    for i in range(board.starts[gate], board.starts[gate + 1]):
        child = board.literals[i] >> 1
        negated = board.literals[i] & 1
        if board.truth[child] == _OPEN:
            last = board.shapes[child] ^ (_NEGATION * np.uint64(negated))
            total += _mix(last)
    return last if to_true == to_false == 1 else _mix(total + np.uint64(to_true))


@inlined
def _mix(number: np.uint64) -> np.uint64:
    """The last step of SplitMix64, after which sums of hashes cancel only by chance."""
    number = (number ^ (number >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    number = (number ^ (number >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return number ^ (number >> np.uint64(31))
