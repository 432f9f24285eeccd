"""Writes the ONNX graph of a DeBERTa-v3 entailment model, with no weights in it.

The graph names each weight by its place in the model's own model.safetensors, so the file that the
publisher serves is run as it is. It reads one pair of texts, and gives the three entailment logits
and, for each layer, the first token's state and the mean state.

Usage: python make_graph.py FOLDER_OF_THE_MODEL OUT.onnx (needs onnx and numpy)
"""

import json
import math
import struct
import sys
from pathlib import Path

import numpy as np
import numpy.typing as npt
import onnx
from onnx import TensorProto, helper, numpy_helper

WEIGHTS = "model.safetensors"
MOST_TOKENS = 512


class Graph:
    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_text())
        with (folder / WEIGHTS).open("rb") as file:
            (length,) = struct.unpack("<Q", file.read(8))
            self.header = json.loads(file.read(length))
        self.start = 8 + length
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: dict[str, TensorProto] = {}

    def op(self, kind: str, *inputs: str, name: str = "", **attributes: object) -> str:
        output = name or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, value: npt.ArrayLike, dtype: npt.DTypeLike = np.int64) -> str:
        name = f"c{len(self.tensors)}"
        self.tensors[name] = numpy_helper.from_array(np.array(value, dtype), name)
        return name

    def weight(self, name: str) -> str:
        first, end = self.header[name]["data_offsets"]
        tensor = TensorProto(name=name, dims=self.header[name]["shape"], data_type=TensorProto.FLOAT)
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in {"location": WEIGHTS, "offset": self.start + first, "length": end - first}.items():
            tensor.external_data.add(key=key, value=str(value))
        self.tensors[name] = tensor
        return name

    def linear(self, rows: str, name: str, output: str = "") -> str:
        return self.op("Gemm", rows, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"), transB=1, name=output)

    def norm(self, rows: str, name: str) -> str:
        scale, shift = self.weight(f"{name}.LayerNorm.weight"), self.weight(f"{name}.LayerNorm.bias")
        return self.op("LayerNormalization", rows, scale, shift, epsilon=self.config["layer_norm_eps"])

    def gelu(self, rows: str) -> str:
        root, one, half = (self.constant(value, np.float32) for value in (math.sqrt(2), 1, 0.5))
        return self.op(
            "Mul", self.op("Mul", rows, self.op("Add", self.op("Erf", self.op("Div", rows, root)), one)), half
        )

    def heads(self, rows: str, name: str, order: list[int]) -> str:
        shape = self.constant([0, self.config["num_attention_heads"], -1])
        return self.op("Transpose", self.op("Reshape", self.linear(rows, name), shape), perm=order)


def position_rows(span: int) -> list[int]:
    """The embedding's row for each distance: one a token when near, and logarithmic beyond."""
    near = span // 2

    def bucket(distance: int) -> int:
        if distance <= near:
            return distance
        return near + math.ceil(math.log(distance / near) / math.log((MOST_TOKENS - 1) / near) * (near - 1))

    return [
        span + int(math.copysign(bucket(abs(distance)), distance)) for distance in range(1 - MOST_TOKENS, MOST_TOKENS)
    ]


def attend(graph: Graph, states: str, name: str, positions: str, rows: str) -> str:
    """Each score adds content to content, content to position, and position to content."""
    by_token, by_column = [1, 0, 2], [1, 2, 0]
    query, key, value = (graph.heads(states, f"{name}.{part}_proj", by_token) for part in ("query", "key", "value"))

    def flip(matrices: str) -> str:
        return graph.op("Transpose", matrices, perm=[0, 2, 1])

    def to_positions(content: str, part: str, picks: str) -> str:
        products = graph.op("MatMul", content, graph.heads(positions, f"{name}.{part}_proj", by_column))
        return graph.op("GatherElements", products, picks, axis=2)

    scores = graph.op(
        "Sum",
        graph.op("MatMul", query, flip(key)),
        to_positions(query, "key", rows),
        flip(to_positions(key, "query", flip(rows))),
    )
    width = graph.config["hidden_size"] // graph.config["num_attention_heads"]
    shares = graph.op("Softmax", graph.op("Div", scores, graph.constant(math.sqrt(3 * width), np.float32)))
    mixed = graph.op("Transpose", graph.op("MatMul", shares, value), perm=by_token)
    return graph.op("Reshape", mixed, graph.constant([0, -1]))


def rows_of_pairs(graph: Graph) -> str:
    """For each head, and each pair of tokens, the row of their distance."""
    count = graph.op("Size", "tokens")
    places = graph.op("Range", graph.constant(0), count, graph.constant(1))
    distances = graph.op("Sub", graph.op("Unsqueeze", places, graph.constant([1])), places)
    table = graph.constant(position_rows(graph.config["position_buckets"]))
    rows = graph.op("Gather", table, graph.op("Add", distances, graph.constant(MOST_TOKENS - 1)))
    return graph.op("Expand", rows, graph.constant([graph.config["num_attention_heads"], 1, 1]))


def build(graph: Graph) -> onnx.ModelProto:
    words = graph.op("Gather", graph.weight("deberta.embeddings.word_embeddings.weight"), "tokens")
    states = graph.norm(words, "deberta.embeddings")
    positions = graph.norm(graph.weight("deberta.encoder.rel_embeddings.weight"), "deberta.encoder")
    rows = rows_of_pairs(graph)
    first_axis = graph.constant([0])
    summaries = []
    for index in range(graph.config["num_hidden_layers"]):
        name = f"deberta.encoder.layer.{index}"
        attended = attend(graph, states, f"{name}.attention.self", positions, rows)
        attended = graph.linear(attended, f"{name}.attention.output.dense")
        states = graph.norm(graph.op("Add", attended, states), f"{name}.attention.output")
        wide = graph.gelu(graph.linear(states, f"{name}.intermediate.dense"))
        states = graph.norm(graph.op("Add", graph.linear(wide, f"{name}.output.dense"), states), f"{name}.output")
        summaries += [graph.op("Gather", states, first_axis), graph.op("ReduceMean", states, first_axis)]
    graph.linear(graph.gelu(graph.linear(summaries[-2], "pooler.dense")), "classifier", "logits")
    graph.op("Concat", *summaries, axis=0, name="states")

    tokens = helper.make_tensor_value_info("tokens", TensorProto.INT64, ["count"])
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("logits", "states")]
    whole = helper.make_graph(graph.nodes, "deberta", [tokens], outputs, list(graph.tensors.values()))
    return helper.make_model(whole, ir_version=9, opset_imports=[helper.make_opsetid("", 18)])


if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(build(Graph(Path(sys.argv[1]))).SerializeToString())
