"""The empty cells of a user's table."""

_SPELLINGS = ("None", "nan", "NaT", "<NA>")


def is_missing(cell: object) -> bool:
    """As Python, NumPy and pandas mark a gap. A string never is one."""
    return not isinstance(cell, str) and str(cell) in _SPELLINGS
