"""What the commands call an INPUT: a TempEval-2 folder, a TimeML file, or a folder of those."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import mln
from temporal.algebra import relations
from temporal.document import Document
from temporal.formats import encodings, ownership, tempeval2, timeml

log = logging.getLogger("temporal")

_MAX_NAMED = 10


@dataclass(frozen=True)
class Corpus:
    path: Path
    format: Literal["tempeval2", "timeml"]
    documents: list[Document]
    files: list[Path]  # all that were read; for TimeML, one for each document
    encoding: str = encodings.DEFAULT  # of those that do not declare their own

    @property
    def default_model(self) -> str:
        """The name of the shipped model that has this format's labels."""
        return "document" if self.format == "tempeval2" else "dense"

    def model_for(self, name: str | None) -> str:
        """The model to load: by default, or for "accurate", the one with this format's labels."""
        if name == "accurate" and self.format == "tempeval2":
            return "accurate-tempeval2"
        return name or self.default_model

    def check_labels(self, labels: Collection[str]) -> None:
        """Warn if a model with these labels would write some that this format does not have."""
        if self.format == "tempeval2":
            name = "TempEval-2"
            foreign = set(labels) - set(relations.TEMPEVAL2)
        else:
            name = "TimeML"
            foreign = set(labels) & set(relations.TEMPEVAL2) - set(relations.DENSE)
        if foreign:
            log.warning(
                "the model's labels %s are not %s's; the model %s has its own",
                ", ".join(sorted(foreign)),
                name,
                self.default_model,
            )

    def find(self, source: str, target: str, name: str | None = None) -> Document:
        """The one document, of this name if one is given, that may have a link between two ids."""
        documents = [document for document in self.documents if name in (None, document.name)]
        if not documents:
            hint = mln.support.nearest(str(name), (document.name for document in self.documents))
            raise mln.Error(f"{self.path} has no document {name}{hint}")
        if len(documents) > 1:
            documents = [document for document in documents if _has_link(document, source, target)]
        if len(documents) == 1:
            return documents[0]
        cause = f"{len(documents)} documents have a link between {source} and {target}"
        if documents:
            names = ", ".join(document.name for document in documents[:_MAX_NAMED])
            cause += f"; choose with --document from {names}"
        raise mln.Error(cause)

    def target(self, output: mln.PathLike) -> Path:
        """The file or folder that `write` would write, unless that would replace an input."""
        target = Path(output)
        if self.path.is_file() and mln.support.names_folder(output):
            target /= self.path.name
        if self.path.is_dir() and target.exists() and not target.is_dir():
            raise mln.Error(f"the input is a folder, but the output {output} is a file")
        mln.support.check_output(target if Path(output).exists() else output, [self.path])
        if target.is_dir():
            inputs = {file.resolve() for file in self.files}
            for file in self.files:
                if (target / self._name(file)).resolve() in inputs:
                    raise mln.Error(
                        f"writing to {output} would replace the input {file}; choose another folder"
                    )
        return target

    def write(self, documents: Sequence[Document], output: mln.PathLike) -> None:
        """Write the same files, with the labels of these versions of the documents."""
        target = self.target(output)
        contents = self._labelled_files(documents, target)
        if self.path.is_file() and not mln.support.names_folder(output):
            with mln.support.replacing(target) as draft:
                draft.write_bytes(contents[target])
        else:
            ownership.write_all(Path(output), contents, self.path)

    def _labelled_files(self, documents: Sequence[Document], target: Path) -> dict[Path, bytes]:
        if self.format == "tempeval2":
            tables = tempeval2.labelled_files(tempeval2.Folder(self.path, self.encoding), documents)
            return {target / name: data for name, data in tables.items()}
        contents = {}
        for file, document in zip(self.files, documents, strict=True):
            path = target / self._name(file) if self.path.is_dir() else target
            contents[path] = timeml.labelled(file, document, self.encoding)
        return contents

    def _name(self, file: Path) -> Path:
        return file.relative_to(self.path) if file.is_relative_to(self.path) else Path(file.name)


def read(path: mln.PathLike, *, encoding: str = encodings.DEFAULT) -> Corpus:
    """A folder with no documents of its own stands for those in the folders below it.

    A TimeML file is read in the `encoding` only if its own declaration does not fit it.
    """
    path = Path(path)
    encoding = encodings.checked(encoding)
    if path.is_file():
        return Corpus(path, "timeml", [timeml.read(path, encoding)], [path], encoding)
    if not path.is_dir():
        raise mln.Error(f"cannot read {path}: there is no such file or folder")
    if tempeval2.is_folder(path):
        folder = tempeval2.Folder(path, encoding)
        return Corpus(path, "tempeval2", tempeval2.read(folder), folder.files, encoding)
    if files := _timeml_files(path):
        documents = [timeml.read(file, encoding) for file in files]
        return Corpus(path, "timeml", documents, files, encoding)
    below = sorted(tokens.parent for tokens in path.rglob(tempeval2.TOKENS))
    if len(below) == 1:
        return read(below[0], encoding=encoding)
    choices = f"; name one of {', '.join(map(str, below))}" if below else ""
    raise mln.Error(f"{path} has no .tml file and no {tempeval2.TOKENS}{choices}")


def _timeml_files(folder: Path) -> list[Path]:
    """The folder's own, or else all those below it. A warning counts the other files."""
    visible = sorted(file for file in folder.rglob("*") if _is_visible(file, folder))
    everywhere = [file for file in visible if timeml.is_timeml(file)]
    files = [file for file in everywhere if file.parent == folder] or everywhere
    skipped = sorted(set(visible) - set(files))
    if files and skipped:
        log.warning(
            "skipped %d files in %s that are not TimeML or lie in its folders, such as %s",
            len(skipped),
            folder,
            skipped[0],
        )
    return files


def _is_visible(file: Path, folder: Path) -> bool:
    is_hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    return file.is_file() and not is_hidden


def _has_link(document: Document, source: str, target: str) -> bool:
    ends = {document.ids.get(source), document.ids.get(target)}
    return any({link.source, link.target} == ends for link in document.links)
