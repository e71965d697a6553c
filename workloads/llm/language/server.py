"""What a round asks of a back end."""

import http.client
import json
import math
import time
from abc import ABC, abstractmethod
from typing import Callable, Dict, List, NamedTuple, Optional, Tuple

from adapters.protocol import Json, Request, Wrong
from language.program import Program
from language.texts import Text

# A token's bytes and its probability, the likeliest first.
Guess = List[Tuple[bytes, float]]
TOKENS_IN_GUESS = 10


class Setup(NamedTuple):
    context_tokens: int
    threads: int
    # "auto", "all" or a number.
    gpu_layers: str
    # The reference: no GPU, and none of the faster kernels that can be turned off.
    plain: bool = False


class Answer(NamedTuple):
    asked_at_s: float
    # A server holds a token back until it completes a character.
    stamps_s: List[float]
    words: List[str]
    tokens: int
    prompt_tokens: int
    # None if the server does not say.
    cached_tokens: Optional[int]
    guesses: List[Guess]


class Offload(NamedTuple):
    layers: int = 0
    bytes: int = 0
    gpu: str = ""


class Stream(NamedTuple):
    asked_at_s: float
    events: List[Tuple[float, Json]]


def read_guess(place: Json) -> Guess:
    """Both servers write these as OpenAI's API does."""
    guess = [(bytes(each.get("bytes") or []), each["logprob"]) for each in place["top_logprobs"]]
    if any(logprob is None or not logprob < 0.01 for _, logprob in guess):
        raise Wrong("the model's probabilities are not numbers; its file or its memory is damaged")
    # Tokens with the same bytes are one. A model's special tokens may all have none.
    chances: Dict[bytes, float] = {}
    for token, logprob in guess:
        chances[token] = chances.get(token, 0) + math.exp(logprob)
    return sorted(chances.items(), key=lambda each: -each[1])


class Server(ABC):
    """The constructor starts it in the working folder, which is private and empty."""

    program: Program
    headers: Dict[str, str] = {}
    version = ""

    @classmethod
    @abstractmethod
    def find(cls, request: Request) -> str:
        """The program's path."""

    def __init__(self, request: Request, setup: Setup) -> None:
        self.request, self.setup = request, setup

    @abstractmethod
    def load(self) -> None:
        """Returns once the model is loaded."""

    @abstractmethod
    def connect(self) -> http.client.HTTPConnection: ...

    @abstractmethod
    def complete(
        self,
        prompt: Text,
        tokens: int,
        reuse: bool,
        guess: bool = False,
        on_first: Callable[[], None] = lambda: None,
    ) -> Answer:
        """Greedily. With `reuse`, what the last prompt shares with this one is not read again."""

    @abstractmethod
    def offload(self) -> Offload: ...

    def ask(
        self, path: str, body: Optional[Json] = None, on_first: Callable[[], None] = lambda: None
    ) -> Stream:
        """Lines are only stamped as they come, since parsing them would take the server's core."""
        payload = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json", **self.headers}
        connection = self.connect()
        lines = []
        try:
            connection.connect()
            asked_at_s = time.monotonic()
            connection.request("POST" if payload else "GET", path, payload, headers)
            response = connection.getresponse()
            for line in response:
                if len(line) > 2:
                    lines.append((time.monotonic(), line))
                    if len(lines) == 1:
                        on_first()
            # Server-sent events have a prefix, and may be comments.
            events = [
                (at_s, json.loads(line[line.index(b"{") :].decode("utf-8", "replace")))
                for at_s, line in lines
                if b"{" in line
            ]
        except (OSError, http.client.HTTPException, ValueError) as error:
            raise self.program.failure(f"broke off its answer ({error})") from None
        finally:
            connection.close()
        errors = [event["error"] for _, event in events if "error" in event]
        if errors or response.status != 200 or not events:
            raise self.program.failure(f"refused a request: {errors or response.reason}")
        return Stream(asked_at_s, events)
