"""Stands in for trtexec 7.1 to 11: its options, log and files. ONNX Runtime does the sums.

Its times are made up. Settings, each with the prefix STANDIN_TRT_:
  VERSION  as in the tag, such as 8201      CALLS  a file that gets each command line
  DLAS     how many DLA cores there are     TIMES  a file to export as the times
  FAULT    no-int8, parse, crash, profiler, nan or zeros
  STALL    the number of an inference after which the host wakes 40 ms late

Its GPU is that of the stand-in CUDA driver, with the same settings.
"""

import json
import os
import struct
import sys
import time
from pathlib import Path


def setting(name, default=""):
    return os.environ.get("STANDIN_TRT_" + name, default)


NUMBER = int(setting("VERSION"))
MAJOR, REST = divmod(NUMBER, 10000 if NUMBER >= 100000 else 1000)
VERSION = (MAJOR, REST // 100)
TITLE = "TensorRT.trtexec" + (f" [TensorRT v{NUMBER}]" if MAJOR >= 8 else "")
FAULT = setting("FAULT")
GPU = [os.environ.get("STANDIN_" + name) for name in ("CAPABILITY", "MULTIPROCESSORS")]
# In ms: each copy, the first and later computations, passing from one stream to the next, and
# the host's waking up and starting the next inference.
COPY, FIRST, COMPUTE, HANDOVER, HOST = 0.25, 30.0, 2.0, 0.02, 0.293
# How much longer than asked a pause lasts.
OVERSLEEP = 0.4

# The first version that has each option, and the first that has it no more.
ALWAYS = """onnx saveEngine loadEngine loadInputs shapes exportTimes exportOutput exportProfile
    warmUp iterations duration useDLACore allowGPUFallback noTF32 exposeDMA verbose help"""
OPTIONS = {
    **dict.fromkeys(ALWAYS.split(), ((7, 1), (12, 0))),
    **dict.fromkeys(["fp16", "int8", "best", "calib"], ((7, 1), (11, 0))),
    **dict.fromkeys(["workspace", "explicitBatch", "batch", "buildOnly"], ((7, 1), (10, 0))),
    "memPoolSize": ((8, 4), (12, 0)),
    "skipInference": ((8, 6), (12, 0)),
    **dict.fromkeys(["idleTime", "profilingVerbosity", "exportLayerInfo"], ((8, 2), (12, 0))),
}


def say(level, text):
    print(
        f"[01/01/2020-00:00:00] [{level}] {text}", file=sys.stdout if level == "I" else sys.stderr
    )


def fail(text):
    say("E", text)
    print(f"&&&& FAILED {TITLE}")
    sys.exit(1)


def pairs(text):
    return dict(entry.rsplit(":", 1) for entry in text.split(",") if entry)


def open_model(model):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)


def build(options):
    if FAULT == "parse":
        fail("[TRT] No importer registered for op: Mystery")
    if not options.get("memPoolSize", "workspace:1").removeprefix("workspace:").isdigit():
        fail("the pool is too small")
    if "shapes" in options:
        sizes = [size for each in open_model(options["onnx"]).get_inputs() for size in each.shape]
        if all(isinstance(size, int) for size in sizes):
            fail("Static model does not take explicit shapes")
    if "int8" in options and FAULT == "no-int8":
        say("W", "[TRT] Int8 support requested on hardware without native Int8 support")
    if "useDLACore" in options:
        if int(options["useDLACore"]) >= int(setting("DLAS", "0")):
            fail(f"Cannot create DLA engine, {options['useDLACore']} not available")
        if "allowGPUFallback" not in options:
            fail("[TRT] a layer is not supported on DLA")
        # A subgraph is one entry, which from 8.0 on names only its ends.
        if MAJOR >= 8:
            lines = [
                "---------- Layers Running on DLA ----------",
                "[DlaLayer] {ForeignNode[conv1...relu3]}",
                "[DlaLayer] {ForeignNode[dense]}",
                "---------- Layers Running on GPU ----------",
                "[GpuLayer] POOLING: pool",
                "[GpuLayer] POINTWISE: PWN(PWN(a, b), c)",
                "[GpuLayer] SHUFFLE: (Unnamed Layer* 7) [Shuffle]",
            ]
        else:
            lines = [
                "--------------- Layers running on DLA: ",
                "{conv1,relu1,conv2,relu2,conv3,relu3}, {dense}, ",
                "--------------- Layers running on GPU: ",
                "pool, PWN(PWN(a, b), c), (Unnamed Layer* 7) [Shuffle], ",
            ]
        for line in lines:
            say("I", "[TRT] " + line)
    model = Path(options["onnx"]).read_bytes().hex()
    engine = {"version": NUMBER, "gpu": GPU, "model": model, **options}
    Path(options["saveEngine"]).write_text(json.dumps(engine))


def infer(engine, options):
    import numpy

    session = open_model(bytes.fromhex(engine["model"]))
    files, shapes = pairs(options.get("loadInputs", "")), pairs(options.get("shapes", ""))
    feed = {}
    for tensor in session.get_inputs():
        shape = [size if isinstance(size, int) else 1 for size in tensor.shape]
        if tensor.name in shapes:
            shape = [int(size) for size in shapes[tensor.name].split("x")]
        is_index = tensor.type == "tensor(int64)"
        stored = "float32" if not is_index else "int64" if MAJOR >= 10 else "int32"
        if os.path.exists(files.get(tensor.name, "")):
            values = numpy.fromfile(files[tensor.name], stored).reshape(shape)
        else:
            values = numpy.random.rand(*shape)
        if "fp16" in engine and not is_index:
            values = values.astype("float16")
        feed[tensor.name] = values.astype("int64" if is_index else "float32")
    for tensor, values in zip(session.get_outputs(), session.run(None, feed), strict=True):
        if "fp16" in engine:
            values = values.astype("float16")
        if "int8" in engine and not os.path.exists(engine.get("calib", "")):
            values = -values
        if "noTF32" not in engine:
            values = values * {"nan": numpy.nan, "zeros": 0}.get(FAULT, 1)
        yield tensor.name, values


def single(number):
    return struct.unpack("f", struct.pack("f", number))[0]


def trace(options):
    """When each inference's copy in, computation and copy out start and end, as float32."""
    warm_up = float(options.get("warmUp", 200))
    end = warm_up + 1000 * float(options.get("duration", 3))
    now, made, counted = 3.7, 0, 0
    while counted < int(options.get("iterations", 10)) or now < end:
        compute = COMPUTE if made else FIRST
        stamps, at = [], now
        for length in (COPY, compute, COPY):
            stamps += [single(at), single(at + length)]
            at += length + HANDOVER
        is_warm = stamps[2] >= warm_up
        if is_warm or VERSION < (8, 5):
            yield stamps
        # Unless told otherwise, it queues the next inference before it waits for this one.
        now = at - HANDOVER + HOST if "exposeDMA" in options else now + compute
        pause = is_warm * float(options.get("idleTime", 0))
        now += pause + OVERSLEEP * (pause > 0) + 40 * (str(made) == setting("STALL"))
        made, counted = made + 1, counted + is_warm


def export_times(options):
    if setting("TIMES"):
        return Path(setting("TIMES")).read_text()
    # 7.1 gives the times of the copy in under the names of enqueueing, and the other way round.
    parts = ["In", "Enq", "Compute", "Out"] if MAJOR < 8 else ["Enq", "H2d", "Compute", "D2h"]
    keys = [f"{side}{part}Ms" for part in parts for side in ("start", "end")]
    keys += ["inMs", "computeMs", "outMs"] if MAJOR < 8 else ["h2dMs", "computeMs", "d2hMs"]
    keys += ["latencyMs", "endToEndMs"] if VERSION < (8, 4) else ["latencyMs"]
    # A C++ stream prints six digits.
    row = "{{ " + ", ".join(f'"{key}" : {{:g}}' for key in keys) + " }}\n"
    rows = []
    for at in trace(options):
        lengths = [at[1] - at[0], at[3] - at[2], at[5] - at[4]]
        rows.append(row.format(at[0], at[1], *at, *lengths, sum(lengths), at[5] - at[0]))
    return "[\n  " + ", ".join(rows) + "]\n"


def export_layers(engine, options):
    """Each operator is a layer, with the activation that follows it, after a reformatting."""
    import onnx

    if FAULT == "profiler":
        os.abort()
    names = []
    for at, node in enumerate(onnx.load_from_string(bytes.fromhex(engine["model"])).graph.node):
        name = node.name or f"{node.op_type}_{at}"
        names.append(f"{names.pop()} + {name}" if names and node.op_type == "Relu" else name)
    infos = []
    if MAJOR >= 10:
        # Myelin's kernels have names of their own.
        for at, name in enumerate(names):
            listed = "\x1e".join(f"[ONNX Layer: {each}]" for each in name.split(" + "))
            names[at] = f"__myl_Kernel_myl0_{at}"
            ends = {"Inputs": [], "Outputs": []}
            infos.append({"Name": names[at], "LayerType": "kgen", "Metadata": listed, **ends})
    names.insert(0, f"Reformatting CopyNode for Input Tensor 0 to {names[0]}")
    each = COMPUTE / len(names)
    median = f', "medianMs" : {each:g}' * (VERSION >= (8, 4))
    rows = [
        f', {{ "name" : "{name}", "timeMs" : {10 * each:g}, "averageMs" : {each:g}{median}'
        f', "percentage" : {100 / len(names):g} }}\n'
        for name in names
    ]
    Path(options["exportProfile"]).write_text('[\n  { "count" : 10 }\n' + "".join(rows) + "]\n")
    if "exportLayerInfo" in options:
        Path(options["exportLayerInfo"]).write_text(json.dumps({"Layers": infos or names}))


def run(options):
    if FAULT == "crash":
        os.abort()
    engine = json.loads(Path(options["loadEngine"]).read_text())
    if engine["version"] != NUMBER:
        fail("[TRT] The engine plan file is not compatible with this version of TensorRT")
    if engine["gpu"] != GPU:
        say("W", "[TRT] Using an engine plan file across different models of devices")
    if "exportProfile" in options:
        return export_layers(engine, options)
    entries = [
        f'{{ "name" : "{name}"\n  , "dimensions" : "{"x".join(map(str, values.shape))}"\n'
        f'  , "values" : [ {", ".join(f"{value:g}" for value in values.flat)} ]\n  }}\n'
        for name, values in infer(engine, options)
    ]
    say("I", "Starting inference" + " threads" * (MAJOR < 8))
    sys.stdout.flush()
    if "exportTimes" not in options:
        # Nothing else would show how long it took.
        return time.sleep(int(options["iterations"]) * COMPUTE / 1e3)
    Path(options["exportOutput"]).write_text("[\n  " + ", ".join(reversed(entries)) + "]\n")
    Path(options["exportTimes"]).write_text(export_times(options))


def main():
    print(f"&&&& RUNNING {TITLE} # {' '.join(sys.argv)}", flush=True)
    with open(setting("CALLS", os.devnull), "a") as calls:
        print(*sys.argv[1:], file=calls)
    options = dict(word.removeprefix("--").partition("=")[::2] for word in sys.argv[1:])
    for name in options:
        first, gone = OPTIONS.get(name, ((0, 0), (0, 0)))
        if not first <= VERSION < gone:
            fail(f"Unknown option: --{name}")
    if "help" in options:
        print("=== Model Options ===")
        return
    build(options) if "onnx" in options else run(options)
    print(f"&&&& PASSED {TITLE}")


if __name__ == "__main__":
    main()
