import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

import mln.cli
import temporal.cli

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def here(tmp_path, monkeypatch):
    """A working folder with a copy of the examples."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(here, capsys):
    """Run `mln ...` or `tlink ...` in this process."""

    def run(command, *arguments):
        name, *words = command.split()
        status = {"mln": mln.cli.main, "tlink": temporal.cli.main}[name](
            [*words, *map(str, arguments)]
        )
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("TEMPORAL_MLN_DATA"):
        pytest.skip("TEMPORAL_MLN_DATA does not name the folder of corpora")
    return (ROOT / os.environ["TEMPORAL_MLN_DATA"]).resolve()


@pytest.fixture(scope="session")
def mln_benchmarks(corpora):
    if not (corpora.parent / "mln").is_dir():
        pytest.skip("there is no folder mln beside TEMPORAL_MLN_DATA")
    return corpora.parent / "mln"
