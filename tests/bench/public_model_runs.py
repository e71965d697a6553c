"""`boardbench run MODEL`, as by someone who does what its messages say and nothing more."""

import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

FAULTY_RUNTIMES = Path(__file__).resolve().parents[1] / "e2e/runtime_standins/faulty"
LINES = (
    "The film was a delight from start to finish.",
    "Nothing in it works, and it is far too long.",
    "How warm will it be in Lisbon tomorrow?",
    "Turn off the kitchen lights",
)
QUICK = {"budget": "0.1s", "min_rounds": "1", "profile": "false"}
RETRIES = 3
TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class Run:
    # "verified" or "unverified" if the result is ok; else its status, "refused" or "hung".
    outcome: str
    reason: str
    options: dict[str, str]
    signature: str = ""

    def is_ok(self) -> bool:
        return self.outcome in ("verified", "unverified")


def environment(fault: str | None) -> dict[str, str]:
    """With None, the runtimes are not even wrapped."""
    variables = {"BOARDBENCH_PYTHON": sys.executable, **os.environ}
    if fault is not None:
        variables |= {"PYTHONPATH": str(FAULTY_RUNTIMES), "STANDIN_FAULT": fault}
    return variables


def printed_options(message: str) -> dict[str, str]:
    """Where it offers several values for a key, the first."""
    options: dict[str, str] = {}
    # One word at a time, since the prose around them has apostrophes.
    for match in re.finditer(r"--set ([^`\n]+?)(?=--set |[`\n]|$)", message):
        words = shlex.shlex(match[1], posix=True)
        words.whitespace_split = True
        words.commenters = ""
        try:
            word = words.get_token() or ""
        except ValueError:
            continue
        key, equals, value = word.rstrip(".,;:)").partition("=")
        if equals:
            options.setdefault(key, value)
    return options


def run_once(
    programs: Path, model: Path, folder: Path, options: dict[str, str], fault: str | None = None
) -> Run:
    (folder / "lines.txt").write_text("\n".join(LINES) + "\n")
    # No time is looked at, so other work on this machine does no harm.
    command = [str(programs / "boardbench"), "run", str(model), "--json", "--share-board"]
    command += ["--lab", "lab"]
    for key, value in (QUICK | options).items():
        command += ["--set", f"{key}={value}"]
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=environment(fault),
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Run("hung", f"no result in {TIMEOUT_SECONDS} s", options)
    results = json.loads(done.stdout)["results"] if done.stdout.strip() else []
    for result in results:
        if result["backend"] not in ("litert", "onnxruntime"):
            continue
        if result["status"] != "ok":
            return Run(result["status"], result.get("reason", ""), options)
        details = result.get("details", {})
        outcome = "verified" if result.get("verified") else "unverified"
        return Run(outcome, details.get("unverified", ""), options, details.get("signature", ""))
    return Run("refused", done.stderr.strip(), options)


def run_as_told(programs: Path, model: Path, folder: Path) -> Run:
    run = run_once(programs, model, folder, {})
    for _ in range(RETRIES):
        options = run.options | printed_options(run.reason)
        # A sound model called wrong counts against the check, whatever way round it is offered.
        if run.is_ok() or run.outcome == "wrong" or options == run.options:
            break
        run = run_once(programs, model, folder, options)
    return run
