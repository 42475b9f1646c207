"""Marginals with default options, from files to answer, beside a far longer run."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import harness
import learning

import mln

_LONGER = 16  # times the samples, in the run that stands for the truth
MATCHING = "p = {1, ..., 12}\nM(p, p)\nEXACTLY 1 y M(x, y).\nEXACTLY 1 x M(x, y).\n"


def row(name: str, program: Path, evidence: Path, query: str, truth: float | None = None) -> tuple:
    """`truth` is every atom's probability, if that is known."""
    infer = partial(harness.infer, program, evidence, query, "--marginals")
    infer()  # Numba compiles on first use
    seconds, peak, found = infer()
    if truth is None:
        longer = infer("--seed", 1, "--samples", _LONGER * found["samples"], "--time-limit", 3600)
        reference = longer.output["marginals"]
    else:
        reference = dict.fromkeys(found["marginals"], truth)
    largest_error = float(max(found["errors"].values()))
    largest_difference = max(abs(p - reference[atom]) for atom, p in found["marginals"].items())
    return name, found["method"], seconds, round(peak), largest_error, largest_difference


def uwcse(folder: Path, scratch: Path, method: mln.Method) -> tuple[Path, Path, str]:
    """The smallest area, with weights learned on the other four."""
    program = mln.load(folder / "uw.mln")
    others = (area for area in learning.AREAS if area != "language")
    worlds = [mln.read_evidence(program, folder / f"{area}.db") for area in others]
    learned = mln.learn(program, worlds, "advisedBy", method=method)
    facts = mln.support.read_text(folder / "language.db").splitlines(keepends=True)
    mln.support.write_text(scratch / "uw.mln", mln.dumps(learned))
    given = [fact for fact in facts if not fact.startswith("advisedBy(")]
    mln.support.write_text(scratch / "uw.db", "".join(given))
    return scratch / "uw.mln", scratch / "uw.db", "advisedBy"


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    smokers = arguments.data / "smokers"
    rows = [row("smokers", smokers / "program.mln", smokers / "evidence.db", "Smokes,Cancer")]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for method in ("perceptron", "pseudo-likelihood"):
            task = uwcse(arguments.data / "learning/uwcse", scratch, method)
            rows.append(row(f"UW-CSE's language area, {method}", *task))
        program = scratch / "matching.mln"
        evidence = scratch / "none.db"
        mln.support.write_text(program, MATCHING)
        mln.support.write_text(evidence, "")
        rows.append(row("a 12 by 12 matching", program, evidence, "M", truth=1 / 12))
    header = "", "method", "seconds", "MB", "largest standard error", "largest difference"
    report.table("Marginals", header, rows)


if __name__ == "__main__":
    harness.main(run, __doc__)
