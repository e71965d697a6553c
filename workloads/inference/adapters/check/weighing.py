"""Gathers as much evidence as a verdict needs: a back end's outputs, and then its layers."""

from typing import List, Tuple, Type

from adapters.check.closeness import first_astray
from adapters.check.evidence import Evidence
from adapters.check.layer_gap import Rating
from adapters.check.layers import Inside, look_inside
from adapters.check.limits import WIDER_JITTERS, Limits, for_gross_faults, is_own_reference
from adapters.check.pairing import Answer, pair_outputs
from adapters.check.reference import MANY_INPUTS
from adapters.check.verdict import NO_PROOF, Verdict, judge
from adapters.protocol import Json
from adapters.session import Session, session_kind


def _chooses(form: Json, timed: Answer) -> bool:
    return any(spec["selected_by"] for spec in form["outputs"]) or any(
        output.is_discrete for output in timed
    )


def _may_hide_a_fault(form: Json, timed: Answer) -> bool:
    """From the outputs: in rounding, a state or a choice."""
    return form["precision"] == "int8" or form["keeps_state"] or _chooses(form, timed)


def _by_outputs(ours: List[Answer], evidence: Evidence) -> Verdict:
    plan, limits, theirs = evidence.request.plan, evidence.limits, evidence.reference.answers
    verdict = judge(pair_outputs(ours, theirs, [], plan), plan, limits)
    if verdict.agrees or verdict.uninformed:
        return verdict
    return judge(pair_outputs(ours, theirs, evidence.jittered(), plan), plan, limits)


def _may_be_rounding(verdict: Verdict, ours: List[Answer], evidence: Evidence) -> bool:
    """Whether the reference strays as far from itself, once its inner layers round otherwise."""
    plan, limits, theirs = evidence.request.plan, evidence.limits, evidence.reference.answers

    def passes(bars: Limits, width: int) -> bool:
        outputs = pair_outputs(ours, theirs, evidence.jittered(width), plan)
        return not judge(outputs, plan, bars).fault

    return (
        verdict.by_degree
        and passes(for_gross_faults(limits), 1)
        and any(passes(limits, width) for width in WIDER_JITTERS)
    )


def _excused(verdict: Verdict, ours: List[Answer], inside: Inside, evidence: Evidence) -> Verdict:
    """Outputs that differ, where every layer is sound for the very same inputs."""
    plan, limits = evidence.request.plan, evidence.limits
    if verdict.fault:
        return Verdict(doubt=f"{verdict.fault}, but no layer is off by more than its rounding")
    if inside.is_exact:
        # What is in doubt is the model's own noise. Only an output that hardly moves remains so.
        return judge(pair_outputs(ours, ours, [], plan), plan, limits)
    return verdict


def _astray(ours: List[Answer], evidence: Evidence) -> str:
    plan, limits, reference = evidence.request.plan, evidence.limits, evidence.reference
    title = first_astray(pair_outputs(ours, reference.answers, [], plan), plan, limits)
    # A few inputs say too little of how an error spreads.
    if not (title and reference.is_exhausted):
        return title
    outputs = pair_outputs(ours, reference.answers, evidence.jittered(), plan)
    return first_astray(outputs, plan, limits)


def _earned(verdict: Verdict, ours: List[Answer], inside: Inside, evidence: Evidence) -> Verdict:
    """Outputs that agree, where they might hide a fault."""
    form = evidence.request.plan["model"]
    if inside.obstacle:
        return Verdict(doubt=f"its outputs can hide a fault, and {inside.obstacle}")
    if verdict.coarse and not inside.gave(ours):
        why = inside.hidden or "the cut model gives other answers, so it may have other kernels"
        doubt = f"{verdict.coarse}, which can hide a fault, and {why}"
        # Other inputs may leave a softmax unsaturated.
        return Verdict(doubt=doubt, uninformed=not _chooses(form, ours[0]))
    title = _astray(ours, evidence) if inside.hidden and form["precision"] == "int8" else ""
    if title:
        doubt = f"{title} may be further from the reference than one rounding of the input moves it"
        return Verdict(
            doubt=f"{doubt}; only its layers could rule out a small fault, and {inside.hidden}",
            uninformed=True,
        )
    return Verdict()


def _weigh_on(kind: Type[Session], timed: Answer, evidence: Evidence) -> Tuple[Verdict, Inside]:
    request, form = evidence.request, evidence.request.plan["model"]
    ours = evidence.beside(kind, timed)
    verdict = _by_outputs(ours, evidence)
    may_hide = verdict.coarse or _may_hide_a_fault(form, timed)
    if not (may_hide or _may_be_rounding(verdict, ours, evidence)):
        return verdict, Inside()
    inside = look_inside(kind, evidence.reference.probes, request, evidence.seen)
    if inside.fault:
        return Verdict(fault="; ".join(filter(None, (verdict.fault, inside.fault)))), inside
    unseen = inside.hidden or inside.obstacle
    if unseen and _may_be_rounding(verdict, ours, evidence):
        doubt = f"{verdict.fault}, but the model magnifies rounding enough to explain that"
        return Verdict(doubt=f"{doubt}; only its layers could tell, and {unseen}"), inside
    if not verdict.agrees and is_own_reference(request) and inside.vouches_for(ours):
        verdict = _excused(verdict, ours, inside, evidence)
    return (_earned(verdict, ours, inside, evidence) if verdict.agrees else verdict), inside


def _weigh(kind: Type[Session], timed: Answer, evidence: Evidence) -> Tuple[Verdict, Inside]:
    verdict, inside = _weigh_on(kind, timed, evidence)
    if verdict.uninformed and not evidence.reference.is_exhausted:
        more = Evidence(evidence.request, evidence.seen, MANY_INPUTS)
        verdict, inside = _weigh_on(kind, timed, more)
    if inside.rating == Rating.DOUBTFUL and not verdict.fault:
        verdict = Verdict(doubt=f"{inside.finding}; {NO_PROOF}")
    return verdict, inside


def weigh(timed: Answer, evidence: Evidence) -> Tuple[Verdict, Inside]:
    """Raises Wrong."""
    kind = session_kind(evidence.request.backend)
    verdict, inside = _weigh(kind, timed, evidence)
    shortcut = kind.shortcut(evidence.request)
    if shortcut and not (verdict.agrees or verdict.uninformed):
        answer = evidence.first_answer(shortcut.without)
        without, _ = _weigh(shortcut.without, answer, evidence)
        if without != verdict and not without.fault:
            verdict = Verdict(doubt=shortcut.explanation)
    return verdict, inside
