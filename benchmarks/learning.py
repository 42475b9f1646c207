"""Weight learning on Alchemy's voting and UW-CSE sets, scored on what the learner did not see."""

import argparse
import re
import statistics
from pathlib import Path

import harness
from sklearn.metrics import average_precision_score

import mln

AREAS = ("ai", "graphics", "language", "systems", "theory")
FOLDS = 5


def world(program: mln.Program, lines: list[str], hide: str = "") -> mln.Evidence:
    """The evidence in these lines, but for the atoms of the predicate to hide."""
    kept = [line for line in lines if line.lstrip("!").partition("(")[0] != hide]
    return mln.parse_evidence(program, "\n".join(kept))


def fold_of(line: str) -> int:
    """By the number of the representative that the line is about."""
    return int(re.findall(r"\d+", line)[0]) % FOLDS


def voting(folder: Path, method: mln.Method) -> float:
    """Cross-validated accuracy over the representatives of the training world."""
    program = mln.load(folder / "voting.mln")
    lines = mln.support.read_text(folder / "voting-train.db").split()
    outcomes = []
    for fold in range(FOLDS):
        seen = [line for line in lines if fold_of(line) != fold]
        unseen = [line for line in lines if fold_of(line) == fold]
        learned = mln.learn(program, [world(program, seen)], "Democrat", method=method)
        solution = mln.infer(learned, world(program, unseen, hide="Democrat"), "Democrat")
        for line in unseen:
            if "Democrat(" in line:
                is_democrat = not line.startswith("!")
                outcomes.append((line.lstrip("!") in solution) == is_democrat)
    return statistics.fmean(outcomes)


def uwcse(folder: Path, area: str, method: mln.Method, seed: int) -> float:
    """The area under the precision-recall curve of the marginals, with default options."""
    program = mln.load(folder / "uw.mln")
    lines = {name: mln.support.read_text(folder / f"{name}.db").splitlines() for name in AREAS}
    worlds = [world(program, lines[name]) for name in AREAS if name != area]
    learned = mln.learn(program, worlds, "advisedBy", method=method, seed=seed)
    found = mln.marginals(learned, world(program, lines[area], hide="advisedBy"), "advisedBy")
    true = {line.replace(" ", "") for line in lines[area]}
    gold = [str(atom) in true for atom in found.probabilities]
    return float(average_precision_score(gold, list(found.probabilities.values())))


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    folder = arguments.data / "learning"
    accuracies = [(method, voting(folder / "voting", method)) for method in mln.METHODS]
    report.table("voting", ("", "held-out accuracy"), accuracies)

    runs = [("pseudo-likelihood", 0), *(("perceptron", seed) for seed in range(arguments.seeds))]
    rows = []
    for method, seed in runs:
        areas = [uwcse(folder / "uwcse", area, method, seed) for area in AREAS]
        rows.append((method, seed, *areas, statistics.mean(areas)))
    report.table("UW-CSE, with each area left out", ("", "seed", *AREAS, "mean"), rows)


def options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seeds", type=int, default=3, help="of the perceptron")


if __name__ == "__main__":
    harness.main(run, __doc__, options)
