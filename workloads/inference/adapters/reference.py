"""The outputs that a case's own are checked against."""

from typing import List, NamedTuple, Type

from adapters.isolation import isolated
from adapters.protocol import Ending, Observations, Request
from adapters.session import Session, import_adapter, session_kind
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


def _reference_kind(request: Request) -> Type[Session]:
    runtime = request.params["plain_runtimes"][request.plan["reference"]["format"]]
    kind: Type[Session] = import_adapter(runtime).REFERENCE
    return kind


def _run_model(request: Request) -> Reference:
    try:
        return _run(_reference_kind(request), request)
    except Ending:
        own = session_kind(request.backend).own_reference(request)
        if own is None:
            raise
    return _run(own, request)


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
