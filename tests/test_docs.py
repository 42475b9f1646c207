"""The docs' examples, run in a copy of the examples folder."""

import doctest
import re
import runpy
import shlex

import pytest

import mln
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_give_what_it_shows(page, run, capsys):
    names = {}
    for language, block in re.findall(
        r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    ):
        if language == "mln":
            assert mln.parse(block).formulas
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert (
                not doctest.DocTestRunner(optionflags=FLAGS, verbose=False)
                .run(example, clear_globs=False)
                .failed
            )
            names = example.globs
        elif language == "console":
            for command, expected in re.findall(
                r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE
            ):
                name, *arguments = shlex.split(command)
                if name == "python":
                    runpy.run_path(*arguments)
                    status, output = 0, capsys.readouterr().out
                else:
                    status, output, _ = run(name, *arguments)
                assert status == 0, command
                assert doctest.OutputChecker().check_output(expected, output, FLAGS), (
                    f"{command}\n{output}"
                )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
