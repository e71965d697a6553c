"""A LiteRT model's graph, from its file."""

import mmap
from typing import Dict, List, Sequence, cast

from adapters.layers import kinds
from adapters.layers.graph import Node, Tensor, inner_size, recurrent_products
from adapters.protocol import Json, Observations, Request
from adapters.tensors import read_batch
from runtimes.litert import schema
from runtimes.litert.adapter import LiteRt
from runtimes.litert.flat_table import Table


class ModelFile:
    def __init__(self, path: str, form: Json) -> None:
        with open(path, "rb") as file:
            self.data = cast(bytes, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        root = Table(self.data, 0)
        self.codes = root.tables(schema.MODEL_CODES)
        self.graph = root.tables(schema.MODEL_SUBGRAPHS)[form["subgraph"]]
        self.tensors = self.graph.tables(schema.GRAPH_TENSORS)
        self.operators = self.graph.tables(schema.GRAPH_OPERATORS)
        self.inputs = self.graph.numbers(schema.GRAPH_INPUTS)

    def _tensor(self, index: int, shapes: Dict[int, Sequence[int]]) -> Tensor:
        table = self.tensors[index]
        kind = schema.TYPES.get(table.number(schema.TENSOR_TYPE, "B"), "")
        return Tensor(shapes.get(index, table.numbers(schema.TENSOR_SHAPE)), kind)

    def _node(self, operator: Table, shapes: Dict[int, Sequence[int]]) -> Node:
        code = self.codes[operator.number(schema.OPERATOR_CODE, "I")]
        custom, number = code.text(schema.CODE_CUSTOM_NAME), schema.builtin_number(code)
        sources = [index for index in operator.numbers(schema.OPERATOR_INPUTS) if index >= 0]
        results = operator.numbers(schema.OPERATOR_OUTPUTS)
        # The converter joins the names of all that it fused.
        name = self.tensors[results[0]].text(schema.TENSOR_NAME).split(";")[0] if results else ""
        op = custom or schema.OPERATORS.get(number, f"operator {number}")
        node = Node(name or op, op, sources, results)
        node.inputs = [self._tensor(index, shapes) for index in sources]
        node.outputs = [self._tensor(index, shapes) for index in results]
        node.is_opaque |= number in schema.WITH_SUBGRAPHS
        if node.is_product and not custom:
            node.multiply_adds = _count_products(node)
        return node

    def nodes(self, shapes: Dict[int, Sequence[int]]) -> List[Node]:
        """One for each operator. `shapes` has those that are not as in the file."""
        return [self._node(operator, shapes) for operator in self.operators]


def _count_products(node: Node) -> int:
    data, weights, result = node.inputs[0], node.inputs[1], node.outputs[0]
    if node.op == "BATCH_MATMUL":
        return result.elements * inner_size(data, result)
    if node.op == "FULLY_CONNECTED":
        return result.elements * weights.shape[-1]
    if node.kind == kinds.MATMUL:
        # A state has a row for each of the batch, and comes after the weights and biases.
        matrices = []
        for each in node.inputs[1:]:
            if len(each.shape) != 2:
                break
            matrices.append(each)
        return recurrent_products(data, matrices)
    if "TRANSPOSE" in node.op:
        return node.inputs[2].elements * weights.elements // node.inputs[2].shape[-1]
    return result.elements * weights.elements // result.shape[-1]


class Undelegated(LiteRt):
    """A delegate keeps the sizes of its tensors to itself."""

    def options(self) -> Json:
        resolvers = getattr(self.runtime, "OpResolverType", None)
        if resolvers is None:
            return {}
        return {"experimental_op_resolver_type": resolvers.BUILTIN_WITHOUT_DEFAULT_DELEGATES}


def sized_nodes(model: ModelFile, request: Request) -> List[Node]:
    """With the sizes that the case's inputs give, if the file leaves any open."""
    form = request.plan["model"]
    is_open = any(-1 in each.numbers(schema.TENSOR_SIGNATURE)[1:] for each in model.tensors)
    if form["edgetpu_operators"] or not (is_open or any(s["dynamic"] for s in form["inputs"])):
        return model.nodes({})
    session = Undelegated(request, form, Observations())
    session.infer(read_batch(form, request.files))
    tensors = session.interpreter.get_tensor_details(*filter(None, [form["subgraph"]]))
    session.close()
    return model.nodes({each["index"]: each["shape"].tolist() for each in tensors})


def precision_of(node: Node) -> str:
    """Of a built-in kernel. One with int8 weights quantises its input."""
    operands = node.inputs[:2] if node.is_product else node.inputs[:1]
    found = [kinds.precision_of(each.type) for each in operands]
    return "int8" if "int8" in found else "fp32" if "fp16" in found else "".join(found[:1])
