"""Text that is safe and aligned at a terminal."""

import unicodedata
from collections.abc import Sequence

from prettytable import PrettyTable

_GAP = 2  # spaces between columns


def table(rows: Sequence[Sequence[object]], *, left: int = 1) -> str:
    """Aligned columns: the first few to the left, and the numbers to the right."""
    grid = PrettyTable(header=False, border=False)
    grid.left_padding_width = 0
    grid.right_padding_width = _GAP
    grid.add_rows([[_cell(value) for value in row] for row in rows])
    for number, column in enumerate(grid.field_names):
        grid.align[column] = "l" if number < left else "r"
    return "".join(f"{line.rstrip()}\n" for line in grid.get_string().splitlines())


def printable(text: str) -> str:
    """Without the control characters by which a text could steer the terminal."""
    if text.isprintable():
        return text
    visible = (character for character in text if unicodedata.category(character) != "Cf")
    return "".join(character if character.isprintable() else " " for character in visible)


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else printable(str(value))
