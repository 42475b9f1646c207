"""Where the shipped formulas are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# Installing puts them inside the package. In a checkout, they stand beside it.
FORMULAS = (
    _PACKAGE / "formulas" if (_PACKAGE / "formulas").is_dir() else _PACKAGE.parent / "formulas"
)
