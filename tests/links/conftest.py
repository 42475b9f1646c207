"""Fixtures for the tests of links."""

import pytest

import temporal


@pytest.fixture
def harbour(here):
    return temporal.read("harbour").documents[0]
