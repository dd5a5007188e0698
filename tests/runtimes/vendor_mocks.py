"""Four vendors' streams on loopback, at /VENDOR/DELAY_MS/FAULT. Runs in LiveKit's environment.

Each gives a partial text after the first audio, and the final one DELAY_MS after the audio's end.
With the fault `finds-end`, it ends the turn by itself after a second of audio.
It prints its port, and `GET /log` takes what it has been sent.
"""

import asyncio
import base64
import json
import socket
import sys

from aiohttp import web

LOG = []
WORDS = [("red", 0.1, 0.3), ("fox", 0.3, 0.6)]


def deepgram(words, is_final):
    said = [{"word": w, "start": s, "end": e, "confidence": 0.9, "speaker": 1} for w, s, e in words]
    best = {"transcript": " ".join(w for w, *_ in words), "confidence": 0.9, "words": said}
    state = {"is_final": is_final, "speech_final": is_final, "start": 0, "duration": 0.6}
    channel = {"alternatives": [best]}
    return {"type": "Results", "metadata": {"request_id": "1"}, "channel": channel, **state}


def assemblyai(words, is_final):
    said = [{"text": w, "start": s * 1e3, "end": e * 1e3, "confidence": 0.9} for w, s, e in words]
    turn = {"transcript": " ".join(w for w, *_ in words), "words": said, "speaker_label": "A"}
    return {"type": "Turn", "end_of_turn": is_final, **turn}


def elevenlabs(words, is_final):
    kind = "committed_transcript_with_timestamps" if is_final else "partial_transcript"
    said = [{"text": w, "start": s, "end": e, "type": "word"} for w, s, e in words]
    return {"message_type": kind, "text": " ".join(w for w, *_ in words), "words": said}


def soniox(words, is_final):
    tokens = [{"text": f" {w}", "start_ms": s * 1e3, "end_ms": e * 1e3} for w, s, e in words]
    tokens += [{"text": "<end>"}] if is_final else []
    return {"tokens": [token | {"is_final": is_final} for token in tokens]}


VENDORS = {vendor.__name__: vendor for vendor in (deepgram, assemblyai, elevenlabs, soniox)}


async def stream(request):
    vendor, delay_ms, fault = request.path.split("/")[1:4]
    say, audio = VENDORS[vendor], bytearray()
    entry = {"query": dict(request.query), "headers": dict(request.headers), "sent": []}
    LOG.append((entry, audio))
    if fault.isdigit():
        return web.Response(status=int(fault))
    if fault == "slow-handshake":
        await asyncio.sleep(0.5)
    client = web.WebSocketResponse()
    await client.prepare(request)
    has_answered = False
    async for message in client:
        sent = {} if isinstance(message.data, bytes) else json.loads(message.data)
        pcm = base64.b64decode(sent.pop("audio_base_64", "")) if sent else message.data
        entry["sent"] += [sent] if sent else []
        if pcm and not audio and fault != "silence":
            await client.send_json(say(WORDS[:1], False))
        if pcm and audio and fault == "early-close":
            break
        is_pause = vendor == "soniox" and pcm and not any(pcm)
        audio += b"" if is_pause else pcm
        is_end = sent.get("type") in ("CloseStream", "Terminate")
        is_pause = is_pause or (fault == "finds-end" and len(audio) >= 32_000)
        if has_answered or not (is_end or is_pause or sent.get("commit")):
            continue
        has_answered = True
        await asyncio.sleep(int(delay_ms) / 1e3)
        if fault == "error-close":
            await client.close(code=1011, message=b"overloaded")
        elif fault != "no-final":
            await client.send_json(say([] if fault == "silence" else WORDS, True))
        if is_end:
            await asyncio.sleep(0.3)
            break
    return client


async def log(request):
    entries = [entry | {"audio": audio.hex()} for entry, audio in LOG]
    LOG.clear()
    return web.json_response(entries)


async def whole_file(request):
    await request.read()
    return web.json_response({"text": "red fox", "language_code": "en"})


if __name__ == "__main__":
    app = web.Application()
    app.add_routes([web.get("/log", log), web.get("/{_:.*}", stream)])
    app.add_routes([web.post("/{_:.*}", whole_file)])
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    sys.exit(web.run_app(app, sock=listener, print=None))
