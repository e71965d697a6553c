"""Notices where a detector finds the things, and only its numbers are read amiss."""

from collections import Counter
from typing import Dict, List, Optional, Set, Tuple

from adapters.mean_ap import Guess, Target, overlap
from adapters.protocol import Json

SURE = 0.25
ENOUGH_BOXES = 5
LEAST_FIT = 0.15


def is_clearly_better(gained: int, lost: int, right: int) -> bool:
    return gained >= ENOUGH_BOXES + 4 * lost or (right == 0 and gained >= 2)


def _best_on(target: Target, guesses: List[Guess]) -> Optional[Guess]:
    on_it = (each for each in guesses if each.score >= SURE and overlap(each.place, target) >= 0.5)
    return max(on_it, key=lambda each: each.score, default=None)


class NumberingEvidence:
    """coordinator/plan/forms/truth.h describes `truth`."""

    def __init__(self, head: Json, truth: Json) -> None:
        self.head = head
        self.truth = truth
        self.places = {entry["label"]: at for at, entry in enumerate(truth["labels"])}
        # Boxes that were found, by their label's place and the class that they were given.
        self.pairs: Dict[Tuple[int, int], int] = Counter()
        # By whether they are found as the corners are read, and whether with x and y exchanged.
        self.found: Dict[Tuple[bool, bool], int] = Counter()

    def add(self, guesses: List[Guess], mirrored: List[Guess], targets: List[Target]) -> None:
        """The targets' kinds are their labels."""
        for target in targets:
            if target.crowd:
                continue
            best = _best_on(target, guesses)
            self.found[best is not None, _best_on(target, mirrored) is not None] += 1
            if best is not None:
                self.pairs[self.places[target.kind], best.kind] += 1

    def fault(self) -> Optional[str]:
        return self.other_corners() or self.other_numbering() or self.unknown_numbering()

    def other_corners(self) -> Optional[str]:
        gained, lost = self.found[False, True], self.found[True, False]
        right = lost + self.found[True, True]
        # Labels in another format fit a few boxes by chance, either way.
        fits = gained >= LEAST_FIT * sum(self.found.values())
        if self.head["kind"] != "final" or not (fits and is_clearly_better(gained, lost, right)):
            return None
        order = "xy" if self.head["y_first"] else "yx"
        return f'its boxes fit the labels only with x and y exchanged; set corners = "{order}"'

    def right_by(self, numbering: Json) -> Set[Tuple[int, int]]:
        return {(at, kind) for at, kind in self.pairs if numbering["classes"][at] == kind}

    def boxes_in(self, pairs: Set[Tuple[int, int]]) -> int:
        return sum(self.pairs[pair] for pair in pairs)

    def summary(self, right: int) -> str:
        return (
            f"of {sum(self.pairs.values())} boxes that it found, {right} have their label's class"
        )

    def other_numbering(self) -> Optional[str]:
        own = self.right_by(self.truth["numberings"][0])
        best = max(self.truth["numberings"], key=lambda each: self.boxes_in(self.right_by(each)))
        other = self.right_by(best)
        right, would_be = self.boxes_in(own), self.boxes_in(other)
        gained, lost = self.boxes_in(other - own), self.boxes_in(own - other)
        if not is_clearly_better(gained, lost, right) or 2 * would_be <= sum(self.pairs.values()):
            return None
        return f"{self.summary(right)}, and {would_be} would if you set {best['setting']}"

    def unknown_numbering(self) -> Optional[str]:
        """Each label keeps to one class of its own, but to another than was thought."""
        habits: Set[Tuple[int, int]] = set()
        for (at, kind), count in sorted(self.pairs.items(), key=lambda entry: -entry[1]):
            if count > 1 and all(at != each[0] and kind != each[1] for each in habits):
                habits.add((at, kind))
        own = self.right_by(self.truth["numberings"][0])
        right, strange = self.boxes_in(own), self.boxes_in(habits - own)
        if strange < ENOUGH_BOXES or 2 * strange <= sum(self.pairs.values()):
            return None
        at, kind = max(sorted(habits - own), key=self.pairs.__getitem__)
        return (
            f"{self.summary(right)}, and it gives the label {self.truth['labels'][at]['name']} "
            f"its class {kind}; give `class_names` a file with the model's classes, one a line"
        )
