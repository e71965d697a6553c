"""The stand-in CUDA driver, which runs the kernels' sources on the host.

Its times say nothing about any GPU.
"""

from harness import BIN

DRIVER = BIN.parent / "tests/workloads/cuda/standin"
CUBLAS = DRIVER / "cublas"


def environment(cublas=True, **settings):
    """The variables that give an agent, or a local run, the stand-in.

    `launch_us=30` sets STANDIN_LAUNCH_US; tests/workloads/cuda/standin/settings.h lists them all.
    """
    assert (DRIVER / "libcuda.so.1").exists(), "the stand-in is built with the tests"
    folders = [CUBLAS, DRIVER] if cublas else [DRIVER]
    return {"LD_LIBRARY_PATH": ":".join(map(str, folders))} | {
        f"STANDIN_{name.upper()}": str(value) for name, value in settings.items()
    }
