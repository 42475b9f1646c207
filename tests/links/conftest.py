"""Fixtures for the tests of links."""

import pytest

import temporal
from temporal.facts import FACTS
from tests.links.samples import save_vectors


@pytest.fixture
def harbour(here):
    return temporal.read("harbour").documents[0]


@pytest.fixture
def vectors(here, monkeypatch):
    """The folder of a tiny pipeline, with which the stacked classifiers need no download."""
    monkeypatch.setitem(FACTS, "wnSim", lambda _: [])
    save_vectors("vectors")
    return str(here / "vectors")
