"""What boardbench-runner starts."""

from adapters.protocol import serve
from adapters.round import run_round


def main(request_line: str) -> None:
    serve(run_round, request_line)
