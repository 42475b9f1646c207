"""Many texts: bad ones, stopped runs, processes, and a real Dask cluster on loopback."""

import io
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

import temporal
from temporal.pipeline import stages
from temporal.pipeline.collections.items import Item
from temporal.pipeline.collections.job import Job, work
from tests.text.samples import STORY

posix = pytest.mark.skipif(os.name != "posix", reason="it kills a process")


def write_records(count):
    records = (
        {"id": f"d{i}", "text": f"{STORY} It closed in {1900 + i}.", "date": "2013-03-22"}
        for i in range(count)
    )
    Path("in.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return [f"d{i}" for i in range(count)]


def ids(path="out.jsonl"):
    return [json.loads(line)["id"] for line in Path(path).read_text().splitlines()]


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_lines(count):
    return lambda: (
        Path("out.jsonl").exists() and Path("out.jsonl").read_bytes().count(b"\n") >= count
    )


def start(stack, module, *arguments, **options):
    command = [sys.executable, "-m", module, *arguments]
    process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, **options))
    stack.callback(process.kill)
    return process


def test_bad_documents_are_reported_and_the_rest_are_done(run):
    lines = [
        '{"id": "a", "text": "It fell."}',
        "{oops",
        "",
        '{"id": "b"}',
        '{"id": "c", "text": "x", "date": "soon"}',
        '{"id": "a", "text": "y"}',
        '{"ID": 7, "Text": "It rose."}',
    ]
    Path("in.jsonl").write_bytes(("\ufeff" + "\r\n".join(lines)).encode() + b"\n\xff\n")
    result = run("tlink annotate in.jsonl missing.txt -o out.jsonl")
    assert result.status == 1
    assert ids() == ["a", "7"]
    assert [line.split(": ")[1] for line in result.err.splitlines()[:-1]] == [
        *(f"in.jsonl:{n}" for n in (2, 4, 5, 6, 8)),
        "missing.txt",
    ]


def test_standard_input_is_a_text_or_json_lines(run, monkeypatch):
    for data, options in ((b"It fell.", ""), (b'{"text": "It fell."}\n', "--jsonl")):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert (
            json.loads(run(f"tlink annotate - --format json {options}").out)["text"] == "It fell."
        )


def test_a_fault_of_ours_in_one_document_spoils_no_other(run, monkeypatch):
    find_times = stages.find_times

    def faulty(sources, *others):
        if any("1905" in source.tokens.text for source in sources):
            raise IndexError
        return find_times(sources, *others)

    monkeypatch.setattr(stages, "find_times", faulty)
    expected = write_records(8)
    expected.remove("d5")
    assert "left out d5: internal error" in run("tlink annotate in.jsonl -o out.jsonl").err
    assert ids() == expected


@posix
def test_a_record_from_a_pipe_is_answered_before_the_next_comes(here):
    with ExitStack() as stack:
        arguments = "annotate", "--jsonl", "-o", "out.jsonl"
        process = start(stack, "temporal", *arguments, stdin=subprocess.PIPE)
        for count in range(1, 5):
            process.stdin.write(b'{"text": "It fell."}\n')
            process.stdin.flush()
            wait_for(has_lines(count))
    assert ids() == [f"stdin-{number}" for number in range(1, 5)]


def test_a_folder_redoes_only_what_changed_or_is_missing(run):
    Path("texts/deep").mkdir(parents=True)
    for name in ("a", "b", "deep/c"):
        Path(f"texts/{name}.txt").write_text(f"{name} resigned.")
    assert "3 documents done" in run("tlink annotate texts --format html -o out").err
    Path("texts/a.txt").write_text("She returned.")
    Path("out/b.html").unlink()
    assert (
        "2 documents done, 1 already there" in run("tlink annotate texts --format html -o out").err
    )
    assert "returned" in Path("out/a.html").read_text()


@pytest.mark.parametrize("output", ["texts/out.jsonl", "texts/out --format table"])
def test_an_output_inside_the_input_folder_is_not_read_as_input(run, output):
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("She resigned.")
    assert run(f"tlink annotate texts -o {output}").status == 0
    assert (
        "0 documents done, 1 already there, 0 failed"
        in run(f"tlink annotate texts -o {output}").err
    )


def test_an_id_cannot_lead_out_of_the_folder(run, here):
    Path("in.jsonl").write_text(
        "".join(
            json.dumps({"id": name, "text": ""}) + "\n" for name in ("../x", "/etc/x", "y" * 400)
        )
    )
    assert run("tlink annotate in.jsonl -o out").status == 0
    assert len(list(Path("out").glob("*.json"))) == 3
    assert not list(here.glob("*.json"))


def test_json_lines_are_never_mixed_with_other_contents_or_stale_results(run):
    write_records(2)
    Path("notes.jsonl").write_text('{"precious": 1}')
    assert run("tlink annotate in.jsonl -o notes.jsonl").status == 1
    assert Path("notes.jsonl").read_text() == '{"precious": 1}'
    run("tlink annotate in.jsonl -o out.jsonl")
    Path("in.jsonl").write_text(Path("in.jsonl").read_text().replace("1901", "1999"))
    result = run("tlink annotate in.jsonl -o out.jsonl")
    assert result.status == 1
    assert ids() == ["d0", "d1"]
    assert "left out d1: the output already has it" in result.err


def test_many_documents_make_one_csv(run):
    write_records(2)
    run("tlink annotate in.jsonl -o all.csv")
    firsts = [line.split(",")[0] for line in Path("all.csv").read_text("utf-8-sig").splitlines()]
    assert firsts.count("document") == 1
    assert set(firsts) == {"document", "d0", "d1"}


@posix
def test_a_killed_run_resumes_without_loss_or_repeats(run):
    expected = write_records(40)
    with ExitStack() as stack:
        process = start(stack, "temporal", "annotate", "in.jsonl", "--jobs", "2", "-o", "out.jsonl")
        wait_for(has_lines(3))
        process.kill()
    cut_short = Path("out.jsonl").read_bytes()[:-50]  # as if it died while writing
    Path("out.jsonl").write_bytes(cut_short)
    assert run("tlink annotate in.jsonl -o out.jsonl").status == 0
    run("tlink annotate in.jsonl -o whole.jsonl")
    assert ids() == expected
    assert Path("out.jsonl").read_text() == Path("whole.jsonl").read_text()


@posix
def test_a_dask_cluster_finishes_though_a_worker_is_killed(here):
    distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")
    expected = write_records(200)
    with ExitStack() as stack:
        cluster = stack.enter_context(
            distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        )
        address = cluster.scheduler_address
        options = (
            f"{address} --host 127.0.0.1 --nthreads 1 --no-nanny "
            "--no-dashboard --dashboard-address 127.0.0.1:0"
        )
        workers = [start(stack, "distributed.cli.dask_worker", *options.split()) for _ in range(2)]
        wait_for(lambda: len(cluster.scheduler.workers) == 2)
        command = f"temporal annotate in.jsonl --scheduler {address} -o out.jsonl"
        client = start(stack, *command.split())
        wait_for(has_lines(5))
        workers[0].send_signal(signal.SIGKILL)
        assert len(Path("out.jsonl").read_text().splitlines()) < len(expected)
        assert client.wait(180) == 0
    assert ids() == expected


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"model_digest": "0"}, "is not the file"), ({"version": "0.0"}, "but this run has 0.0")],
)
def test_a_worker_refuses_to_work_with_another_model_or_version(change, cause):
    job = Job.of("dense", "json")
    item = Item("a", "a.txt", "It fell.")
    assert work(job, [item])[0].error is None
    with pytest.raises(temporal.Error, match=cause):
        work(replace(job, **change), [item])
