"""A time limit reaches every stage. The work here never ends by itself, so no test times it."""

import os
import subprocess
import sys
import threading
import time
from functools import partial

import numpy as np
import pytest

import mln
from mln.solving import elimination, flow, worker
from tests.engine.inference.test_inference import clustering

posix = pytest.mark.skipif(os.name != "posix", reason="it needs pipes and process groups")


def test_work_that_never_looks_at_the_clock_is_left_behind_and_told_to_stop():
    release, given = threading.Event(), []
    with pytest.raises(mln.NoAnswerError, match="stopped while napping"):
        mln.Deadline(0.05).wait_for(lambda d: given.append(d) or release.wait(), "napping")
    release.set()
    assert given[0].expired


@posix
@pytest.mark.parametrize("command", ["infer", "explain"])
def test_the_limit_ends_the_command_while_it_is_reading(here, command):
    os.mkfifo("endless.db")
    arguments = ["smokers/smokers.mln", "--time-limit", "0.2", "-e", "endless.db"]
    arguments += ["Smokes(A)"] if command == "explain" else []
    done = subprocess.run(
        [sys.executable, "-m", "mln", command, *arguments],
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert done.returncode == 1
    assert done.stderr == "mln: error: stopped while reading: there is no answer yet\n"


def test_elimination_stops_when_time_is_up():
    program = mln.parse("t = {1, ..., 9000}\nP(t)\nQ(t)\n1 P(x) v Q(x) v P(1)")
    problem = mln.ground(program, mln.Evidence(program), lazy=False).problem(np.ones(1))
    with pytest.raises(mln.NoAnswerError, match="eliminating"):
        elimination.solve(problem, mln.Deadline(0))


@posix
def test_a_stop_kills_the_worker_and_what_it_started(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    deadline, left_over = mln.Deadline(), []

    def stop_once_it_runs():
        with pipe.open() as reader:
            deadline.stop()
            left_over.append(reader.read())  # this ends only when the sleeper does

    watcher = threading.Thread(target=stop_once_it_runs, daemon=True)
    watcher.start()
    sleeper = partial(subprocess.run, ["sh", "-c", f"exec sleep 1000 > {pipe}"])
    with pytest.raises(mln.NoAnswerError):
        worker.call(sleeper, deadline, "sleeping")
    watcher.join(60)
    assert left_over == [""]


def test_an_outside_solver_that_is_cut_short_still_gives_a_feasible_world():
    program, evidence = clustering(45)
    solution = mln.infer(program, evidence, solver="cbc", time_limit=2)
    world = mln.parse_evidence(program, "\n".join(map(str, solution.atoms)))
    assert solution.status == "feasible"
    assert mln.cost(program, evidence, world) == mln.Score(pytest.approx(solution.cost), 0)


def test_a_large_cut_is_found_in_a_worker(monkeypatch):
    program = mln.parse("Next(t, t)\nP(t)\nV(t) real\n1 Next(x, y) ^ P(x) => P(y)\n1 P(x) * V(x)")
    evidence, rng = mln.Evidence(program), np.random.default_rng(0)
    evidence.add("Next", rng.integers(500, size=(3000, 2)))
    evidence.add("V", range(500), values=rng.normal(size=500))
    expected = mln.infer(program, evidence, "P")
    monkeypatch.setattr(flow, "_MANY_EDGES", 0)
    monkeypatch.setattr(flow, "maximum_flow", None)  # only here, and not in the worker
    assert mln.infer(program, evidence, "P", time_limit=100).atoms == expected.atoms


def test_a_long_stage_says_what_it_is_doing(monkeypatch, caplog):
    monkeypatch.setattr("mln.support.deadline._SILENT_SECONDS", 0.01)

    def until_reported(_deadline):
        while not caplog.text:
            time.sleep(0.01)

    with caplog.at_level("INFO", "mln"):
        mln.Deadline(60).wait_for(until_reported, "napping")
    assert "s: napping" in caplog.text


def test_compiled_code_runs_where_it_cannot_be_cached():
    code = (
        "from numba.core import caching; caching.CacheImpl._locator_classes = [];"
        "from mln.solving.moves import compiled; print(compiled(lambda x: x + 1)(1))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.stdout == "2\n"
