"""The profiler of LiteRT's C interface, which its Python one lacks."""

import ctypes as c
import importlib
import os
import re
from typing import Any, Callable, List, NamedTuple, Optional

from adapters.protocol import Failed, Json, Unsupported

# The interface changed before the first, and is unknown from the second on.
VERSIONS = ((2, 1, 6), (2, 5))
CPU, LOCK_TO_WRITE = 1, 1
OPERATOR, DELEGATED = 2, 8


class _Layout(c.Structure):
    _fields_ = [("rank", c.c_uint32), ("sizes", c.c_int32 * 8), ("strides", c.c_uint32 * 8)]


class _TensorType(c.Structure):
    _fields_ = [("element", c.c_int), ("layout", _Layout)]


class _Event(c.Structure):
    _fields_ = [
        ("tag", c.c_char_p),
        ("type", c.c_int),
        ("start_us", c.c_uint64),
        ("elapsed_us", c.c_uint64),
        ("memory", c.c_size_t * 6),
        ("index", c.c_uint64),
        ("subgraph", c.c_uint64),
        ("source", c.c_int),
    ]


class Event(NamedTuple):
    tag: str
    type: int
    seconds: float
    # Of an operator, or for a delegate's kernel a number of its own.
    place: int
    subgraph: int


def _library(runtime: Any) -> c.CDLL:
    package = importlib.import_module(runtime.__name__.partition(".")[0])
    version = tuple(map(int, re.findall(r"\d+", getattr(package, "__version__", ""))[:3]))
    path = os.path.join(os.path.dirname(runtime.__file__), "libLiteRt.so")
    if not (VERSIONS[0] <= version < VERSIONS[1] and os.path.exists(path)):
        raise Unsupported("this LiteRT has no profiler that boardbench knows")
    return c.CDLL(path)


_KEEP = c.CFUNCTYPE(None, c.c_void_p)(lambda _: None)


class CompiledModel:
    """Nothing is ever freed: the process ends with the profile."""

    def __init__(self, runtime: Any, path: str, form: Json, threads: int) -> None:
        self.library = _library(runtime)
        self.environment = self._get("CreateEnvironment", 0, None)
        model = self._get("CreateModelFromFile", self.environment, os.fsencode(path))
        options = self._get("CreateOptions")
        self._call("SetOptionsHardwareAccelerators", options, CPU)
        self.settings = {
            b"runtime_options_string": b"enable_profiling = true\n",
            b"xnnpack": b"num_threads = %d\n" % threads,
        }
        for name, text in self.settings.items():
            self._call(
                "AddOpaqueOptions", options, self._get("CreateOpaqueOptions", name, text, _KEEP)
            )
        self.compiled = self._get("CreateCompiledModel", self.environment, model, options)
        self.profiler = self._get("CompiledModelGetProfiler", self.compiled)

        signatures = self._list("GetNumModelSignatures", "GetModelSignature", model)
        keys = [self._text("GetSignatureKey", each) for each in signatures]
        place = keys.index(form["signature"]) if form["signature"] else 0
        self.form, self.signature, self.place = form, signatures[place], c.c_size_t(place)

    def _call(self, name: str, *arguments: object) -> None:
        status = getattr(self.library, "LiteRt" + name)(*arguments)
        if status != 0:
            raise Failed(f"LiteRt{name} gave the status {status}")

    def _get(self, name: str, *arguments: object, kind: Any = c.c_void_p) -> Any:
        result = kind()
        self._call(name, *arguments, c.byref(result))
        return result

    def _text(self, name: str, of: object) -> str:
        return str(self._get(name, of, kind=c.c_char_p).value.decode("utf-8", "replace"))

    def _list(self, counter: str, getter: str, of: object) -> List[Any]:
        count = self._get(counter, of, kind=c.c_size_t).value
        return [self._get(getter, of, c.c_size_t(at)) for at in range(count)]

    def _ends(self, side: str) -> List[Any]:
        getter = f"GetSignature{side}TensorByIndex"
        return self._list(f"GetNumSignature{side}s", getter, self.signature)

    def _buffer(
        self, side: str, at: int, tensor: object, layout: _Layout, data: Optional[bytes]
    ) -> Any:
        kind = self._get("GetRankedTensorType", tensor, kind=_TensorType)
        kind.layout = layout
        getter = f"GetCompiledModel{side}BufferRequirements"
        needs = self._get(getter, self.compiled, self.place, c.c_size_t(at))
        maker = "CreateManagedTensorBufferFromRequirements"
        buffer = self._get(maker, self.environment, c.byref(kind), needs)
        if data is not None:
            address = c.c_void_p()
            self._call("LockTensorBuffer", buffer, c.byref(address), LOCK_TO_WRITE)
            c.memmove(address, data, len(data))
            self._call("UnlockTensorBuffer", buffer)
        return buffer

    def _input_buffers(self, inputs: List[bytes]) -> List[Any]:
        given = {spec["name"]: (spec, data) for spec, data in zip(self.form["inputs"], inputs)}
        tensors = self._ends("Input")
        ends = [given[self._text("GetTensorName", tensor)] for tensor in tensors]
        for at, (spec, _) in enumerate(ends):
            if spec["type"] == "text":
                raise Unsupported("LiteRT's profiler takes no text")
            if spec["dynamic"]:
                rank = len(spec["shape"])
                where = (self.compiled, self.place, c.c_size_t(at))
                sizes = (c.c_int * rank)(*spec["shape"])
                self._call(
                    "CompiledModelResizeInputTensorNonStrict", *where, sizes, c.c_size_t(rank)
                )
        layouts = [_Layout(len(spec["shape"]), tuple(spec["shape"])) for spec, _ in ends]
        return [
            self._buffer("Input", at, tensors[at], layouts[at], data)
            for at, (_, data) in enumerate(ends)
        ]

    def _output_buffers(self) -> List[Any]:
        tensors = self._ends("Output")
        layouts, count = (_Layout * len(tensors))(), c.c_size_t(len(tensors))
        self._call(
            "GetCompiledModelOutputTensorLayouts", self.compiled, self.place, count, layouts, 1
        )
        return [
            self._buffer("Output", at, tensor, layouts[at], None)
            for at, tensor in enumerate(tensors)
        ]

    def set_inputs(self, inputs: List[bytes]) -> Callable[[], None]:
        """Returns the function that runs one inference, whose events replace the last one's."""
        lists: List[object] = []
        for buffers in (self._input_buffers(inputs), self._output_buffers()):
            lists += [c.c_size_t(len(buffers)), (c.c_void_p * len(buffers))(*buffers)]

        def infer() -> None:
            self._call("StartProfiler", self.profiler)
            self._call("RunCompiledModel", self.compiled, self.place, *lists)
            self._call("StopProfiler", self.profiler)

        return infer

    def events(self) -> List[Event]:
        count = self._get("GetNumProfilerEvents", self.profiler, kind=c.c_int).value
        found = (_Event * count)()
        self._call("GetProfilerEvents", self.profiler, count, found)
        return [
            Event(
                each.tag.decode("utf-8", "replace"),
                each.type,
                each.elapsed_us / 1e6,
                each.index,
                each.subgraph,
            )
            for each in found
        ]
