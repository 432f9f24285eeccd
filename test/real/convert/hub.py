"""Reads a model of the Hugging Face hub with NumPy alone."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download
from safetensors import deserialize

Json = dict[str, Any]
Tensors = Iterator[tuple[str, np.ndarray]]


def download(model: str) -> Path:
    return Path(snapshot_download(model, allow_patterns=["*.json", "merges.txt", "model.safetensors"]))


def read_json(file: Path) -> Json:
    return json.loads(file.read_text("utf-8"))


def read_tensors(folder: Path) -> Tensors:
    """The weights, as float32. Tensors of whole numbers are only indexes, and are left out."""
    for name, tensor in deserialize((folder / "model.safetensors").read_bytes()):
        if tensor["dtype"] == "BF16":
            # NumPy has no bfloat16, which is the upper half of a float32.
            values = (np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
            yield name, values.reshape(tensor["shape"])
        elif tensor["dtype"] == "F32":
            yield name, np.frombuffer(tensor["data"], np.float32).reshape(tensor["shape"])
