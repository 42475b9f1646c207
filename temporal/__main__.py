"""Where the `tlink` command starts."""

import mln


def main() -> None:
    mln.support.run_process("tlink", "temporal.cli")


if __name__ == "__main__":
    main()
