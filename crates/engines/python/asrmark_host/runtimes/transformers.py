"""Hugging Face Transformers: its pipeline, or the processor of a model that takes a prompt."""

import math
from collections.abc import Callable
from typing import Any

import torch
from transformers import (
    MODEL_FOR_SPEECH_SEQ_2_SEQ_MAPPING,
    AutoConfig,
    AutoModelForSeq2SeqLM,
    AutoModelForSpeechSeq2Seq,
    AutoProcessor,
    GenerationConfig,
    pipeline,
    set_seed,
)

from ..channel import Failure
from ..files import files_of
from ..function import Answer, parameters_of
from ..model import RATE, Model, Options, refuse_unknown, take, whisper_code
from ..pieces import LONGEST_S, Pieces, refuse_cut_text

#: What Whisper hears at once, and what most models that write token by token were trained on.
WINDOW_S = 30
#: The pipeline's own limit, for a model that states none.
PIPELINE_TOKENS = 256
PIPELINE_OPTIONS = ("chunk_length_s", "stride_length_s", "return_timestamps", "decoder_kwargs")


class Runtime(Model):
    packages = ("transformers", "torch")

    def __init__(self, target: str, options: Options, key: str | None) -> None:
        if "threads" in options:
            torch.set_num_threads(options.pop("threads"))
        revision = str(options.pop("revision", "main"))
        is_trusted = options.pop("trust_remote_code", False) is True
        source: Options = {"revision": revision, "trust_remote_code": is_trusted}
        try:
            config = AutoConfig.from_pretrained(target, **source)
        except ValueError as error:
            if "trust_remote_code" not in str(error):
                raise
            why = "the model has code of its own; if you trust it, add trust_remote_code=true"
            raise Failure("engine", why) from None
        processor = prompting_processor(target, source)
        self.recogniser = (
            Prompted(target, source, options, config, processor)
            if processor
            else Pipeline(target, source, options)
        )
        set_seed(0)
        model = self.recogniser.model
        self.files = files_of(target, revision)
        self.dtype, self.device = str(model.dtype).removeprefix("torch."), model.device.type

    def transcribe(self, samples: Any, language: str | None) -> Answer:
        recogniser = self.recogniser
        return recogniser.pieces.transcribe(samples, lambda piece: recogniser(piece, language))


class Pipeline:
    def __init__(self, target: str, source: Options, options: Options) -> None:
        loading = take(options, "device", "device_map", "dtype", "model_kwargs")
        self.pipeline = pipeline("automatic-speech-recognition", target, **source, **loading)
        self.model, kind = self.pipeline.model, self.pipeline.type
        self.writes_tokens = kind.startswith("seq2seq")
        self.call = take(options, *PIPELINE_OPTIONS)
        # With these the pipeline reads a long recording by itself.
        self.reads_on = "chunk_length_s" in self.call or (
            self.writes_tokens and bool(self.call.get("return_timestamps"))
        )
        longest_s = WINDOW_S if self.writes_tokens else LONGEST_S
        self.pieces = Pieces(options, math.inf if self.reads_on else longest_s)
        # A CTC model's times cost nothing and leave its text as it is. Whisper's do neither.
        if kind.startswith("ctc") and hasattr(self.pipeline.tokenizer, "_get_word_offsets"):
            self.call.setdefault("return_timestamps", "word")
        self.generation = generation_options(self.model, options, not kind.startswith("ctc"))
        config = getattr(self.model, "generation_config", None)
        self.takes_language = bool(getattr(config, "lang_to_id", None)) and getattr(
            config, "is_multilingual", True
        )
        self.limit = token_limit(self.generation, config) or PIPELINE_TOKENS

    def __call__(self, samples: Any, language: str | None) -> Answer:
        # Some fine-tunes would otherwise translate, or keep the language of their last run.
        told = {"language": whisper_code(language), "task": "transcribe"}
        generation = (told if language and self.takes_language else {}) | self.generation
        audio = {"raw": samples, "sampling_rate": RATE}
        result = self.pipeline(audio, generate_kwargs=generation, **self.call)
        text, chunks = result["text"].strip(), result.get("chunks", ())
        if self.writes_tokens and not self.reads_on:
            tokens = self.pipeline.tokenizer.encode(result["text"], add_special_tokens=False)
            refuse_cut_text(text, len(tokens), self.limit)
        unit = self.call.get("return_timestamps")
        words = [
            {
                "text": it["text"],
                "start_s": it["timestamp"][0],
                "end_s": it["timestamp"][1],
                "is_segment": unit != "word",
            }
            for it in (() if unit == "char" else chunks)
        ]
        return {"text": text, "words": words}


class Prompted:
    """Qwen3-ASR, Voxtral, Cohere Transcribe and their like, which the pipeline cannot prompt."""

    #: Several times what 30 s of speech takes in any language.
    TOKENS = 1024

    def __init__(
        self, target: str, source: Options, options: Options, config: Any, processor: Any
    ) -> None:
        is_listed = type(config) in MODEL_FOR_SPEECH_SEQ_2_SEQ_MAPPING
        maker = AutoModelForSpeechSeq2Seq if is_listed else AutoModelForSeq2SeqLM
        loading = take(options, "device_map", "dtype") | options.pop("model_kwargs", {})
        self.model = maker.from_pretrained(target, **source, **loading)
        if "device_map" not in loading:
            self.model.to(options.pop("device", torch.accelerator.current_accelerator(True)))
        self.processor, self.pieces = processor, Pieces(options, WINDOW_S)
        self.request = getattr(processor, "apply_transcription_request", processor)
        needed = {"model_id": target, "sampling_rate": RATE, "format": ["wav"]}
        self.asked = only_for(self.request, needed) | take(options, *parameters_of(self.request))
        self.generation = generation_options(self.model, options, True)
        if not token_limit(self.generation, None):
            self.generation["max_new_tokens"] = self.TOKENS

    def __call__(self, samples: Any, language: str | None) -> Answer:
        told = {"language": language} | ({"source_language": language} if language else {})
        inputs = self.request(audio=[samples], **(only_for(self.request, told) | self.asked))
        inputs = inputs.to(self.model.device, self.model.dtype)
        inputs.pop("audio_chunk_index", None)
        (tokens,) = self.model.generate(**inputs, **self.generation)
        if not self.model.config.is_encoder_decoder:
            tokens = tokens[inputs["input_ids"].shape[1] :]
        bare = {"return_format": "transcription_only", "strip_prefix": True}
        decode = self.processor.decode
        text = decode(tokens, skip_special_tokens=True, **only_for(decode, bare))
        text = (text if isinstance(text, str) else " ".join(text)).strip()
        refuse_cut_text(text, len(tokens), token_limit(self.generation, None))
        return {"text": text}


def prompting_processor(target: str, source: Options) -> Any:
    try:
        processor = AutoProcessor.from_pretrained(target, **source)
    except (OSError, ValueError):
        # The pipeline needs none, and says what is wrong if it cannot do without.
        return None
    is_prompted = hasattr(processor, "apply_transcription_request") or (
        hasattr(processor, "get_decoder_prompt_ids") and "language" in parameters_of(processor)
    )
    return processor if is_prompted else None


def generation_options(model: Any, options: Options, generates: bool) -> Options:
    generation: Options = options.pop("generate_kwargs", {}) | options
    known = [*vars(GenerationConfig()), *parameters_of(model.generate)] if generates else []
    refuse_unknown(generation, known)
    return generation


def token_limit(generation: Options, config: Any) -> int:
    names = ("max_new_tokens", "max_length")
    limits = [*map(generation.get, names), *(getattr(config, name, None) for name in names)]
    return next(filter(None, limits), 0)


def only_for(function: Callable[..., Any], arguments: Options) -> Options:
    return {name: value for name, value in arguments.items() if name in parameters_of(function)}
