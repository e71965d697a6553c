"""Holds what a server computes against sense, and against the same file on the plain CPU path."""

from typing import List, NamedTuple

from adapters.protocol import Wrong
from language.server import Answer, Guess, Server
from language.texts import Passage, Text

# Enough for a server to take its kernels for batches.
CONTEXT_TOKENS = 32
# In a case's first round, and in each later one.
PLACES, FEW_PLACES = 64, 8
# The mean distance from the reference over all places, and over few.
LIMIT, LIMIT_OF_FEW = 0.08, 0.12
# The mean probability of the text's real next word. Commas and "the" alone come to half of this.
LEAST_SENSE = 0.1
# The reference answers the timed prompt too, unless that would take it long.
LONGEST_PROMPT, ANSWER_TOKENS = 512, 8
# A token this likely, as a share of the likeliest, is a near tie.
NEAR_TIE = 0.2

ADVICE = "suspect this board's memory, its GPU driver or the server's build"


class Reference(NamedTuple):
    guesses: List[Guess]
    # To the timed prompt.
    words: List[str]
    word_guesses: List[Guess]


def _places(passage: Passage, most: int) -> range:
    context = min(CONTEXT_TOKENS, len(passage) // 3)
    return range(context, min(context + most, len(passage)))


def guess_at(server: Server, passage: Passage, most: int) -> List[Guess]:
    """The text goes on whatever the model guessed, so that one near tie does not part two runs.

    A guess is empty where the server gave none.
    """
    answers = (
        server.complete(passage.first(place), 1, reuse=True, guess=True)
        for place in _places(passage, most)
    )
    return [answer.guesses[0] if answer.guesses else [] for answer in answers]


def make_reference(server: Server, passage: Passage, prompt: Text) -> Reference:
    guesses = guess_at(server, passage, PLACES)
    if len(prompt.ids) > LONGEST_PROMPT:
        return Reference(guesses, [], [])
    answer = server.complete(prompt, ANSWER_TOKENS, reuse=False, guess=True)
    return Reference(guesses, answer.words, answer.guesses)


def distance(one: Guess, other: Guess) -> float:
    """The probability that two guesses do not share, with the rest of each as one token."""
    theirs = dict(other)
    shared = sum(min(chance, theirs.get(token, 0)) for token, chance in dict(one).items())
    rest = min(1 - sum(chance for _, chance in guess) for guess in (one, other))
    return max(0, 1 - shared - max(0, rest))


def check_sense(guesses: List[Guess], passage: Passage) -> None:
    chances = [
        dict(guess).get(passage.word_after(_places(passage, PLACES)[index]).encode(), 0)
        for index, guess in enumerate(guesses)
        if guess
    ]
    if sum(chances) < LEAST_SENSE * len(chances):
        raise Wrong(
            "the model writes garbage, also on the plain CPU path: in plain English it gives the "
            f"real next word {sum(chances) / len(chances):.1%} on average, where a small sound "
            "model gives 30%; download or quantise the file again, or update the server"
        )


def check_guesses(guesses: List[Guess], reference: Reference) -> List[float]:
    """The distances at the places where both have a guess."""
    distances = [
        distance(guess, reference.guesses[index])
        for index, guess in enumerate(guesses)
        if guess and reference.guesses[index]
    ]
    limit = LIMIT if len(distances) > 2 * FEW_PLACES else LIMIT_OF_FEW
    if sum(distances) > limit * len(distances):
        raise Wrong(
            f"its probabilities are {sum(distances) / len(distances):.1%} off those of the same "
            f"file on the plain CPU path, and {limit:.0%} is allowed; {ADVICE}"
        )
    return distances


def check_answer(answer: Answer, reference: Reference) -> None:
    """Up to the first word that differs, after which the two answer different texts."""
    for index, guess in enumerate(reference.word_guesses[: len(answer.words)]):
        ours, theirs = answer.words[index], reference.words[index]
        if ours == theirs:
            continue
        chances = dict(guess)
        if chances.get(ours.encode(), 0) < NEAR_TIE * chances.get(theirs.encode(), 0):
            raise Wrong(
                f"token {index + 1} of its answer is {ours!r}, where the same file on the plain "
                f"CPU path has {theirs!r}, and that is no near tie; {ADVICE}"
            )
        return
    if not reference.words and len(answer.words) > ANSWER_TOKENS and len(set(answer.words)) == 1:
        raise Wrong(f"its answer is nothing but {answer.words[0]!r}; {ADVICE}")
