"""`boardbench serve` as a real process, and a plain client of it."""

import contextlib
import http.client
import re
import subprocess
from dataclasses import dataclass

from harness import BIN, PATIENCE_S


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()


class Served:
    def __init__(self, process, port, log):
        self.process = process
        self.port = port
        self.log = log
        self.url = f"http://127.0.0.1:{port}"

    def get(self, path, status=200, headers=None, method="GET"):
        """It follows no redirect. `status` may be None, for any."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)
        with contextlib.closing(connection):
            connection.request(method, path, headers=headers or {})
            response = connection.getresponse()
            answer = Answer(response.status, response.headers, response.read())
        assert status in (None, answer.status), f"{path}: {answer.status} {answer.body[-2000:]}"
        return answer


@contextlib.contextmanager
def serve(lab, *arguments, listen="127.0.0.1:0", **options):
    """It must then stop in good order, unless the test has ended it and waited for it."""
    log = lab.new_path("serve")
    with log.open("w") as errors:
        command = [BIN / "boardbench", "serve", "--listen", listen, *arguments]
        process = lab.spawn(command, stdout=subprocess.PIPE, stderr=errors, text=True, **options)
    with process.stdout:
        serving = re.fullmatch(r"Serving http://.+:(\d+)/\n", process.stdout.readline())
        assert serving, log.read_text()
        yield Served(process, int(serving[1]), log)
        if process.returncode is None:
            process.terminate()
            assert process.wait(PATIENCE_S) == 0, log.read_text()
