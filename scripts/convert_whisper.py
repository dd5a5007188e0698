"""Converts a Whisper checkpoint on the hub for faster-whisper or whisper.cpp, without PyTorch.

Usage: convert_whisper.py ctranslate2|ggml MODEL OUT
"""

import json
import re
import shutil
import struct
import sys
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

SIDES = ("encoder", "decoder")
PROJECTIONS = {"q": "query", "k": "key", "v": "value", "out": "out"}


class Checkpoint:
    def __init__(self, name: str) -> None:
        self.folder = Path(snapshot_download(name, allow_patterns=["*.json", "model.safetensors"]))
        self.config = self.read("config.json")
        tensors = load_file(self.folder / "model.safetensors")
        self.tensors = {key.removeprefix("model."): value for key, value in tensors.items()}

    def read(self, file: str) -> Any:
        return json.loads((self.folder / file).read_text(encoding="utf-8"))

    def fill(self, target: Any, *layers: str) -> None:
        """Gives a CTranslate2 layer the weights of one or more layers, stacked."""
        weights = [self.tensors[f"{layer}.weight"] for layer in layers]
        # The projections of attention keys have no bias.
        biases = [
            self.tensors.get(f"{layer}.bias", np.zeros(len(weight), weight.dtype))
            for layer, weight in zip(layers, weights, strict=True)
        ]
        names = ("gamma", "beta") if hasattr(target, "gamma") else ("weight", "bias")
        for name, parts in zip(names, (weights, biases), strict=True):
            setattr(target, name, np.concatenate(parts))


def fill_block(checkpoint: Checkpoint, block: Any, prefix: str) -> None:
    attentions = [(block.self_attention, "self_attn", ["q k v", "out"])]
    if prefix.startswith("decoder"):
        attentions.append((block.attention, "encoder_attn", ["q", "k v", "out"]))
    for attention, name, groups in attentions:
        checkpoint.fill(attention.layer_norm, f"{prefix}.{name}_layer_norm")
        for linear, group in zip(attention.linear, groups, strict=True):
            checkpoint.fill(linear, *(f"{prefix}.{name}.{part}_proj" for part in group.split()))
    checkpoint.fill(block.ffn.layer_norm, f"{prefix}.final_layer_norm")
    checkpoint.fill(block.ffn.linear_0, f"{prefix}.fc1")
    checkpoint.fill(block.ffn.linear_1, f"{prefix}.fc2")


def write_ctranslate2(checkpoint: Checkpoint, out: Path) -> None:
    from ctranslate2.specs import WhisperSpec

    config, tensors = checkpoint.config, checkpoint.tensors
    spec = WhisperSpec(*(config[f"{s}_{n}"] for s in SIDES for n in ("layers", "attention_heads")))
    for side in SIDES:
        stack = getattr(spec, side)
        stack.position_encodings.encodings = tensors[f"{side}.embed_positions.weight"]
        checkpoint.fill(stack.layer_norm, f"{side}.layer_norm")
        for number, block in enumerate(stack.layer):
            fill_block(checkpoint, block, f"{side}.layers.{number}")
    checkpoint.fill(spec.encoder.conv1, "encoder.conv1")
    checkpoint.fill(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = tensors["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = tensors["decoder.embed_tokens.weight"]

    ids = checkpoint.read("vocab.json") | checkpoint.read("added_tokens.json")
    spec.register_vocabulary(sorted(ids, key=ids.get))
    generation = checkpoint.read("generation_config.json")
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="int8")
    out.mkdir(exist_ok=True)
    spec.save(str(out))
    for file in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(checkpoint.folder / file, out / file)


def original_name(name: str) -> str:
    """A tensor's name in OpenAI's own checkpoints, which whisper.cpp keeps."""
    whole = {
        "embed_positions.weight": "positional_embedding",
        "embed_tokens.weight": "token_embedding.weight",
    }
    side, rest = name.split(".", 1)
    if block := re.fullmatch(r"layers\.(\d+)\.(\w+)(?:\.(\w+)_proj)?\.(weight|bias)", rest):
        number, module, projection, kind = block.groups()
        base = module.removesuffix("_layer_norm")
        part = {"self_attn": "attn", "encoder_attn": "cross_attn", "final": "mlp"}.get(base)
        if base != module:
            path = f"{part}_ln"
        elif projection:
            path = f"{part}.{PROJECTIONS[projection]}"
        else:
            path = {"fc1": "mlp.0", "fc2": "mlp.2"}[module]
        return f"{side}.blocks.{number}.{path}.{kind}"
    last_norm = "ln_post" if side == "encoder" else "ln"
    return f"{side}.{whole.get(rest, rest.replace('layer_norm', last_norm))}"


def token_bytes(token: str) -> bytes:
    """Undoes GPT-2's spelling, which moves the bytes that do not print to U+0100 and up."""
    moved = bytes([*range(0x21), *range(0x7F, 0xA1), 0xAD])
    return bytes(code if code < 0x100 else moved[code - 0x100] for code in map(ord, token))


def put(file: BinaryIO, *numbers: int, then: bytes = b"") -> None:
    file.write(struct.pack(f"<{len(numbers)}i", *numbers) + then)


def write_ggml(checkpoint: Checkpoint, out: Path) -> None:
    magic, half_precision = 0x67676D6C, 1
    header = (
        "vocab_size",
        *("max_source_positions", "d_model", "encoder_attention_heads", "encoder_layers"),
        *("max_target_positions", "d_model", "decoder_attention_heads", "decoder_layers"),
        "num_mel_bins",
    )
    filters = np.asarray(checkpoint.read("preprocessor_config.json")["mel_filters"], "<f4")
    ids = checkpoint.read("vocab.json")
    with out.open("wb") as file:
        put(file, magic, *(checkpoint.config[key] for key in header), half_precision)
        put(file, *filters.shape, then=filters.tobytes())
        put(file, len(ids))
        for token in map(token_bytes, sorted(ids, key=ids.get)):
            put(file, len(token), then=token)
        for name, tensor in checkpoint.tensors.items():
            is_matrix = name.endswith("weight") and tensor.ndim > 1 and "positions" not in name
            shape = (*tensor.shape, 1) if re.search(r"conv\d\.bias", name) else tensor.shape
            label = original_name(name).encode()
            put(file, len(shape), len(label), is_matrix, *reversed(shape), then=label)
            file.write(tensor.astype("<f2" if is_matrix else "<f4").tobytes())


if __name__ == "__main__":
    target, model, path = sys.argv[1:]
    {"ctranslate2": write_ctranslate2, "ggml": write_ggml}[target](Checkpoint(model), Path(path))
