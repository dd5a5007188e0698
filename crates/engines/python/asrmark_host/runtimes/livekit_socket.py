"""Watches a plugin's WebSocket, since plugins hide how it ends and some quietly open another."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

import aiohttp
from livekit.agents.utils import http_context

from ..channel import Failure

#: Closed as agreed, or with no code at all.
NORMAL_CODES = (0, 1000, 1005)


class Connection:
    def __init__(self, on_message: Callable[[str], None]) -> None:
        self.on_message = on_message
        self.has_begun, self.opened = False, asyncio.Event()
        #: `None` if the service closed normally.
        self.closed: asyncio.Future[Failure | None] = asyncio.Future()
        self.heard_at, self.was_reopened = 0.0, False

    def session(self, uses_proxy: bool) -> Any:
        """An aiohttp session that reports here, which plugins that take none find too."""
        connection = self

        class Socket(aiohttp.ClientWebSocketResponse):  # type: ignore[misc]
            def __init__(self, *arguments: Any, **named: Any) -> None:
                super().__init__(*arguments, **named)
                connection.opened.set()

            async def receive(self, timeout: float | None = None) -> Any:
                was_closed = self.closed
                message = await super().receive(timeout)
                if not was_closed:
                    connection.take(message)
                return message

        async def on_request(_session: Any, _context: Any, request: Any) -> None:
            self.has_begun = True
            if self.opened.is_set() and "Sec-WebSocket-Key" in request.headers:
                failure = Failure("try", "the plugin lost its connection and would open another")
                self.was_reopened = True
                self.close(failure)
                raise failure

        trace = aiohttp.TraceConfig()
        trace.on_request_start.append(on_request)
        session = aiohttp.ClientSession(
            ws_response_class=Socket,
            trace_configs=[trace],
            trust_env=uses_proxy,
            timeout=aiohttp.ClientTimeout(),
        )
        http_context._ContextVar.set(lambda: session)
        return session

    def take(self, message: Any) -> None:
        kind = message.type.name
        if kind in ("TEXT", "BINARY"):
            self.heard_at = time.monotonic()
            self.on_message(message.data if kind == "TEXT" else "")
        elif kind == "CLOSE" and message.data in NORMAL_CODES:
            self.close(None)
        elif kind == "CLOSE":
            self.close(Failure("try", f"the service closed with {message.data} {message.extra}"))
        elif kind in ("CLOSED", "ERROR"):
            self.close(Failure("try", "the connection to the service was lost"))

    def close(self, failure: Failure | None) -> None:
        if not self.closed.done():
            self.closed.set_result(failure)
