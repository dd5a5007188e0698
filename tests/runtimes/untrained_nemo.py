"""Saves a tiny NeMo model with random weights. Runs in NeMo's environment.

Usage: untrained_nemo.py ctc|rnnt FILE
"""

import sys

import torch
from nemo.collections.asr.models import EncDecCTCModel, EncDecRNNTModel
from omegaconf import OmegaConf

LABELS, WIDTH = list(" abc"), 32


def part(name, **settings):
    return {"_target_": f"nemo.collections.asr.modules.{name}", **settings}


common = {
    "sample_rate": 16000,
    "labels": LABELS,
    "preprocessor": part("AudioToMelSpectrogramPreprocessor", features=64, window_stride=0.01),
    "encoder": part(
        "ConformerEncoder", feat_in=64, n_layers=1, d_model=WIDTH, subsampling_factor=4
    ),
}
ctc = {"decoder": part("ConvASRDecoder", feat_in=WIDTH, num_classes=4, vocabulary=LABELS)}
rnnt = {
    "model_defaults": {"enc_hidden": WIDTH, "pred_hidden": WIDTH},
    "decoder": part("RNNTDecoder", prednet={"pred_hidden": WIDTH, "pred_rnn_layers": 1}),
    "joint": part("RNNTJoint", jointnet={"joint_hidden": WIDTH, "activation": "relu"}),
    "decoding": {"strategy": "greedy_batch", "greedy": {"max_symbols": 1}},
}
torch.manual_seed(0)
maker, own = {"ctc": (EncDecCTCModel, ctc), "rnnt": (EncDecRNNTModel, rnnt)}[sys.argv[1]]
maker(OmegaConf.create(common | own)).save_to(sys.argv[2])
