"""`hf:` on a loopback hub, from which the real `huggingface_hub` downloads too."""

import io
import json
import tarfile
from pathlib import Path

import huggingface_hub
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from clips import essentials, expected, imported, journaled, rows, samples, wav
from loopback_hub import REPO, Hub

CARD = b"""---
license: cc0-1.0
configs:
- config_name: en
  data_files:
  - split: test.clean
    path: en/clean-*
  - split: train
    path: en/train-*
- config_name: fa_ir
  data_files:
  - split: test
    path:
    - fa/*.parquet
---
# Speech
"""
ENGINE = ["--engine", "e=command:echo {audio}", "--warmup", "0"]


def shard(table, **options):
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(table), file, **options)
    return file.getvalue()


def files(first=0):
    return {
        "README.md": CARD,
        "en/clean-0.parquet": shard(rows([first, 1])),
        "en/clean-1.parquet": shard(rows([2])),
        "en/train-0.parquet": shard(rows([3])),
        "fa/0000.parquet": shard(rows([4])),
    }


@pytest.fixture
def hub(monkeypatch, tmp_path):
    hub = Hub()
    for name in ["HF_TOKEN", "HF_HUB_OFFLINE", "HF_HUB_CACHE", "HF_TOKEN_PATH"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    yield hub
    hub.close()


@pytest.fixture
def read(cli, tmp_path_factory):
    def run(address, *flags):
        out = tmp_path_factory.mktemp("out") / "corpus"
        cli("corpus", "import", f"hf:{REPO}{address}", "--out", out, *flags)
        return essentials(imported(out))

    return run


def test_a_config_and_split_fetch_only_their_own_files(hub, read):
    hub.commit(files())
    assert read("/en:test.clean") == expected(range(3))
    assert set(hub.sent) == {"README.md", "en/clean-0.parquet", "en/clean-1.parquet"}
    assert read("/en") == expected(range(3))
    assert read("/en:train") == expected([3])
    assert read("/fa_ir") == expected([4])


def test_the_hubs_converted_files_keep_their_configs_and_splits_apart(hub, cli, read, tmp_path):
    names = ["en/test.clean", "en/test.other", "en/other", "fa/partial-test"]
    converted = {f"{name}/0000.parquet": shard(rows([at])) for at, name in enumerate(names)}
    hub.commit(converted, ref="refs/convert/parquet")
    revision = "@refs/convert/parquet"
    assert read(f"/en:test.other{revision}") == expected([1])
    assert read(f"/en:other{revision}") == expected([2])
    assert "en, fa" in cli("corpus", "verify", f"hf:{REPO}:test{revision}", status=2).stderr
    partial = cli("corpus", "import", f"hf:{REPO}/fa{revision}", "--out", tmp_path / "out")
    assert "only the start" in partial.stderr


def test_the_cache_is_shared_with_huggingface_hub(hub, read, tmp_path):
    hub.commit(files())
    cache = {"repo_type": "dataset", "cache_dir": tmp_path / "home/hub", "endpoint": hub.url}
    read("/fa_ir")
    ours = huggingface_hub.hf_hub_download(REPO, "fa/0000.parquet", local_files_only=True, **cache)
    assert Path(ours).read_bytes() == files()["fa/0000.parquet"]

    theirs = huggingface_hub.snapshot_download(REPO, token=False, **cache)
    assert (Path(theirs) / "en/train-0.parquet").read_bytes() == files()["en/train-0.parquet"]
    hub.sent.clear()
    assert read("/en:train") == expected([3])
    assert hub.sent == {}


def test_each_data_set_of_a_suite_stays_on_its_commit(hub, cli, tmp_path):
    first = hub.commit(files())
    corpora = [f"--corpus=hf:{REPO}/{config}" for config in ["en", "fa_ir"]]
    run = ["run", *corpora, "--out", tmp_path / "run", *ENGINE]
    cli(*run, "--limit", 1)
    hub.commit(files(first=9))
    assert "4 of 4" in cli(*run).stderr
    for start in journaled(tmp_path / "run", "start"):
        addresses = [it["source"]["hub_address"] for it in start["suite"]]
        assert addresses == [f"hf:{REPO}/en@{first}", f"hf:{REPO}/fa_ir@{first}"]


def test_a_run_stays_on_its_commit_and_its_report_needs_no_hub(hub, cli, read, tmp_path):
    first = hub.commit(files(), ref="refs/pr/1")
    hub.refs["main"] = first
    (tmp_path / "BENCH.toml").write_text(f"corpus = 'hf:{REPO}/en'\n")
    run = ["run", tmp_path / "BENCH.toml", "--out", tmp_path / "run", *ENGINE]
    cli(*run, "--limit", 1)
    hub.commit(files(first=9))
    cli(*run)
    assert essentials(journaled(tmp_path / "run")) == expected(range(3))
    starts = journaled(tmp_path / "run", "start")
    assert [it["corpus"]["hub_address"] for it in starts] == [f"hf:{REPO}/en@{first}"] * 2
    assert first in (tmp_path / "run/report.md").read_text("utf-8")
    assert read("/en") == expected([9, 1, 2])
    assert read(f"/en@{first}") == read("/en@refs/pr/1") == expected(range(3))

    hub.close()
    page = tmp_path / "page.html"
    cli("report", tmp_path / "run", "--html", page, "--embed-audio")
    assert page.read_text("utf-8").count("T2dnUw") >= 3, "each clip starts with OggS"
    assert read("/en") == expected([9, 1, 2])


@pytest.mark.parametrize("serves_ranges", [True, False])
def test_a_sample_fetches_only_the_row_groups_that_it_falls_in(hub, read, serves_ranges):
    def numbers(at):
        return range(at * 50, at * 50 + 50)

    shards = {
        f"data/test-0000{at}-of-00004.parquet": shard(rows(numbers(at), 16000), row_group_size=2)
        for at in range(4)
    }
    hub.commit(shards)
    hub.serves_ranges = serves_ranges
    drawn = read("", "--sample", 3)
    assert len(drawn) == 3 and set(drawn) < set(expected(range(200), 16000))
    if serves_ranges:
        assert sum(hub.sent.values()) < sum(map(len, shards.values())) / 10
    hub.sent.clear()
    assert read("", "--sample", 3) == drawn
    assert hub.sent == {}


def test_an_audiofolder_fetches_only_the_files_of_its_sample(hub, read):
    table = "file_name,text\n" + "".join(f"clip{n}.wav,words {n}\n" for n in range(5))
    audio = {f"test/clip{n}.wav": wav(samples(n)) for n in range(5)}
    hub.commit({"test/metadata.csv": table.encode(), "train/metadata.csv": b"", **audio})
    drawn = read(":test", "--sample", 2)
    assert set(hub.sent) == {"test/metadata.csv", *(f"test/{id}.wav" for id, _, _ in drawn)}
    assert read(":test") == expected(range(5))


def test_fleurs_is_read_from_its_table_and_archive(hub, cli, tmp_path):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        for number in [1, 0, 2]:
            entry, data = tarfile.TarInfo(f"test/clip{number}.wav"), wav(samples(number))
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    table = "".join(f'7\tclip{n}.wav\t"Words.\twords {n}\tw |\t1600\tMALE\n' for n in range(3))
    data = {"test.tsv": table.encode(), "audio/test.tar.gz": archive.getvalue(), "dev.tsv": b""}
    hub.commit({f"data/fa_ir/{name}": content for name, content in data.items()})
    written = cli("corpus", "import", f"hf:{REPO}/fa_ir:test", "--out", tmp_path / "out", "--json")
    assert essentials(imported(tmp_path / "out")) == expected(range(3))
    assert json.loads(written.stdout)["language"] == "fa"


def test_a_gated_set_needs_a_token_that_only_the_hub_is_sent(hub, cli, read, monkeypatch):
    hub.commit(files())
    hub.token = "hf_secret"
    refusal = cli("corpus", "verify", f"hf:{REPO}/en", status=2).stderr
    assert "gated" in refusal and "HF_TOKEN" in refusal
    monkeypatch.setenv("HF_TOKEN", hub.token)
    assert read("/en") == expected(range(3))
    assert not hub.storage_saw_token


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("acme/absent", "check the name"),
        ("acme", "hf:OWNER/NAME"),
        (f"{REPO}@v9", "revision"),
        (REPO, "en, fa_ir"),
        (f"{REPO}/ru", "en, fa_ir"),
        (f"{REPO}/en:dev", "test.clean, train"),
    ],
)
def test_what_is_not_there_is_refused_with_what_is(hub, cli, address, words):
    hub.commit(files())
    assert words in cli("corpus", "verify", f"hf:{address}", status=2).stderr


def test_a_missing_column_is_refused_before_the_download(hub, cli):
    data = shard(rows(range(100), 16000))
    hub.commit({"test.parquet": data})
    refusal = cli("corpus", "verify", f"hf:{REPO}", "--text-column", "said", status=2).stderr
    assert "said" in refusal
    assert sum(hub.sent.values()) < len(data) / 10


def test_a_row_cannot_name_a_file_outside_its_data_set(hub, cli, tmp_path):
    (tmp_path / "private.wav").write_bytes(wav(samples(0)))
    hub.commit({"metadata.csv": f"file_name,text\n{tmp_path}/private.wav,a\n".encode()})
    assert "does not hold it" in cli("corpus", "verify", f"hf:{REPO}", status=2).stderr
