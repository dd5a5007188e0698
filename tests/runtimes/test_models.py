"""Real models: through asrmark, each says what it says when its runtime is called directly."""

import json
import subprocess
from pathlib import Path

import pytest
from environments import FOLDER, python
from hosted_runs import measure, write_corpus

import asrmark

CLIPS = ["2033-164914-0005", "LJ001-0002", "LJ001-0004"]
LONG = [f"LJ001-000{number}" for number in range(1, 9)]

#: For each: the runtime, the target, and a program that defines `say(samples)` with no asrmark.
PIPELINE = (
    "from transformers import pipeline\nmodel = pipeline('automatic-speech-recognition', M)\n"
)
ONNX = "import onnx_asr\nmodel = onnx_asr.load_model({!r}, M)\n"
MODELS = {
    "wav2vec2": (
        "transformers",
        "facebook/wav2vec2-base-960h",
        PIPELINE + "say = lambda x: model(x)['text']",
    ),
    "whisper": (
        "transformers",
        "openai/whisper-tiny",
        PIPELINE + "say = lambda x: model(x, generate_kwargs={'language': 'en'})['text']",
    ),
    "faster-whisper": (
        "faster-whisper",
        FOLDER / "whisper-tiny-ct2",
        "from faster_whisper import WhisperModel\nmodel = WhisperModel(M)\n"
        "say = lambda x: ''.join(it.text for it in model.transcribe(x, language='en')[0])",
    ),
    "onnx-wav2vec2": (
        "onnx-asr",
        FOLDER / "wav2vec2-onnx",
        ONNX.format("t-one-ctc") + "say = model.recognize",
    ),
    "onnx-whisper": (
        "onnx-asr",
        FOLDER / "whisper-tiny-onnx",
        ONNX.format("whisper") + "say = lambda x: model.recognize(x, language='en')",
    ),
}
EACH_FILE = """
import json, numpy, wave
pcms = [wave.open(file).readframes(10**9) for file in sys.argv[2:]]
texts = [say(numpy.frombuffer(pcm, "<i2") / numpy.float32(32768)).strip() for pcm in pcms]
print("\\n" + json.dumps(texts))
"""


def directly(runtime, target, source, corpus):
    files = sorted(corpus.glob("*.wav"))
    program = f"import sys\nM = sys.argv[1]\n{source}{EACH_FILE}"
    printed = subprocess.check_output([python(runtime), "-c", program, target, *files])
    return dict(zip([it.stem for it in files], json.loads(printed.splitlines()[-1]), strict=True))


@pytest.fixture(scope="module")
def speech(shared_data, tmp_path_factory):
    """Each recording's samples and text, as asrmark itself decodes them."""
    source, heard = shared_data / "speech/en", []
    rows = map(json.loads, (source / "manifest.jsonl").read_text().splitlines())
    texts = {Path(row["audio_filepath"]).stem: row["text"] for row in rows}
    folder = tmp_path_factory.mktemp("speech")
    listed = [{"id": it, "audio": str(source / f"{it}.flac"), "text": texts[it]} for it in texts]
    (folder / "corpus.json").write_text(json.dumps({"format": 1, "recordings": listed}))
    asrmark.run(folder, {"ear": lambda x: heard.append(x) or ""}, out=folder / "out", warmup=0)
    pcms = [(samples * 32768).astype("<i2").tobytes() for samples in heard]
    return dict(zip(texts, zip(pcms, texts.values(), strict=True), strict=True))


@pytest.fixture
def run(program, tmp_path):
    def run(runtime, target, recordings, options="", **how):
        corpus = write_corpus(tmp_path / "corpus", recordings)
        engine = f"{runtime}:{target},python={python(runtime)}{options}"
        return measure(program, corpus, tmp_path / "out", engine, "--warmup=0", **how), corpus

    return run


@pytest.mark.parametrize("name", MODELS)
def test_the_text_is_the_runtimes_own(run, speech, name):
    runtime, target, source = MODELS[name]
    done, corpus = run(runtime, target, {clip: speech[clip] for clip in CLIPS})
    assert done.texts == directly(runtime, target, source, corpus)
    assert done.engine["input_check"] == "verified"
    assert done.engine["wer"]["rate"] < 0.4
    for answer in done.attempts:
        assert f"{runtime} " in answer["model"]["version"]
        assert answer["model"]["device"] in ("cpu", "cuda", "mps")
        if name not in ("whisper", "onnx-whisper"):
            assert " ".join(word["text"] for word in answer["words"]) == answer["text"]
            assert 0 < answer["words"][-1]["end_s"] < answer["sent"]["audio_s"] + 2


@pytest.mark.parametrize("name", MODELS)
def test_a_recording_of_fifty_seconds_loses_nothing(run, speech, name):
    pcms, texts = zip(*map(speech.get, LONG), strict=True)
    done, _ = run(*MODELS[name][:2], {"long": (b"".join(pcms), " ".join(texts))})
    assert done.attempts[0]["sent"]["audio_s"] > 50
    assert done.engine["wer"]["deletions"] <= 5
    assert done.texts["long"].lower().rstrip(".").endswith("surpassed")


def test_a_low_limit_on_tokens_cuts_no_text(run, speech):
    done, _ = run(*MODELS["whisper"][:2], {"r": speech["LJ001-0001"]}, ",max_new_tokens=20")
    assert done.engine["wer"]["deletions"] <= 2


@pytest.mark.parametrize(
    ("name", "option"),
    [("whisper", "return_timestamps=word"), ("faster-whisper", "word_timestamps=true")],
)
def test_whisper_gives_word_times_when_asked(run, speech, name, option):
    done, _ = run(*MODELS[name][:2], {"r": speech["LJ001-0002"]}, f",{option}")
    assert [word["text"] for word in done.attempts[0]["words"]] == done.texts["r"].split()


def test_a_models_own_code_runs_only_when_asked(run, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_MODULES_CACHE", str(tmp_path / "modules"))
    folder, mark = tmp_path / "model", tmp_path / "ran"
    folder.mkdir()
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "own.py").write_text(f"open({str(mark)!r}, 'w')")
    recordings = {"r": (bytes(3200), "a")}
    done, _ = run("transformers", folder, recordings, ",trust_remote_code=False", status=2)
    assert "add trust_remote_code=true" in done.stderr
    assert not mark.exists()
    run("transformers", folder, recordings, ",trust_remote_code=true", status=2)
    assert mark.exists()


@pytest.mark.parametrize("family", ["ctc", "rnnt"])
def test_nemo_gives_its_own_text_for_an_untrained_model(run, speech, family):
    target = FOLDER / f"untrained-{family}.nemo"
    source = (
        "from nemo.collections.asr.models import ASRModel\nmodel = ASRModel.restore_from(M)\n"
        "say = lambda x: model.transcribe([x])[0].text"
    )
    done, corpus = run("nemo", target, {"r": speech["LJ001-0002"]})
    assert done.texts["r"].split() == directly("nemo", target, source, corpus)["r"].split() != []
    words = done.attempts[0]["words"]
    assert [word["text"] for word in words] == done.texts["r"].split()
    assert 0 < words[-1]["end_s"] < 2.1
