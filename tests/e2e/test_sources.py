"""Mistakes in the C++ that neither the compiler nor the linker reports."""

import re
from collections import defaultdict

from harness import SOURCE

FOLDERS = "agent", "common", "coordinator", "reports", "tests", "workloads"
PRIVATE = re.compile(r"\nnamespace \{.*?\n\}  // namespace\n", re.S)
NAMESPACE = re.compile(r"^namespace ([\w:]+)", re.M)
TYPE = re.compile(r"^(?:struct|class|enum class) (\w+)(?: final)? [:{]", re.M)


def test_no_two_types_share_a_name():
    """The linker would give both the destructor of one."""
    files = defaultdict(list)
    for folder in FOLDERS:
        for path in [*(SOURCE / folder).rglob("*.h"), *(SOURCE / folder).rglob("*.cc")]:
            text = PRIVATE.sub("\n", path.read_text())
            for name in TYPE.findall(text):
                files[(*NAMESPACE.findall(text)[:1], name)].append(path)
    assert len(files[("boardbench::model", "Report")]) == 1
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
