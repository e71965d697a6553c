"""A model's file does not say what range it was trained on. Labels can show a wrong guess."""

import math
import time
from typing import Dict, Optional

from adapters.judges import judge_of
from adapters.protocol import Json
from adapters.session import Session
from adapters.tallies import GROUPS, Tally
from adapters.tensors import read_batch

# Many are tried only on a range that a few speak for.
FEW_INPUTS, MANY_INPUTS = 3 * GROUPS, 30 * GROUPS
# Of the time that scoring has.
TIME_SHARE = 0.125
# Another range must gain both this much and so many standard errors.
LEAST_GAIN, DEVIATIONS = 0.05, 3


def _tally(session: Session, guess: Json, most: int, stop_at: float) -> Optional[Tally]:
    """Of the first inputs. None if the time runs out, or the model makes nothing of them."""
    request = session.request
    judge = judge_of(request, request.plan["head"])
    form = {**session.form, "inputs": [{**session.form["inputs"][0], **guess}]}
    count = min(request.plan["evaluated"], most)
    with open(request.files["labels"], "rb") as labels:
        for start in range(0, count, judge.batch):
            if time.monotonic() > stop_at:
                return None
            try:
                answers = judge.read(session.infer(read_batch(form, request.files, start)))
                for answer in answers[: count - start]:
                    judge.score(answer, labels)
            except Exception:
                # Far from its range, a model may give NaN, or stop at an index.
                return None
    return judge.tally


def _score(tally: Tally, without: Optional[int] = None) -> float:
    return (tally.scores(without) or [0])[0]


def _is_better(other: Tally, own: Tally) -> bool:
    groups = min(GROUPS, own.inputs)
    gains = [_score(other, group) - _score(own, group) for group in range(groups)]
    mean = sum(gains) / groups
    error = math.sqrt((groups - 1) / groups * sum((gain - mean) ** 2 for gain in gains))
    return groups > 2 and _score(other) - _score(own) > max(LEAST_GAIN, DEVIATIONS * error)


def _advice(own: Tally, better: Dict[str, Tally]) -> str:
    score, name = max((_score(tally), name) for name, tally in better.items())
    return (
        f"on the first {own.inputs} inputs, {own.names[0]} is {_score(own):.0%} with pixels from "
        f'0 to 1, and {score:.0%} with normalize = "{name}"; set what the model was trained with'
    )


def better_range(session: Session) -> Optional[str]:
    """Says which `normalize` clearly fits the labels better than the default, if one does."""
    plan = session.request.plan
    stop_at = time.monotonic() + TIME_SHARE * plan["evaluation_s"]
    guesses = {each["normalize"]: each for each in plan["other_ranges"]}
    for most in (FEW_INPUTS, MANY_INPUTS):
        own = _tally(session, {}, most, stop_at) if guesses else None
        if own is None or _score(own) > 1 - LEAST_GAIN:
            return None
        tried = ((name, _tally(session, guess, most, stop_at)) for name, guess in guesses.items())
        gains = {name: each for name, each in tried if each and _score(each) > _score(own)}
        better = {name: each for name, each in gains.items() if _is_better(each, own)}
        if better:
            return _advice(own, better)
        guesses = {name: guesses[name] for name in gains if plan["evaluated"] > most}
    return None
