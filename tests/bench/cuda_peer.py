"""Calls CUDA directly, with none of boardbench's code, and prints the median seconds of a call.

cuda_peer.py SECONDS sgemm N CUBLAS_MAJOR
cuda_peer.py SECONDS copy BYTES
"""

import ctypes
import math
import os
import random
import statistics
import sys
import time
from array import array
from collections.abc import Callable
from ctypes import byref, c_float, c_size_t, c_void_p

BATCH_SECONDS = 0.001


def check(result: int) -> None:
    if result != 0:
        raise RuntimeError(f"CUDA or cuBLAS error {result}")


def open_gpu() -> ctypes.CDLL:
    os.environ["NVIDIA_TF32_OVERRIDE"] = "0"
    os.environ.setdefault("CUDA_DEVICE_ORDER", "PCI_BUS_ID")
    driver = ctypes.CDLL("libcuda.so.1")
    context = c_void_p()
    check(driver.cuInit(0))
    check(driver.cuDevicePrimaryCtxRetain(byref(context), 0))
    check(driver.cuCtxSetCurrent(context))
    return driver


def random_buffer(driver: ctypes.CDLL, size: int) -> c_void_p:
    """Zeros would draw less power, and let the GPU run faster."""
    pattern = array("f", (random.uniform(-1, 1) for _ in range(65_521))).tobytes()
    address = c_void_p()
    check(driver.cuMemAlloc_v2(byref(address), c_size_t(size)))
    check(driver.cuMemcpyHtoD_v2(address, pattern * (size // len(pattern) + 1), c_size_t(size)))
    return address


def sgemm(driver: ctypes.CDLL, n: int, major: int) -> Callable[[], int]:
    try:
        cublas = ctypes.CDLL(f"libcublas.so.{major}")
    except OSError:
        cublas = ctypes.CDLL(f"libcublas.so.{major}.0")
    handle = c_void_p()
    check(cublas.cublasCreate_v2(byref(handle)))
    a, b, c = (random_buffer(driver, 4 * n * n) for _ in range(3))
    one, zero = byref(c_float(1)), byref(c_float(0))
    return lambda: cublas.cublasSgemm_v2(handle, 0, 0, n, n, n, one, a, n, b, n, zero, c, n)


def copy(driver: ctypes.CDLL, size: int) -> Callable[[], int]:
    source, target = random_buffer(driver, size), random_buffer(driver, size)
    return lambda: driver.cuMemcpyDtoD_v2(target, source, c_size_t(size))


def median_seconds(driver: ctypes.CDLL, call: Callable[[], int], seconds: float) -> float:
    """In batches that end with a wait, as the runner samples."""

    def sample(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            check(call())
        check(driver.cuCtxSynchronize())
        return (time.perf_counter() - start) / count

    sample(1)
    batch = math.ceil(1.2 * BATCH_SECONDS / sample(1))
    samples: list[float] = []
    while len(samples) < 3 or batch * sum(samples) < seconds:
        samples.append(sample(batch))
    return statistics.median(samples)


def main() -> None:
    seconds, name, *numbers = sys.argv[1:]
    driver = open_gpu()
    peers: dict[str, Callable[..., Callable[[], int]]] = {"sgemm": sgemm, "copy": copy}
    print(median_seconds(driver, peers[name](driver, *map(int, numbers)), float(seconds)))


if __name__ == "__main__":
    main()
