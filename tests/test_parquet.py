"""Parquet files that the real `datasets` and `pyarrow` wrote."""

import gzip
import json
import random
import subprocess

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from clips import essentials, expected, imported, rows, samples, sha256, wav


@pytest.fixture
def read(cli, tmp_path_factory):
    def run(source, *flags):
        out = tmp_path_factory.mktemp("out") / "corpus"
        run.stderr = cli("corpus", "import", source, "--out", out, *flags).stderr
        return imported(out)

    return run


def write(path, rows, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows), path, **options)
    return path


def test_a_file_of_datasets_gives_the_hashes_of_its_wavs(read, tmp_path):
    dataset = datasets.Dataset.from_list(rows(range(25))).cast_column("audio", datasets.Audio())
    dataset.to_parquet(tmp_path / "set.parquet", batch_size=10)
    recordings = read(tmp_path / "set.parquet")
    assert essentials(recordings) == expected(range(25))
    assert recordings[4]["tags"] == {"speaker": "1"}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"compression": "zstd", "row_group_size": 7},
        {"compression": "gzip", "data_page_version": "2.0", "use_dictionary": False},
        {"compression": "none", "data_page_size": 1, "write_batch_size": 3},
        {"dictionary_pagesize_limit": 9000, "write_batch_size": 2, "data_page_size": 9000},
        {"write_page_index": True, "write_batch_size": 2, "data_page_size": 1},
        {"write_statistics": False, "store_schema": False, "version": "1.0"},
    ],
)
def test_every_way_that_pyarrow_writes_pages_gives_the_same(read, tmp_path, options):
    path = write(tmp_path / "set.parquet", rows(range(20)), **options)
    assert essentials(read(path)) == expected(range(20))


def test_a_packed_file_and_a_plain_binary_column_are_read(read, tmp_path):
    plain = [{"Sound": wav(samples(n)), "Said": f"words {n}", "Key": f"clip{n}"} for n in range(3)]
    packed = tmp_path / "set.parquet.gz"
    packed.write_bytes(gzip.compress(write(tmp_path / "set.parquet", plain).read_bytes()))
    recordings = read(packed, "--text-column", "said", "--id-column", "key")
    assert essentials(recordings) == expected(range(3))


def test_rows_that_only_name_their_files_are_read(read, tmp_path):
    for number in range(2):
        (tmp_path / f"clip{number}.wav").write_bytes(wav(samples(number)))
    named = [{**row, "audio": {**row["audio"], "bytes": None}} for row in rows(range(2))]
    for table in [named, [named[0], *rows([1])]]:
        assert essentials(read(write(tmp_path / "set.parquet", table))) == expected(range(2))


def test_a_folder_gives_its_test_split_unless_another_is_named(read, tmp_path):
    for name, numbers in {
        "test-00000-of-00002": [0, 1],
        "test-00001-of-00002": [2],
        "train-00000-of-00002": [3, 4],
    }.items():
        write(tmp_path / f"data/{name}.parquet", rows(numbers))
    assert essentials(read(tmp_path)) == expected(range(3))
    assert "only test is read" in read.stderr
    assert essentials(read(tmp_path, "--split", "train")) == expected([3, 4])
    assert "only 1 of the 2 shards" in read.stderr
    splits = [each["tags"]["split"] for each in read(tmp_path, "--split", "all")]
    assert splits == ["test"] * 3 + ["train"] * 2


def test_a_sample_is_the_same_from_shards_and_from_a_manifest(read, tmp_path):
    for shard in range(4):
        numbers = range(shard * 10, shard * 10 + 10)
        write(tmp_path / f"shards/{shard}.parquet", rows(numbers), row_group_size=3)
    with (tmp_path / "manifest.jsonl").open("w") as manifest:
        for number in range(40):
            (tmp_path / f"clip{number}.wav").write_bytes(wav(samples(number)))
            row = {"audio_filepath": f"clip{number}.wav", "text": f"words {number}"}
            print(json.dumps(row), file=manifest)

    drawn = essentials(read(tmp_path / "shards", "--sample", 6, "--seed", 3))
    assert "6 of the 40" in read.stderr
    assert len(drawn) == 6 and set(drawn) < set(expected(range(40)))
    assert drawn == essentials(read(tmp_path / "manifest.jsonl", "--sample", 6, "--seed", 3))
    assert drawn != essentials(read(tmp_path / "shards", "--sample", 6))
    assert len(read(tmp_path / "shards", "--sample", 99)) == 40


def test_the_hubs_copies_of_fleurs_and_gigaspeech_are_read(read, tmp_path):
    fleurs = {"id": 7, "num_samples": 1, "path": "/gone/1.wav", "raw_transcription": "Words."}
    table = [{**fleurs, **row, "language": "Persian"} for row in rows(range(2))]
    recordings = read(write(tmp_path / "fleurs.parquet", table))
    assert essentials(recordings) == expected(range(2))
    assert recordings[0]["language"] == "fa"

    table = [{**row, "begin_time": 61.5, "end_time": 61.6} for row in rows(range(2))]
    assert essentials(read(write(tmp_path / "giga.parquet", table))) == expected(range(2))


def test_a_channel_is_taken_from_embedded_audio(read, tmp_path):
    stereo = samples(0, 3200).reshape(-1, 2)
    path = write(tmp_path / "set.parquet", [{"audio": wav(stereo), "text": "words"}])
    assert read(path, "--channel", 1)[0]["pcm_sha256"] == sha256(stereo[:, 1])


def test_a_table_of_texts_is_scored(cli, tmp_path):
    table = [{**row, "prediction": "words 1"} for row in rows(range(2))]
    path = write(tmp_path / "results", table)
    summary = json.loads(cli("score", "--ref", path, "--format", "parquet", "--json").stdout)
    assert summary["engines"][0]["wer"]["rate"] == 1 / 4


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda whole: whole[:-100], "cut short"),
        (lambda whole: b"", "not a Parquet file"),
        (lambda whole: b"id,text\n1,hello\n", "not a Parquet file"),
        (lambda whole: b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (lambda whole: whole[:2000] + whole[-3000:], "damaged"),
    ],
)
def test_a_cut_or_foreign_file_is_refused_for_what_it_is(cli, tmp_path, change, words):
    path = write(tmp_path / "set.parquet", rows(range(5)))
    path.write_bytes(change(path.read_bytes()))
    assert words in cli("corpus", "verify", path, status=2).stderr


@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        ([{"text": "a", "score": 1}], {}, "--audio-column"),
        ([{"image": {"bytes": b"\x89PNG", "path": "a.png"}, "text": "a"}], {}, "no audio column"),
        ([{"audio": {"array": [0.1], "sampling_rate": 16000}, "text": "a"}], {}, "as numbers"),
        (rows([0]), {"compression": "brotli"}, "snappy"),
        ([*rows([0]), {"audio": None, "text": "a"}], {}, "row 2 holds no audio"),
    ],
)
def test_a_file_without_usable_audio_is_refused(cli, tmp_path, table, options, words):
    path = write(tmp_path / "set.parquet", table, **options)
    assert words in cli("corpus", "import", path, "--out", tmp_path / "out", status=2).stderr


def test_damage_anywhere_gives_a_message_and_no_crash(program, tmp_path):
    path = write(tmp_path / "set.parquet", rows(range(2), length=40), write_page_index=True)
    whole, chance = path.read_bytes(), random.Random(0)
    for _ in range(60):
        damaged = bytearray(whole)
        for _ in range(3):
            damaged[chance.randrange(4, len(whole) - 4)] = chance.randrange(256)
        path.write_bytes(damaged)
        ended = subprocess.run([program, "corpus", "verify", path], capture_output=True, timeout=60)
        assert ended.returncode in (0, 1, 2) and b"panicked" not in ended.stderr, ended.stderr
