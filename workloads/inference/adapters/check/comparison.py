"""Gathers as much evidence as a verdict needs, and applies the user's `tolerance`."""

import math

from adapters.check.evidence import Evidence
from adapters.check.pairing import Answer, NoCheck, pair_outputs, relative_error
from adapters.check.reference import FEW_INPUTS, MANY_INPUTS
from adapters.check.verdict import Verdict, gross_fault, judge
from adapters.protocol import Json, Observations, Request, Wrong

ADVICE = "check `normalize` and the model's conversion, or set `tolerance`"


def _calibrated(timed: Answer, evidence: Evidence) -> Verdict:
    plan = evidence.request.plan
    answers = evidence.beside(timed), evidence.reference.answers
    verdict = judge(pair_outputs(*answers, [], plan), plan, evidence.limits)
    if verdict == Verdict() or verdict.uninformed:
        return verdict
    return judge(pair_outputs(*answers, evidence.jittered(), plan), plan, evidence.limits)


def _compare(timed: Answer, request: Request, seen: Observations) -> Json:
    random_operators = request.plan["model"]["random_operators"]
    if random_operators:
        raise NoCheck(f"it draws random numbers, in {', '.join(random_operators)}")
    evidence = Evidence(request, seen, FEW_INPUTS)
    outputs = pair_outputs(
        [evidence.wanted(timed)], evidence.reference.answers[:1], [], request.plan
    )
    errors = [(relative_error(each, request.plan["batch"]), each.title) for each in outputs]
    error, title = max((each for each in errors if math.isfinite(each[0])), default=(None, ""))
    verdict = _calibrated(timed, evidence)
    if verdict.uninformed and not evidence.reference.is_exhausted:
        verdict = _calibrated(timed, Evidence(request, seen, MANY_INPUTS))

    tolerance = request.params.get("tolerance")
    if tolerance is not None and error is not None and not any(map(gross_fault, outputs)):
        if error > tolerance:
            raise Wrong(
                f"{title} differs from the reference by {100 * error:.3g}%, where `tolerance` "
                f"allows {100 * tolerance:.3g}%; check `normalize` and the model's conversion"
            )
        if verdict.fault:
            verdict = Verdict(doubt=f"{verdict.fault}, and only `tolerance` lets it pass")
    if verdict.fault:
        raise Wrong(f"{verdict.fault}; {ADVICE}")
    if verdict.doubt:
        return {"unverified": verdict.doubt, "error": error}
    return {"reference": evidence.reference.origin, "error": error}


def compare(timed: Answer, request: Request, seen: Observations) -> Json:
    """The result's details, and its `error`. Raises Wrong."""
    try:
        return _compare(timed, request, seen)
    except NoCheck as reason:
        return {"unverified": str(reason)}
