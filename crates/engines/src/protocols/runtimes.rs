//! The kinds that run in the Python host. Each has a file of its name in `python/asrmark_host`.

use crate::host::{self, Runtime};
use crate::protocol::Target;
use crate::{Format, Protocol, Runs};

const MODEL: Protocol = Protocol {
    runs: Runs::InHost,
    target: Target::Model,
    own_options: &["python", "packages"],
    known_options: &["revision", "device", "dtype", "threads", "piece_s", "trust_remote_code"],
    audio: |_| Format::Pcm,
    build: host::build,
    ..Protocol::UPLOAD
};

const fn needs(packages: &'static [&'static str]) -> Option<Runtime> {
    Some(Runtime { packages, packages_for_cuda: None })
}

pub(super) const TRANSFORMERS: Protocol = Protocol {
    name: "transformers",
    what: "a model in Hugging Face Transformers",
    example: "w2v=transformers:facebook/wav2vec2-base-960h",
    runtime: needs(&["transformers>=5.23,<6", "torch>=2.7"]),
    ..MODEL
};

pub(super) const FASTER_WHISPER: Protocol = Protocol {
    name: "faster-whisper",
    what: "a Whisper in faster-whisper",
    example: "turbo=faster-whisper:large-v3-turbo",
    runtime: Some(Runtime {
        packages: &["faster-whisper>=1.2,<2"],
        packages_for_cuda: Some(&[
            "faster-whisper>=1.2,<2",
            "nvidia-cublas-cu12",
            "nvidia-cudnn-cu12>=9,<10",
        ]),
    }),
    ..MODEL
};

pub(super) const ONNX_ASR: Protocol = Protocol {
    name: "onnx-asr",
    what: "Parakeet, GigaAM and others in onnx-asr",
    example: "gigaam=onnx-asr:gigaam-v3-rnnt",
    runtime: Some(Runtime {
        packages: &["onnx-asr[cpu,hub]>=0.12,<1"],
        packages_for_cuda: Some(&["onnx-asr[gpu,hub]>=0.12,<1", "onnxruntime-gpu[cuda,cudnn]"]),
    }),
    ..MODEL
};

pub(super) const NEMO: Protocol = Protocol {
    name: "nemo",
    what: "a model in NVIDIA NeMo",
    example: "parakeet=nemo:nvidia/parakeet-tdt-0.6b-v3",
    // NeMo 3.0 sets no bound of its own, and cannot be imported with the newest PyTorch.
    runtime: needs(&["nemo-toolkit[asr]>=3,<3.1", "torch<2.13"]),
    ..MODEL
};

pub(super) const POCKETSPHINX: Protocol = Protocol {
    name: "pocketsphinx",
    what: "PocketSphinx, with its US English model",
    example: "sphinx=pocketsphinx:en-us",
    live: true,
    runtime: needs(&["pocketsphinx>=5.1,<6"]),
    ..MODEL
};

pub(super) const PYTHON: Protocol = Protocol {
    name: "python",
    what: "a Python function from samples to text",
    example: "mine=python:model.py:transcribe",
    target: Target::Function,
    known_options: &[],
    runtime: needs(&["numpy"]),
    ..MODEL
};

pub(super) const LIVEKIT: Protocol = Protocol {
    name: "livekit",
    what: "a hosted service, through its LiveKit plugin",
    example: "aai=livekit:assemblyai,key_env=ASSEMBLYAI_API_KEY",
    live: true,
    runs: Runs::OnServer,
    target: Target::Plugin,
    known_options: &["base_url", "model", "class", "quiet_s", "silence_s"],
    takes_regions: true,
    runtime: needs(&["livekit-agents>=1.8,<2"]),
    ..MODEL
};
