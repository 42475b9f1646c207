"""Where the `tlink` command starts."""

import mln
from temporal.support.garbage import collect_seldom


def main() -> None:
    collect_seldom()
    mln.support.run_process("tlink", "temporal.cli")


if __name__ == "__main__":
    main()
