"""Fixtures that run the real programs, on loopback and in folders of their own."""

import os

import pytest
from deploying import Deployer
from harness import Lab, reapers_in, wait_until
from hosts import Site, why_no_hosts
from inferring import coral, libedgetpu, ml_lab, small_models  # noqa: F401

# Else the tests' own gRPC starts its threads again in a child that has a `preexec_fn`, and they
# abort it if they poll after Python has closed their descriptors, and before the program starts.
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"
# Else NumPy's idle threads spin after each import, for a sixth of what the tests of models use.
os.environ["OPENBLAS_NUM_THREADS"] = "1"


@pytest.fixture
def lab(tmp_path):
    with Lab(tmp_path) as made:
        yield made
    wait_until(lambda: not reapers_in(tmp_path), "the reapers to follow their agents")


@pytest.fixture
def other_lab(tmp_path):
    with Lab(tmp_path / "other") as made:
        yield made


@pytest.fixture
def deployer(lab):
    if reason := why_no_hosts():
        pytest.skip(reason)
    with Site(lab.root / "site") as site:
        yield Deployer(lab, site)
