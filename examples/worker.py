"""A worker around your own model. It takes WAV only, so give it `send=wav` in an Opus run."""

import hashlib
import io
import json
import time
import wave
from http.server import BaseHTTPRequestHandler, HTTPServer


def transcribe(pcm: bytes, rate: int) -> str:
    return "your model's text"


class Worker(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        with wave.open(io.BytesIO(body)) as wav:
            pcm, rate = wav.readframes(wav.getnframes()), wav.getframerate()
        started = time.perf_counter()
        text = transcribe(pcm, rate)
        timings = {"asr": {"worker_decode_ms": (time.perf_counter() - started) * 1000}}
        answer = {"text": text, "input_sha256": hashlib.sha256(pcm).hexdigest(), "timings": timings}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())


HTTPServer(("127.0.0.1", 8700), Worker).serve_forever()
