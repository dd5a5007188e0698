"""What the host does differently on Linux, macOS and Windows."""

import os
import signal
import socket
import sys

#: A library of NVIDIA's wheels, from their folder `nvidia`. Each needs those before it.
CUDA_LIBRARIES = (
    ("cublas/bin/cublasLt64_*.dll", "cublas/bin/cublas64_*.dll", "cudnn/bin/*.dll")
    if sys.platform == "win32"
    else ("cublas/lib/libcublasLt.so.*", "cublas/lib/libcublas.so.*", "cudnn/lib/*.so.*")
)


def connect(address: str) -> int:
    """The socket that asrmark offers as a port on loopback and a secret."""
    port, secret = address.split()
    connection = socket.create_connection(("127.0.0.1", int(port)), None)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(secret.encode())
    return connection.detach()


if sys.platform == "win32":

    def receive_passed(channel: socket.socket, most: int) -> tuple[bytes, int | None]:
        return b"", None

    def close_in_forks(channel: socket.socket) -> None:
        pass

    def fork() -> int:
        raise NotImplementedError("it needs fork, which Windows lacks; use WSL")

else:

    def receive_passed(channel: socket.socket, most: int) -> tuple[bytes, int | None]:
        """Up to `most` bytes, and the socket that came with them, if any."""
        start, descriptors, _, _ = socket.recv_fds(channel, most, 1)
        return start, next(iter(descriptors), None)

    def close_in_forks(channel: socket.socket) -> None:
        os.register_at_fork(after_in_child=channel.close)

    def fork() -> int:
        """As `os.fork`, and the child needs no reaping."""
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        return os.fork()
