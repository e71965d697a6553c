"""Fixtures that run the real programs, on loopback and in folders of their own."""

import pytest
from harness import Lab


@pytest.fixture
def lab(tmp_path):
    with Lab(tmp_path) as made:
        yield made


@pytest.fixture
def other_lab(tmp_path):
    with Lab(tmp_path / "other") as made:
        yield made
