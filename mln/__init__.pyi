from .alchemy import open_world, split_weights
from .deadline import Deadline
from .errors import (
    Error,
    Location,
    NoAnswerError,
    TooLargeError,
    UnsatisfiableError,
    escape_controls,
    nearest,
)
from .evidence import Evidence
from .explaining.conflict import ConflictError, Culprit
from .explaining.reasons import Explanation, Reason, explain, local_reasons
from .export import write_ilp
from .files import PathLike, check_output, names_folder, read_text, replacing, write_text
from .grounding.grounder import ground
from .grounding.query import default_query
from .inference import infer, solve
from .language.database import parse_evidence, read_evidence
from .language.loader import load, parse
from .language.logic import GroundAtom
from .language.program import Formula, Predicate, Program
from .language.writer import dumps, weights_to_data, with_weights
from .learning.training import METHODS, Method, learn
from .network import Network
from .probability.marginals import MARGINALS_SECONDS, Marginals, marginals
from .process import run_process
from .scoring import Score, cost
from .terminal import run_command
from .world import (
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
    "MARGINALS_SECONDS",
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
    "escape_controls",
    "explain",
    "forbid",
    "ground",
    "infer",
    "learn",
    "load",
    "local_reasons",
    "marginals",
    "names_folder",
    "nearest",
    "open_world",
    "parse",
    "parse_evidence",
    "read_evidence",
    "read_text",
    "replacing",
    "run_command",
    "run_process",
    "solve",
    "split_weights",
    "weights_to_data",
    "with_weights",
    "write_ilp",
    "write_text",
]
