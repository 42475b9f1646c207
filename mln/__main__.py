"""Where the `mln` command starts."""

import mln


def main() -> None:
    mln.support.run_process("mln", "mln.cli")


if __name__ == "__main__":
    main()
