"""The answers that a case's own are checked against, and the inputs that they are for."""

import time
from typing import List, NamedTuple, Type

from adapters.check.limits import Limits
from adapters.check.pairing import Answer, NoCheck, NoKernel, pair_outputs
from adapters.check.probes import Probe, ask, candidates
from adapters.check.verdict import judge
from adapters.isolation import isolated
from adapters.protocol import Ending, Json, Observations, Request, Unsupported
from adapters.session import InProcessSession, Session, import_adapter, session_kind
from adapters.tensors import Output

FEW_INPUTS, MANY_INPUTS = 4, 12
# A model gets many while the reference's time, and the size of its answers, stay below these.
CHEAP_S, CHEAP_BYTES = 1.0, 1 << 19


class Source(NamedTuple):
    """A form of the model, on some kernels."""

    kind: Type[Session]
    form: Json
    who: str


class Reference(NamedTuple):
    source: Source
    # For people.
    origin: str
    probes: List[Probe]
    answers: List[Answer]
    # Asking for many inputs would add nothing.
    is_exhausted: bool = True


def own_source(kind: Type[Session], request: Request) -> Source:
    return Source(kind, request.plan["model"], kind.title)


def plain_kind(request: Request, role: str) -> Type[Session]:
    runtime = request.params["plain_runtimes"][request.plan[role]["format"]]
    kind: Type[Session] = import_adapter(runtime).REFERENCE
    return kind


def _explore(source: Source, request: Request, limits: Limits, least: int) -> Reference:
    """Tries inputs until the answers could show up a fault. Keeps those that get new answers."""
    session = source.kind(request, source.form, Observations())
    found = Reference(
        source, f"{source.form['name']} on {session.seen.details.get('kernels')}", [], []
    )
    plan = {**request.plan, "model": source.form}
    in_process = issubclass(session_kind(request.backend), InProcessSession)
    began, judged = time.monotonic(), FEW_INPUTS - 1
    for tried, probe in enumerate(candidates(request), 1):
        try:
            answer = ask(session, probe)
        except Exception:
            # A made-up index may be out of range.
            if not found.answers:
                raise
            continue
        if answer not in found.answers:
            found.probes.append(probe)
            found.answers.append(answer)
        spent_s = time.monotonic() - began
        if spent_s * (tried + 1) / tried > plan["evaluation_s"] / 2:
            if tried == 1:
                raise NoCheck("the reference is too slow to run on two inputs; raise `timeout`")
            break
        size = tried * sum(len(output.data) for output in answer)
        is_cheap = in_process and spent_s < CHEAP_S and size < CHEAP_BYTES
        if tried >= (MANY_INPUTS if is_cheap else least) and len(found.answers) > judged:
            judged = len(found.answers)
            if not judge(
                pair_outputs(found.answers, found.answers, [], plan), plan, limits
            ).uninformed:
                found = found._replace(is_exhausted=tried >= MANY_INPUTS)
                break
    session.close()
    return found


def _with_array(found: Reference, request: Request) -> Reference:
    """The user's array answers only the timed input, so the back end's own give the scale."""
    spec = request.plan["expected"]
    with open(request.files["reference"], "rb") as file:
        data = file.read()
    given = Output(
        spec["output"], spec["type"], spec["shape"], data, spec["scale"], spec["zero_point"]
    )
    others = [answer[:1] for answer in found.answers[1:]]
    return found._replace(origin=spec["name"], answers=[[given], *others])


def find_reference(request: Request, limits: Limits, least: int) -> Reference:
    def explore(source: Source) -> Reference:
        return isolated(
            lambda: _explore(source, request, limits, least), source.who, request.cache_dir
        )

    plan = request.plan
    if "expected" in plan:
        return _with_array(explore(own_source(session_kind(request.backend), request)), request)
    if "reference" not in plan:
        raise NoCheck("the model that it was made from is not at hand; name it with `reference`")
    source = Source(plain_kind(request, "reference"), plan["reference"], "the reference run")
    try:
        return explore(source)
    except Ending as ending:
        own = session_kind(request.backend).own_reference(request)
        if own is None and isinstance(ending, Unsupported):
            raise NoKernel(f"its reference cannot run here: {ending}") from None
        if own is None:
            raise
    return explore(source._replace(kind=own))
