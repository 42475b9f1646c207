"""Decode TempEval-2's test documents in several ways, from ground network and weights to labels.

Each of our runs starts afresh, with nothing that an earlier one worked out.
"""

import argparse
import statistics
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import corpora
import download
import harness
import numpy as np
import peers

import mln
import temporal
from mln.grounding.grounder import network_of
from mln.grounding.plan import Lift
from mln.grounding.variables import atom_table
from mln.inference.solve import solve_batch
from mln.network.batch import Batch
from mln.solving import dispatch, schedule
from mln.solving.presolve import prune
from mln.support.arrays import Ints
from temporal import Document, Model

TOULBAR2 = "toulbar2, with building its model in Python"
TOULBAR2_ALONE = "toulbar2, its solve alone"
OURS = "ours, as a batch"
TEXTBOOK = "textbook ILP in CBC"


class Decoders:
    """Each gives the values of every document's variables."""

    def __init__(self, program: mln.Program, worlds: Sequence[mln.Evidence]) -> None:
        self.weights = program.require_weights().values
        self.networks = [mln.ground(program, world) for world in worlds]
        hidden = self.networks[0].atoms.hidden
        self.batch = network_of(atom_table(Batch(program, worlds), hidden), mln.Deadline())
        self.in_gates = [
            network_of(network.atoms, mln.Deadline(), lift=Lift.NOTHING, lazy=False)
            for network in self.networks
        ]
        self.toulbar2_seconds: list[float] = []

    def as_a_batch(self) -> list[Ints]:
        schedule.kept_schedule.cache_clear()
        solutions = solve_batch(
            replace(self.batch), self.weights, dispatch.automatic, mln.Deadline()
        )
        return [solution.values for solution in solutions]

    def one_by_one(self, solver: str = "auto") -> list[Ints]:
        schedule.kept_schedule.cache_clear()
        return [mln.solve(replace(network), solver=solver).values for network in self.networks]

    def toulbar2(self) -> list[Ints]:
        runs = [peers.toulbar2_tables(network.problem(self.weights)) for network in self.networks]
        self.toulbar2_seconds.append(sum(seconds for seconds, _ in runs))
        return [values for _, values in runs]

    def textbook(self) -> list[Ints]:
        return [peers.textbook(prune(network.problem(self.weights))) for network in self.in_gates]

    def costs(self, answers: Sequence[Ints]) -> list[float]:
        answered = zip(self.networks, answers, strict=True)
        return [network.problem(self.weights).cost(values) for network, values in answered]


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    data = arguments.data or download.tempeval2()
    model = temporal.load_model("document")
    documents = [document.unlabelled() for document in corpora.tempeval2(data).test]
    compare(report, Decoders(model.program, list(map(model.evidence, documents))))
    scaling(report, model, documents)
    training(report, data)


def compare(report: harness.Report, decoders: Decoders) -> None:
    routes = {
        OURS: (decoders.as_a_batch, 9),
        "ours, one document at a time": (decoders.one_by_one, 9),
        "ours, --solver highs": (partial(decoders.one_by_one, "highs"), 5),
        TOULBAR2: (decoders.toulbar2, 9),
        TEXTBOOK: (decoders.textbook, 1),
    }
    seconds = {}
    costs = {}
    for name, (route, repeats) in routes.items():
        seconds[name], answers = harness.timed(route, repeats)
        costs[name] = decoders.costs(answers)
    seconds[TOULBAR2_ALONE] = statistics.median(decoders.toulbar2_seconds)
    costs[TOULBAR2_ALONE] = costs[TOULBAR2]
    ratios = {name: seconds[name] / seconds[OURS] for name in seconds}
    rows = [(name, 1000 * seconds[name], ratios[name], sum(costs[name])) for name in seconds]
    report.table("Decoding the 20 test documents", ("", "ms", "times ours", "total cost"), rows)
    report.figures(
        speedup=ratios[TEXTBOOK],
        speedup_over_toulbar2_with_model_building=ratios[TOULBAR2],
        speedup_over_toulbar2=ratios[TOULBAR2_ALONE],
        same_optimum=all(
            np.allclose(own, costs[OURS], rtol=0, atol=1e-5) for own in costs.values()
        ),
    )


def scaling(report: harness.Report, model: Model, documents: Sequence[Document]) -> None:
    harness.scaling(
        report,
        "Labelling more documents",
        lambda: list(model.label_all(documents * 5)),
        lambda: list(model.label_all(documents * 50)),
    )
    short = harness.concatenated(documents[:3])
    long = harness.concatenated(documents[:3] * 10)
    harness.scaling(
        report, "Labelling a longer document", lambda: model.label(short), lambda: model.label(long)
    )


def training(report: harness.Report, data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = corpora.tempeval2_root(data) / "training/english"
        taken, peak, _ = harness.process(
            "-m", "temporal", "train", source, "--formulas", "document", "-o", Path(folder, "m")
        )
    report.figures(training_seconds=taken, training_megabytes=peak)


if __name__ == "__main__":
    harness.main(run, __doc__, needs_data=False)
