"""Suites of commands."""

import json

ONCE = "max_rounds = 1\n"


def case(name, command, *keys):
    """A `command` that is text is a line of shell."""
    words = sh(command) if isinstance(command, str) else json.dumps(command)
    head = ["[[case]]", f'name = "{name}"', 'workload = "command"', f"command = {words}"]
    return "\n".join([*head, *keys, ""])


def sh(line):
    return json.dumps(["sh", "-c", line])


def lines(path):
    return path.read_text().splitlines() if path.exists() else []
