"""The `tlink` command."""

from temporal.cli.commands import main

__all__ = ["main"]
