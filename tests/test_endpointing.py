"""Server endpointing from end to end, against a server that listens for a set length of quiet.

Counts are exact. Delays have only a lower bound here, so that a busy machine passes too.
"""

import array
import json
import math
import socketserver
import threading
import wave

import pytest

import asrmark

TEXT = "open the gate"


class Listener(socketserver.StreamRequestHandler):
    """A Wyoming server that needs no external VAD."""

    def handle(self):
        quiet_ms = 0
        for line in self.rfile:
            event = json.loads(line)
            samples = array.array("h", self.rfile.read(event.get("payload_length", 0)))
            if samples:
                quiet_ms = 0 if max(samples) > 500 else quiet_ms + len(samples) / 16
            if event["type"] == "describe":
                self.wfile.write(b'{"type": "info", "data": {}}\n')
            elif event["type"] == "audio-stop" or quiet_ms >= self.server.patience_ms:
                answer = {"type": "transcript", "data": {"text": TEXT}}
                self.wfile.write(json.dumps(answer).encode() + b"\n")
                self.rfile.read()


@pytest.fixture
def listener():
    servers = []

    def start(patience_ms):
        server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Listener)
        server.patience_ms, server.daemon_threads = patience_ms, True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        servers.append(server)
        return f"wyoming:tcp://127.0.0.1:{server.server_address[1]}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def test_a_pause_shows_who_cuts_the_caller_off(cli, listener, tmp_path):
    def word(ms):
        return [int(8000 * math.sin(at / 5)) for at in range(16 * ms)]

    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(array.array("h", word(500) + [0] * 1600 + word(1000)).tobytes())
    (tmp_path / "t.csv").write_text(f"audio,text\na.wav,{TEXT}\n")
    cli("corpus", "degrade", "t.csv", "--pause", "0.1,0.5", "--out", "paused", cwd=tmp_path)
    bench = tmp_path / "BENCH.toml"
    bench.write_text('corpus = "paused"\nendpointing = "server"\nwarmup = 0\ntimeout = 1.5\n')

    patience = {"eager": 300, "patient": 700, "never": math.inf}
    engines = [f"{name}={listener(ms)}" for name, ms in patience.items()]
    report = asrmark.live(bench=bench, engines=engines, out=tmp_path / "out")

    summary = json.loads((tmp_path / "out/summary.json").read_text())
    ends = {each["name"]: each["live"]["endpointing"] for each in summary["engines"]}
    counts = {name: (found["cut_offs"], found["missed"]) for name, found in ends.items()}
    assert counts == {"eager": (1, 0), "patient": (0, 0), "never": (0, 2)}
    assert [at["cut_offs"] for at in ends["eager"]["by_pause"]] == [0, 1]
    assert ends["patient"]["delay"]["median_ms"] >= 700
    assert report.winner == summary["verdict"]["fastest"] == "patient"
    assert "Delay against cut-offs" in (tmp_path / "out/report.html").read_text()
    assert "By the length of a thinking pause" in cli("report", tmp_path / "out", "-v").stdout
