"""TempEval-2 from a public copy, fetched once and checked against its hashes."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import corpora
import pooch

import mln

COMMIT = "51fa91f17e623ab9a15c3a921e55bfc8da9adaff"
URL = f"https://raw.githubusercontent.com/gangeli/ParsingTime/{COMMIT}/aux/tempeval2/"
_REGISTRY = Path(__file__).with_name("tempeval2.sha256")


def registry(languages: Iterable[str] = corpora.TEMPEVAL2_PARTS) -> dict[str, str]:
    """The hash of each file of these languages, by its path, such as test/english/dct-en.txt."""
    folders = [corpora.TEMPEVAL2_PARTS[language][0] for language in languages]
    entries = map(str.split, mln.support.read_text(_REGISTRY).splitlines())
    return {name: digest for name, digest in entries if name.split("/")[1] in folders}


def tempeval2(
    url: str = URL,
    folder: Path | None = None,
    hashes: Mapping[str, str] | None = None,
    *,
    languages: Iterable[str] = ("en",),
) -> Path:
    """The folder that holds `training` and `test`. Only missing or damaged files are fetched."""
    store = pooch.create(
        folder or pooch.os_cache("temporal-mln") / "tempeval2",
        url,
        registry=dict(hashes or registry(languages)),
    )
    for name in store.registry:
        try:
            store.fetch(name)
        except (OSError, ValueError) as error:
            cause = (
                "it does not have the expected hash"
                if isinstance(error, ValueError)
                else type(error).__name__
            )
            raise mln.Error(
                f"cannot fetch {url}{name} ({cause}). Give a local copy with --data DIR, "
                "where DIR holds the release's folders training and test"
            ) from None
    return Path(store.abspath)
