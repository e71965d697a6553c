"""Times answers by our own stamps on their tokens."""

import time
from typing import List, NamedTuple

from adapters.protocol import Failed, Request
from adapters.sampling import MOST_SAMPLES
from language.server import Answer, Server
from language.texts import Passage
from language.usage import Family, Usage

# Where a prompt takes longer than this, one-off costs are a small part of it.
LONGEST_WARM_UP_S = 5
# A server reads a longer prompt in batches of this size.
BATCH_TOKENS = 512


class Lengths(NamedTuple):
    depth: int
    prompt: int
    answer: int


class Timed(NamedTuple):
    # Only the first read its prompt.
    answers: List[Answer]
    # From each first token to the last, for one token.
    cpu_s: float
    major_faults: float


def warm_up(server: Server, other: Passage, lengths: Lengths, token_s: float) -> None:
    """Kernels for a batch of this size may be loaded or compiled at their first use."""
    tokens = min(lengths.prompt, BATCH_TOKENS)
    if tokens > len(other.start) and (
        token_s * tokens < LONGEST_WARM_UP_S or server.offload().bytes
    ):
        # A cache that cannot be turned off holds the check's text.
        server.complete(other.shifted().first(tokens), 2, reuse=False)


def _check_whole(answer: Answer, lengths: Lengths, name: str) -> None:
    asked = lengths.depth + lengths.prompt
    if answer.prompt_tokens != asked:
        raise Failed(
            f"{name} made {answer.prompt_tokens} tokens of a prompt of {asked}, so its work is "
            "not that of other boards; use the back end llamacpp, which takes tokens as they are"
        )
    if answer.tokens != lengths.answer or len(answer.stamps_s) < 2:
        raise Failed(
            f"{name} stopped after {answer.tokens} of {lengths.answer} tokens; a model that ends "
            "its text early needs a longer prompt_tokens, or an unmodified llama-server, which "
            "is told to go on"
        )


def _check_cache(answer: Answer, lengths: Lengths, start_tokens: int, name: str) -> None:
    cached = answer.cached_tokens
    if cached is None or lengths.depth <= cached <= max(lengths.depth, start_tokens):
        return
    if cached < lengths.depth:
        raise Failed(
            f"{name} kept only {cached} of the {lengths.depth} tokens of `depth`, and would be "
            "timed reading them again; give this model a longer prompt_tokens instead"
        )
    raise Failed(
        f"{name} took {cached - lengths.depth} of the prompt's {lengths.prompt} tokens from a "
        "cache, so its time to the first token is not real; name the server itself, not a proxy "
        "or a wrapper that turns the cache on"
    )


def take_answers(server: Server, passage: Passage, lengths: Lengths, request: Request) -> Timed:
    """A round that must last answers again from the cached prompt, so that it only decodes."""
    if lengths.depth > 0:
        server.complete(passage.first(lengths.depth), 1, reuse=False)
    prompt = passage.first(lengths.depth + lengths.prompt)
    family = Family(server.program.process.pid)
    answers: List[Answer] = []
    before: List[Usage] = []
    cpu_s = faults = 0.0
    while True:
        answer = server.complete(
            prompt,
            lengths.answer,
            reuse=lengths.depth > 0 or bool(answers),
            on_first=lambda: before.append(family.usage()),
        )
        after = family.usage()
        cpu_s += after.cpu_s - before[-1].cpu_s
        faults += after.major_faults - before[-1].major_faults
        _check_whole(answer, lengths, server.program.name)
        if not answers:
            _check_cache(answer, lengths, len(passage.start), server.program.name)
        answers.append(answer)
        lasted_s = time.monotonic() - answers[0].stamps_s[0]
        if lasted_s >= request.sampling["target_s"] or len(answers) >= MOST_SAMPLES:
            tokens = len(answers) * (lengths.answer - 1)
            return Timed(answers, cpu_s / tokens, faults / tokens)
