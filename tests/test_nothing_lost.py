"""No run loses a file, hides a failed write, or lets a user's text steer the terminal."""

import json
import os
import signal
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import temporal
from temporal.links import storage

posix = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX limits, modes or signals")
SMOKERS = "smokers/smokers.mln -e smokers/friends.db -q Smokes,Cancer"
STEERING = "\x1b[2J\x9b2J"


@pytest.fixture
def months(here):
    for month, text in (("jan", "She resigned."), ("feb", "He returned.")):
        Path(month).mkdir()
        Path(month, "report.txt").write_text(text)
        Path(month, f"{month}.txt").write_text(text)


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def process(command, *, unbuffered=False, largest_file=None, **options):
    import resource  # noqa: PLC0415 - POSIX only

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    flags = ["-B", "-u"] if unbuffered else ["-B"]
    return subprocess.run(
        [sys.executable, *flags, "-m", *command.split()],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=limit if largest_file else None,
        check=False,
        **options,
    )


def test_one_text_is_added_to_a_collection_of_json_lines(run, months):
    run("tlink annotate jan -o all.jsonl")
    assert run("tlink annotate story.txt -o all.jsonl").status == 0
    lines = Path("all.jsonl").read_text().splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["jan", "report", "story"]


@pytest.mark.parametrize("output", ["all.csv", "all.txt", "all.jsonl"])
@pytest.mark.parametrize("later", ["story.txt", "feb", "missing.txt nor.txt", "jan/jan.txt no.txt"])
def test_a_collection_is_never_replaced_with_less(run, months, output, later):
    run(f"tlink annotate jan -o {output}")
    before = snapshot()
    form = "table" if output == "all.txt" else "csv"
    assert run(f"tlink annotate {later} --format {form} -o {output}").status == 1
    assert snapshot() == before


def test_a_collection_is_replaced_with_more(run, months):
    run("tlink annotate jan -o all.csv")
    assert run("tlink annotate jan story.txt -o all.csv").status == 0
    assert "story" in Path("all.csv").read_text()


def test_a_folder_keeps_the_users_own_file(run, months):
    Path("out").mkdir()
    Path("out/report.json").write_text("mine")
    result = run("tlink annotate jan -o out")
    assert result.status == 1
    assert "out/report.json is not a result that tlink wrote" in result.err
    assert Path("out/report.json").read_text() == "mine"
    assert Path("out/jan.json").exists()


def test_a_folder_keeps_another_sources_result(run, months):
    run("tlink annotate jan -o out")
    result = run("tlink annotate feb -o out")
    assert result.status == 1
    assert "is the result for jan/report.txt" in result.err
    assert "resigned" in Path("out/report.json").read_text()


def test_a_folder_keeps_a_result_that_the_user_changed(run, months):
    run("tlink annotate jan -o out")
    Path("out/report.json").write_text("corrected")
    assert run("tlink annotate jan --date 2020-01-01 -o out").status == 1
    assert Path("out/report.json").read_text() == "corrected"
    assert "2020-01-01" in Path("out/jan.json").read_text()


def test_a_folder_follows_inputs_that_moved_and_redoes_an_emptied_result(run, months):
    run("tlink annotate jan -o out")
    Path("jan").rename("january")
    Path("out/jan.json").write_text("")
    assert "1 documents done, 1 already there" in run("tlink annotate january -o out").err
    Path("january/report.txt").write_text("They met.")
    assert run("tlink annotate january -o out").status == 0
    assert "They met." in Path("out/report.json").read_text()


def test_a_final_slash_names_a_folder(run):
    assert run("tlink label harbour.tml -o new/").status == 0
    assert run("tlink annotate story.txt -o new.v2/").status == 0
    assert run(f"mln infer {SMOKERS} -o world/").status == 1
    assert Path("new/harbour.tml").is_file()
    assert Path("new.v2/story.json").is_file()


@posix
def test_ctrl_c_as_workers_start_is_one_line(months):
    Path("sitecustomize.py").write_text(
        "import os, signal, sys\n"
        "if '--multiprocessing-fork' in sys.orig_argv and not os.path.exists('sent'):\n"
        "    open('sent', 'x').close()\n"
        "    os.killpg(0, signal.SIGINT)\n"
    )
    environment = {**os.environ, "PYTHONPATH": str(Path.cwd())}
    done = process("temporal annotate jan --jobs 2", env=environment, start_new_session=True)
    assert done.stderr == "tlink: interrupted\n"


def test_a_run_killed_before_it_listed_a_result_goes_on(run, months):
    run("tlink annotate jan -o out")
    Path("out/.tlink-done").write_text('["jan", "0')
    assert "2 documents done" in run("tlink annotate jan -o out").err
    assert "2 already there" in run("tlink annotate jan -o out").err


def test_labelling_replaces_only_its_own_results_from_the_same_source(run):
    Path("other").mkdir()
    Path("other/harbour.tml").write_text(Path("harbour.tml").read_text().replace("Storms", "Gales"))
    Path("out").mkdir()
    assert run("tlink label harbour.tml -o out").status == 0
    assert run("tlink label harbour.tml --relabel --model document -o out").status == 0
    before = snapshot()
    assert "is the result for harbour.tml" in run("tlink label other -o out").err
    assert "is not a result" in run("tlink label harbour.tml -o other").err
    assert snapshot() == before


def test_results_saved_by_an_editor_are_still_resumed(run, months):
    run("tlink annotate jan -o all.jsonl")
    saved = "\ufeff" + Path("all.jsonl").read_text().strip().replace("\n", "\r\n\r\n")
    Path("all.jsonl").write_bytes(saved.encode())
    assert "1 documents done, 2 already" in run("tlink annotate jan story.txt -o all.jsonl").err
    assert "0 documents done, 3 already" in run("tlink annotate jan story.txt -o all.jsonl").err


@pytest.mark.parametrize(
    ("file", "output", "line"),
    [
        ("out/.tlink-done", "out", "[oops"),
        ("out/.tlink-done", "out", '[["a"], 1, 2]'),
        ("all.jsonl", "all.jsonl", '{"digest": "0", "id": [1]}'),
    ],
)
def test_a_damaged_record_is_named_with_its_line(run, months, file, output, line):
    run(f"tlink annotate jan -o {output}")
    Path(file).write_text(Path(file).read_text() + line + "\n")
    before = snapshot()
    assert f"{file}:3: this line is damaged" in run(f"tlink annotate jan -o {output}").err
    assert snapshot() == before


def test_skipped_inputs_are_counted(run, months):
    Path("jan/AP880212.0001").write_text("It fell.")
    assert "skipped 1 files in jan" in run("tlink annotate jan -o out").err
    assert "skipped" in run("tlink label . -o harbour/out").err


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tml", "", "tlink label"),
        ("a.txt", "<?xml version='1.0'?><TimeML/>", "tlink label"),
        ("a.JSON", "[]", "--jsonl"),
        ("a", '{"text": "It fell."}', "--jsonl"),
        ("a.csv", "id,text", "a table"),
        ("a.txt", '["It fell.", "It rose."]', "--jsonl"),
        ("page", "<!doctype html><p>It fell.</p>", "not plain text"),
        ("a.txt", "I\0t\0 \0f\0e\0l\0l\0", "--encoding"),
    ],
)
def test_markup_and_data_are_not_read_as_prose(run, name, text, cause):
    Path(name).write_text(text)
    result = run(f"tlink annotate {name}")
    assert result.status == 1
    assert cause in result.err


def test_two_outputs_cannot_be_one_file(run):
    assert "both name" in run(f"mln infer {SMOKERS} -o x.lp --write-ilp ./x.lp").err


@posix
def test_a_replaced_file_keeps_its_mode(run):
    Path("world.db").touch(0o600)
    assert run(f"mln infer {SMOKERS} -o world.db").status == 0
    assert stat.S_IMODE(Path("world.db").stat().st_mode) == 0o600


@posix
@pytest.mark.parametrize("option", ["--write-ilp x.lp", "--write-ilp x.mps", "-o x.db"])
def test_a_file_that_does_not_fit_is_an_error_and_changes_nothing(here, option):
    Path("p.mln").write_text("t = {1, ..., 3000}\nP(t)\n1 P(x)")
    Path(option.split()[1]).write_text("earlier")
    before = snapshot()
    done = process(f"mln infer p.mln {option}", largest_file=4096, stdout=subprocess.DEVNULL)
    assert done.returncode == 1
    assert "cannot write x." in done.stderr
    assert snapshot() == before


@posix
@pytest.mark.parametrize("unbuffered", [False, True])
def test_standard_output_that_does_not_fit_is_an_error(here, unbuffered):
    Path("p.mln").write_text("t = {1, ..., 3000}\nP(t)\n1 P(x)")
    with Path("out").open("w") as out:
        done = process("mln infer p.mln", unbuffered=unbuffered, largest_file=4096, stdout=out)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("mln: error: ")


@posix
def test_dev_stdout_adds_to_the_file_that_it_leads_to(here):
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        process(f"mln infer {SMOKERS} -o /dev/stdout", stdout=log)
    assert Path("log").read_text().startswith("earlier\nSmokes(Anna)")


@posix
@pytest.mark.parametrize(("package", "name"), [("mln", "mln"), ("temporal", "tlink")])
def test_ctrl_c_during_the_slow_imports_is_one_line(package, name):
    code = (
        "import runpy, signal, sys\n"
        "class Interrupting:\n"
        "    def find_spec(self, name, *_):\n"
        "        if name == 'numpy':\n"
        "            try:\n"
        "                signal.raise_signal(signal.SIGINT)\n"
        "            except KeyboardInterrupt:\n"
        "                raise ImportError('as a compiled module may') from None\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "sys.meta_path.insert(0, Interrupting())\n"
        f"runpy.run_module('{package}', run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.stderr == f"{name}: interrupted\n"
    assert done.returncode == 130


@posix
def test_ctrl_c_in_the_solver_is_an_interruption(here):
    from tests.engine.inference.test_inference import CLUSTERS  # noqa: PLC0415

    Path("p.mln").write_text(CLUSTERS)
    pairs = ((i, j) for i in range(60) for j in range(60))
    Path("e.db").write_text(
        "\n".join(f"Close({i}, {j}) = {hash((i, j)) % 7 - 3}" for i, j in pairs)
    )
    command = [sys.executable, "-m", "mln", "explain", "p.mln", "-e", "e.db", "Same(1,2)"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as running:
        assert any("integer program" in line for line in running.stderr)
        running.send_signal(signal.SIGINT)
        assert running.stderr.read().endswith("mln: interrupted\n")
    assert running.returncode == 130


@pytest.mark.parametrize(
    "command",
    [
        "mln infer p.mln -e good.db",
        "mln infer p.mln -e good.db --json --marginals",
        "mln infer p.mln -e bad.db",
        "mln check p.mln -e good.db",
        *(f"tlink annotate in.jsonl --format {form}" for form in ("table", "csv", "json")),
        *(f"tlink annotate t.txt --format {form}" for form in ("timeml", "html")),
        "tlink weights noted.model",
    ],
)
def test_no_text_steers_the_terminal(run, command):
    Path("p.mln").write_text(f'P(t)\nQ(t)\n1 Q(x) => P(x)\n1 P("{STEERING}")', encoding="utf-8")
    Path("good.db").write_text(f'Q("a{STEERING}")', encoding="utf-8")
    Path("bad.db").write_text(f"Q({STEERING})", encoding="utf-8")
    Path("t.txt").write_text(f"It {STEERING} fell.", encoding="utf-8")
    record = json.dumps({"id": STEERING, "text": f"It {STEERING} fell yesterday."}) + "\n"
    Path("in.jsonl").write_text(2 * record)
    change_model(
        "noted.model", note=STEERING, source=Path(__file__).with_name("stored") / "1.model"
    )
    result = run(command)
    assert "2J" in result.out + result.err
    assert not set(result.out + result.err) & {"\x1b", "\x9b"}


def change_model(path, source=None, **fields):
    with zipfile.ZipFile(source or storage.shipped("document")) as good:
        description = json.loads(good.read("model.json")) | fields
        with zipfile.ZipFile(path, "w") as changed:
            changed.writestr("model.json", json.dumps(description))
            changed.writestr("weights.json", good.read("weights.json"))


@pytest.mark.parametrize(
    "fields", [{"formulas": [["a", 5]]}, {"calibration": [float("nan"), 0]}, {"formulas": 5}]
)
def test_a_model_with_a_damaged_field_is_named(here, fields):
    change_model("m", **fields)
    with pytest.raises(temporal.Error, match="the model m is damaged"):
        temporal.load_model("m")
