"""A folder's files again, with only the labels changed."""

import re
from collections.abc import Sequence
from pathlib import Path

from temporal.document import Document
from temporal.formats import encodings
from temporal.formats.tempeval2.folder import Folder, parse_label, spell_label

_LABEL_COLUMN = 3


def labelled_files(folder: Folder, documents: Sequence[Document]) -> dict[str, bytes]:
    """Each file's contents by its name, with the labels of the documents that were read there."""
    contents = {path.name: path.read_bytes() for path in folder.files}
    links = [link for document in documents for link in document.links]
    lower_case = folder.has_lower_case_labels()
    for name in folder.link_files:
        path = folder.path / name
        lines = encodings.lines(encodings.decoded(path, folder.encoding))
        for link in links:
            if link.at is not None and Path(link.at.file).name == name:
                row = link.at.line - 1
                lines[row] = _with_label(lines[row], link.relation, lower_case=lower_case)
        contents[name] = encodings.encoded("".join(lines), path, folder.encoding)
    return contents


def _with_label(line: str, label: str | None, *, lower_case: bool) -> str:
    """A label that stays keeps its spelling, and a new one keeps the spaces around it."""
    columns = line.split("\t")
    written = columns[_LABEL_COLUMN]
    if parse_label(written) != label:
        spelling = spell_label(label, lower_case=lower_case)
        columns[_LABEL_COLUMN] = re.sub(r"\S.*\S", spelling, written)
    return "\t".join(columns)
