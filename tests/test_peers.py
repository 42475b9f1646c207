"""The benchmarks' peers solve the same problem that we do, or their times would mean nothing."""

import pytest

import mln
import temporal
from mln.grounding.grounder import network_of
from mln.grounding.plan import Lift
from mln.solving.presolve import prune

pytest.importorskip("pytoulbar2", reason="the benchmarks extra is not installed")
import peers


def test_the_peers_reach_our_optimum_on_tables(here):
    model, (document,) = temporal.load_model("document"), temporal.read("harbour").documents
    network, weights = (
        mln.ground(model.program, model.evidence(document)),
        model.program.weights,
    )
    problem = network.problem(weights.values)
    expanded = network_of(network.atoms, mln.Deadline(), lift=Lift.NOTHING, lazy=False)
    answers = (
        peers.toulbar2_tables(problem)[1],
        peers.textbook(prune(expanded.problem(weights.values))),
    )
    assert list(map(problem.cost, answers)) == pytest.approx([mln.solve(network).cost] * 2)


@pytest.mark.parametrize("peer", [peers.toulbar2_clauses, peers.plain_ilp])
def test_the_peers_reach_our_optimum_on_clauses(here, peer):
    program = mln.load("citations/citations.mln")
    network = mln.ground(program, mln.read_evidence(program, "citations/citations.db"), lazy=False)
    problem = prune(network.problem(program.weights.values))
    assert problem.cost(peer(problem, 60)[1]) == pytest.approx(mln.solve(network).cost)
