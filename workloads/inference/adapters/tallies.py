"""Scores that are added up input by input.

The inputs take turns among GROUPS groups. A score without each group tells the gate how much of a
change is the luck of the inputs.
"""

from abc import ABC, abstractmethod
from collections import Counter
from typing import Dict, List, Optional, Tuple

GROUPS = 10
IGNORED = 255


class Tally(ABC):
    # As in workloads/catalog/scores.h.
    names: Tuple[str, ...] = ()

    def __init__(self) -> None:
        self.inputs = 0

    def next_group(self) -> int:
        self.inputs += 1
        return (self.inputs - 1) % GROUPS

    @abstractmethod
    def scores(self, without: Optional[int] = None) -> Optional[List[float]]:
        """One for each name; None if there was nothing to find."""

    def left_out(self) -> List[float]:
        """For each name, its score without each group. Empty if one of them has none."""
        by_group = [self.scores(group) for group in range(min(GROUPS, self.inputs))]
        known = [scores for scores in by_group if scores is not None]
        return [each for name in zip(*known) for each in name] if known == by_group else []


class ClassTally(Tally):
    names = ("accuracy",)

    def __init__(self) -> None:
        super().__init__()
        self.correct: List[bool] = []

    def add(self, found: int, label: int) -> None:
        self.next_group()
        self.correct.append(found == label)

    def scores(self, without: Optional[int] = None) -> Optional[List[float]]:
        kept = [right for at, right in enumerate(self.correct) if at % GROUPS != without]
        return [sum(kept) / len(kept)] if kept else None


def _as_number(pixels: bytes) -> int:
    return int.from_bytes(pixels, "little")


class IouTally(Tally):
    """Over the classes that are in a label or an answer, as scikit-learn's jaccard_score."""

    names = ("mean_iou",)

    ONLY_IGNORED = bytes(IGNORED) + bytes([IGNORED])
    ALL_BUT_ZERO = bytes([0] + [IGNORED] * 255)

    def __init__(self) -> None:
        super().__init__()
        # Pixels, by group and class.
        self.shared: Dict[Tuple[int, int], int] = Counter()
        self.either: Dict[Tuple[int, int], int] = Counter()

    def add(self, found: bytes, labels: bytes) -> None:
        # A mask as one long number is compared at the speed of C.
        group, size, truth = self.next_group(), len(labels), _as_number(labels)
        ours = _as_number(found) | _as_number(labels.translate(self.ONLY_IGNORED))
        unequal = (ours ^ truth).to_bytes(size, "little").translate(self.ALL_BUT_ZERO)
        right = (truth | _as_number(unequal)).to_bytes(size, "little")
        found = ours.to_bytes(size, "little")
        for kind in (set(found) | set(labels)) - {IGNORED}:
            shared = right.count(kind)
            self.shared[group, kind] += shared
            self.either[group, kind] += found.count(kind) + labels.count(kind) - shared

    def by_class(self, without: Optional[int] = None) -> List[float]:
        shared: Dict[int, int] = Counter()
        either: Dict[int, int] = Counter()
        for (group, kind), pixels in self.either.items():
            if group != without:
                shared[kind] += self.shared[group, kind]
                either[kind] += pixels
        return [shared[kind] / either[kind] for kind in sorted(either)]

    def scores(self, without: Optional[int] = None) -> Optional[List[float]]:
        shares = self.by_class(without)
        return [sum(shares) / len(shares)] if shares else None
