"""A LiveKit speech-to-text plugin. Each turn has its own `STT`, connection and task."""

import asyncio
import contextlib
import dataclasses
import re
import socket
import threading
from importlib import import_module
from typing import Any

from ..channel import Failure
from ..function import parameters_of
from ..model import Model, Options
from .livekit_turn import Turn

#: What plugins call the language, and whether that is a list.
LANGUAGE_PARAMETERS = {
    "language": False,
    "languages": True,
    "language_codes": True,
    "language_code": False,
    "language_hints": True,
}
#: These plugins never tell their service that the audio has ended, so it has to hear a pause.
SILENCE_S = {"soniox": 3}


class Runtime(Model):
    def __init__(self, target: str, options: Options, key: str | None) -> None:
        self.plugin = import_module(f"livekit.plugins.{target.replace('-', '_')}")
        self.packages = ("livekit-agents", f"livekit-plugins-{target}")
        name = options.pop("class", "STT")
        if not hasattr(self.plugin, name):
            raise Failure("engine", f"the plugin {target} has no {name}")
        self.maker = getattr(self.plugin, name)
        self.parameters = parameters_of(self.maker)
        self.quiet_s = float(options.pop("quiet_s", 3))
        self.silence_s = float(options.pop("silence_s", SILENCE_S.get(target, 0)))
        if key is not None:
            options["speech_key" if "speech_key" in self.parameters else "api_key"] = key
        self.options = options

        self.loop, self.turns = asyncio.new_event_loop(), set[asyncio.Task[None]]()
        # Wrong options and a missing key show now, before any audio is sent.
        self.name = self.loop.run_until_complete(self.model_name()) or target
        threading.Thread(target=self.loop.run_forever, daemon=True).start()

    async def model_name(self) -> str | None:
        async with self.make(None, None, False) as recogniser:
            return None if recogniser.model == "unknown" else str(recogniser.model)

    def make(self, language: str | None, session: Any, finds_end: bool) -> Any:
        # A language among the options, under any of its names, wins over the recording's.
        language = None if self.options.keys() & LANGUAGE_PARAMETERS else language
        arguments = self.options | told(language, self.parameters)
        for name, parameter in self.parameters.items():
            # Some plugins take their settings as one dataclass: `params.model=`.
            named = (getattr(self.plugin, it, None) for it in re.findall(r"\w+", str(parameter)))
            table = next((it for it in named if dataclasses.is_dataclass(it)), None)
            if callable(table) and (name == "params" or name in arguments):
                fields = told(language, parameters_of(table)) | arguments.get(name, {})
                arguments[name] = table(**fields)
        if session and "http_session" in self.parameters:
            arguments["http_session"] = session
        if finds_end and "server_vad" in self.parameters:
            # ElevenLabs' plugin otherwise waits to be told where a turn ends.
            arguments.setdefault("server_vad", {})
        try:
            return self.maker(**arguments)
        except ValueError as error:
            # As where a model for one language refuses the parameter itself.
            if any(repr(name) in str(error) for name in told(language, self.parameters)):
                return self.make(None, session, finds_end)
            raise

    def stream(self, descriptor: int, language: str | None, finds_end: bool) -> None:
        async def serve() -> None:
            reader, writer = await asyncio.open_connection(sock=socket.socket(fileno=descriptor))
            with contextlib.closing(writer):
                turn = Turn(reader, writer, self.quiet_s, self.silence_s, finds_end)
                # As asrmark's own connections do, plain ones go past any proxy.
                is_plain = str(self.options.get("base_url")).startswith(("ws:", "http:"))
                await turn.serve(
                    lambda session: self.make(language, session, finds_end), not is_plain
                )

        def start() -> None:
            task = self.loop.create_task(serve())
            self.turns.add(task)
            task.add_done_callback(self.turns.discard)

        self.loop.call_soon_threadsafe(start)

    def check(self) -> None:
        asyncio.run_coroutine_threadsafe(asyncio.sleep(0), self.loop).result()


def told(language: str | None, parameters: Any) -> Options:
    name = next((name for name in LANGUAGE_PARAMETERS if name in parameters), None)
    return (
        {name: [language] if LANGUAGE_PARAMETERS[name] else language} if name and language else {}
    )
