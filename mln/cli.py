"""The `mln` command."""

import argparse
import logging
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import mln
from mln import reports

log = logging.getLogger("mln")


def main(argv: Sequence[str] | None = None) -> int:
    return mln.run_command(_parser(), argv, ["mln"])


def check(arguments: argparse.Namespace) -> None:
    program, evidence = _load(arguments)
    hard = sum(formula.hard for formula in program.formulas)
    print(
        f"{arguments.program}: {len(program.predicates)} predicates, "
        f"{len(program.formulas)} formulas, {hard} hard"
    )
    if arguments.evidence:
        query = (
            arguments.query
            or mln.default_query(program, evidence)
            or mln.default_query(program, evidence, training=True)
        )
        print(*reports.groundings(mln.ground(program, evidence, query)), sep="\n")


def infer(arguments: argparse.Namespace) -> None:
    deadline = mln.Deadline(arguments.time_limit)
    program, evidence = _load(arguments, arguments.output, arguments.write_ilp)
    query = _query(arguments, program, evidence)
    if arguments.write_ilp:
        mln.write_ilp(
            mln.ground(program, evidence, query, lazy=False, time_limit=deadline),
            arguments.write_ilp,
        )
    with _stopping_on_interrupt(deadline):
        if arguments.marginals:
            found = mln.marginals(
                program,
                evidence,
                query,
                samples=arguments.samples,
                seed=arguments.seed,
                time_limit=deadline,
            )
            sampled = f"MC-SAT for {found.sampled:,} variables, from {found.samples:,} samples"
            log.info("marginals: %s", sampled if found.samples else "exact")
            text = reports.marginals(found, as_json=arguments.json)
        else:
            solution = mln.infer(
                program, evidence, query, solver=arguments.solver, time_limit=deadline
            )
            log.info("%s: cost %.10g, bound %.10g", solution.status, solution.cost, solution.bound)
            text = reports.solution(solution, as_json=arguments.json)
    if arguments.output:
        mln.write_text(arguments.output, text)
    else:
        sys.stdout.write(text)


def learn(arguments: argparse.Namespace) -> None:
    program, paths = mln.load(arguments.program), arguments.train + arguments.dev
    mln.check_output(arguments.output, [*_sources(arguments, program), *paths])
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
            for name in ("epochs", "rate", "l2")
            if (value := getattr(arguments, name)) is not None
        },
    )
    mln.write_text(arguments.output, mln.dumps(learned))


def cost(arguments: argparse.Namespace) -> None:
    program, evidence = _load(arguments)
    world = mln.read_evidence(program, arguments.world)
    score = mln.cost(program, evidence, world, _query(arguments, program, evidence))
    sys.stdout.write(reports.score(score, as_json=arguments.json))


def explain(arguments: argparse.Namespace) -> None:
    if arguments.atom is None:  # `-e` takes every word after it, and so took the atom too
        if not arguments.evidence or "(" not in arguments.evidence[-1]:
            raise mln.Error("name the atom to explain, such as 'Smokes(Anna)'")
        arguments.atom = arguments.evidence.pop()
    deadline = mln.Deadline(arguments.time_limit)
    program, evidence = _load(arguments)
    network = mln.ground(
        program, evidence, _query(arguments, program, evidence), time_limit=deadline
    )
    print(*reports.explanation(mln.explain(network, arguments.atom, time_limit=deadline)), sep="\n")


def _load(arguments: argparse.Namespace, *outputs: str | None) -> tuple[mln.Program, mln.Evidence]:
    program = mln.load(arguments.program)
    for output in filter(None, outputs):
        mln.check_output(output, [*_sources(arguments, program), *arguments.evidence])
    evidence = mln.read_evidence(program, *arguments.evidence)
    if arguments.open is not None:
        evidence = mln.open_world(evidence, arguments.open.split(",") if arguments.open else None)
    return mln.split_weights(program, evidence) if arguments.split_weights else program, evidence


def _sources(arguments: argparse.Namespace, program: mln.Program) -> list[Path]:
    return [Path(arguments.program).parent / name for name in program.sources]


def _query(arguments: argparse.Namespace, program: mln.Program, evidence: mln.Evidence) -> str:
    query: str = arguments.query or ",".join(mln.default_query(program, evidence))
    if query and not arguments.query:
        log.info("query: %s (choose another with -q)", query)
    return query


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
        add("-q", "--query", metavar="PRED,...", help="the hidden predicates")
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
                nargs="?",
                const="",
                metavar="PRED,...",
                help="leave unlisted atoms unknown (default: in predicates with no evidence)",
            )
        if run in (infer, learn):
            add("--seed", type=int, default=0)
        if run in (infer, explain):
            add(
                "--time-limit",
                type=_seconds,
                metavar="SECONDS",
                help="give the best answer found by then",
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
            add("--samples", type=int, help="for MC-SAT (default: 500 to 20,000, by size)")
            add(
                "--write-ilp", metavar="FILE", help="also write the integer program, as .lp or .mps"
            )
            add("-o", "--output", metavar="FILE")
        if run is cost:
            add("--world", required=True, metavar="FILE", help="the true query atoms")
        if run is explain:
            add("atom", metavar="ATOM", help="such as 'Smokes(Anna)'").required = False
    return parser
