"""A runtime from outside: the file NAME.py in BOARDBENCH_RUNTIMES.

Only a process that `isolated` starts ever loads one.
"""

import functools
import hashlib
import inspect
import json
import os
import re
import sys
import traceback
import types
from contextlib import contextmanager
from typing import Any, Iterator, List, NamedTuple, Optional

from adapters.arrays import as_arrays, as_output
from adapters.isolation import isolated, one_line
from adapters.protocol import Ending, Failed, Json, Observations, Request, Unsupported, send
from adapters.session import InProcessSession, Sampler
from adapters.tensors import STRUCT_CODES, Output

PRECISIONS = ("fp32", "fp16", "int8")


class Tensor(NamedTuple):
    name: str
    # NumPy's name for it.
    type: str
    # Only an input's is known.
    shape: Optional[List[int]]


class Model:
    """What the file's `load` is given."""

    def __init__(self, session: "Outside") -> None:
        form = session.form
        self.path, self.weights = session.named_files()
        self.inputs, self.outputs = (
            [Tensor(spec["name"], spec["type"], spec.get("shape")) for spec in form[end]]
            for end in ("inputs", "outputs")
        )
        self.precision: str = form["precision"]
        self.threads = int(session.request.params["threads"])
        # For `load` to set, if the runtime does less than it is asked.
        self.arithmetic = ""
        self.fallback = ""


def _path_of(name: str) -> str:
    folder = os.environ.get("BOARDBENCH_RUNTIMES")
    # The name is a job's, and must not lead out of the folder.
    if not re.fullmatch("[a-z][a-z0-9_]*", name):
        raise Failed(f"{name!r} cannot name a runtime")
    path = os.path.join(folder or "", name + ".py")
    if not (folder and os.path.lexists(path)):
        raise Unsupported(
            f"this device has no runtime {name}; its agent's owner adds one as {name}.py in the "
            f"folder BOARDBENCH_RUNTIMES, which is {folder or 'not set'}"
        )
    return path


@contextmanager
def _blamed_on(path: str) -> Iterator[None]:
    """Gives the line of the file at which something went wrong."""
    try:
        yield
    except Ending:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == path]
        place = os.path.basename(path) + "".join(lines[-1:])
        is_lacking = isinstance(error, (ImportError, NotImplementedError))
        raise (Unsupported if is_lacking else Failed)(
            f"{place}: {type(error).__name__}: {one_line(str(error), 600)}"
        ) from None


def _is_list(value: Any, pattern: str) -> bool:
    items = value if isinstance(value, (list, tuple)) else []
    return bool(items) and all(isinstance(a, str) and re.fullmatch(pattern, a) for a in items)


def _takes(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:
        # A compiled function may not tell.
        pass
    return True


def _import(path: str) -> Any:
    """Under a name of its own, so that ncnn.py can import ncnn, and without writing beside it."""
    module: Any = types.ModuleType("outside_runtime")
    module.__file__, module.PRECISIONS = path, ["fp32"]
    sys.modules[module.__name__] = module
    with _blamed_on(path), open(path, "rb") as file:
        source = file.read()
        exec(compile(source, path, "exec"), vars(module))
    module.__digest__ = hashlib.sha256(source).hexdigest()[:12]
    needs = {
        'FORMATS, a list of endings such as [".hef"]': _is_list(
            getattr(module, "FORMATS", None), r"\.[a-z0-9]+"
        ),
        f"PRECISIONS to be a list from {', '.join(PRECISIONS)}": _is_list(
            module.PRECISIONS, "|".join(PRECISIONS)
        ),
        "a function load(model)": _takes(getattr(module, "load", None), 1),
        "a function run(loaded, inputs)": _takes(getattr(module, "run", None), 2),
    }
    lacking = [need for need, is_met in needs.items() if not is_met]
    if lacking:
        raise Failed(f"{os.path.basename(path)} needs {', and '.join(lacking)}")
    return module


class Outside(InProcessSession):
    def __init__(self, request: Request, form: Json, seen: Observations) -> None:
        super().__init__(request, form, seen)
        self.file = _path_of(request.backend)
        with seen.phase("init"):
            self.module = _import(self.file)
        seen.details["runtime"] = f"{request.backend} {getattr(self.module, 'VERSION', '')}".strip()
        seen.details["runtime_file"] = self.module.__digest__
        self.model = Model(self)
        seen.details["threads"] = str(self.model.threads)
        self.check_model()
        with seen.phase("setup"), _blamed_on(self.file):
            self.loaded = self.module.load(self.model)

    def check_model(self) -> None:
        formats, precisions = self.module.FORMATS, self.module.PRECISIONS
        if os.path.splitext(self.model.path)[1] not in formats:
            raise Failed(
                f"{self.title} takes {' and '.join(formats)}, not {self.form['name']}; give it "
                "such a model, and name the original as `reference`"
            )
        if self.model.precision not in precisions:
            raise Failed(
                f"{self.title} computes in {' or '.join(precisions)}, and the case is in "
                f"{self.model.precision}; set `dtype`"
            )

    def missing_operators(self, complaint: str) -> List[str]:
        return []

    def set_inputs(self, inputs: List[bytes]) -> Any:
        arrays = as_arrays(self.form, inputs, encoded=False)
        return functools.partial(self.module.run, self.loaded, arrays)

    def infer(self, inputs: List[bytes]) -> List[Output]:
        if self.form["keeps_state"]:
            self.close()
            with _blamed_on(self.file):
                self.loaded = self.module.load(self.model)
        return self.infer_next(inputs)

    def infer_next(self, inputs: List[bytes]) -> List[Output]:
        with _blamed_on(self.file):
            values = self.set_inputs(inputs)()
        specs = self.form["outputs"]
        if not isinstance(values, (list, tuple)) or len(values) < len(specs):
            raise Failed(f"the `run` of {self.title} must return a list of {len(specs)} arrays")
        outputs = list(map(as_output, specs, values))
        if any(output.type not in STRUCT_CODES for output in outputs):
            raise Failed(f"the `run` of {self.title} must return arrays of plain numbers")
        # Real numbers are not quantised, though the original's may be.
        return [
            each._replace(scale=0.0, zero_point=0) if each.type.startswith("float") else each
            for each in outputs
        ]

    @contextmanager
    def explained(self) -> Iterator[None]:
        with _blamed_on(self.file):
            yield

    def measure(self, inputs: List[bytes], sample: Sampler) -> List[Output]:
        with self.explained():
            outputs = super().measure(inputs, sample)
        if self.model.arithmetic:
            self.seen.details["arithmetic"] = str(self.model.arithmetic)
        if self.model.fallback:
            self.seen.caveats["fallback"] = str(self.model.fallback)
        return outputs

    def close(self) -> None:
        if hasattr(self.module, "close"):
            with _blamed_on(self.file):
                self.module.close(self.loaded)


SESSION = Outside


def main(request_line: str) -> None:
    """What boardbench-runner starts, for the doctor, to see whether a file loads."""
    request = json.loads(os.fsencode(request_line).decode("utf-8"))

    def formats() -> str:
        return " ".join(_import(_path_of(request["backend"])).FORMATS)

    try:
        send({"details": {"formats": isolated(formats, "Python", request["cache_dir"])}})
    except Ending as ending:
        send({"reason": str(ending)})
