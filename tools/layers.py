"""layers.py LAYERS FILE...: holds the sources against the layers that CMake declares.

LAYERS has a line for each folder: its path, then those of the folders that it may include.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

MOST_FILES = 30
INCLUDE = re.compile(r'^#\s*include\s*["<](.*)[">]', re.M)
TOPS = ("agent", "common", "coordinator", "deploy", "reports", "tests", "workloads")
# Those at the top of a file, each with all that it encloses.
NAMESPACE = re.compile(r"^namespace (\S+) \{(?:.*?^\}  // namespace \1$)?", re.M | re.S)
# For forward declarations.
FOREIGN = ("boardbench::embedded", "google::protobuf")


def namespace_of(file: Path) -> str:
    if file.parent == Path("common/base"):
        return "boardbench"
    # What a kernel sees is compiled with the back end's prelude.
    if file.suffix == ".cu" or file.name == "cuda.h":
        return "boardbench::cuda"
    return f"boardbench::{file.parent.name}"


def faults_in(file: Path, may_include: dict[Path, set[Path]]) -> Iterator[str]:
    if file.parent not in may_include:
        yield f"its folder is no layer; declare it in {file.parts[0]}/CMakeLists.txt"
        return
    text = file.read_text()
    for header in INCLUDE.findall(text):
        is_ours = header.split("/")[0] in TOPS or ".." in header
        if is_ours and Path(header).parent not in may_include[file.parent]:
            yield f"it includes {header}, which is not among its folder's USES"
    own = namespace_of(file)
    for name in NAMESPACE.findall(text):
        if name not in FOREIGN and not f"{name}::".startswith(f"{own}::"):
            yield f"it opens the namespace {name}, and its folder's is {own}"


def main(layers: Path, files: list[Path]) -> int:
    lines = [[Path(word) for word in line.split()] for line in layers.read_text().splitlines()]
    may_include = {line[0]: set(line) for line in lines}
    faults = [f"{file}: {fault}" for file in files for fault in faults_in(file, may_include)]
    for folder, count in Counter(file.parent for file in files).items():
        if count > MOST_FILES:
            faults.append(f"{folder}: it has {count} source files; split it at {MOST_FILES}")
    for name, count in Counter(folder.name for folder in may_include).items():
        if count > 1:
            faults.append(f"{count} folders are called {name}, and would share a namespace")
    for fault in faults:
        print(fault, file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), [Path(word) for word in sys.argv[2:]]))
