"""CMU PocketSphinx, with the US English model that its package holds."""

import contextlib
import os
import re
from typing import Any

from pocketsphinx import Config, Decoder, Endpointer

from ..channel import Channel, Failure, describe
from ..function import Answer, transcript_of
from ..model import RATE, Model, Options, refuse_unknown
from ..pieces import LONGEST_S, Pieces
from ..system import fork

#: `<s>`, `<sil>`, `[NOISE]` and their like, which are in the segments and not in the text.
FILLER = re.compile(r"<.*>|\[.*\]|\+\+.*\+\+|\(NULL\)")
PRONUNCIATION_NUMBER = re.compile(r"\(\d+\)$")


class Turns:
    """PocketSphinx's own endpointer, which takes frames of one size."""

    def __init__(self, window_s: float) -> None:
        self.endpointer, self.rest = Endpointer(window=window_s), b""

    def has_ended_in(self, pcm: bytes) -> bool:
        pcm, size, has_ended = self.rest + pcm, self.endpointer.frame_bytes, False
        whole = len(pcm) - len(pcm) % size
        for start in range(0, whole, size):
            was_in_speech = self.endpointer.in_speech
            self.endpointer.process(pcm[start : start + size])
            has_ended |= was_in_speech and not self.endpointer.in_speech
        self.rest = pcm[whole:]
        return has_ended


class Runtime(Model):
    packages = ("pocketsphinx",)
    device = "cpu"

    def __init__(self, target: str, options: Options, key: str | None) -> None:
        if target.lower() != "en-us":
            why = "the target must be en-us; give another model's files as hmm=, lm= and dict="
            raise Failure("engine", why)
        self.pieces = Pieces(options, LONGEST_S)
        self.endpoint_s = float(options.pop("endpoint_s", Endpointer.DEFAULT_WINDOW))
        refuse_unknown(options, [name for name in Config() if name != "samprate"])
        self.decoder = Decoder(**options)

    def prepare(self, pcm: bytes) -> Any:
        return memoryview(pcm).cast("h")

    def transcribe(self, samples: Any, language: str | None) -> Answer:
        return self.pieces.transcribe(samples, self.decode)

    def decode(self, samples: Any) -> Answer:
        self.begin()
        if len(samples):
            self.decoder.process_raw(samples.tobytes(), full_utt=True)
        return self.end()

    def begin(self) -> None:
        # The decoder adapts to noise and level, and one recording must not affect the next.
        self.decoder.reinit_feat()
        self.decoder.start_utt()

    def text(self) -> str:
        hypothesis = self.decoder.hyp()
        return hypothesis.hypstr if hypothesis else ""

    def end(self, began_s: float = 0.0) -> Answer:
        self.decoder.end_utt()
        text, frames_per_s = self.text(), self.decoder.config["frate"]
        words = [
            {
                "text": PRONUNCIATION_NUMBER.sub("", segment.word),
                "start_s": began_s + segment.start_frame / frames_per_s,
                "end_s": began_s + (segment.end_frame + 1) / frames_per_s,
                "confidence": min(segment.prob, 1.0),
            }
            for segment in self.decoder.seg() or ()
            if not FILLER.fullmatch(segment.word)
        ]
        return {"text": text, "words": words}

    def stream(self, descriptor: int, language: str | None, finds_end: bool) -> None:
        """A decoder takes one stream and holds Python's lock, so each stream gets a fork."""
        try:
            if fork():
                return os.close(descriptor)
        except NotImplementedError as error:
            refusal = Channel(descriptor)
            with refusal.socket:
                return refusal.send(describe(Failure("engine", f"it cannot stream here: {error}")))
        try:
            channel = Channel(descriptor)
            with contextlib.suppress(EOFError, ConnectionError):
                try:
                    self.follow(channel, Turns(self.endpoint_s) if finds_end else None)
                except (RuntimeError, ValueError) as error:
                    channel.send(describe(error))
        finally:
            os._exit(0)

    def follow(self, channel: Channel, turns: Turns | None) -> None:
        self.begin()
        channel.send({})
        shown, heard_s, began_s = "", 0.0, 0.0
        while pcm := channel.frame():
            self.decoder.process_raw(pcm)
            heard_s += len(pcm) / 2 / RATE
            if turns and turns.has_ended_in(pcm):
                more = {"final": True, "audio_s": round(heard_s, 6)}
                answer = transcript_of(self.end(began_s))
                channel.send(answer | more | {"ends_turn": bool(answer["text"])})
                self.decoder.start_utt()
                shown, began_s = "", heard_s
            elif (text := self.text()) != shown:
                channel.send({"text": (shown := text), "audio_s": round(heard_s, 6)})
        last = {"final": True, "audio_s": round(heard_s, 6), "end": "now"}
        channel.send(transcript_of(self.end(began_s)) | last)
