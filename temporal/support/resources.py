"""Where the shipped formulas are."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import mln

_PACKAGE = Path(__file__).parents[1]
# Installing puts them inside the package. In a checkout, they stand beside it.
FORMULAS = (
    _PACKAGE / "formulas" if (_PACKAGE / "formulas").is_dir() else _PACKAGE.parent / "formulas"
)


@cache
def shipped_table(name: str) -> dict[str, Any]:
    """The contents of `formulas/NAME.toml`. All callers share them, so none may change them."""
    return tomllib.loads(mln.support.read_text(FORMULAS / f"{name}.toml"))
