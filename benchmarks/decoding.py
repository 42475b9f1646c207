"""Decode TempEval-2's test documents four ways, from ground network and weights to labels."""

import argparse
import math
import statistics
import tempfile
from pathlib import Path

import corpora
import download
import harness
import peers

import mln
import temporal
from mln.grounding.grounder import network_of
from mln.grounding.plan import Lift
from mln.solving.presolve import prune
from mln.support.arrays import Ints

TOULBAR2 = "toulbar2, with building its model in Python"
TOULBAR2_ALONE = "toulbar2, its solve alone"


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    data = arguments.data or download.tempeval2()
    split, model = corpora.tempeval2(data), temporal.load_model("document")
    weights, documents = model.program.weights, [document.unlabelled() for document in split.test]
    networks = [mln.ground(model.program, model.evidence(document)) for document in documents]
    expanded = [
        network_of(network.atoms, mln.Deadline(), lift=Lift.NOTHING, lazy=False)
        for network in networks
    ]
    solving_times = []

    def toulbar2() -> list[Ints]:
        runs = [peers.toulbar2_tables(network.problem(weights.values)) for network in networks]
        solving_times.append(sum(seconds for seconds, _ in runs))
        return [values for _, values in runs]

    routes = {
        "ours": (lambda: [mln.solve(network).values for network in networks], 9),
        "ours, --solver highs": (
            lambda: [mln.solve(network, solver="highs").values for network in networks],
            5,
        ),
        TOULBAR2: (toulbar2, 9),
        "textbook ILP in CBC": (
            lambda: [
                peers.textbook(prune(network.problem(weights.values))) for network in expanded
            ],
            1,
        ),
    }
    seconds, costs = {}, {}
    for name, (route, repeats) in routes.items():
        seconds[name], answers = harness.timed(route, repeats)
        costs[name] = [
            n.problem(weights.values).cost(values)
            for n, values in zip(networks, answers, strict=True)
        ]
    seconds[TOULBAR2_ALONE] = statistics.median(solving_times)
    costs[TOULBAR2_ALONE] = costs[TOULBAR2]
    rows = [
        (name, seconds[name], seconds[name] / seconds["ours"], sum(costs[name])) for name in seconds
    ]
    report.table(
        "Decoding the 20 test documents", ("", "seconds", "times ours", "total cost"), rows
    )
    report.figures(
        speedup=seconds["textbook ILP in CBC"] / seconds["ours"],
        speedup_over_toulbar2_with_model_building=seconds[TOULBAR2] / seconds["ours"],
        speedup_over_toulbar2=seconds[TOULBAR2_ALONE] / seconds["ours"],
        same_optimum=all(
            math.isclose(a, b, abs_tol=1e-5)
            for found in costs.values()
            for a, b in zip(found, costs["ours"], strict=True)
        ),
    )

    short, long = harness.concatenated(documents[:3]), harness.concatenated(documents[:3] * 10)
    harness.scaling(
        report,
        "Labelling more documents",
        lambda: list(map(model.label, documents[:5])),
        lambda: list(map(model.label, documents[:5] * 10)),
    )
    harness.scaling(
        report, "Labelling a longer document", lambda: model.label(short), lambda: model.label(long)
    )
    with tempfile.TemporaryDirectory() as folder:
        training = corpora.tempeval2_root(data) / "training/english"
        taken, peak, _ = harness.process(
            "-m", "temporal", "train", training, "--formulas", "document", "-o", Path(folder, "m")
        )
    report.figures(training_seconds=taken, training_megabytes=peak)


if __name__ == "__main__":
    harness.main(run, __doc__, needs_data=False)
