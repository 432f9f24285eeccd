"""Writes a SmolLM2 or BERT model of the Hugging Face hub as a GGUF file, which is the only form that llama.cpp reads.

llama.cpp's own converter knows many more kinds of model, but its packages leave it out.

    python to_gguf.py HuggingFaceTB/SmolLM2-135M-Instruct out.gguf
"""

import sys
from pathlib import Path

import gguf
from hub import Json, Tensors, download, read_json, read_tensors


def read_tokens(folder: Path) -> tuple[list[str], list[int]]:
    tokenizer = read_json(folder / "tokenizer.json")
    vocabulary: dict[str, int] = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)
    return tokens, [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]


def describe_llama(writer: gguf.GGUFWriter, folder: Path, config: Json) -> Tensors:
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    tokens, types = read_tokens(folder)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    for name, values in read_tensors(folder):
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows of a head, where the hub's models rotate its two halves.
            values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        yield name, values


def describe_bert(writer: gguf.GGUFWriter, folder: Path, config: Json) -> Tensors:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    tokens, types = read_tokens(folder)
    # WordPiece marks the pieces that go on a word, and llama.cpp those that begin one.
    pieces = [
        token if kind == gguf.TokenType.CONTROL else token[2:] if token.startswith("##") else f"\u2581{token}"
        for token, kind in zip(tokens, types, strict=True)
    ]
    writer.add_tokenizer_model("bert")
    writer.add_token_list(pieces)
    writer.add_token_types(types)
    gguf.SpecialVocab(folder).add_to_gguf(writer)
    return ((name, values) for name, values in read_tensors(folder) if not name.startswith("pooler."))


ARCHITECTURES = {"llama": (gguf.MODEL_ARCH.LLAMA, describe_llama), "bert": (gguf.MODEL_ARCH.BERT, describe_bert)}


def convert(model: str, out: str) -> None:
    folder = download(model)
    config = read_json(folder / "config.json")
    architecture, describe = ARCHITECTURES[config["model_type"]]
    writer = gguf.GGUFWriter(out, config["model_type"])
    writer.add_name(model)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for name, values in describe(writer, folder, config):
        known = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if known is None:
            raise SystemExit(f"{model} has the tensor {name}, for which llama.cpp has no name.")
        writer.add_tensor(known, values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*sys.argv[1:])
