"""Single rounds of the real runner on the cuda back end, and the cases that cover its kernels."""

import json
import os
import socket
import subprocess

from harness import BIN, PATIENCE_S

MODES = ["stepwise", "resident"]
TINY_NETWORK = {"rows": 23, "width": 19, "folds": 2, "batch": 7, "epochs": 2}

# Sizes that leave every loop a remainder, and that take each path through the kernels.
CASES = [
    *[(workload, {"n": n}) for workload in ["vector_add", "bandwidth"] for n in [3, 300_007]],
    ("peak_flops", {"n": 2051, "steps": 131}),
    *[("matmul", {"n": n}) for n in [1, 71, 141]],
    *[("launch", {"wait": wait}) for wait in ["end", "each"]],
    *[
        ("transfer", {"bytes": size, "direction": direction, "memory": memory})
        for size in [4, 10_007]
        for direction in ["upload", "download"]
        for memory in ["pageable", "pinned", "mapped"]
    ],
    *[
        ("linreg", {"mode": mode, "steps": 6, "rows": rows, "features": features})
        for mode in MODES
        for rows, features in [(1, 1), (531, 3), (4096, 2), (20_011, 2), (9, 70), (9, 300)]
    ],
    *[
        ("mlp_kfold", TINY_NETWORK | {"mode": mode} | changes)
        for mode in MODES
        for changes in [
            {},
            {"rows": 2, "features": 1, "width": 1},
            # One fold has a batch more than the other.
            {"rows": 29, "epochs": 1},
            {"rows": 141, "features": 35, "width": 70, "batch": 67, "epochs": 1},
            {"rows": 1045, "width": 5, "batch": 520, "epochs": 1},
            {"rows": 5, "width": 270, "epochs": 1},
        ]
    ],
]


def case_name(case):
    workload, params = case
    return "-".join([workload, *map(str, params.values())])


def run_round(workload, params, environment, backend="cuda", samples=1, batch_s=0):
    """The runner's report."""
    sampling = {"min_samples": samples, "max_samples": samples, "max_s": 60, "batch_s": batch_s}
    request = {"workload": workload, "backend": backend, "params": params, "sampling": sampling}
    channel, far_end = socket.socketpair()
    with channel, far_end:
        channel.sendall(json.dumps(request).encode() + b"\n")
        subprocess.run(
            ["sh", "-c", 'exec "$0" 3<&0', BIN / "boardbench-runner"],
            stdin=far_end,
            env=os.environ | environment,
            timeout=PATIENCE_S,
            check=True,
        )
        return json.loads(channel.makefile().readline())


def verified(workload, params, environment, **options):
    report = run_round(workload, params, environment, **options)
    assert report["outcome"] == "VERIFIED", report["reason"]
    return report


def assert_published_fit(metrics):
    published = {"w0": 4.765114, "b": 2.123778, "r2": 0.994371, "rms": 0.119845}
    for name, value in published.items():
        assert abs(metrics[name] - value) < 1e-4, metrics
