"""Mistakes in the C++ that neither the compiler nor the linker reports."""

import re
import subprocess
import sys
from collections import defaultdict

import pytest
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


@pytest.mark.parametrize(
    ("path", "text", "fault"),
    [
        ("agent/low/a.cc", '#include "agent/high/b.h"', "not among its folder's USES"),
        ("agent/high/b.cc", "namespace boardbench::low {", "its folder's is boardbench::high"),
        ("agent/low/a.cc", "#include <agent/high/b.h>", "not among its folder's USES"),
        ("agent/low/a.cc", '#include "../high/b.h"', "not among its folder's USES"),
        ("agent/low/a.cc", '#include "tests/support/support.h"', "not among its folder's USES"),
        ("agent/low/a.cc", "namespace other {", "its folder's is boardbench::low"),
        ("agent/stray/c.cc", "", "its folder is no layer"),
        ("agent/high/b.cc", '#include "agent/low/a.h"\nnamespace boardbench::high {', ""),
    ],
)
def test_the_check_of_layers_finds_what_is_out_of_place(tmp_path, path, text, fault):
    (tmp_path / "layers.txt").write_text("agent/low\nagent/high agent/low\n")
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(text)
    command = [sys.executable, SOURCE / "tools/layers.py", "layers.txt", path]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == bool(fault) and fault in done.stderr
