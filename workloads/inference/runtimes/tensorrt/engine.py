"""Builds a TensorRT engine, or finds it in the cache."""

import hashlib
import json
import os
import shutil
from typing import List

from adapters.cache import once
from adapters.protocol import Failed, Json, Observations, Request
from runtimes.tensorrt import gpu, trtexec


class Engine:
    def __init__(
        self, request: Request, form: Json, model_path: str, seen: Observations, plain: bool
    ) -> None:
        """`plain` asks for fp32 on the GPU, whatever the case says."""
        self.request = request
        self.program = trtexec.find()
        self.version = once("trtexec-version", self._ask_version, request, seen)
        self.precision = "fp32" if plain else form["precision"]
        self.dla = None if plain else request.params.get("dla")
        self.run_options = [] if self.dla is None else [f"--useDLACore={int(self.dla)}"]
        shapes = [
            f"{spec['name']}:{'x'.join(map(str, spec['shape']))}"
            for spec in form["inputs"]
            if spec["dynamic"]
        ]
        if shapes:
            self.run_options.append("--shapes=" + ",".join(shapes))

        options = self._build_options()
        program = os.stat(self.program)
        identity = [form["sha256"], options, self.version, program.st_size, program.st_mtime]
        identity.append(once("gpu", gpu.identity, request, seen))
        key = hashlib.sha256(json.dumps(identity).encode()).hexdigest()
        self.folder = os.path.join(request.build_cache_dir, "tensorrt-" + key[:32])
        self.path = os.path.join(self.folder, "model.engine")
        if not os.path.exists(self.path):
            with seen.outside_budget():
                self._build([f"--onnx={model_path}", *options])
        os.utime(self.folder)
        with open(os.path.join(self.folder, "build.json"), encoding="ascii") as facts:
            self.facts: Json = json.load(facts)

    def _ask_version(self) -> trtexec.Version:
        usage = trtexec.start([self.program, "--help"], self.request.cache_dir)
        return trtexec.read_version(usage.log)

    def _build_options(self) -> List[str]:
        options = trtexec.build_options(self.version) + self.run_options
        options.append("--noTF32" if self.precision == "fp32" else "--" + self.precision)
        if self.precision == "int8" and "calibration" in self.request.files:
            options.append("--calib=" + self.request.files["calibration"])
        if self.version >= (8, 2):
            # It keeps the layers' sizes and types in the engine, and chooses the same kernels.
            options.append("--profilingVerbosity=detailed")
        if self.dla is not None:
            # Some versions say where the layers went only when verbose.
            options += ["--allowGPUFallback", "--verbose"]
        return options

    def _build(self, options: List[str]) -> None:
        unfinished = self.folder + ".new"
        for stale in (unfinished, self.folder):
            shutil.rmtree(stale, ignore_errors=True)
        os.makedirs(unfinished)
        try:
            engine = os.path.join(unfinished, os.path.basename(self.path))
            command = [self.program, *options, f"--saveEngine={engine}"]
            done = trtexec.run(command, self.request.cache_dir, "build an engine")
            if not os.path.exists(engine):
                raise Failed("trtexec saved no engine; check that the device's disk has room")
            facts = {
                "seconds": done.seconds,
                "layers": trtexec.count_layers(done.log),
                "emulated": f"native {self.precision} support" in done.log.lower(),
            }
            with open(os.path.join(unfinished, "build.json"), "w", encoding="ascii") as out:
                json.dump(facts, out)
            os.rename(unfinished, self.folder)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
