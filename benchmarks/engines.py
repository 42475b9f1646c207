"""The standard Markov logic benchmarks, from files to answer, and beside two exact peers."""

import argparse
import json
import math
import multiprocessing
import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import harness
import peers

import mln
from mln.solving.presolve import prune

QUERIES = {
    "smokers": "Smokes,Cancer",
    "rc": "category",
    "ie": "InField,SameBib",
    "er": "SameBib,SameAuthor,SameTitle,SameVenue",
    "lp": "advisedBy",
}
SMOKERS = """
Friends(person, person)
Smokes(person)
Cancer(person)
1.5 Smokes(x) => Cancer(x)
0.55 Friends(x, y) => (Smokes(x) <=> Smokes(y))
-0.7 Smokes(x)
-0.5 Cancer(x)
"""


def infer(program: Path, evidence: Path, query: str, *options: object) -> tuple[float, float, dict]:
    seconds, peak, output = harness.process(
        "-m", "mln", "infer", program, "-e", evidence, "-q", query, "--json", *options
    )
    return seconds, peak, json.loads(output)


def end_to_end(folder: Path, evidence_file: str, *options: object) -> tuple:
    query, program = QUERIES[folder.name], mln.load(folder / "program.mln")
    seconds, peak, answer = infer(folder / "program.mln", folder / evidence_file, query, *options)
    evidence = mln.read_evidence(program, folder / evidence_file)
    ours = mln.cost(
        program, evidence, mln.parse_evidence(program, "\n".join(answer["atoms"])), query
    )
    known = "-"
    if evidence_file == "evidence.db":
        known = mln.cost(
            program, evidence, mln.read_evidence(program, folder / "best.db"), query
        ).cost
    name = " ".join([folder.name, *[evidence_file] * (known == "-"), *map(str, options)])
    return (
        name,
        seconds,
        round(peak),
        answer["status"],
        ours.cost,
        float(answer["bound"]),
        known,
        ours.hard_violations,
    )


def solve_with(name: str, folder: Path, limit: int) -> tuple[float, float | None]:
    """Seconds from ground network to proof, and the cost. Ours includes the joins for cuts."""
    program = mln.load(folder / "program.mln")
    evidence = mln.read_evidence(program, folder / "evidence.db")
    network = mln.ground(
        program, evidence, QUERIES[folder.name], lazy=None if name == "ours" else False
    )
    if name == "ours":
        seconds, solution = harness.timed(lambda: mln.solve(network), 3)
        return seconds, solution.cost
    problem = prune(network.problem(program.weights.values))
    seconds, values = {"toulbar2": peers.toulbar2_clauses, "plain ILP": peers.plain_ilp}[name](
        problem, limit
    )
    return seconds, None if values is None else problem.cost(values)


def side_by_side(folder: Path, limit: int) -> tuple:
    results = []
    for name in ("ours", "toulbar2", "plain ILP"):
        with ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn")
        ) as pool:  # toulbar2 keeps global state
            results.append(pool.submit(solve_with, name, folder, limit).result())
    (ours, optimum), *others = results
    same = all(cost is None or math.isclose(cost, optimum, rel_tol=1e-7) for _, cost in others)
    times = (f"over {limit}" if cost is None else seconds for seconds, cost in others)
    return folder.name, ours, *times, min(seconds for seconds, _ in others) / ours, same


def smokers(folder: Path, people: int) -> tuple[float, float, str]:
    """Five friends each, and one in five is known to smoke."""
    chance, program, evidence = random.Random(0), folder / "smokers.mln", folder / "smokers.db"
    lines = [
        f"Friends(P{person}, P{friend})"
        for person in range(people)
        for friend in chance.sample(range(people), 5)
    ]
    lines += [f"Smokes(P{person})" for person in chance.sample(range(people), people // 5)]
    program.write_text(SMOKERS)
    evidence.write_text("\n".join(lines))
    seconds, peak, answer = infer(program, evidence, QUERIES["smokers"])
    return seconds, peak, answer["status"]


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    data, exact = arguments.data, ("smokers", "rc", "ie", "er")
    rows = [end_to_end(data / name, "evidence.db") for name in exact]
    rows.append(end_to_end(data / "er", "evidence-large.db"))
    rows.append(end_to_end(data / "lp", "evidence.db", "--time-limit", 10))
    report.table(
        "From files to answer",
        ("", "seconds", "MB", "status", "cost", "bound", "best.db", "hard broken"),
        rows,
    )
    rows = [side_by_side(data / name, arguments.limit) for name in exact]
    report.table(
        "Solving, in seconds",
        ("", "ours", "toulbar2", "plain ILP", "better peer / ours", "same optimum"),
        rows,
    )
    with tempfile.TemporaryDirectory() as folder:
        runs = {people: smokers(Path(folder), people) for people in (1_000, 10_000, 100_000)}
    rows = [
        (
            f"{people:,}",
            seconds,
            round(peak),
            status,
            *(
                (seconds / runs[people // 10][0], peak / runs[people // 10][1])
                if people // 10 in runs
                else "--"
            ),
        )
        for people, (seconds, peak, status) in runs.items()
    ]
    report.table(
        "Smokers at scale",
        ("people", "seconds", "MB", "status", "time ratio", "memory ratio"),
        rows,
    )


if __name__ == "__main__":
    harness.main(
        run,
        __doc__,
        lambda parser: parser.add_argument(
            "--limit", type=int, default=60, help="seconds for each peer"
        ),
    )
