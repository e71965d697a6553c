"""Every workload on this machine's real GPU: `ctest -L gpu`."""

import os

import pytest
from cuda_rounds import CASES, MODES, assert_published_fit, case_name, run_round, verified
from harness import SANITIZED

if SANITIZED:
    pytest.skip("the CUDA driver does not work under AddressSanitizer", allow_module_level=True)
if (probe := run_round("launch", {}, {}))["outcome"] == "UNSUPPORTED":
    pytest.skip(probe["reason"], allow_module_level=True)

FULL_SIZE = [
    *[(workload, {}) for workload in ["vector_add", "bandwidth", "peak_flops", "transfer"]],
    ("matmul", {"n": 2700}),
    *[("linreg", {"mode": mode, "rows": 3_000_001, "steps": 50}) for mode in MODES],
    ("mlp_kfold", {"mode": "resident", "rows": 9000, "width": 256, "batch": 2048, "epochs": 2}),
]


@pytest.mark.parametrize("case", CASES + FULL_SIZE, ids=case_name)
def test_output_passes_its_check(case):
    assert verified(*case, {})["counters"]["gpu_s"] > 0


@pytest.mark.parametrize("n", [71, 1030, 3100])
def test_the_tiled_product_passes_its_check(n, tmp_path):
    for version in ["13", "12", "11", "10", "10.0"]:
        (tmp_path / f"libcublas.so.{version}").touch()
    folders = filter(None, [str(tmp_path), os.environ.get("LD_LIBRARY_PATH")])
    report = verified("matmul", {"n": n}, {"LD_LIBRARY_PATH": ":".join(folders)})
    assert report["details"]["kernel"] == "tiled"


@pytest.mark.parametrize("n", [71, 1024])
def test_fp16_passes_its_check(n):
    report = run_round("matmul", {"n": n, "dtype": "fp16"}, {})
    if report["outcome"] == "UNSUPPORTED":
        pytest.skip(report["reason"])
    assert report["outcome"] == "VERIFIED", report["reason"]


@pytest.mark.parametrize("mode", MODES)
def test_linreg_reaches_the_published_digits(mode):
    assert_published_fit(verified("linreg", {"mode": mode}, {})["metrics"])


@pytest.mark.parametrize("mode", MODES)
def test_mlp_kfold_learns(mode):
    metrics = verified("mlp_kfold", {"mode": mode}, {})["metrics"]
    assert metrics["mae"] < 0.5 * metrics["baseline_mae"]
