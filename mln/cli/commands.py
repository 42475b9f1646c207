"""The `mln` command."""

import argparse
import logging
import math
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import mln
from mln.cli import reports

log = logging.getLogger("mln")


def main(argv: Sequence[str] | None = None) -> int:
    return mln.support.run_command(_parser(), argv, ["mln"])


def check(arguments: argparse.Namespace) -> None:
    program, evidence = _load(arguments)
    hard = sum(formula.hard for formula in program.formulas)
    counts = f"{len(program.predicates)} predicates, {len(program.formulas)} formulas, {hard} hard"
    _print([f"{arguments.program}: {counts}"])
    if arguments.evidence:
        query = (
            arguments.query
            or ",".join(mln.default_query(program, evidence))
            or ",".join(mln.default_query(program, evidence, training=True))
        )
        _print(reports.groundings(mln.ground(program, evidence, query)))


def infer(arguments: argparse.Namespace) -> None:
    if arguments.samples is not None and not arguments.marginals:
        raise mln.Error("--samples goes with --marginals")
    default_limit = mln.MARGINALS_SECONDS if arguments.marginals else None
    deadline = mln.Deadline(arguments.time_limit or default_limit)
    outputs = [path for path in (arguments.output, arguments.write_ilp) if path]
    if len({Path(path).resolve() for path in outputs}) < len(outputs):
        raise mln.Error(f"-o and --write-ilp both name {arguments.output}; give each its own file")
    program, evidence, query = deadline.wait_for(lambda _: _task(arguments, *outputs), "reading")
    if arguments.write_ilp:
        network = mln.ground(program, evidence, query, lazy=False, time_limit=deadline)
        mln.write_ilp(network, arguments.write_ilp, time_limit=deadline)
        evidence = network.evidence
    if arguments.marginals:
        found = mln.marginals(
            program,
            evidence,
            query,
            samples=arguments.samples,
            seed=arguments.seed,
            time_limit=deadline,
        )
        log.info("%s", reports.marginals_summary(found))
        report = partial(reports.marginals, found, as_json=arguments.json)
    else:
        with _stopping_on_interrupt(deadline):
            solution = mln.infer(
                program, evidence, query, solver=arguments.solver, time_limit=deadline
            )
        log.info("%s", reports.solution_summary(solution))
        report = partial(reports.solution, solution, as_json=arguments.json)
    text = deadline.wait_for(lambda _: report(), "listing the atoms", grace=math.inf)
    if arguments.output:
        mln.support.write_text(arguments.output, text)
    else:
        sys.stdout.write(text)


def learn(arguments: argparse.Namespace) -> None:
    program, paths = mln.load(arguments.program), arguments.train + arguments.dev
    mln.support.check_output(arguments.output, [*program.files, *paths])
    worlds = [mln.read_evidence(program, path) for path in paths]
    if arguments.split_weights:
        program = mln.split_weights(program, *worlds)
    learned = mln.learn(
        program,
        worlds[: len(arguments.train)],
        arguments.query,
        method=arguments.method,
        seed=arguments.seed,
        development=worlds[len(arguments.train) :],
        **{
            name: value
            for name in ("epochs", "rate", "max_step", "l2")
            if (value := getattr(arguments, name)) is not None
        },
    )
    if learned.idle:
        log.warning("%s", reports.idle(learned.idle))
    mln.support.write_text(arguments.output, mln.dumps(learned))


def cost(arguments: argparse.Namespace) -> None:
    program, evidence, query = _task(arguments)
    world = mln.read_evidence(program, arguments.world)
    score = mln.cost(program, evidence, world, query)
    sys.stdout.write(reports.score(score, as_json=arguments.json))


def explain(arguments: argparse.Namespace) -> None:
    if arguments.atom is None:  # `-e` takes every word after it, and so took the atom too
        if not arguments.evidence or "(" not in arguments.evidence[-1]:
            raise mln.Error("name the atom to explain, such as 'Smokes(Anna)'")
        arguments.atom = arguments.evidence.pop()
    deadline = mln.Deadline(arguments.time_limit)
    program, evidence, query = deadline.wait_for(lambda _: _task(arguments), "reading")
    network = mln.ground(program, evidence, query, time_limit=deadline)
    _print(reports.explanation(mln.explain(network, arguments.atom, time_limit=deadline)))


def _task(arguments: argparse.Namespace, *outputs: str) -> tuple[mln.Program, mln.Evidence, str]:
    """The program, the evidence and the query."""
    program, evidence = _load(arguments, *outputs)
    query: str = arguments.query or ",".join(mln.default_query(program, evidence))
    if query and not arguments.query:
        log.info("query: %s (choose another with -q)", query)
    return program, evidence, query


def _load(arguments: argparse.Namespace, *outputs: str) -> tuple[mln.Program, mln.Evidence]:
    program = mln.load(arguments.program)
    for output in outputs:
        mln.support.check_output(output, [*program.files, *arguments.evidence])
    evidence = mln.read_evidence(program, *arguments.evidence)
    if arguments.open is not None:
        evidence = mln.open_world(evidence, _names(arguments.open) or None)
    for name in _names(arguments.closed or ""):
        if name in _names(arguments.query or "") + _names(arguments.open or ""):
            raise mln.Error(f"{name} cannot be closed: -q or --open names it too")
        evidence.add(name, [])
        evidence.open.discard(name)
    if arguments.closed == "":
        program = replace(program, closed_world=True)
    return mln.split_weights(program, evidence) if arguments.split_weights else program, evidence


def _names(option: str) -> list[str]:
    return option.replace(",", " ").split()


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(mln.support.escape_controls(line, keep="\n"))


@contextmanager
def _stopping_on_interrupt(deadline: mln.Deadline) -> Iterator[None]:
    """The first Ctrl-C acts as the time limit, and the second ends the process."""

    def stop(_number: int, _frame: object) -> None:
        deadline.stop()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    previous = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


class _Names(argparse.Action):
    """An option that lists predicates adds to its list when it is given again."""

    def __call__(self, _parser: Any, namespace: Any, names: Any, _option: Any = None) -> None:
        earlier = getattr(namespace, self.dest)
        if earlier is not None and bool(earlier) != bool(names):
            raise argparse.ArgumentError(self, "give it with names, or without, but not both ways")
        setattr(namespace, self.dest, f"{earlier},{names}" if earlier else names)


def _seconds(text: str) -> float:
    if not float(text) > 0:
        raise argparse.ArgumentTypeError("give a number of seconds above zero")
    return float(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mln", description=mln.__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    helps = {
        check: "check a program, and with evidence count its groundings",
        infer: "find the most probable world, or each atom's probability",
        learn: "learn a program's weights",
        cost: "score a world",
        explain: "say why an atom has its value",
    }
    for run, summary in helps.items():
        command = commands.add_parser(run.__name__, help=summary, description=summary)
        command.set_defaults(run=run)
        add = command.add_argument
        add("program", metavar="PROGRAM", help="a formula file")
        add("-q", "--query", action=_Names, metavar="PRED,...", help="the hidden predicates")
        add(
            "--split-weights",
            action="store_true",
            help="divide each weight among its clauses, as Alchemy does",
        )
        if run is learn:
            add(
                "-t",
                "--train",
                required=True,
                nargs="+",
                action="extend",
                metavar="WORLD",
                help="a .db file for each world",
            )
            add(
                "--dev",
                nargs="+",
                action="extend",
                default=[],
                metavar="WORLD",
                help="worlds to report accuracy on",
            )
            add("-o", "--output", required=True, metavar="LEARNED.mln")
            add("--method", choices=mln.METHODS, default="perceptron")
            add("--epochs", type=int, help="default: 10, or enough for 100 steps")
            add(
                "--rate",
                type=float,
                help="the perceptron's step, and the cap on MIRA's (default: 0.1)",
            )
            add(
                "--max-step",
                type=float,
                help="the most by which the perceptron moves a weight at once (default: 2)",
            )
            add("--l2", type=float, help="pseudo-likelihood's penalty (default: 0.25)")
        else:
            add(
                "-e",
                "--evidence",
                nargs="+",
                action="extend",
                default=[],
                metavar="EVIDENCE",
                help=".db files",
            )
            add(
                "--open",
                action=_Names,
                nargs="?",
                const="",
                metavar="PRED,...",
                help="leave unlisted atoms unknown (default: in predicates with no evidence)",
            )
            add(
                "--closed",
                action=_Names,
                nargs="?",
                const="",
                metavar="PRED,...",
                help="make unlisted atoms false, even with no evidence (default: in all)",
            )
        if run in (infer, learn):
            add("--seed", type=int, default=0)
        if run in (infer, explain):
            add(
                "--time-limit",
                type=_seconds,
                metavar="SECONDS",
                help="give the best answer found by then (default: none, or 120 for marginals)",
            )
        if run in (infer, cost):
            add("--json", action="store_true")
        if run is infer:
            add(
                "--solver",
                default="auto",
                metavar="NAME",
                help="auto, highs, cbc, or another of PuLP's",
            )
            add("--marginals", action="store_true", help="give probabilities")
            add("--samples", type=int, help="the fewest to take, where marginals are sampled")
            add(
                "--write-ilp", metavar="FILE", help="also write the integer program, as .lp or .mps"
            )
            add("-o", "--output", metavar="FILE")
        if run is cost:
            add("--world", required=True, metavar="FILE", help="the true query atoms")
        if run is explain:
            add("atom", metavar="ATOM", help="such as 'Smokes(Anna)'").required = False
    return parser
