"""Files with tabs between their columns, and no quoting."""

from collections.abc import Iterator

import mln


def rows(path: mln.PathLike, width: int) -> Iterator[tuple[mln.Location, list[str]]]:
    """Each line that is not blank: its place, and its columns without the spaces around them.

    Empty columns past the last are ignored, since editors and spreadsheets leave them.
    """
    for number, line in enumerate(mln.support.read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        at = mln.Location(str(path), number)
        columns = [column.strip() for column in line.split("\t")]
        if len(columns) < width or any(columns[width:]):
            cause = f"expected {width} columns with tabs between them, not {len(columns)}"
            raise mln.Error(cause, at)
        yield at, columns[:width]
