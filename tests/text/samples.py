"""Texts and helpers that several tests use."""

from pathlib import Path

from tests.conftest import EXAMPLES

STORY = (EXAMPLES / "story.txt").read_text()
HOSTILE = (
    '=1+1 <script>alert("x")</script> exploded\x00 on Monday & =SUM(A1) '
    "collapsed \x1b[2J at 25:61. 🎉 “We won,” she said."
)


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, 1))
