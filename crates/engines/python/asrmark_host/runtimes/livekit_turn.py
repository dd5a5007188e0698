"""One recording through a LiveKit plugin.

A plugin's events may end seconds after its last text, or never. So only messages that bear on
the text go to asrmark, which dates the end of the turn by the last of them.
"""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable
from typing import Any

from livekit import rtc
from livekit.agents import APIConnectionError, APIConnectOptions, APIError

from ..channel import LENGTH_BYTES, Failure, Message, describe
from ..function import encode, transcript_of
from ..model import RATE
from .livekit_socket import Connection

#: Retries and time limits are asrmark's.
ONE_TRY = APIConnectOptions(max_retry=0, timeout=3600)
TICK_S = 0.02
#: A service that has answered the end of the audio with no text is given this many `quiet_s`.
QUIETS_WITHOUT_TEXT = 5


class Turn:
    def __init__(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        quiet_s: float,
        silence_s: float,
        finds_end: bool,
    ) -> None:
        self.reader, self.writer, self.quiet_s, self.silence_s = reader, writer, quiet_s, silence_s
        self.finds_end = finds_end
        self.connection = Connection(self.heard)
        self.audio_ended_at = self.input_ended_at = math.inf
        self.final_at = self.partial_at = 0.0

    def send(self, message: Message) -> None:
        self.writer.write(encode(message))

    async def serve(self, make: Callable[[Any], Any], uses_proxy: bool) -> None:
        async with contextlib.AsyncExitStack() as cleanup:
            try:
                session = await cleanup.enter_async_context(self.connection.session(uses_proxy))
                recogniser = await cleanup.enter_async_context(make(session))
                if recogniser.capabilities.streaming:
                    stream = recogniser.stream(conn_options=ONE_TRY)
                    await self.follow(await cleanup.enter_async_context(stream))
                elif self.finds_end:
                    raise Failure("engine", "this model takes whole files, so it ends no turn")
                else:
                    await self.recognise_whole(recogniser)
                self.send({"end": "before"})
            except (EOFError, ConnectionError) as error:
                self.send(describe(Failure("try", f"the connection was lost: {error}")))
            except Exception as error:
                self.send(describe(failure_of(error)))

    async def frame(self) -> Any:
        """`None` at the end of the audio."""
        length = int.from_bytes(await self.reader.readexactly(LENGTH_BYTES), "little")
        if not length:
            self.audio_ended_at = time.monotonic()
            return None
        return rtc.AudioFrame(await self.reader.readexactly(length), RATE, 1, length // 2)

    async def recognise_whole(self, recogniser: Any) -> None:
        self.send({})
        frames = []
        while (frame := await self.frame()) is not None:
            frames.append(frame)
        self.show(await recogniser.recognize(frames, conn_options=ONE_TRY), 0.0)

    async def follow(self, stream: Any) -> None:
        pushing, reading = map(asyncio.create_task, (self.push(stream), self.read(stream)))
        waited: list[asyncio.Future[Any]] = [pushing, reading, self.connection.closed]
        try:
            while not any(it.done() for it in waited) and not self.has_gone_quiet():
                await asyncio.wait(waited, timeout=0.1, return_when=asyncio.FIRST_COMPLETED)
            # The plugin may have text left to give, or know better what went wrong.
            await asyncio.wait([reading], timeout=TICK_S)
            if reading.done() and not self.connection.was_reopened:
                reading.result()
            if pushing.done() and not self.connection.closed.done():
                pushing.result()
            self.refuse_bad_end()
        finally:
            pushing.cancel()
            reading.cancel()

    async def push(self, stream: Any) -> None:
        # The handshake belongs before the clock. A plugin on gRPC or an SDK shows none.
        with contextlib.suppress(asyncio.TimeoutError):
            await asyncio.wait_for(self.connection.opened.wait(), TICK_S)
        if self.connection.has_begun:
            await self.connection.opened.wait()
        self.send({})
        while (frame := await self.frame()) is not None:
            stream.push_frame(frame)
        for tick in range(round(self.silence_s / TICK_S)):
            await asyncio.sleep(self.audio_ended_at + (tick + 1) * TICK_S - time.monotonic())
            stream.push_frame(rtc.AudioFrame.create(RATE, 1, round(RATE * TICK_S)))
        stream.end_input()
        self.input_ended_at = time.monotonic()
        await self.reader.read()
        raise EOFError("asrmark gave the turn up")

    async def read(self, stream: Any) -> None:
        async for event in stream:
            if event.type in ("interim_transcript", "final_transcript"):
                self.show(event, stream.start_time_offset)
            elif event.type == "end_of_speech" and self.finds_end:
                self.send({"ends_turn": True})

    def show(self, event: Any, offset_s: float) -> None:
        """`offset_s` is what the plugin has added to the service's times."""
        if not event.alternatives:
            return
        best, is_final = event.alternatives[0], event.type == "final_transcript"
        if not (is_final or best.text.strip() or self.partial_at):
            return
        now = time.monotonic()
        self.final_at = now if is_final else self.final_at
        self.partial_at = now if best.text.strip() and not is_final else 0.0
        reached_s = best.end_time - offset_s
        words = words_of(best, offset_s) if is_final else None
        more = {"final": is_final, "audio_s": round(reached_s, 6) if reached_s > 0 else None}
        self.send(transcript_of({"text": best.text, "words": words}) | more)

    def heard(self, raw: str) -> None:
        """Plugins drop an empty final text, so any answer to the end of the audio may be one."""
        if self.final_at < self.audio_ended_at < math.inf and not self.silence_s:
            self.send({"heard": raw})

    def has_gone_quiet(self) -> bool:
        last_at = max(self.connection.heard_at, self.final_at)
        if self.partial_at or last_at < self.audio_ended_at:
            return False
        quiets = 1 if self.final_at > self.audio_ended_at else QUIETS_WITHOUT_TEXT
        return time.monotonic() - max(last_at, self.input_ended_at) > quiets * self.quiet_s

    def refuse_bad_end(self) -> None:
        connection = self.connection
        if connection.closed.done() and (failure := connection.closed.result()):
            raise failure
        if self.audio_ended_at == math.inf:
            raise Failure("try", "the stream closed before the audio ended")
        # A service that closes in good order may have had nothing left to say.
        answered_since = self.partial_at or (0 if connection.closed.done() else self.audio_ended_at)
        if connection.heard_at <= answered_since and (
            connection.opened.is_set() or self.partial_at
        ):
            raise Failure("try", "the stream ended before its final text")


def words_of(speech: Any, offset_s: float) -> list[Message]:
    """The words, or the whole text as one stretch where the plugin gives nothing finer."""

    def described(text: str, source: Any) -> Message:
        is_timed = isinstance(source.end_time, int | float) and source.end_time > offset_s
        has_start = is_timed and isinstance(source.start_time, int | float)
        speaker = getattr(source, "speaker_id", None)
        return {
            "text": text,
            "start_s": max(source.start_time - offset_s, 0) if has_start else None,
            "end_s": source.end_time - offset_s if is_timed else None,
            "speaker": speech.speaker_id if speaker is None else speaker,
            # Plugins give 0 where the service gives none.
            "confidence": source.confidence or None,
        }

    words = [described(str(word), word) for word in speech.words or ()]
    return words or [described(speech.text, speech)]


def failure_of(error: Exception) -> Exception:
    """The same statuses end as much of a run as they do in asrmark's own protocols."""
    status = getattr(error, "status_code", None) or getattr(error, "status", None)
    # aiohttp's own text would hold the URL, and so perhaps a token.
    said = f"status {status}: {getattr(error, 'message', '')}" if status else str(error)
    if status in (401, 402, 403, 404, 405, 407):
        return Failure("engine", f"{said}; check the key that key_env= names, and the model")
    if isinstance(status, int) and 400 <= status < 500 and status not in (408, 409, 425, 429):
        return Failure("recording", said)
    if (
        isinstance(error, APIConnectionError | OSError)
        and "connect to" in f"{said} {error.__cause__}"
    ):
        return Failure("unreachable", said)
    is_retryable = error.retryable if isinstance(error, APIError) else isinstance(error, OSError)
    return Failure("try", said) if status or is_retryable else error
