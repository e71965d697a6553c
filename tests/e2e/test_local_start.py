"""A private agent that dies before it is ready."""

import json
import shutil

from harness import BIN, TINY_SUITE


def run_with_agent(lab, script, code):
    """The coordinator starts the agent that is beside it."""
    agent = lab.write(
        "bin/boardbench-agent", f'#!/bin/sh\n{script}\nexec {BIN}/boardbench-agent "$@"\n'
    )
    agent.chmod(0o755)
    coordinator = shutil.copy(BIN / "boardbench", agent.parent)
    return lab.call(
        "run", lab.write("s.toml", TINY_SUITE), "--json", program=coordinator, code=code
    )


def test_one_that_is_killed_is_started_again(lab):
    done = run_with_agent(lab, '[ -e "$0.killed" ] || { : >"$0.killed"; kill -KILL $$; }', code=0)
    assert (lab.root / "bin/boardbench-agent.killed").exists()
    assert json.loads(done.stdout)["results"][0]["status"] == "ok"


def test_the_error_says_how_it_ended(lab):
    assert "SIGSEGV" in run_with_agent(lab, "kill -SEGV $$", code=1).stderr
