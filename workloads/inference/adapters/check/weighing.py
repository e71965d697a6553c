"""Gathers as much evidence as a verdict needs: a back end's outputs, and then its layers."""

from typing import Tuple, Type

from adapters.check.evidence import Evidence
from adapters.check.layer_gap import Rating
from adapters.check.layers import Inside, look_inside
from adapters.check.pairing import Answer, pair_outputs
from adapters.check.reference import MANY_INPUTS
from adapters.check.verdict import NO_PROOF, Verdict, judge
from adapters.protocol import Json
from adapters.session import Session, session_kind


def _may_hide_a_fault(form: Json, timed: Answer) -> bool:
    """From the outputs: in rounding, a state or a choice."""
    return (
        form["precision"] == "int8"
        or form["keeps_state"]
        or any(spec["selected_by"] for spec in form["outputs"])
        or any(output.is_discrete for output in timed)
    )


def _by_outputs(kind: Type[Session], timed: Answer, evidence: Evidence, inside: Inside) -> Verdict:
    plan, limits = evidence.request.plan, evidence.limits
    ours, theirs = evidence.beside(kind, timed), evidence.reference.answers
    verdict = judge(pair_outputs(ours, theirs, [], plan), plan, limits)
    if verdict == Verdict() or verdict.uninformed:
        return verdict
    verdict = judge(pair_outputs(ours, theirs, evidence.jittered(), plan), plan, limits)
    if not inside.vouches_for(timed):
        return verdict
    if verdict.fault:
        return Verdict(doubt=f"{verdict.fault}, but no layer is off by more than its rounding")
    if inside.is_exact:
        # What is in doubt is the model's own noise. Only an output that hardly moves remains so.
        return judge(pair_outputs(ours, ours, [], plan), plan, limits)
    return verdict


def _weigh(kind: Type[Session], timed: Answer, evidence: Evidence) -> Tuple[Verdict, Inside]:
    request, seen = evidence.request, evidence.seen
    is_needed = _may_hide_a_fault(request.plan["model"], timed)
    inside = look_inside(kind, request, seen) if is_needed else Inside()
    verdict = _by_outputs(kind, timed, evidence, inside)
    if inside.rating == Rating.WRONG:
        return Verdict(fault="; ".join(filter(None, (verdict.fault, inside.finding)))), inside
    if verdict.uninformed and not evidence.reference.is_exhausted:
        verdict = _by_outputs(kind, timed, Evidence(request, seen, MANY_INPUTS), inside)
    if inside.rating == Rating.DOUBTFUL and not verdict.fault:
        verdict = Verdict(doubt=f"{inside.finding}; {NO_PROOF}")
    return verdict, inside


def weigh(timed: Answer, evidence: Evidence) -> Tuple[Verdict, Inside]:
    """Raises Wrong."""
    kind = session_kind(evidence.request.backend)
    verdict, inside = _weigh(kind, timed, evidence)
    shortcut = kind.shortcut(evidence.request)
    if shortcut and verdict != Verdict() and not verdict.uninformed:
        answer = evidence.first_answer(shortcut.without)
        without, _ = _weigh(shortcut.without, answer, evidence)
        if without != verdict and not without.fault:
            verdict = Verdict(doubt=shortcut.explanation)
    return verdict, inside
