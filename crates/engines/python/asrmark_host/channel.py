"""A socket to asrmark, which sends frames (a 32-bit length, then bytes) and reads JSON lines."""

import json
import socket
import traceback
from typing import Any, Literal

from .function import encode
from .system import connect, receive_passed

Message = dict[str, Any]
LENGTH_BYTES = 4


class Failure(Exception):
    """A fault whose message says it all, and how much of the run it ends."""

    def __init__(self, ends: Literal["try", "unreachable", "recording", "engine"], why: str):
        super().__init__(why)
        self.ends = ends


def describe(error: BaseException) -> Message:
    if isinstance(error, Failure):
        return {"error": str(error), "ends": error.ends}
    lines = traceback.format_exception(error)
    return {"error": f"{type(error).__name__}: {error}", "traceback": "".join(lines)}


class Channel:
    def __init__(self, descriptor: int) -> None:
        self.socket = socket.socket(fileno=descriptor)
        self.socket.setblocking(True)
        self.socket.set_inheritable(False)

    def send(self, message: Message) -> None:
        self.socket.sendall(encode(message))

    def frame(self, start: bytes = b"") -> bytes:
        """Raises `EOFError` once asrmark has hung up."""
        return self.read(int.from_bytes(self.read(LENGTH_BYTES, start), "little"))

    def request(self) -> tuple[Message, int | None]:
        """The next request, and the socket of the stream that it opens, if any."""
        start, passed = receive_passed(self.socket, LENGTH_BYTES)
        request = json.loads(self.frame(start))
        return request, connect(request["address"]) if request.get("address") else passed

    def read(self, count: int, start: bytes = b"") -> bytes:
        while len(start) < count:
            more = self.socket.recv(count - len(start), socket.MSG_WAITALL)
            if not more:
                raise EOFError
            start += more
        return start
