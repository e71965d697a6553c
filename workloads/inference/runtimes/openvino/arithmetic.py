"""The precision that OpenVINO really computes in, which it chooses for each layer."""

import re
from collections import Counter
from typing import Any, Dict

from adapters.protocol import Observations

PRECISIONS = {"i8": "int8", "u8": "int8", "f16": "fp16", "bf16": "bf16", "f32": "fp32"}
# The layers that hold nearly all of a network's operations, as the CPU and the GPU call them.
PRODUCTS = re.compile("convolution|fully_?connected|matmul|gemm|rnn|lstm|gru", re.IGNORECASE)


def kernel_precision(kernel: str) -> str:
    """From a name such as "jit_avx2_1x1_I8". Empty if it has none."""
    return PRECISIONS.get(kernel.rpartition("_")[2].lower(), "")


def count_products(compiled: Any) -> Dict[str, int]:
    """By their precision. Empty if the model has none, or the plugin hides its layers."""
    try:
        nodes = compiled.get_runtime_model().get_ordered_ops()
    except RuntimeError:
        return {}
    counts: Dict[str, int] = Counter()
    for facts in (node.get_rt_info() for node in nodes):
        if "primitiveType" in facts and PRODUCTS.search(facts["layerType"].astype(str)):
            # `runtimePrecision` is that of a layer's input, which its kernel may widen.
            counts[kernel_precision(facts["primitiveType"].astype(str))] += 1
    counts.pop("", None)
    return counts


def note_arithmetic(compiled: Any, wanted: str, is_demanded: bool, seen: Observations) -> None:
    """`is_demanded` is false where only the weights' type suggests `wanted`."""
    counts = count_products(compiled)
    if counts:
        ran = sorted(counts, key=lambda precision: (-counts[precision], precision))
        others = " and ".join(f"{counts[each]} ran in {each}" for each in ran if each != wanted)
        what = f"of the model's {sum(counts.values())} convolutions and matrix products, {others}"
    elif wanted == "int8":
        seen.details["arithmetic"] = "unknown: OpenVINO names no layer's precision"
        return
    else:
        floats = compiled.get_property("INFERENCE_PRECISION_HINT").get_type_name()
        ran = [PRECISIONS.get(floats, floats)]
        what = f"the model ran in {ran[0]}"
    seen.details["arithmetic"] = " and ".join(ran)
    if is_demanded and ran != [wanted]:
        seen.caveats["fallback"] = f"{what}, not in {wanted}"
