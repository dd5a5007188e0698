"""What the review's server gives out, refuses and keeps."""

import io
import json
import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from review_runs import RATE, Server, read_wav, run_engines, serving, tone_run, write_wav

import asrmark

HEARD = {f"call{n}": [f"open gate {n}", f"open gate {n}", f"open late {n}"] for n in range(12)}


@pytest.fixture
def run(tmp_path):
    return tone_run(tmp_path, HEARD)


def test_only_the_printed_address_is_answered_and_only_the_runs_clips_are_served(program, run):
    with serving(program, run) as server:
        item = server.state()["item"]["id"]
        requests = [("/", None), ("/next", None), (f"/clips/{item}", None), ("/undo", {})]
        requests.append(("/decide", {"item": item, "text": "forged"}))
        strangers = [
            {"query": ""},
            {"query": server.address.query[:-1]},
            {"Host": f"example.com:{server.address.port}"},
            {"Host": "127.0.0.1.example.com"},
            {"Origin": "http://example.com"},
            {"Origin": "http://127.0.0.1:1"},
            {"Origin": "null"},
            {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "audio"},
        ]
        assert {server.ask(*it, **who)[0] for it in requests for who in strangers} == {403}
        assert server.ask("/next", Host="localhost:9", Origin="http://localhost:9")[0] == 200
        for path in ["/raw.jsonl", "/clips/../raw.jsonl", "/clips/..%2Fraw.jsonl", "/clips/call0"]:
            assert server.ask(path)[0] == 404
        assert server.ask("/decide", {"item": "i1-0000x", "text": "a"})[0] == 404
        assert server.ask("/decide", {"item": item})[0] == 422
        assert server.state()["checked"] == 0

        whole = server.ask(f"/clips/{item}")[1]
        assert server.ask(f"/clips/{item}", Range="bytes=40-99") == (206, whole[40:100])
        token = server.address.query.partition("=")[2].encode()
        assert not any(token in path.read_bytes() for path in run.iterdir() if path.is_file())


def test_other_machines_cannot_be_served(cli, run):
    assert "tunnel" in cli("review", run, "--listen", "0.0.0.0:0", status=2).stderr


def test_decisions_survive_kill_9_and_two_servers_and_name_no_engine(program, run):
    with serving(program, run) as first, serving(program, run) as second:
        for _ in range(3):
            decision = {"item": first.state()["item"]["id"], "text": "open gate"}
            with ThreadPoolExecutor() as pool:
                states = list(
                    pool.map(Server.state, [first, second], ["/decide"] * 2, [decision] * 2)
                )
        assert [(it["checked"], it["replaced"]) for it in states] == [(3, False)] * 2
        state = second.state("/decide", decision | {"text": "open late"})
        assert (state["checked"], state["replaced"]) == (3, True)
        assert len(state["estimate"]["rates"]) == 3
        assert "secret" not in json.dumps(state) + first.ask("/")[1].decode()
    with serving(program, run) as again:
        assert again.state() == state | {"replaced": False}
        again.process.send_signal(signal.SIGINT)
        assert again.process.wait() == 0
        assert "3 checked items" in again.process.stderr.read()
    assert asrmark.load(run).to_dict()["review"]["items"] == 3


def test_audio_that_has_moved_can_be_named_and_audio_that_has_changed_is_refused(cli, program, run):
    moved = (run.parent / "calls").rename(run.parent / "moved")
    assert "--corpus" in cli("review", run, status=2).stderr
    with serving(program, run, "--corpus", moved) as server:
        assert server.ask(f"/clips/{server.state()['item']['id']}")[0] == 200
    for path in moved.iterdir():
        write_wav(path, read_wav(str(path)) // 2)
    assert "has changed" in cli("review", run, "--corpus", moved, status=2).stderr


def test_an_item_of_a_long_recording_is_played_and_written_out_exactly(cli, program, tmp_path):
    # Each sample holds its own time, in hundredths of a second.
    write_wav(tmp_path / "long.wav", np.arange(100 * RATE) // 160)
    (tmp_path / "calls.csv").write_text("id,audio,start_s,end_s,text\nlong,long.wav,10,100,\n")
    words = [{"text": f"w{n}x", "start_s": n + 0.2, "end_s": n + 0.8} for n in range(90)]
    answer = {90 * RATE: {"text": " ".join(it["text"] for it in words), "words": words}}
    run = run_engines(tmp_path / "calls.csv", tmp_path / "run", {"a": answer, "b": answer})
    with serving(program, run) as server:
        item = server.state()["item"]
        clip = read_wav(io.BytesIO(server.ask(f"/clips/{item['id']}")[1]))
        draft = "".join(part["readings"][0] for part in item["parts"]).split()
        inside = [it for it in words if clip[0] <= 100 * (10 + it["start_s"]) < clip[-1]]
        assert draft == [it["text"] for it in inside]
        assert len(draft) < 45
        server.state("/decide", {"item": item["id"], "text": "as typed"})
    assert "drawn mostly" in cli("review", run, "--out", tmp_path / "checked").stderr
    [piece] = json.loads((tmp_path / "checked/corpus.json").read_text())["recordings"]
    assert (piece["text"], piece["tags"]["cut_from"]) == ("as typed", "long")
    assert np.array_equal(read_wav(str(tmp_path / "checked" / piece["audio"])), clip)


def test_python_hands_over_the_address_and_stops_on_what_that_raises(run):
    def refuse(url):
        raise LookupError(url)

    with pytest.raises(LookupError, match=r"http://127\.0\.0\.1:\d+/\?token=\w{32}"):
        asrmark.review(run, ready=refuse)
