"""One instance of a model, from its loading to its outputs."""

import time
from typing import List, NamedTuple, Optional, Type

from adapters.accuracy import Evaluation, evaluate
from adapters.protocol import Observations, Request
from adapters.session import Sampler, Session
from adapters.tensors import Output, read_batch


class Measured(NamedTuple):
    seen: Observations
    # Of each instance.
    outputs: List[List[Output]]
    evaluation: Optional[Evaluation]


def measure(
    kind: Type[Session], request: Request, seen: Observations, sample: Sampler, scores: bool = True
) -> Measured:
    plan = request.plan
    session = kind(request, plan["model"], seen)
    start = time.monotonic()
    inputs = read_batch(plan["model"], request.files)
    seen.inputs_s = time.monotonic() - start
    outputs = session.measure(inputs, sample)
    evaluation = evaluate(session, outputs) if scores else None
    session.close()
    return Measured(seen, [outputs], evaluation)
