"""language_peers.py TOOLS MODEL THREADS DEPTH PROMPT ANSWER: prints the peers' seconds as JSON."""

import json
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def llama_bench(tools: Path, shared: list[str], depth: int, prompt: int, answer: int) -> float:
    """For one token. The server turns flash attention on by itself, and llama-bench does not."""
    sizes = ["-d", str(depth), "-p", str(prompt), "-n", str(answer)]
    command = [str(tools / "llama-bench"), *shared, *sizes, "-fa", "1", "-r", "1", "-o", "json"]
    (result,) = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return float(1 / result["avg_ts"])


def first_token_s(address: str, tokens: range) -> float:
    """Raises OSError until the server is ready."""
    body = json.dumps({"prompt": list(tokens), "n_predict": 2, "stream": True, "temperature": 0})
    request = f"POST /completion HTTP/1.1\r\nHost: h\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(address)
        start = time.monotonic()
        client.sendall(request.encode())
        received = b""
        while b"data: " not in received:
            received += client.recv(65536)
            if not received.startswith(b"HTTP/1.1 200"):
                raise ConnectionError
        took = time.monotonic() - start
        while b'"stop":true' not in received:
            received += client.recv(65536)
        return took


def bare_client(tools: Path, shared: list[str], depth: int, prompt: int, answer: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        address = f"{folder}/bare.sock"
        command = [str(tools / "llama-server"), *shared, "--host", address, "--parallel", "1"]
        command += ["--ctx-size", str(depth + prompt + answer + 8), "--cache-ram", "0"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT) as ran:
            try:
                while ran.poll() is None:
                    try:
                        first_token_s(address, range(9000, 9000 + prompt))
                        break
                    except OSError:
                        time.sleep(0.05)
                if depth:
                    first_token_s(address, range(1000, 1000 + depth))
                return first_token_s(address, range(1000, 1000 + depth + prompt))
            finally:
                ran.kill()


def main() -> None:
    tools, shared = Path(sys.argv[1]), ["-m", sys.argv[2], "-t", sys.argv[3]]
    depth, prompt, answer = map(int, sys.argv[4:])
    times = {
        "decode_s": llama_bench(tools, shared, depth + prompt, 0, answer - 1),
        "prefill_s": llama_bench(tools, shared, depth, prompt, 0),
        "ttft_s": bare_client(tools, shared, depth, prompt, answer),
    }
    print(json.dumps(times))


if __name__ == "__main__":
    main()
