"""Mean average precision, as COCO defines it and pycocotools computes it."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from itertools import accumulate
from typing import Dict, List, NamedTuple, Optional, Set, Tuple

from adapters.tallies import GROUPS, Tally

# To the last bit those of NumPy's linspace, since overlaps and recalls do fall on them.
OVERLAPS = [0.5 + step * ((0.95 - 0.5) / 9) for step in range(9)] + [0.95]
RECALLS = [step * 0.01 for step in range(101)]
MOST_OF_A_CLASS = 100

# Left, top, width and height.
Place = Tuple[float, float, float, float]


class Guess(NamedTuple):
    kind: int
    place: Place
    score: float


class Target(NamedTuple):
    kind: int
    place: Place
    crowd: bool


def overlap(ours: Place, target: Target) -> float:
    left, top, width, height = ours
    its_left, its_top, its_width, its_height = target.place
    across = min(left + width, its_left + its_width) - max(left, its_left)
    if across <= 0:
        return 0.0
    down = min(top + height, its_top + its_height) - max(top, its_top)
    if down <= 0:
        return 0.0
    shared, area = across * down, width * height
    return shared / (area if target.crowd else area + its_width * its_height - shared)


def _fate(guess: Guess, targets: List[Target], taken: Set[Tuple[int, int]]) -> int:
    """Two bits for each of OVERLAPS: 1 if it finds a target, and 2 if only a crowd."""
    shares = ((at, overlap(guess.place, target)) for at, target in enumerate(targets))
    near = [(at, share) for at, share in shares if share >= OVERLAPS[0]]
    fate = 0
    for level, least in enumerate(OVERLAPS if near else []):
        free = [
            (not targets[at].crowd, share, at)
            for at, share in near
            if share >= least and (level, at) not in taken
        ]
        if free:
            is_one_thing, _, at = max(free)
            if is_one_thing:
                taken.add((level, at))
            fate |= (1 if is_one_thing else 2) << 2 * level
    return fate


def _average_precision(matches: List[Tuple[int, int]], level: int, targets: int) -> float:
    """`matches` has the rank, from 1, and the fate of each guess that has any."""
    precisions: List[float] = []
    in_crowds = 0
    for rank, fate in matches:
        outcome = fate >> 2 * level & 3
        if outcome == 1:
            precisions.append((len(precisions) + 1) / (rank - in_crowds))
        elif outcome == 2:
            in_crowds += 1
    best_from = [*reversed(list(accumulate(reversed(precisions), max))), 0.0]
    recalls = [found / targets for found in range(1, len(precisions) + 1)]
    return sum(best_from[bisect_left(recalls, recall)] for recall in RECALLS) / len(RECALLS)


class _OneClass:
    """Arrays, since 5,000 images may have a million guesses."""

    def __init__(self) -> None:
        self.targets = [0] * GROUPS
        self.scores = array("d")
        self.ranks = array("i")
        self.groups = array("B")
        self.fates = array("i")
        # In the order of the scores: each guess's group, and the places that have a fate.
        self.ranked: Optional[Tuple[bytes, List[Tuple[int, int]]]] = None

    def add(self, guesses: List[Guess], targets: List[Target], rank: int, group: int) -> None:
        self.ranked = None
        self.targets[group] += sum(not target.crowd for target in targets)
        taken: Set[Tuple[int, int]] = set()
        for guess in sorted(guesses, key=lambda each: -each.score)[:MOST_OF_A_CLASS]:
            self.scores.append(guess.score)
            self.ranks.append(rank)
            self.groups.append(group)
            self.fates.append(_fate(guess, targets, taken) if targets else 0)

    def precisions(self, without: Optional[int]) -> Optional[List[float]]:
        """For each of OVERLAPS."""
        targets = sum(count for group, count in enumerate(self.targets) if group != without)
        if targets == 0:
            return None
        if self.ranked is None:
            order = sorted(range(len(self.scores)), key=self.ranks.__getitem__)
            order.sort(key=self.scores.__getitem__, reverse=True)
            fates = enumerate(map(self.fates.__getitem__, order))
            self.ranked = (
                bytes(map(self.groups.__getitem__, order)),
                [(at, fate) for at, fate in fates if fate],
            )
        groups, fated = self.ranked
        ranks = list(accumulate(groups.translate(bytes(each != without for each in range(256)))))
        matches = [(ranks[at], fate) for at, fate in fated if groups[at] != without]
        return [_average_precision(matches, level, targets) for level in range(len(OVERLAPS))]


class BoxTally(Tally):
    names = ("map50_95", "map50")

    def __init__(self) -> None:
        super().__init__()
        self.classes: Dict[int, _OneClass] = defaultdict(_OneClass)

    def add(self, guesses: List[Guess], targets: List[Target], rank: int) -> None:
        """Between equal scores, the image of the lower rank comes first."""
        group = self.next_group()
        by_kind: Dict[int, Tuple[List[Guess], List[Target]]] = defaultdict(lambda: ([], []))
        for guess in guesses:
            by_kind[guess.kind][0].append(guess)
        for target in targets:
            by_kind[target.kind][1].append(target)
        for kind, (its_guesses, its_targets) in by_kind.items():
            self.classes[kind].add(its_guesses, its_targets, rank, group)

    def scores(self, without: Optional[int] = None) -> Optional[List[float]]:
        by_class = (self.classes[kind].precisions(without) for kind in sorted(self.classes))
        known = [precisions for precisions in by_class if precisions is not None]
        if not known:
            return None
        return [
            sum(map(sum, known)) / len(OVERLAPS) / len(known),
            sum(precisions[0] for precisions in known) / len(known),
        ]
