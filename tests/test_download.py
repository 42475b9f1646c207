"""The benchmarks' download, against a server on loopback."""

import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import download
import pytest

import mln


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "site/test").mkdir(parents=True)
    (tmp_path / "site/test/dct.txt").write_bytes(b"dates")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    ) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}/"
        http.shutdown()


def test_a_file_is_fetched_once(server, tmp_path):
    hashes = {"test/dct.txt": hashlib.sha256(b"dates").hexdigest()}
    download.tempeval2(server, tmp_path / "cache", hashes)
    (tmp_path / "site/test/dct.txt").unlink()
    assert (
        download.tempeval2(server, tmp_path / "cache", hashes) / "test/dct.txt"
    ).read_bytes() == b"dates"


@pytest.mark.parametrize("name", ["test/dct.txt", "test/missing.txt"])
def test_a_wrong_or_missing_file_says_how_to_give_a_local_copy(server, tmp_path, name):
    with pytest.raises(mln.Error, match="--data DIR"):
        download.tempeval2(server, tmp_path / "cache", {name: "0" * 64})
    assert not (tmp_path / "cache" / name).exists()


def test_only_the_files_of_the_wanted_languages_are_fetched(server, tmp_path, monkeypatch):
    digest = hashlib.sha256(b"dates").hexdigest()
    names = ["test/chinese/dct-ch.txt", "test/english/dct-en.txt"]
    for name in names:
        (tmp_path / "site" / name).parent.mkdir()
        (tmp_path / "site" / name).write_bytes(b"dates")
    (tmp_path / "hashes").write_text("".join(f"{name} {digest}\n" for name in names))
    monkeypatch.setattr(download, "_REGISTRY", tmp_path / "hashes")
    folder = download.tempeval2(server, tmp_path / "cache", languages=["zh"])
    assert list(folder.rglob("*.txt")) == [folder / names[0]]


def test_the_pinned_hashes_are_those_of_the_release(corpora):
    files = [path for path in (corpora / "tempeval2").rglob("*") if path.is_file()]
    assert download.registry() == {
        p.relative_to(corpora / "tempeval2").as_posix(): hashlib.sha256(p.read_bytes()).hexdigest()
        for p in files
    }
