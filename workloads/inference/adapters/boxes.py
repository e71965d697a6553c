"""A detector's boxes, from its outputs."""

import math
import statistics
from typing import Dict, Iterable, Iterator, List, Tuple

from adapters.answers import Found, Misread, are_probabilities, items_of, real
from adapters.bulk import places_above
from adapters.protocol import Json
from adapters.tensors import Output

# As YOLO's own validators have them.
MOST_CANDIDATES = 30000
MOST_BOXES = 300
OVERLAP_WITH_OBJECTNESS = 0.6
OVERLAP_WITHOUT = 0.7

# A score, a class, and the candidate's place.
Candidate = Tuple[float, int, int]


def _check_scores(scores: Iterable[float]) -> None:
    odd = next((score for score in scores if not -0.05 <= score <= 1.05), None)
    if odd is not None:
        raise Misread(
            f"the model gave a box the score {odd:g}, which is not from 0 to 1; export it with "
            "its boxes decoded, or leave `labels` out"
        )


def _in_fractions(boxes: List[Found], head: Json) -> List[Found]:
    """Exporters give pixels or fractions, and no box in pixels ends by the second."""
    boxes = [box for box in boxes if all(map(math.isfinite, box))]
    _check_scores(box.score for box in boxes)
    if not boxes or statistics.median(max(box.right, box.bottom) for box in boxes) <= 2:
        return boxes
    across, down = head["width"], head["height"]
    return [
        Found(score, kind, left / across, top / down, right / across, bottom / down)
        for score, kind, left, top, right, bottom in boxes
    ]


def _final_boxes(head: Json, parts: List[Output]) -> List[Found]:
    corners, classes, scores, *counted = (part.values() for part in parts)
    if not len(corners) == 4 * len(classes) == 4 * len(scores):
        raise Misread("the model's boxes, classes and scores differ in number; leave `labels` out")
    count = len(scores)
    if counted and len(counted[0]) == 1 and 0 <= counted[0][0] < count:
        count = round(counted[0][0])
    # Where only their order told the two apart, it may be another exporter's.
    if any(each % 1 for each in classes[:count]) and not any(each % 1 for each in scores[:count]):
        classes, scores = scores, classes
    order = (1, 0, 3, 2) if head["y_first"] else (0, 1, 2, 3)
    return [
        Found(
            scores[at],
            round(classes[at]) - head["background"],
            *(corners[4 * at + field] for field in order),
        )
        for at in range(count)
        if scores[at] > 0 and math.isfinite(classes[at])
    ]


def _chosen_boxes(output: Output) -> List[Found]:
    values = output.values()
    rows = zip(*(values[field::6] for field in range(6)))
    return [
        Found(score, round(kind), left, top, right, bottom)
        for left, top, right, bottom, score, kind in rows
        if score > 0 and math.isfinite(kind)
    ]


class _YoloOutput:
    def __init__(self, head: Json, output: Output) -> None:
        self.output = output
        self.stored = output.stored()
        self.fields: int = head["fields"]
        self.count = len(self.stored) // self.fields
        self.transposed: bool = head["transposed"]
        sizes = [self.fields, self.count] if self.transposed else [self.count, self.fields]
        if not self.count or output.shape[1:] != sizes:
            raise Misread(f"the model gave no boxes, but {output.shape}; leave `labels` out")
        self.has_objectness: bool = head["objectness"]

    def fields_of(self, place: int, first: int, end: int) -> List[float]:
        if self.transposed:
            part = self.stored[first * self.count + place : end * self.count : self.count]
        else:
            part = self.stored[place * self.fields + first : place * self.fields + end]
        return [real(each, self.output) for each in part] if self.output.scale else list(part)

    def candidates(self, floor: float) -> Iterator[Candidate]:
        if self.has_objectness:
            return self.by_objectness(floor)
        return self.by_score(floor)

    def by_score(self, floor: float) -> Iterator[Candidate]:
        start = 4 * self.count if self.transposed else 0
        for at in places_above(self.output, floor, start):
            if self.transposed:
                kind, place = divmod(at, self.count)
            else:
                place, kind = at // self.fields, at % self.fields - 4
            if kind >= 0:
                yield real(self.stored[start + at], self.output), kind, place

    def by_objectness(self, floor: float) -> Iterator[Candidate]:
        start, step = (4 * self.count, 1) if self.transposed else (4, self.fields)
        for place in places_above(self.output, floor, start, step):
            if place >= self.count:
                return
            objectness, *scores = self.fields_of(place, 4, self.fields)
            for kind, score in enumerate(scores):
                if score * objectness > floor:
                    yield score * objectness, kind, place

    def boxes(self, floor: float) -> Iterator[Found]:
        """The best first."""
        ranked = sorted(self.candidates(floor), key=lambda each: (-each[0], each[2], each[1]))
        for score, kind, place in ranked[:MOST_CANDIDATES]:
            x, y, width, height = self.fields_of(place, 0, 4)
            yield Found(score, kind, x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def _without_overlaps(ranked: Iterable[Found], most_overlap: float) -> List[Found]:
    """Non-maximum suppression, within each class."""
    kept: List[Found] = []
    by_kind: Dict[int, List[Found]] = {}
    for box in ranked:
        _, kind, left, top, right, bottom = box
        area = (right - left) * (bottom - top)
        rivals = by_kind.setdefault(kind, [])
        for _, _, its_left, its_top, its_right, its_bottom in rivals:
            if its_left >= right or its_right <= left or its_top >= bottom or its_bottom <= top:
                continue
            shared = (min(right, its_right) - max(left, its_left)) * (
                min(bottom, its_bottom) - max(top, its_top)
            )
            its_area = (its_right - its_left) * (its_bottom - its_top)
            if shared > most_overlap * (area + its_area - shared):
                break
        else:
            rivals.append(box)
            kept.append(box)
            if len(kept) == MOST_BOXES:
                break
    return kept


def _yolo_boxes(head: Json, output: Output, floor: float) -> List[Found]:
    yolo = _YoloOutput(head, output)
    overlap = OVERLAP_WITH_OBJECTNESS if yolo.has_objectness else OVERLAP_WITHOUT
    return _without_overlaps(yolo.boxes(floor), overlap)


def is_sequence_of_classes(head: Json, outputs: List[Output], batch: int) -> bool:
    """A reader of text gives one, in the shape of a YOLO head."""
    if head["kind"] != "yolo":
        return False
    output = items_of(outputs, head["output"], batch)[0]
    stored, size = _YoloOutput(head, output).stored, output.shape[-1]
    rows = (stored[at : at + size] for at in range(0, len(stored), size))
    return all(are_probabilities(row, output) for row in rows)


def read_boxes(head: Json, outputs: List[Output], batch: int, floor: float) -> List[List[Found]]:
    """For each input of the batch. Those that score `floor` or less may be left out."""
    if head["kind"] == "final":
        names = filter(None, (head[role] for role in ("boxes", "classes", "scores", "count")))
        by_input = zip(*(items_of(outputs, name, batch) for name in names))
        found = [_final_boxes(head, list(parts)) for parts in by_input]
    elif head["kind"] == "chosen":
        found = [_chosen_boxes(item) for item in items_of(outputs, head["output"], batch)]
    else:
        items = items_of(outputs, head["output"], batch)
        found = [_yolo_boxes(head, item, floor) for item in items]
    return [_in_fractions(boxes, head) for boxes in found]
