"""A few seeds of the fault harness, and the proof that it can fail."""

import os
import re
import subprocess
import sys

import pytest
from harness import BIN, SANITIZED, SOURCE

plain = pytest.mark.skipif(SANITIZED, reason="it tests the harness, or needs preloading")


def seeds(lab, *arguments):
    done = subprocess.run(
        [sys.executable, "-B", SOURCE / "tests/faults/seeds.py", "--bin", BIN, *arguments],
        env=os.environ | {"TMPDIR": str(lab.root)},
        capture_output=True,
        text=True,
    )
    return done.returncode, done.stdout + done.stderr


def test_on_loopback_nothing_is_lost_doubled_or_hung(lab):
    count = 2 if SANITIZED else 6
    code, said = seeds(lab, "--loopback", "--quick", f"1-{count}")
    assert code == 0 and f"{count} of {count} seeds passed" in said, said
    # A lab that nothing struck would pass too.
    assert int(re.search(r"rounds and (\d+) faults", said)[1]) >= count, said


@plain
@pytest.mark.parametrize(
    ("sabotage", "finding"),
    [
        ("lose", "lost: round"),
        ("double", "doubled: round"),
        ("lying-disk", "lost: the whole store"),
    ],
)
def test_the_harness_catches_sabotage(lab, sabotage, finding):
    code, said = seeds(lab, "--loopback", "--sabotage", sabotage, "2")
    assert code == 1 and finding in said, said
