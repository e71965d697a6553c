"""What the outcomes on the public models come to, and whether they meet the targets."""

from collections import Counter
from dataclasses import dataclass, field

from public_model_list import SIDES

LEAST_RUNNING = 0.97
LEAST_CAUGHT = 0.99
ROW = "  {:<18} {:>6} {:>11} {:>9} {:>7} {:>10}"


@dataclass(frozen=True)
class Outcome:
    model: str
    side: str
    # Empty for the sound runtime, and "all" where none could be planted.
    fault: str
    # A run's, or else "not-bare" (the bare runtime does not run it), "harmless" (the fault does
    # not change the answer), "random" (the model's answer varies) or "unplanted".
    outcome: str
    reason: str = ""
    options: dict[str, str] = field(default_factory=dict)


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def name_each(outcomes: list[Outcome]) -> None:
    for each in outcomes:
        what = f"{each.model} {each.fault}".strip()
        print(f"    {each.outcome}: {what}: {' '.join(each.reason.split())[:240]}".rstrip(": "))


def report_coverage(outcomes: list[Outcome]) -> bool:
    counts = Counter(each.outcome for each in outcomes)
    bare = len(outcomes) - counts["not-bare"]
    print(f"  The bare runtime runs {bare} of {len(outcomes)} models")
    name_each([each for each in outcomes if each.outcome == "not-bare"])
    if not bare:
        return True
    running = [each for each in outcomes if each.outcome in ("verified", "unverified")]
    enough = len(running) >= LEAST_RUNNING * bare
    print(
        f"  boardbench runs {len(running)} of those ({len(running) / bare:.1%}), "
        f"{sum(bool(each.options) for each in running)} with the options that it printed; "
        f"target {LEAST_RUNNING:.0%}: {verdict(enough)}"
    )
    name_each([e for e in outcomes if e not in running and e.outcome not in ("not-bare", "wrong")])
    print(f"  {counts['wrong']} falsely wrong; target none: {verdict(not counts['wrong'])}")
    name_each([each for each in outcomes if each.outcome == "wrong"])
    print(f"  {counts['verified']} verified, {counts['unverified']} unverified")
    name_each([each for each in outcomes if each.outcome == "unverified"])
    return enough and not counts["wrong"]


def fault_row(title: str, outcomes: list[Outcome]) -> str:
    counts = Counter(each.outcome for each in outcomes)
    judged = [counts["wrong"], counts["unverified"], counts["verified"]]
    failed = len(outcomes) - sum(judged) - counts["harmless"]
    return ROW.format(title, *judged, failed, counts["harmless"])


def report_faults(outcomes: list[Outcome]) -> bool:
    planted = [each for each in outcomes if each.fault != "all"]
    harmful = [each for each in planted if each.outcome != "harmless"]
    met = True
    if harmful:
        print(ROW.format("Fault", "wrong", "unverified", "verified", "failed", "no change"))
        kinds: dict[str, list[Outcome]] = {}
        for each in planted:
            kinds.setdefault(each.fault.partition(":")[0], []).append(each)
        for kind, group in (kinds | {"all": planted}).items():
            print(fault_row(kind, group))
        counts = Counter(each.outcome for each in harmful)
        met = counts["wrong"] >= LEAST_CAUGHT * len(harmful) and not counts["verified"]
        print(
            f"  {counts['wrong']} of {len(harmful)} that change the answer are wrong "
            f"({counts['wrong'] / len(harmful):.1%}); "
            f"target {LEAST_CAUGHT:.0%}, and none verified: {verdict(met)}"
        )
        name_each([each for each in harmful if each.outcome != "wrong"])
    if spared := [each for each in outcomes if each.fault == "all"]:
        print(f"  Models with no fault planted: {len(spared)}")
        name_each(spared)
    return met


def report(outcomes: list[Outcome]) -> bool:
    met = True
    for side in SIDES:
        if here := [each for each in outcomes if each.side == side]:
            print(f"Public models, {side}")
            met &= report_coverage([each for each in here if not each.fault])
            met &= report_faults([each for each in here if each.fault])
    return met
