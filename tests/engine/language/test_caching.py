"""A cached program stands in for parsing only when nothing has changed."""

import pytest

import mln
from mln.language import caching, reading

MAIN = '#include "types.mln"\n1.5 P(x)'
TYPES = "t = {A, B}\nP(t)"


@pytest.fixture(autouse=True)
def parses(monkeypatch, tmp_path):
    monkeypatch.setattr(caching, "beside_bytecode", lambda suffix: tmp_path / f"kept{suffix}")
    names = []
    read_program = reading.read_program

    def counted(name, *rest):
        names.append(name)
        return read_program(name, *rest)

    monkeypatch.setattr(reading, "read_program", counted)
    return names


def parsed(main=MAIN, types=TYPES):
    return mln.parse(main, "main.mln", includes={"types.mln": types}, cache=True)


def test_the_same_texts_are_parsed_once(parses):
    assert mln.dumps(parsed()) == mln.dumps(parsed())
    assert parses == ["main.mln"]


def test_a_changed_text_is_parsed_again():
    parsed()
    assert parsed(types="t = {C}\nP(t)").domains["t"] == ("C",)
    assert parsed(main=MAIN.replace("1.5", "2")).weights.values.tolist() == [2]


def test_other_code_parses_again(parses, monkeypatch):
    parsed()
    monkeypatch.setattr(caching, "_code_stamp", list)
    parsed()
    assert len(parses) == 2


def test_a_damaged_file_is_ignored(tmp_path):
    parsed()
    (kept,) = tmp_path.glob("kept*")
    kept.write_bytes(kept.read_bytes()[:-20])
    assert parsed().domains["t"] == ("A", "B")


def test_a_folder_that_cannot_be_written_is_no_error(monkeypatch, tmp_path):
    monkeypatch.setattr(caching, "beside_bytecode", lambda suffix: tmp_path / "none" / suffix)
    assert parsed().domains["t"] == ("A", "B")
