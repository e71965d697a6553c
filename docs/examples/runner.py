"""Sorts a list, and reports each sort's time in boardbench's runner protocol."""

import json
import random
import socket
import time

channel = socket.socket(fileno=3)
request = json.loads(channel.makefile().readline())
sampling = request["sampling"]

count = int(request.get("params", {}).get("n", 10000))
numbers = random.Random(1).sample(range(count), count)

began = time.monotonic()
samples = []
while True:
    start = time.perf_counter()
    ordered = sorted(numbers)
    samples.append(time.perf_counter() - start)
    spent = time.monotonic() - began
    enough = spent >= sampling["target_s"] and len(samples) >= sampling["min_samples"]
    if enough or spent >= sampling["max_s"] or len(samples) >= sampling["max_samples"]:
        break

report = {"sampling_at_s": began, "samples_s": samples, "metrics": {"largest": ordered[-1]}}
if ordered == list(range(count)):
    report["outcome"] = "VERIFIED"
else:
    report.update(outcome="WRONG", reason="the list is out of order")
channel.sendall(json.dumps(report).encode() + b"\n")
