"""The outputs that a case's own are checked against."""

from typing import List, NamedTuple, Type

from adapters.isolation import isolated
from adapters.protocol import Ending, Observations, Request
from adapters.session import Session
from adapters.tensors import Output, read_batch


class Reference(NamedTuple):
    # Empty if there is no reference.
    outputs: List[Output]
    # Where they come from, or why there are none.
    origin: str


def _run(kind: Type[Session], request: Request) -> Reference:
    form = request.plan["reference"]

    def work() -> Reference:
        session = kind(request, form, Observations())
        outputs = session.infer(read_batch(form, request.files))
        return Reference(outputs, f"{form['name']} on {session.seen.details['kernels']}")

    return isolated(work, "the reference run", request.cache_dir)


def _run_model(request: Request) -> Reference:
    from adapters.litert import LiteRtReference
    from adapters.onnx_runtime import OnnxReference
    from adapters.tensorrt import TensorRtReference

    plan = request.plan
    if plan["reference"]["format"] == "tflite":
        return _run(LiteRtReference, request)
    try:
        return _run(OnnxReference, request)
    except Ending:
        # An engine cannot vouch for itself.
        is_plain = plan["model"]["precision"] == "fp32" and "dla" not in request.params
        same_model = plan["reference"]["sha256"] == plan["model"]["sha256"]
        if request.backend != "tensorrt" or (is_plain and same_model):
            raise
    return _run(TensorRtReference, request)


def make_reference(request: Request) -> Reference:
    expected = request.plan.get("expected")
    if expected:
        with open(request.files["reference"], "rb") as file:
            output = Output(
                expected["output"],
                expected["type"],
                expected["shape"],
                file.read(),
                expected["scale"],
                expected["zero_point"],
            )
        return Reference([output], expected["name"])
    if "reference" not in request.plan:
        return Reference([], "the model's CPU twin is not beside it; name it with `reference`")
    try:
        return _run_model(request)
    except Ending as ending:
        return Reference([], str(ending))
