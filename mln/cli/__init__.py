"""The `mln` command: `options` parses it, `commands` does it, and `reports` prints the result."""

from collections.abc import Sequence

import mln
from mln.cli import options


def main(argv: Sequence[str] | None = None) -> int:
    return mln.support.run_command(options.make_parser(), argv, ["mln"])
