"""The prompt and the check's text, from the pieces that the coordinator found in the vocabulary."""

from copy import copy
from itertools import cycle, islice
from typing import List, NamedTuple, Tuple

from adapters.protocol import Json


class Text(NamedTuple):
    """One text in both the forms that servers take."""

    ids: List[int]
    words: str


class Passage:
    def __init__(self, name: str, plan: Json) -> None:
        start = plan["start_token"]
        self.start: List[Tuple[int, str]] = [] if start is None else [(start, "")]
        self.pieces: List[Tuple[int, str]] = [(token, word) for token, word in plan[name]]
        self.adds_space: bool = plan["adds_space"]

    def __len__(self) -> int:
        return len(self.start) + len(self.pieces)

    def first(self, count: int) -> Text:
        """It is repeated as often as that takes."""
        pieces = self.start + list(islice(cycle(self.pieces), count - len(self.start)))
        words = "".join(word for _, word in pieces)
        if self.adds_space and words.startswith(" "):
            words = words[1:]
        return Text([token for token, _ in pieces], words)

    def word_after(self, count: int) -> str:
        return self.pieces[count - len(self.start)][1]

    def shifted(self) -> "Passage":
        """From its second word on."""
        other = copy(self)
        other.pieces = self.pieces[1:]
        return other
