"""llama.cpp's llama-server, on a socket in the round's private folder."""

import http.client
import os
import re
import secrets
import socket
from typing import Callable, Dict, List

from adapters.cache import keep, recall
from adapters.protocol import Request
from language import logs
from language.program import Program, find_program
from language.server import TOKENS_IN_GUESS, Answer, Offload, Server, Setup, read_guess
from language.texts import Text

# Relative, since a socket's path may have only 107 bytes.
SOCKET = "server.sock"

# A build ignores a variable that it does not know, but refuses such a flag.
SETTINGS = {
    "LLAMA_ARG_CACHE_RAM": "0",
    "LLAMA_ARG_JINJA": "0",
    "LLAMA_ARG_WEBUI": "0",
    "LLAMA_ARG_NO_WEBUI": "1",
    "LLAMA_OFFLINE": "1",
}
PLAIN_SETTINGS = {
    "LLAMA_ARG_FLASH_ATTN": "off",
    "LLAMA_ARG_REPACK": "0",
    "LLAMA_ARG_NO_REPACK": "1",
}


class _Connection(http.client.HTTPConnection):
    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.connect(SOCKET)


def _link_parts(request: Request) -> str:
    """The server finds a split model's other parts by their names."""
    parts = request.plan["parts"]
    names = [f"model-{n:05}-of-{len(parts):05}.gguf" for n in range(1, len(parts) + 1)]
    for index, name in enumerate(names):
        os.symlink(request.files[parts[index]["file"]], name)
    return names[0]


def _placement(gpu_layers: str) -> List[str]:
    if gpu_layers == "auto":
        return []
    if gpu_layers == "0":
        # With no layers there, it would still lend the GPU long prompts.
        return ["--n-gpu-layers", "0", "--device", "none"]
    return ["--n-gpu-layers", "999" if gpu_layers == "all" else gpu_layers]


def _environment(setup: Setup, key: str) -> Dict[str, str]:
    # The owner's own settings would make this board do other work than the rest.
    kept = {name: value for name, value in os.environ.items() if not name.startswith("LLAMA_")}
    return {**kept, **SETTINGS, **(PLAIN_SETTINGS if setup.plain else {}), "LLAMA_API_KEY": key}


class LlamaCpp(Server):
    @classmethod
    def find(cls, request: Request) -> str:
        return find_program(
            "llama-server",
            "BOARDBENCH_LLAMA_SERVER",
            "build it from https://github.com/ggml-org/llama.cpp",
        )

    def __init__(self, request: Request, setup: Setup) -> None:
        super().__init__(request, setup)
        key = secrets.token_hex(16)
        self.headers = {"Authorization": f"Bearer {key}"}
        command = [self.find(request), "--model", _link_parts(request), "--host", SOCKET]
        command += ["--ctx-size", str(setup.context_tokens), "--parallel", "1"]
        command += ["--threads", str(setup.threads), "--timeout", "604800"]
        command += _placement(setup.gpu_layers)
        # Only at this level does a newer build say where it put the layers. An older one would
        # log every token.
        if recall("terse", request):
            command += ["--verbosity", "4"]
        self.program = Program(command, _environment(setup, key))

    def connect(self) -> http.client.HTTPConnection:
        return _Connection("localhost")

    def _is_ready(self) -> bool:
        connection = self.connect()
        try:
            connection.request("GET", "/health", headers=self.headers)
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
        finally:
            connection.close()

    def load(self) -> None:
        self.program.wait_for(self._is_ready)
        self.version = "llama.cpp " + self.ask("/props").events[0][1].get("build_info", "")
        if self.setup.plain:
            keep("terse", "model buffer size" not in self.program.log(), self.request)

    def complete(
        self,
        prompt: Text,
        tokens: int,
        reuse: bool,
        guess: bool = False,
        on_first: Callable[[], None] = lambda: None,
    ) -> Answer:
        body = {
            "prompt": prompt.ids,
            "n_predict": tokens,
            "cache_prompt": reuse,
            "n_probs": TOKENS_IN_GUESS if guess else 0,
            "stream": tokens > 1,
            "ignore_eos": True,
            "temperature": 0,
            "top_k": 1,
            "samplers": ["top_k"],
        }
        stream = self.ask("/completion", body, on_first)
        last = stream.events[-1][1]
        if "timings" not in last:
            raise self.program.failure("broke off its answer")
        pieces = stream.events[:-1] if tokens > 1 else stream.events
        places = [place for _, e in pieces for place in e.get("completion_probabilities", [])]
        return Answer(
            asked_at_s=stream.asked_at_s,
            stamps_s=[at_s for at_s, _ in pieces],
            words=[event["content"] for _, event in pieces],
            tokens=last["timings"]["predicted_n"],
            prompt_tokens=last["tokens_evaluated"],
            cached_tokens=last["tokens_evaluated"] - last["timings"]["prompt_n"],
            guesses=[read_guess(place) for place in places],
        )

    def offload(self) -> Offload:
        log = self.program.log()
        size = logs.gpu_buffer_bytes(log)
        names = re.findall(r"(?:using device \S+ \(|- (?!CPU|BLAS)\w+ *: )([^(),]+)", log)
        if size == 0:
            return Offload()
        return Offload(logs.layers_offloaded(log), size, "".join(names[:1]).strip())
