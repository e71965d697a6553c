"""What witness.sh wrote: the rounds that ran on one machine."""

from dataclasses import dataclass
from pathlib import Path


@dataclass
class WitnessedRound:
    token: int
    pid: int
    agent_pid: int
    job: str
    case: str
    ended: bool = False
    # Another round began on the machine before this one ended.
    overlapped: bool = False


def read_record(path: Path) -> list[WitnessedRound]:
    rounds: dict[int, WitnessedRound] = {}
    latest = None
    for line in path.read_text().splitlines(keepends=True):
        if not line.endswith("\n"):
            break
        what, number, *rest = line.split()
        token = int(number)
        if what == "begin":
            rounds[token] = WitnessedRound(token, int(rest[0]), int(rest[1]), rest[2], rest[3])
            latest = token
        else:
            rounds[token].ended = True
            rounds[token].overlapped = token != latest
    return list(rounds.values())


def token_of(sample_s: float) -> int:
    return round(sample_s * 1e15)
