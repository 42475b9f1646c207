"""Markov logic: weighted first-order formulas, their most probable world, and their weights."""

from mln.alchemy import open_world, split_weights
from mln.deadline import Deadline
from mln.errors import Error, Location, NoAnswerError, TooLargeError, UnsatisfiableError, nearest
from mln.evidence import Evidence
from mln.explaining.conflict import ConflictError, Culprit
from mln.explaining.reasons import Explanation, Reason, explain, local_reasons
from mln.export import write_ilp
from mln.files import PathLike, check_output, read_text, replacing, write_text
from mln.grounding.grounder import ground
from mln.grounding.query import default_query
from mln.inference import infer, solve
from mln.language.database import parse_evidence, read_evidence
from mln.language.loader import load, parse
from mln.language.logic import GroundAtom
from mln.language.program import Formula, Predicate, Program
from mln.language.writer import dumps, weights_to_data, with_weights
from mln.learning.training import METHODS, Method, learn
from mln.network import Network
from mln.probability.marginals import Marginals, marginals
from mln.scoring import Score, cost
from mln.terminal import run_command
from mln.world import (
    AtomLike,
    Constraint,
    LazyConstraints,
    Solution,
    World,
    at_least,
    at_most,
    forbid,
)

__all__ = [
    "METHODS",
    "AtomLike",
    "ConflictError",
    "Constraint",
    "Culprit",
    "Deadline",
    "Error",
    "Evidence",
    "Explanation",
    "Formula",
    "GroundAtom",
    "LazyConstraints",
    "Location",
    "Marginals",
    "Method",
    "Network",
    "NoAnswerError",
    "PathLike",
    "Predicate",
    "Program",
    "Reason",
    "Score",
    "Solution",
    "TooLargeError",
    "UnsatisfiableError",
    "World",
    "at_least",
    "at_most",
    "check_output",
    "cost",
    "default_query",
    "dumps",
    "explain",
    "forbid",
    "ground",
    "infer",
    "learn",
    "load",
    "local_reasons",
    "marginals",
    "nearest",
    "open_world",
    "parse",
    "parse_evidence",
    "read_evidence",
    "read_text",
    "replacing",
    "run_command",
    "solve",
    "split_weights",
    "weights_to_data",
    "with_weights",
    "write_ilp",
    "write_text",
]
