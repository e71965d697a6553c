"""What a seed decides: the lab, its runs, and which fault strikes where and when."""

import random
from dataclasses import dataclass

# The coordinators' machine, which is also the device `local`.
DESK = "local"
# Longer than either side waits for a silent peer.
LONG_SILENCE_S = 27.0
DAY_S = 86400

# Each kind's weight.
BOARD_FAULTS = {
    "kill-agent": 3,
    "stop-agent": 2,
    "restart-agent": 1,
    "kill-runner": 1,
    "stop-runner": 1,
    "partition": 2,
    "one-way-partition": 1,
    "loss": 2,
    "reset": 2,
    "clock-jump": 2,
    "full-disk": 3,
    "power-cut": 4,
}
DESK_FAULTS = {
    "kill-coordinator": 5,
    "stop-coordinator": 2,
    "clock-jump": 1,
    "full-disk": 2,
    "power-cut": 3,
}
LOCAL_FAULTS = {"kill-agent": 2, "stop-agent": 1, "kill-runner": 1, "stop-runner": 1}
NEED_PRELOADING = {"clock-jump", "full-disk", "power-cut"}
SILENCES = {"partition", "one-way-partition", "stop-agent", "stop-coordinator"}


@dataclass(frozen=True)
class Fault:
    # From the first round, or if it is early from the first command.
    at_s: float
    early: bool
    kind: str
    machine: str
    lasts_s: float
    # For the choices that are made as it strikes.
    seed: int


@dataclass(frozen=True)
class RunPlan:
    at_s: float
    devices: list[str]
    cases: int
    rounds: int
    detach: bool
    reconnect_for: str


@dataclass(frozen=True)
class Plan:
    boards: list[str]
    round_s: float
    runs: list[RunPlan]
    faults: list[Fault]


def make_plan(seed: int, *, quick: bool, preloading: bool) -> Plan:
    """A quick plan has no long silence."""
    dice = random.Random(seed)
    boards = [f"board-{i}" for i in range(dice.randint(1, 3))]
    devices = boards + ([DESK] if dice.random() < 0.35 else [])
    runs = [
        RunPlan(
            at_s=number * dice.uniform(0, 1.5),
            devices=devices,
            cases=dice.randint(2, 4),
            rounds=dice.randint(6, 10),
            detach=dice.random() < 0.15,
            reconnect_for=dice.choice(["2s", "1m", "1m"]),
        )
        for number in range(dice.choice([1, 1, 2]))
    ]
    work_s = 3.0
    faults = []
    for _ in range(dice.randint(5, 10)):
        machine = DESK if dice.random() < 0.35 else dice.choice(boards)
        weights = BOARD_FAULTS
        if machine == DESK:
            weights = DESK_FAULTS | (LOCAL_FAULTS if DESK in devices else {})
        kinds = [kind for kind in weights if preloading or kind not in NEED_PRELOADING]
        (kind,) = dice.choices(kinds, [weights[kind] for kind in kinds])
        is_long = dice.random() < 0.06 and kind in SILENCES and not quick
        lasts_s = LONG_SILENCE_S if is_long else dice.uniform(0.05, 1.5)
        # While a job is being stored, sent and accepted.
        early = dice.random() < 0.2
        at_s = dice.uniform(0, 0.5 if early else work_s + 0.3)
        faults.append(Fault(at_s, early, kind, machine, lasts_s, dice.getrandbits(32)))
    return Plan(
        boards=boards,
        round_s=work_s / sum(run.cases * run.rounds for run in runs),
        runs=runs,
        faults=sorted(faults, key=lambda fault: (not fault.early, fault.at_s)),
    )


def clock_offset(dice: random.Random) -> int:
    """Seconds from the true date: a correction, a wrong zone, or a dead battery."""
    return dice.choice([-1, 1]) * dice.choice([30, 3600, 40 * DAY_S, 9000 * DAY_S])
