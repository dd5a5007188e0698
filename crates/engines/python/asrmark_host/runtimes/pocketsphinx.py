"""CMU PocketSphinx, with the US English model that its package holds."""

import contextlib
import os
import re
import signal
from typing import Any

from pocketsphinx import Config, Decoder

from ..channel import Channel, Failure, describe
from ..function import Answer, transcript_of
from ..model import RATE, Model, Options, refuse_unknown
from ..pieces import LONGEST_S, Pieces

#: `<s>`, `<sil>`, `[NOISE]` and their like, which are in the segments and not in the text.
FILLER = re.compile(r"<.*>|\[.*\]|\+\+.*\+\+|\(NULL\)")
PRONUNCIATION_NUMBER = re.compile(r"\(\d+\)$")


class Runtime(Model):
    packages = ("pocketsphinx",)
    device = "cpu"

    def __init__(self, target: str, options: Options, key: str | None) -> None:
        if target.lower() != "en-us":
            why = "the target must be en-us; give another model's files as hmm=, lm= and dict="
            raise Failure("engine", why)
        self.pieces = Pieces(options, LONGEST_S)
        refuse_unknown(options, [name for name in Config() if name != "samprate"])
        self.decoder = Decoder(**options)
        # Each stream has a process of its own, which needs no reaping.
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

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

    def end(self) -> Answer:
        self.decoder.end_utt()
        text, frames_per_s = self.text(), self.decoder.config["frate"]
        words = [
            {
                "text": PRONUNCIATION_NUMBER.sub("", segment.word),
                "start_s": segment.start_frame / frames_per_s,
                "end_s": (segment.end_frame + 1) / frames_per_s,
                "confidence": min(segment.prob, 1.0),
            }
            for segment in self.decoder.seg() or ()
            if not FILLER.fullmatch(segment.word)
        ]
        return {"text": text, "words": words}

    def stream(self, descriptor: int, language: str | None) -> None:
        """A decoder takes one stream and holds Python's lock, so each stream gets a fork."""
        if os.fork():
            return os.close(descriptor)
        try:
            channel = Channel(descriptor)
            with contextlib.suppress(EOFError, ConnectionError):
                try:
                    self.follow(channel)
                except RuntimeError as error:
                    channel.send(describe(error))
        finally:
            os._exit(0)

    def follow(self, channel: Channel) -> None:
        self.begin()
        channel.send({})
        shown, heard_s = "", 0.0
        while pcm := channel.frame():
            self.decoder.process_raw(pcm)
            heard_s += len(pcm) / 2 / RATE
            if (text := self.text()) != shown:
                channel.send({"text": (shown := text), "audio_s": round(heard_s, 6)})
        last = {"final": True, "audio_s": round(heard_s, 6), "end": "now"}
        channel.send(transcript_of(self.end()) | last)
