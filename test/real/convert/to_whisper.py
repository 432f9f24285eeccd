"""Writes a Whisper model of the Hugging Face hub in the form that whisper.cpp reads.

python to_whisper.py openai/whisper-tiny out.bin
"""

import struct
import sys
from typing import BinaryIO

import numpy as np
from hub import download, read_json, read_tensors

MAGIC = 0x67676D6C
HEADER = (
    "vocab_size max_source_positions d_model encoder_attention_heads encoder_layers "
    "max_target_positions d_model decoder_attention_heads decoder_layers num_mel_bins"
).split()

# From the hub's names to those of OpenAI's own checkpoints. They apply in this order.
RENAMED = {
    "model.": "",
    ".layers.": ".blocks.",
    "self_attn_layer_norm": "attn_ln",
    "encoder_attn_layer_norm": "cross_attn_ln",
    "final_layer_norm": "mlp_ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
}


def write_ints(out: BinaryIO, *numbers: int) -> None:
    out.write(struct.pack(f"<{len(numbers)}i", *numbers))


def bytes_by_letter() -> dict[str, int]:
    """A byte-level vocabulary writes a printable byte as itself, and the others as the letters from U+0100 on."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    return {chr(byte): byte for byte in printable} | {chr(256 + index): byte for index, byte in enumerate(others)}


def write_tensor(out: BinaryIO, name: str, values: np.ndarray) -> None:
    for theirs, ours in RENAMED.items():
        name = name.replace(theirs, ours)
    is_half = values.ndim > 1 and "positional" not in name
    if ".conv" in name and name.endswith(".bias"):
        values = values.reshape(-1, 1)
    write_ints(out, values.ndim, len(name), is_half, *reversed(values.shape))
    out.write(name.encode() + values.astype("<f2" if is_half else "<f4").tobytes())


def convert(model: str, file: str) -> None:
    folder = download(model)
    config = read_json(folder / "config.json")
    filters = np.array(read_json(folder / "preprocessor_config.json")["mel_filters"], "<f4")
    vocabulary = read_json(folder / "vocab.json")
    byte_of = bytes_by_letter()
    with open(file, "wb") as out:
        write_ints(out, MAGIC, *(config[field] for field in HEADER), True, *filters.shape)
        out.write(filters.tobytes())
        write_ints(out, len(vocabulary))
        for token in sorted(vocabulary, key=vocabulary.__getitem__):
            write_ints(out, len(token))
            out.write(bytes(byte_of[letter] for letter in token))
        for name, values in read_tensors(folder):
            write_tensor(out, name, values)


if __name__ == "__main__":
    convert(*sys.argv[1:])
