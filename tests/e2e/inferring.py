"""Small models, and suites of inference cases."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import SANITIZED
from ml_environment import needs_ml, run_ml_python, use_ml_python

HERE = Path(__file__).parent
STANDINS = HERE / "runtime_standins"
MARKS = [needs_ml, pytest.mark.skipif(SANITIZED, reason="the time goes to Python")]
ONE_ROUND = 'budget = "10ms"\nmin_rounds = 1\nmax_rounds = 1\n'


@pytest.fixture(scope="session")
def small_models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    run_ml_python(HERE / "make_small_models.py", folder)
    return folder


@pytest.fixture
def ml_lab(lab, small_models):
    shutil.copytree(small_models, lab.root, dirs_exist_ok=True)
    return use_ml_python(lab)


@pytest.fixture(scope="module")
def libedgetpu(tmp_path_factory):
    library = tmp_path_factory.mktemp("edgetpu") / "libedgetpu.so.1"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, STANDINS / "libedgetpu.c"], check=True)
    return library.parent


@pytest.fixture
def coral(ml_lab, libedgetpu):
    ml_lab.environment |= {
        "LD_LIBRARY_PATH": str(libedgetpu),
        "PYTHONPATH": str(STANDINS),
        "STANDIN_TPUS": "p",
        "STANDIN_TPU_TWIN": str(ml_lab.root / "colour_int8.tflite"),
    }
    return ml_lab


def _toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, default=str)


def case(name, model, profile=False, **keys):
    """A profile takes a second, so only the tests of layers ask for one."""
    keys = {"name": name, "workload": "inference", "model": model, "profile": profile, **keys}
    return "[[case]]\n" + "".join(f"{key} = {_toml(value)}\n" for key, value in keys.items())


def run_cases(lab, *cases, code=0):
    return lab.run(ONE_ROUND + "".join(cases), code=code)


def plant_fault(lab, fault):
    """As runtime_standins/faulty/planted.py names it."""
    lab.environment |= {"PYTHONPATH": str(HERE / "runtime_standins/faulty"), "STANDIN_FAULT": fault}


def assert_unverified(result, phrase):
    assert (result["status"], result["verified"]) == ("ok", False), result
    assert phrase in result["details"]["unverified"]


def assert_no_number(result, status, *phrases):
    assert result["status"] == status, result
    assert "median_s" not in result
    for phrase in phrases:
        assert phrase in result["reason"]


def find_python_3_6():
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for python in [*pyenv.glob("versions/3.6*/bin/python3"), shutil.which("python3.6")]:
        if python and subprocess.run([python, "-V"], capture_output=True).returncode == 0:
            return str(python)
    pytest.skip("there is no Python 3.6")
