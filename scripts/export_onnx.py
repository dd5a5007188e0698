"""Exports a model in a form that onnx-asr loads, to test that runtime. Neither form is fast.

Usage: export_onnx.py wav2vec2|whisper MODEL OUT
"""

import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from transformers import AutoModelForCTC, AutoModelForSpeechSeq2Seq, AutoTokenizer

CHUNK_S = 10


def export(model: Any, forward: Callable[..., Any], file: Path, *examples: Any, **how: Any) -> None:
    wrapper = torch.nn.Module()
    wrapper.model, wrapper.forward = model, forward
    torch.onnx.export(wrapper.eval(), examples, file, **how)


def wav2vec2(name: str, out: Path) -> None:
    """As T-one, the one model that onnx-asr gives samples rather than features: chunks at 8 kHz."""
    model = AutoModelForCTC.from_pretrained(name)

    def forward(signal: Any, state: Any) -> Any:
        narrow = signal.float().transpose(1, 2)
        wide = torch.nn.functional.interpolate(narrow, scale_factor=2, mode="linear")[:, 0]
        wide = (wide - wide.mean()) / (wide.std() + 1)
        return model(torch.nn.functional.pad(wide, (0, 80))).logits.log_softmax(-1), state + 0

    signal, state = torch.zeros(1, 8000 * CHUNK_S, 1).int(), torch.zeros(1, 1).half()
    names = {"input_names": ["signal", "state"], "output_names": ["logprobs", "state_next"]}
    export(model, forward, out / "model.onnx", signal, state, **names)
    tokens = AutoTokenizer.from_pretrained(name).get_vocab()
    config = {
        "model_type": "t-one-ctc",
        "pad_token_id": tokens["<pad>"],
        "encoder_params": {"reduction_kernel_size": 2},
        "decoder_params": {
            "vocabulary": [token.replace("|", " ") for token in sorted(tokens, key=tokens.get)]
        },
    }
    (out / "config.json").write_text(json.dumps(config))


def whisper(name: str, out: Path) -> None:
    """With a decoder that keeps no cache, and so reads all its tokens again at each step."""
    whole = AutoModelForSpeechSeq2Seq.from_pretrained(name, attn_implementation="eager")
    encoder, decoder = whole.model.encoder, whole.model.decoder

    def decode(input_ids: Any, heard: Any) -> Any:
        states = decoder(input_ids=input_ids, encoder_hidden_states=heard, use_cache=False)
        return whole.proj_out(states.last_hidden_state[:, -1:])

    export(
        encoder,
        lambda features: encoder(features).last_hidden_state,
        out / "encoder_model.onnx",
        torch.zeros(1, whole.config.num_mel_bins, 3000),
        input_names=["input_features"],
        output_names=["last_hidden_state"],
    )
    export(
        whole,
        decode,
        out / "decoder_model_merged.onnx",
        torch.zeros(1, 4).long(),
        torch.zeros(1, 1500, whole.config.d_model),
        input_names=["input_ids", "encoder_hidden_states"],
        output_names=["logits"],
        dynamic_shapes=({1: torch.export.Dim.DYNAMIC}, None),
    )
    for file in ("vocab.json", "added_tokens.json", "config.json"):
        shutil.copyfile(hf_hub_download(name, file), out / file)


if __name__ == "__main__":
    family, model_name, folder = sys.argv[1:]
    Path(folder).mkdir(exist_ok=True)
    {"wav2vec2": wav2vec2, "whisper": whisper}[family](model_name, Path(folder))
