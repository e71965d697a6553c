"""The cuda back end, through the real runner, on the stand-in driver."""

import ctypes.util
import json
import subprocess
import sys

import pytest
import standin
from cuda_rounds import (
    CASES,
    MODES,
    TINY_NETWORK,
    assert_published_fit,
    case_name,
    run_round,
    verified,
)
from harness import BRIEF, SANITIZED, SOURCE

slow = pytest.mark.skipif(SANITIZED, reason="slow, and smaller cases take the same paths")

SMALL = {
    "bandwidth": {"n": 1003},
    "linreg": {"steps": 10},
    "matmul": {"n": 33},
    "mlp_kfold": TINY_NETWORK,
    "peak_flops": {"n": 1003, "steps": 10},
    "vector_add": {"n": 1003},
}
GPU_ONLY = {"launch": {}, "transfer": {"bytes": 1000}}
COUNTS = ["launches", "syncs", "copies", "bytes_copied", "upload_bytes", "download_bytes"]


def small_round(workload="vector_add", params=None, **settings):
    params = (SMALL | GPU_ONLY)[workload] | (params or {})
    return run_round(workload, params, standin.environment(**settings))


@pytest.mark.parametrize("case", CASES, ids=case_name)
def test_kernels_give_the_same_right_result_in_any_order_of_threads(case):
    orders = ["shuffled"] if SANITIZED else ["forward", "backward", "shuffled"]
    reports = [verified(*case, standin.environment(cublas=False, order=o)) for o in orders]
    assert all(report.get("metrics") == reports[0].get("metrics") for report in reports)


@pytest.mark.parametrize("mode", [pytest.param("stepwise", marks=slow), "resident"])
def test_linreg_reaches_the_published_digits(mode):
    assert_published_fit(verified("linreg", {"mode": mode}, standin.environment())["metrics"])


@pytest.mark.parametrize("mode", MODES)
def test_mlp_kfold_takes_the_steps_that_the_cpu_takes(mode):
    # One fold has a batch more than the other, and the steps are too few to drift apart.
    params = TINY_NETWORK | {"rows": 29, "epochs": 3, "learning_rate": 0.01}
    on_cpu = verified("mlp_kfold", params, {}, backend="cpu")
    on_gpu = verified("mlp_kfold", params | {"mode": mode}, standin.environment())
    assert on_gpu["metrics"] == pytest.approx(on_cpu["metrics"], rel=1e-3)


@slow
def test_mlp_kfold_learns():
    params = {"mode": "resident", "folds": 2, "width": 16, "epochs": 12, "learning_rate": 0.01}
    metrics = verified("mlp_kfold", params, standin.environment())["metrics"]
    assert metrics["mae"] < 0.5 * metrics["baseline_mae"]


@pytest.mark.parametrize("workload", SMALL)
def test_inputs_are_those_of_the_cpu(workload):
    on_cpu = verified(workload, SMALL[workload], {}, backend="cpu")
    assert small_round(workload)["input_digest"] == on_cpu["input_digest"]


@slow
@pytest.mark.parametrize(
    ("workload", "params", "launches"),
    [
        ("peak_flops", {"n": 65_537, "steps": 16_384}, 2),
        ("matmul", {"n": 1030}, 2),
        # The first launch sets the weights.
        ("linreg", {"mode": "resident", "steps": 33_000}, 1 + 2),
        ("mlp_kfold", TINY_NETWORK | {"mode": "resident", "epochs": 65}, 1 + 2 + 2),
    ],
)
def test_long_work_is_split_to_stay_below_the_watchdog(workload, params, launches):
    report = verified(workload, params, standin.environment(cublas=False))
    assert report["counters"]["launches"] == launches


@pytest.mark.parametrize("multiprocessors", [1, 132])
@pytest.mark.parametrize(
    "case", [("matmul", {"n": 260}), ("vector_add", {"n": 600_001})], ids=case_name
)
def test_grids_suit_small_and_large_gpus(case, multiprocessors):
    verified(*case, standin.environment(cublas=False, multiprocessors=multiprocessors))


@pytest.mark.parametrize(
    ("workload", "params", "counts"),
    [
        ("vector_add", {"n": 1000}, [1, 1, 0, 0, 8000, 4000]),
        ("matmul", {"n": 10}, [1, 1, 0, 0, 800, 400]),
        ("matmul", {"n": 10, "dtype": "fp16"}, [1, 1, 0, 0, 400, 200]),
        ("linreg", {"steps": 10}, [51, 10, 30, 8040, 0, 40]),
        ("linreg", {"steps": 10, "mode": "resident"}, [2, 1, 0, 0, 800, 40]),
        ("linreg", {"steps": 10, "mode": "resident", "rows": 5000}, [21, 1, 0, 0, 40_000, 40]),
        ("launch", {"wait": "each"}, [1, 1, 0, 0, 8, 8]),
        ("transfer", {}, [0, 1, 1, 1000, 0, 1000]),
        ("transfer", {"bytes": 100_000}, [0, 1, 1, 100_000, 0, 100_000]),
        ("transfer", {"direction": "download", "memory": "pinned"}, [0, 0, 1, 1000, 1000, 0]),
        ("transfer", {"memory": "mapped"}, [1, 1, 0, 0, 0, 1000]),
    ],
)
def test_counters_are_those_of_one_operation(workload, params, counts):
    counters = small_round(workload, params)["counters"]
    warm = [] if workload == "launch" else ["warm_upload_s", "warm_download_s"]
    assert set(counters) == {*COUNTS, *warm, "gpu_s", "profiled_s", "launch_s", "copy_s", "sync_s"}
    assert [counters[name] for name in COUNTS] == counts


def test_launches_are_waited_for_once_a_batch_or_one_by_one():
    # The round has thousands of launches, in a dozen batches.
    environment = standin.environment(fail="cuCtxSynchronize", **{"from": 200})
    options = {"samples": 5, "batch_s": 0.02}
    verified("launch", {}, environment, **options)
    assert run_round("launch", {"wait": "each"}, environment, **options)["outcome"] == "FAILED"


@pytest.mark.parametrize(("rows", "after_uploads"), [(100, 0), (20_000, 4)])
def test_profiling_waits_for_large_uploads_only(rows, after_uploads):
    def outcome(failing_wait):
        # Slow launches make every batch after the first long enough for the GPU's stopwatch.
        settings = {"launch_us": 2000, "fail": "cuCtxSynchronize", "from": failing_wait}
        return small_round("linreg", {"rows": rows, "steps": 2}, **settings)["outcome"]

    # Each of three operations waits once a step. So do the setup, spoiling the output, the
    # stopwatch, and the profile's first copy, which follows a kernel.
    waits = 3 * 2 + 4 + after_uploads
    assert [outcome(waits), outcome(waits + 1)] == ["FAILED", "VERIFIED"]


def test_the_inputs_and_the_output_are_copied_again_once_warm():
    counters = small_round(copy_us=2000)["counters"]
    assert counters["warm_upload_s"] >= 2 * 2000e-6
    assert counters["warm_download_s"] >= 2000e-6


def test_added_latency_shows_where_it_was_added():
    report = small_round("linreg", launch_us=200, copy_us=700, init_ms=80)
    counters = report["counters"]
    assert counters["launch_s"] >= 51 * 200e-6
    assert counters["copy_s"] >= 30 * 700e-6
    assert min(counters["gpu_s"], *report["samples_s"]) >= 51 * 200e-6 + 30 * 700e-6
    assert counters["profiled_s"] >= counters["launch_s"] + counters["copy_s"] + counters["sync_s"]
    assert report["phases_s"]["init"] >= 0.08
    assert set(report["phases_s"]) == {"init", "compile", "setup", "upload", "first", "download"}


def test_details_name_the_gpu_that_was_chosen():
    report = small_round(params={"gpu": 2}, gpus=3, capability=87, driver_version=12060)
    assert report["details"] == {
        "gpu": "stand-in 2 (not a GPU)",
        "kernel": "vector loads",
        "compute_capability": "8.7",
        "driver_version": "12.6",
    }


@pytest.mark.parametrize(
    ("settings", "kernel"),
    [
        ({}, "cublas 10.0"),
        ({"cublas_major": 13, "driver_version": 13000}, "cublas 13.0"),
        # Not even the Toolkit's own, where one is installed.
        ({"cublas": False, "driver_version": 13000}, "tiled"),
        ({"fail": "cublasCreate_v2", "error": 8}, "tiled"),
    ],
)
def test_matmul_names_what_ran(settings, kernel):
    report = verified("matmul", {"n": 131}, standin.environment(**settings))
    assert report["details"]["kernel"] == kernel
    assert ("compile" in report["phases_s"]) == (kernel == "tiled")
    assert ("fallback" in report["details"]) == (kernel == "tiled")


@pytest.mark.parametrize("folder", ["lib64", "targets/aarch64-linux/lib"])
def test_cublas_is_found_in_the_toolkit_unless_the_loader_has_one(tmp_path, folder):
    if ".so.10" in (ctypes.util.find_library("cublas") or ""):
        pytest.skip("the loader would find this machine's cuBLAS 10")
    (tmp_path / folder).mkdir(parents=True)
    (tmp_path / folder / "libcublas.so.10").symlink_to(standin.CUBLAS / "libcublas.so.10")
    (tmp_path / "libcuda.so.1").symlink_to(standin.DRIVER / "libcuda.so.1")
    toolkit = {"CUDA_HOME": str(tmp_path)}

    report = verified("matmul", {"n": 8}, toolkit | {"LD_LIBRARY_PATH": str(tmp_path)})
    assert report["details"]["kernel"] == "cublas 10.0"

    report = verified("matmul", {"n": 8}, toolkit | standin.environment(cublas=False))
    assert report["details"]["kernel"] == "tiled"
    assert "libcublas.so.10: file too short" in report["details"]["fallback"]


def test_fp32_stays_fp32_whatever_the_environment_asks():
    environment = standin.environment(capability=72) | {"NVIDIA_TF32_OVERRIDE": "1"}
    verified("matmul", {"n": 64}, environment)


@pytest.mark.parametrize("n", [1, 2, 7, 150])
def test_fp16_passes_its_own_check(n):
    verified("matmul", {"n": n, "dtype": "fp16"}, standin.environment())


@pytest.mark.parametrize(("major", "asks"), [(10, True), (11, False)])
def test_only_cublas_10_is_asked_for_tensor_cores(major, asks):
    report = small_round(
        "matmul", {"dtype": "fp16"}, capability=72, cublas_major=major, fail="tensor_op_math"
    )
    assert report["outcome"] == ("UNSUPPORTED" if asks else "VERIFIED")


@pytest.mark.parametrize("workload", SMALL | GPU_ONLY)
def test_a_flipped_bit_is_a_wrong_result(workload):
    assert small_round(workload, flip_byte=3)["outcome"] == "WRONG"


@pytest.mark.parametrize("lost", [1, 2])
def test_a_lost_launch_is_a_wrong_result(lost):
    assert small_round("launch", lose_launch=lost)["outcome"] == "WRONG"


FP16 = ("matmul", {"dtype": "fp16"})
ADD = ("vector_add", {})
MAPPED = ("transfer", {"memory": "mapped"})


@pytest.mark.parametrize(
    ("case", "settings", "reason"),
    [
        (ADD, {"gpus": 0}, "no GPU: the CUDA driver finds none"),
        (ADD, {"fail": "cuInit", "error": 34}, "the Toolkit's stub"),
        (("vector_add", {"gpu": 2}), {"gpus": 2}, "gpu = 2, but the device has 2 GPUs"),
        (ADD, {"driver_version": 9020}, "the driver is for CUDA 9.2; upgrade it"),
        (ADD, {"capability": 35}, "has compute capability 3.5; use a GPU with 5.0"),
        (FP16, {"cublas": False}, "needs cuBLAS, but no cuBLAS for CUDA 10.0 can be loaded"),
        (FP16, {"capability": 52}, "needs compute capability 5.3, and this GPU has 5.2"),
        (MAPPED, {"can_map": 0}, 'use memory = "pinned"'),
        (
            ("vector_add", {"n": 2**20}),
            {"integrated": 0, "memory_mib": 5},
            "needs 12.0 MiB of GPU memory and the GPU has 5.00 MiB free",
        ),
    ],
)
def test_what_the_device_lacks_is_unsupported(case, settings, reason):
    report = small_round(*case, **settings)
    assert report["outcome"] == "UNSUPPORTED"
    assert reason in report["reason"]
    assert not report.get("samples_s")


def test_no_driver_is_unsupported_before_any_input_is_made(tmp_path):
    (tmp_path / "libcuda.so.1").touch()
    report = run_round("vector_add", {"n": 1e12}, {"LD_LIBRARY_PATH": str(tmp_path)})
    assert report["outcome"] == "UNSUPPORTED"
    assert report["reason"].startswith("no CUDA driver (")


@pytest.mark.parametrize("dtype", ["fp16", "int8"])
def test_a_peak_without_the_tensor_cores_is_not_given(dtype):
    report = small_round("peak_flops", {"dtype": dtype})
    assert report["outcome"] == "UNSUPPORTED"
    assert "tensor cores" in report["reason"]


def test_fp16_is_unsupported_on_the_cpu():
    report = run_round(*FP16, {}, backend="cpu")
    assert report["outcome"] == "UNSUPPORTED"
    assert "fp32 only" in report["reason"]


@pytest.mark.parametrize(
    ("case", "function", "error", "cause", "remedy"),
    [
        (ADD, "cuInit", 803, "starting the CUDA driver failed with CUDA error 803", "reboot"),
        (ADD, "cuDevicePrimaryCtxRetain", 46, "creating the CUDA context", "gpu = N"),
        (ADD, "cuModuleLoadDataEx", 221, "compiling the kernels", "ptxjitcompiler"),
        (ADD, "cuMemAlloc_v2", 2, "CUDA_ERROR_OUT_OF_MEMORY", "make the case smaller"),
        (MAPPED, "cuMemHostAlloc", 2, "allocating pinned memory", "make the case smaller"),
        (ADD, "cuMemcpyHtoD_v2", 719, "copying to the GPU", "dmesg"),
        (ADD, "cuMemcpyDtoH_v2", 719, "copying from the GPU", "dmesg"),
        (ADD, "cuLaunchKernel", 701, "launching a kernel", "more registers"),
        (ADD, "kernel", 719, "running a kernel failed with CUDA_ERROR_LAUNCH_FAILED", "dmesg"),
        (ADD, "kernel", 702, "CUDA_ERROR_LAUNCH_TIMEOUT", "faster power mode"),
        (("matmul", {}), "cublasCreate_v2", 3, "cuBLAS is out of memory", "smaller"),
        (FP16, "cublasHgemm", 13, "cuBLAS failed with status 13", "release made for"),
    ],
)
def test_each_failure_has_its_reason_and_remedy(case, function, error, cause, remedy):
    report = small_round(*case, fail=function, error=error)
    assert report["outcome"] == "FAILED"
    assert cause in report["reason"]
    assert remedy in report["reason"]
    assert not report.get("samples_s")


@pytest.mark.parametrize("call", [2, 3])
def test_a_failure_after_the_first_run_gives_no_number(call):
    report = small_round(fail="kernel", **{"from": call})
    assert report["outcome"] == "FAILED"
    assert not report.get("samples_s")


def test_the_stand_in_has_a_watchdog():
    report = small_round("peak_flops", {"n": 8192, "steps": 16_384}, watchdog_ms=1)
    assert "watchdog" in report["reason"]


def test_the_stand_in_is_never_installed():
    assert "libcu" not in (standin.DRIVER / "cmake_install.cmake").read_text()


def test_one_suite_serves_devices_with_and_without_a_gpu(lab):
    lab.add_agent("with", environment=standin.environment())
    lab.add_agent("without", environment=standin.environment(gpus=0))
    run = lab.run(BRIEF + '[[case]]\nworkload = "linreg"\nsteps = 10\n')
    on_gpu = run.result(device="with", backend="cuda")
    assert on_gpu["status"] == "ok"
    assert on_gpu["verified"]
    assert on_gpu["input_digest"] == run.result(device="with", backend="cpu")["input_digest"]
    assert run.result(device="without", backend="cpu")["status"] == "ok"
    declined = run.result(device="without", backend="cuda")
    assert declined["status"] == "unsupported"
    assert "median_s" not in declined


@pytest.mark.skipif(SANITIZED, reason="Python cannot load a sanitized library")
@pytest.mark.parametrize("arguments", [["sgemm", "32", "10"], ["copy", "4096"]])
def test_the_benchmarks_gpu_peers_run(arguments):
    output = subprocess.check_output(
        [sys.executable, SOURCE / "tests/bench/cuda_peer.py", "0.01", *arguments],
        env=standin.environment(launch_us=100, copy_us=100),
    )
    assert json.loads(output) >= 100e-6
