"""One round: start a server, check it, time an answer, and end it."""

import math
import os
import shutil
import time
import zlib
from contextlib import contextmanager
from typing import Dict, Iterator, List, Type

from adapters.cache import keep, once, recall
from adapters.protocol import Json, Observations, Request, Unsupported, send
from language import check, logs, traps
from language.llamacpp import LlamaCpp
from language.ollama import Ollama
from language.server import Guess, Offload, Server, Setup
from language.texts import Passage
from language.timing import Lengths, Timed, take_answers, warm_up
from language.usage import Family

SERVERS: Dict[str, Type[Server]] = {"llamacpp": LlamaCpp, "ollama": Ollama}
MOST_GAPS = 2000


def _physical_cores() -> int:
    siblings = set()
    for cpu in os.sched_getaffinity(0):
        try:
            with open(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list") as file:
                siblings.add(file.read())
        except OSError:
            siblings.add(str(cpu))
    return len(siblings)


def _threads(params: Json) -> int:
    usable = int(params["usable_cpus"])
    if params["threads"] == "auto":
        return min(usable, _physical_cores())
    if params["threads"] > usable:
        raise Unsupported(
            f"the case asks for {params['threads']} threads, and the agent may use {usable}"
        )
    return int(params["threads"])


class Round:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.kind = SERVERS[request.backend]
        self.kind.find(request)
        if "model" not in request.files:
            raise Unsupported("the server was not there when the run began; run again")
        self.seen = Observations()
        params = request.params
        self.lengths = Lengths(
            int(params["depth"]), int(params["prompt_tokens"]), int(params["generate_tokens"])
        )
        self.passage = Passage("prompt", request.plan)
        self.check_passage = Passage("check", request.plan)
        self.prompt = self.passage.first(self.lengths.depth + self.lengths.prompt)
        self.setup = Setup(
            context_tokens=max(sum(self.lengths), len(self.check_passage)) + check.ANSWER_TOKENS,
            threads=_threads(params),
            gpu_layers=str(params["gpu_layers"]),
        )

    @contextmanager
    def server(self, setup: Setup, seen: Observations) -> Iterator[Server]:
        # A load has its case's cache_dir, and may be the timed case's twin.
        folder = os.path.join(self.request.cache_dir, f"server-{os.getpid()}")
        shutil.rmtree(folder, ignore_errors=True)
        os.mkdir(folder, 0o700)
        os.chdir(folder)
        server = None
        try:
            with seen.phase("setup"):
                server = self.kind(self.request, setup)
                server.load()
            yield server
        finally:
            if server is not None:
                server.program.end()
            os.chdir(self.request.cache_dir)
            shutil.rmtree(folder, ignore_errors=True)

    def make_reference(self) -> check.Reference:
        plain = self.setup._replace(gpu_layers="0", plain=True)
        with self.server(plain, Observations()) as server:
            return check.make_reference(server, self.check_passage, self.prompt)

    def offload(self, server: Server) -> Offload:
        offload = server.offload()
        if self.setup.gpu_layers not in ("auto", "0") and offload.layers == 0:
            raise Unsupported(
                f"{server.program.name} found no GPU for gpu_layers = {self.setup.gpu_layers}; "
                "use a build for this board's GPU, such as one with CUDA or Vulkan"
            )
        return offload

    def work_as_load(self) -> None:
        with self.server(self.setup, self.seen) as server:
            server.complete(self.prompt, 1, reuse=False)
            memory = _peak_bytes(Family(server.program.process.pid), server.offload())
            send({"sampling_at_s": time.monotonic(), "peak_memory_bytes": memory})
            while True:
                server.complete(self.prompt, self.lengths.answer, reuse=True)

    def measure(self) -> Json:
        seen = self.seen
        reference = once("reference", self.make_reference, self.request, seen)
        check.check_sense(reference.guesses, self.check_passage)
        is_first = not recall("guessed", self.request)
        with self.server(self.setup, seen) as server:
            offload = self.offload(server)
            with seen.phase("first"):
                first = server.complete(self.check_passage.first(check.CONTEXT_TOKENS), 1, False)
            with seen.outside_budget():
                places = check.PLACES if is_first else check.FEW_PLACES
                guesses = check.guess_at(server, self.check_passage, places)
            distances = check.check_guesses(guesses, reference)
            token_s = seen.phases_s["first"] / first.prompt_tokens
            warm_up(server, self.check_passage, self.lengths, token_s)
            timed = take_answers(server, self.passage, self.lengths, self.request)
            for answer in timed.answers:
                check.check_answer(answer, reference)
            self.note_server(server, offload, timed)
        report = {**self.note_times(timed), "input_digest": self.request.plan["input_digest"]}
        if not distances:
            seen.details["unverified"] = f"{server.version} gives no probabilities; update it"
        elif is_first:
            seen.metrics["output_error"] = sum(distances) / len(distances)
            report["guesses"] = [_as_message(guess) for guess in guesses]
            keep("guessed", True, self.request)
        return {**seen.as_report(), **report, "outcome": "VERIFIED" if distances else "UNVERIFIED"}

    def note_times(self, timed: Timed) -> Json:
        seen, first = self.seen, timed.answers[0]
        seen.batch = self.lengths.answer - 1
        seen.sampling_at_s = first.stamps_s[0]
        seen.samples_s = [(a.stamps_s[-1] - a.stamps_s[0]) / seen.batch for a in timed.answers]
        seen.cpu_s = timed.cpu_s
        seen.metrics["ttft_s"] = first.stamps_s[0] - first.asked_at_s
        seen.metrics["prefill_tokens_per_s"] = self.lengths.prompt / seen.metrics["ttft_s"]
        gaps_s = [
            answer.stamps_s[index + 1] - answer.stamps_s[index]
            for answer in timed.answers
            if len(answer.stamps_s) == answer.tokens
            for index in range(answer.tokens - 1)
        ]
        return {"token_gaps_s": gaps_s[:: max(1, math.ceil(len(gaps_s) / MOST_GAPS))]}

    def note_server(self, server: Server, offload: Offload, timed: Timed) -> None:
        seen, family = self.seen, Family(server.program.process.pid)
        # The output is one more layer to llama.cpp.
        layers = max(self.request.plan["layers"] + 1, offload.layers)
        log = server.program.log()
        features = logs.cpu_features(log)
        seen.peak_memory_bytes = _peak_bytes(family, offload)
        seen.counters.update(
            layers=layers,
            layers_on_gpu=offload.layers,
            major_faults=timed.major_faults,
            swapped_bytes=family.status_bytes("VmSwap"),
        )
        details = {
            "threads": str(self.setup.threads),
            "runtime": server.version + " with flash attention" * logs.has_flash_attention(log),
            "cpu_features": " ".join(features),
            "gpu": offload.gpu,
            "gpu_layers": f"{offload.layers} of {layers}" if offload.layers else "",
            "reference": "the same file on the plain CPU path",
        }
        seen.details.update((name, text) for name, text in details.items() if text)
        seen.caveats.update(traps.swapping(timed.major_faults))
        if offload.layers < layers:
            seen.caveats.update(traps.ignored_instructions(features))
        if self.setup.gpu_layers == "auto":
            seen.caveats.update(traps.layers_left(offload, layers))


def _peak_bytes(family: Family, offload: Offload) -> int:
    """Weights that went to a GPU were resident only while they loaded, if at all."""
    return max(family.status_bytes("VmHWM"), family.status_bytes("VmRSS") + offload.bytes)


def _as_message(guess: Guess) -> Dict[str, List[float]]:
    return {
        "tokens": [zlib.crc32(token) for token, _ in guess],
        "probabilities": [min(chance, 1) for _, chance in guess],
    }


def run_round(request: Request, started_at_s: float) -> Json:
    ours = Round(request)
    if request.as_load:
        ours.work_as_load()
    return ours.measure()
