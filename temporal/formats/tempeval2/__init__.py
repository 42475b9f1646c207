"""A TempEval-2 folder: tab-separated files, each about all the documents."""

from temporal.formats.tempeval2.folder import TOKENS, Folder, is_folder
from temporal.formats.tempeval2.reading import read
from temporal.formats.tempeval2.writing import labelled_files

__all__ = ["TOKENS", "Folder", "is_folder", "labelled_files", "read"]
