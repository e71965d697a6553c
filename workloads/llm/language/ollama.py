"""The board's Ollama program, as a server of our own with a store of its own."""

import hashlib
import http.client
import json
import os
import re
from typing import Callable, Dict, Optional

from adapters.protocol import Failed, Json, Request, Unsupported
from language import logs
from language.program import Program, find_program
from language.server import TOKENS_IN_GUESS, Answer, Offload, Server, Setup, read_guess
from language.texts import Text

MODEL = "boardbench"
# These choose hardware. The owner's other settings would change the work.
OWNERS_SETTINGS = ("OLLAMA_LLM_LIBRARY", "OLLAMA_LIBRARY_PATH", "OLLAMA_VULKAN")


def _make_store(request: Request) -> None:
    """As `ollama pull` leaves one. `ollama create` would copy the file, and may rewrite it."""
    (part,) = request.plan["parts"]
    if not re.fullmatch("[0-9a-f]{64}", part["sha256"]):
        raise Failed("the case's plan is malformed; use one release of boardbench everywhere")
    path = request.files[part["file"]]
    config = b'{"model_format": "gguf"}'
    config_digest = hashlib.sha256(config).hexdigest()
    manifest = {
        "schemaVersion": 2,
        "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
        "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": f"sha256:{config_digest}",
            "size": len(config),
        },
        "layers": [
            {
                "mediaType": "application/vnd.ollama.image.model",
                "digest": f"sha256:{part['sha256']}",
                "size": os.path.getsize(path),
            }
        ],
    }
    folder = f"models/manifests/registry.ollama.ai/library/{MODEL}"
    os.makedirs(folder)
    os.makedirs("models/blobs")
    os.symlink(path, f"models/blobs/sha256-{part['sha256']}")
    with open(f"models/blobs/sha256-{config_digest}", "wb") as blob:
        blob.write(config)
    with open(f"{folder}/latest", "w") as file:
        json.dump(manifest, file)


def _environment(setup: Setup) -> Dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if name in OWNERS_SETTINGS or not name.startswith(("OLLAMA_", "LLAMA_"))
    }
    return {
        **kept,
        **({"OLLAMA_FLASH_ATTENTION": "0"} if setup.plain else {}),
        "HOME": os.getcwd(),
        "OLLAMA_MODELS": os.path.abspath("models"),
        "OLLAMA_HOST": "127.0.0.1:0",
        "OLLAMA_NUM_PARALLEL": "1",
        "OLLAMA_KEEP_ALIVE": "-1",
        "OLLAMA_LOAD_TIMEOUT": "-1",
        "OLLAMA_NOPRUNE": "1",
        # Else it asks ollama.com for recommendations as it starts.
        "OLLAMA_NO_CLOUD": "1",
        # A few lines a request, of which one tells what came from the cache.
        "OLLAMA_DEBUG": "1",
    }


class Ollama(Server):
    @classmethod
    def find(cls, request: Request) -> str:
        path = find_program(
            "ollama", "BOARDBENCH_OLLAMA", "install it from https://ollama.com/download"
        )
        if len(request.plan["parts"]) > 1:
            raise Unsupported(
                "Ollama runs no split model as it is; join it with `llama-gguf-split --merge`"
            )
        return path

    def __init__(self, request: Request, setup: Setup) -> None:
        super().__init__(request, setup)
        self.port = 0
        _make_store(request)
        self.program = Program([self.find(request), "serve"], _environment(setup))

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port)

    def _body(self, tokens: int) -> Json:
        options = {
            "num_ctx": self.setup.context_tokens,
            "num_thread": self.setup.threads,
            "num_predict": tokens,
            "temperature": 0,
            "top_k": 1,
            "repeat_penalty": 1,
        }
        layers = self.setup.gpu_layers
        if layers != "auto":
            options["num_gpu"] = 999 if layers == "all" else int(layers)
        return {"model": MODEL, "raw": True, "options": options}

    def load(self) -> None:
        listening = self.program.wait_for(
            lambda: re.search(r"Listening on [\d.]+:(\d+) \(version (.*?)\)", self.program.log())
        )
        self.port, self.version = int(listening.group(1)), f"Ollama {listening.group(2)}"
        self.ask("/api/generate", self._body(1))

    def _cached_tokens(self, log_before: int) -> Optional[int]:
        found = re.search(r'"loading cache slot".* used=(\d+)', self.program.log(log_before))
        return int(found.group(1)) if found else None

    def complete(
        self,
        prompt: Text,
        tokens: int,
        reuse: bool,
        guess: bool = False,
        on_first: Callable[[], None] = lambda: None,
    ) -> Answer:
        """Its cache cannot be turned off: it reuses what it can, whatever `reuse` says."""
        body = {**self._body(tokens), "prompt": prompt.words}
        if guess:
            body.update(logprobs=True, top_logprobs=TOKENS_IN_GUESS)
        log_before = os.path.getsize(Program.LOG)
        stream = self.ask("/api/generate", body, on_first)
        last = stream.events[-1][1]
        pieces = [(at_s, event) for at_s, event in stream.events if event["response"]]
        return Answer(
            asked_at_s=stream.asked_at_s,
            stamps_s=[at_s for at_s, _ in pieces],
            words=[event["response"] for _, event in pieces],
            # It counts an end of text, and gives no count when it cuts a loop short.
            tokens=last["eval_count"] if last.get("done_reason") == "length" else len(pieces),
            prompt_tokens=last.get("prompt_eval_count", len(prompt.ids)),
            cached_tokens=self._cached_tokens(log_before),
            guesses=[read_guess(place) for _, e in pieces for place in e.get("logprobs", [])],
        )

    def offload(self) -> Offload:
        (model,) = self.ask("/api/ps").events[0][1]["models"]
        if not model.get("size_vram"):
            return Offload()
        log = self.program.log()
        names = re.findall(r'"inference compute".* description="?([^"=]*?)"? \w+=', log)
        return Offload(logs.layers_offloaded(log), model["size_vram"], "".join(names[:1]))
