"""For each kind of answer: how it is read, scored, and kept for comparing with other forms."""

import json
import zlib
from abc import ABC, abstractmethod
from array import array
from itertools import groupby
from typing import Any, BinaryIO, List, Optional, Sequence

from adapters.answers import Found, Mask, Misread, top_classes
from adapters.boxes import is_sequence_of_classes, read_boxes
from adapters.masks import may_be_a_picture, read_masks, resampled
from adapters.mean_ap import BoxTally, Guess, Target
from adapters.numbering import NumberingEvidence
from adapters.protocol import Json, Request
from adapters.tallies import IGNORED, ClassTally, IouTally, Tally
from adapters.tensors import Output

# proto/runner.proto describes the sketches, which must fit in a round's report.
MOST_SKETCHED_NUMBERS = 32000
# So many inputs show whether the labels are numbered as the model's classes are.
INPUTS_FOR_DOUBTS = 200


class Judge(ABC):
    tally: Tally
    # The report's field for the sketch.
    field = ""

    def __init__(self, request: Request, head: Json) -> None:
        self.request = request
        self.head = head
        self.batch: int = request.plan["batch"]
        self.sketch: List[int] = []
        self.is_full = False

    def is_mistaken(self, outputs: List[Output]) -> bool:
        """Whether a model without labels only has the shape of one that answers so."""
        return False

    @abstractmethod
    def read(self, outputs: List[Output]) -> Sequence[Any]:
        """An answer for each input of the batch."""

    @abstractmethod
    def score(self, answer: Any, labels: BinaryIO) -> None:
        """Against the next input's labels."""

    @abstractmethod
    def compare(self, answer: Any, reference: Any) -> None:
        """Scores it against another form's answer."""

    @abstractmethod
    def keep(self, answer: Any) -> None:
        """Adds it to the sketch."""

    def fault(self) -> Optional[str]:
        """Why the labels seem to be misread."""
        return None

    def add_to_sketch(self, numbers: List[int]) -> None:
        self.is_full |= len(self.sketch) + len(numbers) > MOST_SKETCHED_NUMBERS
        if not self.is_full:
            self.sketch += numbers


class ClassJudge(Judge):
    tally: ClassTally
    field = "predictions"

    def __init__(self, request: Request, head: Json) -> None:
        super().__init__(request, head)
        self.tally = ClassTally()

    def read(self, outputs: List[Output]) -> Sequence[int]:
        classes = top_classes(self.head, outputs, self.batch)
        if classes is None:
            raise Misread(f"the model's scores for input {len(self.sketch) + 1} are not numbers")
        return [each - self.head["background"] for each in classes]

    def score(self, answer: int, labels: BinaryIO) -> None:
        self.tally.add(answer, array("i", labels.read(4))[0] - self.request.params["first_label"])

    def compare(self, answer: int, reference: int) -> None:
        self.tally.add(answer, reference)

    def keep(self, answer: int) -> None:
        self.sketch.append(answer)


class BoxJudge(Judge):
    tally: BoxTally
    field = "boxes"

    LEAST_SCORED = 0.001
    # Of two forms: the least score of a box that counts, and of one that the other must find.
    LEAST_COMPARED = 0.1
    LEAST_TARGET = 0.25
    MOST_COMPARED = 100
    SKETCH_UNITS = 4096

    def __init__(self, request: Request, head: Json) -> None:
        super().__init__(request, head)
        self.tally = BoxTally()
        truth = request.plan.get("truth")
        self.floor = self.LEAST_SCORED if truth else self.LEAST_COMPARED
        if truth:
            self.evidence = NumberingEvidence(head, truth)
            labels = (entry["label"] for entry in truth["labels"])
            self.classes = dict(zip(labels, truth["numberings"][0]["classes"]))

    def is_mistaken(self, outputs: List[Output]) -> bool:
        return is_sequence_of_classes(self.head, outputs, self.batch)

    def read(self, outputs: List[Output]) -> Sequence[List[Found]]:
        return read_boxes(self.head, outputs, self.batch, self.floor)

    def in_picture(self, boxes: List[Found], picture: Json) -> List[Guess]:
        top, left, height, width = picture["window"]
        across, down = self.head["width"], self.head["height"]
        last_x, last_y = picture["width"], picture["height"]
        guesses = []
        for box in boxes:
            x, far_x = ((at * across - left) * last_x / width for at in (box.left, box.right))
            y, far_y = ((at * down - top) * last_y / height for at in (box.top, box.bottom))
            # As YOLO's tools do, and an SSD's do not.
            if self.head["kind"] != "final":
                x, y, far_x, far_y = max(x, 0), max(y, 0), min(far_x, last_x), min(far_y, last_y)
            guesses.append(Guess(box.kind, (x, y, far_x - x, far_y - y), box.score))
        return guesses

    def score(self, answer: List[Found], labels: BinaryIO) -> None:
        picture = json.loads(labels.readline().decode("utf-8"))
        targets = [
            Target(int(label), (left, top, width, height), bool(crowd))
            for label, left, top, width, height, crowd in picture["boxes"]
        ]
        guesses = self.in_picture(answer, picture)
        if self.tally.inputs < INPUTS_FOR_DOUBTS:
            mirrored = [Found(*box[:2], box.top, box.left, box.bottom, box.right) for box in answer]
            self.evidence.add(guesses, self.in_picture(mirrored, picture), targets)
        classed = [target._replace(kind=self.classes[target.kind]) for target in targets]
        self.tally.add(guesses, classed, picture["rank"])

    def fault(self) -> Optional[str]:
        return self.evidence.fault()

    def compared(self, boxes: List[Found]) -> List[Guess]:
        guesses = [
            Guess(kind, (left, top, right - left, bottom - top), score)
            for score, kind, left, top, right, bottom in boxes
            if score > self.LEAST_COMPARED and right > left and bottom > top
        ]
        return sorted(guesses, key=lambda each: -each.score)[: self.MOST_COMPARED]

    def compare(self, answer: List[Found], reference: List[Found]) -> None:
        sure = [each for each in self.compared(reference) if each.score >= self.LEAST_TARGET]
        targets = [Target(each.kind, each.place, False) for each in sure]
        self.tally.add(self.compared(answer), targets, self.tally.inputs)

    def keep(self, answer: List[Found]) -> None:
        guesses = self.compared(answer)
        numbers = [len(guesses)]
        for kind, place, score in guesses:
            units = (round(max(-2, min(each, 2)) * self.SKETCH_UNITS) for each in place)
            numbers += [max(-1, min(kind, 1 << 20)), int(score * self.SKETCH_UNITS), *units]
        self.add_to_sketch(numbers)


class MaskJudge(Judge):
    tally: IouTally
    field = "masks"

    ONE_LESS = bytes([IGNORED, *range(IGNORED - 1), IGNORED])

    def __init__(self, request: Request, head: Json) -> None:
        super().__init__(request, head)
        self.tally = IouTally()
        self.if_from_one = IouTally()
        self.whole = (0, 0, head["height"], head["width"])
        # A row has a few runs of one class, and the finest grid fits even if it is all noise.
        affordable = MOST_SKETCHED_NUMBERS // (6 * request.plan["evaluated"])
        self.side = min(max(affordable, 32), 120, max(self.whole))
        self.sketch = [self.side]

    def is_mistaken(self, outputs: List[Output]) -> bool:
        return may_be_a_picture(self.head, outputs, self.batch)

    def read(self, outputs: List[Output]) -> Sequence[Mask]:
        return read_masks(self.head, outputs, self.batch)

    def score(self, answer: Mask, labels: BinaryIO) -> None:
        picture = json.loads(labels.readline().decode("utf-8"))
        classes = bytes(self.request.plan["truth"]["mask_classes"])
        truth = zlib.decompress(labels.read(picture["bytes"])).translate(classes)
        found = resampled(answer, self.head, picture["window"], picture["height"], picture["width"])
        if self.tally.inputs < INPUTS_FOR_DOUBTS:
            self.if_from_one.add(found, truth.translate(self.ONE_LESS))
        self.tally.add(found, truth)

    def fault(self) -> Optional[str]:
        own, other = (
            sum(share > 0.5 for share in tally.by_class())
            for tally in (self.tally, self.if_from_one)
        )
        if other < 2 + 2 * own:
            return None
        first = int(self.request.params.get("first_label", 0)) + 1
        return f"its classes are one less than the masks' labels; set first_label = {first}"

    def compare(self, answer: Mask, reference: Mask) -> None:
        found = resampled(answer, self.head, self.whole, reference.height, reference.width)
        self.tally.add(found, reference.classes)

    def keep(self, answer: Mask) -> None:
        grid = resampled(answer, self.head, self.whole, self.side, self.side)
        runs = ((kind, sum(1 for _ in run)) for kind, run in groupby(grid))
        self.add_to_sketch([number for run in runs for number in run])


def judge_of(request: Request, head: Json) -> Judge:
    if head["kind"] == "classes":
        return ClassJudge(request, head)
    return MaskJudge(request, head) if head["kind"] == "mask" else BoxJudge(request, head)
