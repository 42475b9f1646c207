"""A cached program stands in for parsing only when nothing has changed."""

import struct
import sys

import pytest

import mln
from mln.language import caching, reading, syntax

MAIN = '#include "types.mln"\n1.5 P(x)'
TYPES = "t = {A, B}\nP(t)"


@pytest.fixture(autouse=True)
def parses(monkeypatch, tmp_path):
    monkeypatch.setattr(caching, "_path", lambda kind, _: tmp_path / f"kept.{kind}")
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    syntax._parser.cache_clear()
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
    kept = tmp_path / "kept.program"
    sound = kept.read_bytes()
    negated = sound.replace(struct.pack("d", 1.5), struct.pack("d", -1.5))
    assert negated != sound
    for damaged in negated, sound[:-20], b"":
        kept.write_bytes(damaged)
        assert parsed().weights.values.tolist() == [1.5]


def test_a_kept_parser_reads_and_refuses_as_a_new_one_does(tmp_path):
    expected = mln.dumps(mln.parse(f"{TYPES}\n1.5 P(x)"))
    assert (tmp_path / "kept.parser").exists()
    syntax._parser.cache_clear()
    assert mln.dumps(mln.parse(f"{TYPES}\n1.5 P(x)")) == expected
    with pytest.raises(mln.Error, match="unexpected"):
        mln.parse(f"{TYPES}\n1.5 P(x) ^ ^ P(y)")


def test_nothing_is_written_where_no_bytecode_is(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    parsed()
    assert not list(tmp_path.iterdir())


def test_a_folder_that_cannot_be_written_is_no_error(monkeypatch, tmp_path):
    monkeypatch.setattr(caching, "_path", lambda kind, _: tmp_path / "no" / "such" / kind)
    assert parsed().domains["t"] == ("A", "B")
