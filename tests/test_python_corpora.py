"""Corpora that are in memory."""

import gc
import tempfile

import datasets
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from clips import essentials, expected, journaled, rows, samples, sha256, wav

import asrmark

ENGINES = {"e": lambda samples: "words"}
NUMBERS = range(4)


def dataset(numbers=NUMBERS):
    return datasets.Dataset.from_list(rows(numbers)).cast_column("audio", datasets.Audio())


def with_audio(cell, **more):
    return [
        {"id": f"clip{n}", "audio": cell(samples(n)), "text": f"words {n}", **more} for n in NUMBERS
    ]


@pytest.mark.parametrize(
    "make",
    [
        dataset,
        lambda: dataset().with_format("numpy"),
        lambda: dataset().to_iterable_dataset(),
        lambda: datasets.DatasetDict(train=dataset([9]), test=dataset()),
        lambda: dataset().to_pandas(),
        lambda: pa.Table.from_pylist(rows(NUMBERS)),
        lambda: pd.DataFrame(with_audio(np.array, sampling_rate=16000)).set_index("id"),
        lambda: pd.DataFrame(with_audio(wav)).to_dict("list"),
        lambda: with_audio(lambda pcm: (pcm / 32768, 16000)),
        lambda: with_audio(lambda pcm: (np.stack([pcm, pcm]), 16000)),
        lambda: with_audio(lambda pcm: (pcm.astype("i4") << 16, 16000)),
        lambda: iter(with_audio(lambda pcm: {"array": pcm.tolist(), "sampling_rate": 16000})),
    ],
)
def test_each_kind_of_object_gives_the_hashes_of_its_wavs(make, tmp_path):
    report = asrmark.run(make(), ENGINES, out=tmp_path)
    assert essentials(journaled(tmp_path)) == expected(NUMBERS)
    assert report.engines[0].wer.rate == 0.5


def test_a_frame_of_paths_takes_the_flags_of_import(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number in range(2):
        (tmp_path / f"clip{number}.wav").write_bytes(wav(samples(number)))
    frame = pd.DataFrame(
        {
            "Rec": ["clip0.wav", "clip1.wav"],
            "Said": ["words 0", None],
            "Line": [1, 2],
            "Name": "Ann",
        }
    )
    with pytest.warns(asrmark.AsrmarkWarning, match="not transcribed"):
        asrmark.run(frame, ENGINES, out="run", audio_column="Rec", text_column="Said", tag="Line")
    first, second = journaled(tmp_path / "run")
    assert (essentials([first]), first["tags"], second["text"]) == (
        expected([0]),
        {"Line": 1},
        None,
    )


def test_pairs_are_numbered_and_resampled_as_files_are(tmp_path):
    (tmp_path / "0.wav").write_bytes(wav(samples(0), 8000))
    asrmark.run([(tmp_path / "0.wav", "words")], ENGINES, out=tmp_path / "file")
    asrmark.run([((samples(0), 8000), "words")], ENGINES, out=tmp_path / "array")
    assert journaled(tmp_path / "file") == journaled(tmp_path / "array")
    assert journaled(tmp_path / "file")[0]["pcm_sha256"] != sha256(samples(0))


def test_bare_paths_are_not_transcribed(tmp_path):
    (tmp_path / "call.wav").write_bytes(wav(samples(0)))
    with pytest.warns(asrmark.AsrmarkWarning, match="not transcribed"):
        asrmark.run(tmp_path.glob("*.wav"), ENGINES, out=tmp_path / "run")
    assert essentials(journaled(tmp_path / "run")) == [("call", None, sha256(samples(0)))]


def test_a_sample_is_the_one_that_the_parquet_file_gives(tmp_path):
    whole = dataset(range(30))
    whole.to_parquet(tmp_path / "set.parquet")
    drawn = []
    for at, corpus in enumerate([tmp_path / "set.parquet", whole, whole.to_iterable_dataset()]):
        asrmark.run(corpus, ENGINES, out=tmp_path / str(at), sample=5, seed=2)
        drawn.append(essentials(journaled(tmp_path / str(at))))
    assert len(drawn[0]) == 5 and drawn[0] == drawn[1] == drawn[2]


def test_the_audio_is_kept_as_long_as_the_report_and_no_longer(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    report = asrmark.run(rows(NUMBERS), ENGINES, out=tmp_path / "run")
    report.save(html=tmp_path / "page.html", embed_audio=True)
    assert (tmp_path / "page.html").read_text("utf-8").count("T2dnUw") >= len(NUMBERS)
    del report
    gc.collect()
    assert list((tmp_path / "temporary").iterdir()) == []


@pytest.mark.parametrize(
    ("corpus", "words"),
    [
        ([(samples(0), "words")], "row 0: its samples have no rate"),
        ([((samples(0).astype("f4"), 16000), "words")], "from -1 to 1"),
        ([((np.array([0.1, np.nan]), 16000), "words")], "reach nan"),
        ([*rows([0]), {"audio": None, "text": "a"}], "row 1: it holds no audio"),
        ([{"id": 1, **row} for row in rows([0, 1])], "corpus, row 1: the id .* from row 0"),
        ({"audio": [b""], "text": ["a", "b"]}, "of one length"),
        ([], "no rows"),
    ],
)
def test_a_bad_corpus_is_refused_by_its_row(corpus, words, tmp_path):
    with pytest.raises(asrmark.InputError, match=words):
        asrmark.run(corpus, ENGINES, out=tmp_path)
