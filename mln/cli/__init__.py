"""The `mln` command."""

from mln.cli.commands import main

__all__ = ["main"]
