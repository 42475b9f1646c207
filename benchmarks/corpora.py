"""The corpora's standard splits, from a folder laid out as docs/benchmarks.md says."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import temporal
from temporal import Document

# Each language's folder and encoding
TEMPEVAL2_PARTS = {
    "en": ("english", "utf-8"),
    "es": ("spanish", "utf-8"),
    "it": ("italian", "latin-1"),
    "zh": ("chinese", "gb18030"),
}
DENSE_DEVELOPMENT = [
    "APW19980227.0487",
    "CNN19980223.1130.0960",
    "NYT19980212.0019",
    "PRI19980216.2000.0170",
    "ed980111.1130.0089",
]
DENSE_TEST = [
    "APW19980227.0489",
    "APW19980227.0494",
    "APW19980308.0201",
    "APW19980418.0210",
    "CNN19980126.1600.1104",
    "CNN19980213.2130.0155",
    "NYT19980402.0453",
    "PRI19980115.2000.0186",
    "PRI19980306.2000.1675",
]


@dataclass(frozen=True)
class Split:
    training: list[Document]
    development: list[Document]
    test: list[Document]

    @property
    def known(self) -> list[Document]:
        """All but the test documents, by name."""
        return sorted(self.training + self.development, key=lambda document: document.name)


def tempeval2_root(data: Path) -> Path:
    return data / "tempeval2" if (data / "tempeval2").is_dir() else data


def has_tempeval2(data: Path, language: str) -> bool:
    folder, _ = TEMPEVAL2_PARTS[language]
    return (tempeval2_root(data) / "training" / folder).is_dir()


def tempeval2(data: Path, language: str = "en") -> Split:
    """The release lists no development documents."""
    root = tempeval2_root(data)
    folder, encoding = TEMPEVAL2_PARTS[language]
    training = temporal.read(root / "training" / folder / "data", encoding=encoding).documents
    test = temporal.read(root / "test" / folder / "key", encoding=encoding).documents
    return Split(training, [], test)


def tempeval2_participants(data: Path) -> list[Document]:
    """The 11 documents and the pairs that the shared task's participants were given."""
    root = tempeval2_root(data)
    return temporal.read(root / "test/english/relations").documents


def timeml(data: Path, *folders: str) -> list[Document]:
    return [
        document
        for folder in folders
        for document in temporal.read(data / "tempeval3" / folder).documents
    ]


def timebank_dense(data: Path) -> Split:
    pairs = data / "timebank-dense/TimebankDense.T3.txt"
    documents = temporal.read_timebank_dense(pairs, timeml(data, "TBAQ-cleaned/TimeBank"))
    return Split(
        without(documents, DENSE_DEVELOPMENT + DENSE_TEST),
        named(documents, DENSE_DEVELOPMENT),
        named(documents, DENSE_TEST),
    )


def matres(data: Path) -> Split:
    documents = timeml(data, "TBAQ-cleaned", "te3-platinum")

    def read(name: str) -> list[Document]:
        return temporal.read_matres(data / f"matres/{name}.txt", documents)

    return Split(read("timebank") + read("aquaint"), [], read("platinum"))


def named(documents: Iterable[Document], names: Iterable[str]) -> list[Document]:
    kept = set(names)
    return [document for document in documents if document.name in kept]


def without(documents: Iterable[Document], names: Iterable[str]) -> list[Document]:
    """The corpora overlap, so a document that will be scored must be dropped from each by name."""
    dropped = set(names)
    return [document for document in documents if document.name not in dropped]


def folds(
    documents: Sequence[Document], count: int = 5
) -> list[tuple[list[Document], list[Document]]]:
    """Training and held-out documents. In order of their names, document i is in fold i mod 5."""
    ordered = sorted(documents, key=lambda document: document.name)
    result = []
    for fold in range(count):
        seen = [document for i, document in enumerate(ordered) if i % count != fold]
        result.append((seen, ordered[fold::count]))
    return result
