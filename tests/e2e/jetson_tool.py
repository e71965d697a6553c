"""Stands in for nvpmodel or jetson_clocks, by its name, in a constructed board's usr/."""

import sys
from pathlib import Path

program, *arguments = sys.argv
root = Path(program).parents[2]
minimums = [
    *root.glob("sys/devices/system/cpu/*/cpufreq/scaling_min_freq"),
    *root.glob("sys/class/devfreq/*/min_freq"),
]
with (root / "calls").open("a") as calls:
    print(Path(program).name, *arguments[:1], file=calls)

if program.endswith("nvpmodel"):
    if (root / "nvpmodel-fails").exists():
        print("NVPM ERROR: failed to set power mode!")
    else:
        # A mode sets the clocks' limits too.
        for path in minimums:
            path.write_text("102000\n")
        (root / "var/lib/nvpmodel/status.new").write_text(f"pmode:{int(arguments[1]):04}")
        (root / "var/lib/nvpmodel/status.new").replace(root / "var/lib/nvpmodel/status")
elif not arguments:
    for path in minimums:
        path.write_text(path.with_name(path.name.replace("min", "max")).read_text())
elif arguments[0] == "--store":
    if Path(arguments[1]).exists() and sys.stdin.readline() != "y\n":
        sys.exit(1)
    Path(arguments[1]).write_text("".join(f"{path}:{path.read_text()}" for path in minimums))
elif arguments[0] == "--restore":
    # The real one also exits with 0 when a write fails.
    for line in Path(arguments[1]).read_text().splitlines()[1:]:
        name, _, value = line.rpartition(":")
        Path(name).write_text(value + "\n")
