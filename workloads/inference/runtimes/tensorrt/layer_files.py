"""Reads what trtexec writes for --exportProfile and --exportLayerInfo."""

import re
from typing import Dict, List

from adapters.layers import kinds
from adapters.layers.graph import Node, Tensor, product
from adapters.layers.trace import Step
from adapters.protocol import Json

_TYPES = {"int8": "int8", "fp16": "float16"}
# Names are written as they are, so the profile need not be JSON.
_ROW = r'"name" : "(.*)", "timeMs" : [^,]*, "averageMs" : ([^,]*)(?:, "medianMs" : ([^,]*))?'
REFORMAT = r"Reformatting CopyNode|.* (input|output) reformatter|.* (to|from) nvm$"


def infos_by_name(layer_info: Json) -> Dict[str, Json]:
    """The file is missing before 8.2, and has only names unless the engine was built for it."""
    return {each["Name"]: each for each in layer_info.get("Layers", []) if isinstance(each, dict)}


def operators_in(name: str, info: Json) -> List[str]:
    """Newer versions list them. Else a layer is "a + b", "PWN(a, b)" or "{ForeignNode[a...z]}"."""
    if re.match(REFORMAT, name):
        return []
    listed = re.findall(r"\[ONNX Layer: (.*?)\](?=[\x1e\x1f]|$)", info.get("Metadata", ""))
    if listed:
        return listed
    words = re.split(r" \+ | \|\| |\bPWN\(|\{(?:ForeignNode\[)?|, ?|\]?\}|\)+(?=,| \+|$)", name)
    return [word for word in words if word]


def _tensor(described: Json) -> Tensor:
    precision = kinds.precision_of(described.get("Format/Datatype", ""))
    return Tensor(described["Dimensions"], _TYPES.get(precision, "float32"))


def _describe(step: Step, info: Json) -> None:
    node = step.own = Node(step.name, step.op)
    node.inputs = [_tensor(each) for each in info["Inputs"]]
    node.outputs = [_tensor(each) for each in info["Outputs"]]
    if (
        not (node.inputs and node.outputs)
        or min(t.elements for t in node.inputs + node.outputs) < 0
    ):
        step.own = None
        return
    step.precision = kinds.precision_of(info["Inputs"][0].get("Format/Datatype", ""))
    weights = (info.get("Weights") or info.get("ConvWeights") or {}).get("Count", 0)
    if node.is_product and weights and len(node.outputs[0].shape) > 1:
        ends = node.inputs[0] if "deconv" in kinds.plain(step.op) else node.outputs[0]
        node.multiply_adds = product(ends.shape) // ends.shape[1] * weights
        if "ConvStride" in info:
            # Its output is pooled already.
            data = node.inputs[0].shape
            node.multiply_adds = product(data) // data[1] // product(info["ConvStride"]) * weights
        node.inputs.append(Tensor([weights], node.inputs[0].type))
        if info.get("Groups", 1) == node.inputs[0].shape[1] > 1:
            step.kind = kinds.DEPTHWISE
    if step.kind == kinds.LAYOUT and node.inputs[0].type != node.outputs[0].type:
        step.kind = kinds.CONVERSION
    node.kind = step.kind


def read_steps(profile: str, infos: Dict[str, Json], on_dla: bool) -> List[Step]:
    steps = []
    for name, mean_ms, median_ms in re.findall(_ROW, profile):
        info = infos.get(name, {})
        op = info.get("ParameterType") or info.get("LayerType")
        step = Step(name, op or ("Reformat" if re.match(REFORMAT, name) else "layer"), "gpu")
        if info:
            _describe(step, info)
        if name.startswith("{"):
            step.kind, step.own = kinds.PARTITION, None
            if info.get("LayerType", "DLA" if on_dla else "").upper() == "DLA":
                step.ran_on = "dla"
        elif on_dla and name.endswith(" nvm"):
            step.kind = kinds.COPY
        step.times_s = [float(median_ms or mean_ms) / 1e3]
        steps.append(step)
    return steps
