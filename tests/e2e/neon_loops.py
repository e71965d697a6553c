"""The innermost loops of an aarch64 object file, or of an x86-64 one."""

import re
import subprocess
from dataclasses import dataclass

JUMP = re.compile(r"(b|bl|br|blr|ret|b\.\w+|[ct]bn?z|j[a-z]+|call)\b")
# What peak_flops's loops for int8 and fp16 are there for.
NARROW_ARITHMETIC = r"smull|smlal|sadalp|sdot|smmla|fmla|(\{vex\} )?v?(pmadd|paddd|pdpbusd|fmadd)"


@dataclass(frozen=True)
class Loop:
    function: str
    # As an assembler takes them, the closing branch included.
    instructions: list[str]

    def matching(self, pattern):
        return [each for each in self.instructions if re.match(pattern, each)]

    @property
    def multiply_adds(self):
        return len(self.matching(r"fml[as] v\d+\.4s"))


def loops_in(path, machine="aarch64"):
    """Those with no branch but the one that closes them."""
    objdump = f"{machine}-linux-gnu-objdump"
    command = [objdump, "--disassemble", "--demangle", "--no-show-raw-insn", path]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    loops, function, since_jump = [], "", {}
    for line in listing.splitlines():
        if heading := re.fullmatch(r"[0-9a-f]+ <(.*)>:", line):
            function, since_jump = heading[1], {}
        elif found := re.match(r"\s*([0-9a-f]+):\t(.*?)\s*(//.*)?$", line):
            address, text = int(found[1], 16), found[2].replace("\t", " ")
            if not JUMP.match(text):
                since_jump[address] = text
                continue
            jump = re.fullmatch(r"(.*? )([0-9a-f]+) <.*>", text)
            if jump and (start := int(jump[2], 16)) in since_jump:
                body = [each for place, each in since_jump.items() if place >= start]
                loops.append(Loop(function, [*body, jump[1] + "."]))
            since_jump = {}
    return loops


def main_loops(path, name):
    """Of the functions with `name` in theirs, the loops with the most multiply-adds."""
    loops = [loop for loop in loops_in(path) if name in loop.function and loop.multiply_adds]
    most = max((loop.multiply_adds for loop in loops), default=0)
    return [loop for loop in loops if loop.multiply_adds == most]


def narrow_loop(loops, kernel):
    """The longest loop of one of peak_flops's kernels for int8 and fp16."""
    own = [loop for loop in loops if f"::{kernel}(" in loop.function]
    return max(own, key=lambda loop: len(loop.instructions))
