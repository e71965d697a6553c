"""The NEON kernels spend their instructions on arithmetic. An emulator would not show it."""

import collections

import pytest
from harness import BIN
from neon_loops import NARROW_ARITHMETIC, loops_in, narrow_loop

KERNELS = BIN.parent / "tests/workloads/arm_kernels.o"


@pytest.fixture(scope="module")
def loops():
    if not KERNELS.exists():
        pytest.skip("needs a build without sanitizers, and g++-aarch64-linux-gnu")
    return [loop for loop in loops_in(KERNELS) if loop.multiply_adds]


def within(loops, name):
    found = [loop for loop in loops if name in loop.function]
    assert found, f"no loop of {name} has a multiply-add"
    return found


@pytest.mark.parametrize("name", ["peak_flops::", "matmul::", "MultiplyByTiles", "bandwidth::"])
def test_no_register_is_copied_or_spilled(loops, name):
    for loop in within(loops, name):
        assert loop.matching(r"(mov|orr) v\d+\.16b") == [], loop.function
        assert loop.matching(r"(ld|st)\w+ q.*\[sp") == [], loop.function


def test_the_probe_only_multiplies_and_counts(loops):
    for loop in within(loops, "peak_flops::"):
        assert len(loop.instructions) <= loop.multiply_adds + 3


@pytest.fixture(scope="module")
def native_loops(loops):
    return loops_in(KERNELS.with_name("arm_native.o"))


@pytest.mark.parametrize(
    ("kernel", "counts"),
    [
        ("Int8Neon", {"smull": 64, "smlal": 64, "sadalp": 64}),
        ("Int8Dot", {"sdot": 192}),
        ("Int8Matrix", {"smmla": 192}),
        ("Fp16Neon", {"fmla": 192}),
    ],
)
def test_so_does_it_in_int8_and_fp16(native_loops, kernel, counts):
    loop = narrow_loop(native_loops, kernel)
    arithmetic = loop.matching(NARROW_ARITHMETIC)
    assert collections.Counter(each.split()[0] for each in arithmetic) == counts
    assert len(loop.instructions) == len(arithmetic) + 2


def test_the_product_keeps_its_sums_in_registers_and_loads_each_operand_once(loops):
    for loop in within(loops, "matmul::WholeTile"):
        assert loop.matching("st") == []
        loaded = len(loop.matching(r"ldu?r q")) + 2 * len(loop.matching("ldp q"))
        assert loaded * 24 == loop.multiply_adds * 5
