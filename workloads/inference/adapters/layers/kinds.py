"""What an operator is for, by any runtime's name for it. The kinds are profile.proto's."""

import functools
import re

OTHER, CONVOLUTION, DEPTHWISE, MATMUL = "OTHER", "CONVOLUTION", "DEPTHWISE", "MATMUL"
ACTIVATION, ELEMENTWISE, POOLING = "ACTIVATION", "ELEMENTWISE", "POOLING"
CONVERSION, LAYOUT, COPY, PARTITION = "CONVERSION", "LAYOUT", "COPY", "PARTITION"
# Those that multiply and add. A runtime fuses other operators into them, but not each other.
PRODUCTS = (CONVOLUTION, DEPTHWISE, MATMUL)

# The first that fits the whole name, in lower case and with letters and digits alone.
_PATTERNS = (
    (PARTITION, "edgetpucustomop|trtkernel.*"),
    (COPY, "memcpy.*"),
    (CONVERSION, "(dynamic|fake|de)?quantize(linear)?|cast|convert"),
    (DEPTHWISE, ".*depthwise.*"),
    (CONVOLUTION, ".*conv(olution.*|[23]d.*|transpose.*|integer|actpool)?"),
    (
        MATMUL,
        ".*(matmul|gemm|matrixmultiply|fullyconnected|lstm|attention|einsum|dotgeneral).*"
        "|gru(cell|sequence)?|.*rnn(cell|sequence|seq)?|svdf",
    ),
    (POOLING, ".*pool.*|(reduce)?mean"),
    (LAYOUT, "transpose|reorder(input|output)?|reformat|shuffle"),
    (
        ACTIVATION,
        "(qlinear)?(p|leaky)?relu(6|n1to1|0to1)?|clip|clamp|(qlinear|hard|h)?(sigmoid|swish)"
        "|logistic|tanh|.*gelu|s?elu|softplus|mish|batchnormalization|activation",
    ),
    (
        ELEMENTWISE,
        "(qlinear)?(add|sub(tract)?|mul(tiply)?|div(ide)?)|max(imum)?|min(imum)?"
        "|exp|log|erf|pow(er)?|r?sqrt|sin|cos|abs|neg|square(ddifference)?"
        "|eltwise|.*elementwise|.*unaryop|pointwise(v2)?|scale",
    ),
)


def plain(op: str) -> str:
    return re.sub("[^a-z0-9]", "", op.lower())


@functools.lru_cache(maxsize=None)
def kind_of(op: str) -> str:
    name = plain(op)
    return next((kind for kind, pattern in _PATTERNS if re.fullmatch(pattern, name)), OTHER)


def precision_of(words: str) -> str:
    """From a type's name, or a kernel's. Empty for any other than the three that cases have."""
    words = words.lower()
    if re.search(r"int8|(?<![a-z0-9])(q[scudp]|[iu])8", words):
        return "int8"
    if re.search(r"(?<!b)float16|half|fp16|(?<![a-z0-9])p?f16", words):
        return "fp16"
    return "fp32" if re.search(r"float(32)?\b|fp32|(?<![a-z0-9])p?f32", words) else ""
