"""How the time and memory of each job grow with its input, as a command and from Python.

Each job runs once at three sizes: small, large, and ten times large. Times are from start to exit,
so Python's include the interpreter's start. Needs pyarrow, NumPy and the built program.
"""

from __future__ import annotations

import argparse
import csv
import pickle
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

import harness
import inputs
import loopback
from inputs import Record, Row, write

LIMIT_S = 60
TIMED_OUT = 124
FROM_PYTHON = """import asrmark, operator, pickle, sys
name, arguments, settings = pickle.load(open(sys.argv[1], "rb"))
repr(operator.attrgetter(name)(asrmark)(*arguments, **settings))"""

resources = ExitStack()


@dataclass(frozen=True)
class Job:
    """Its name and arguments as a command and in Python, and the settings that both take."""

    command: list[Any] | None
    function: list[Any]
    settings: Record = field(default_factory=dict)
    # Undoes what an earlier run of the job left behind.
    reset: Callable[[], object] = lambda: None


@cache
def scratch() -> Path:
    return Path(resources.enter_context(tempfile.TemporaryDirectory()))


def new_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=scratch()))


def output(name: str = "") -> Path:
    """A path in the folder that is emptied before each measurement."""
    return scratch() / "output" / name


def score(files: list[Path], **settings: Any) -> Job:
    systems = {f"e{number}": file for number, file in enumerate(files[1:])}
    flags = [f"--hyp={name}={file}" for name, file in systems.items()]
    return Job(["score", f"--ref={files[0]}", *flags], ["score", files[0], systems], settings)


def write_sides(extension: str, sides: Iterable[Iterable[str]]) -> list[Path]:
    return [write(new_folder() / f"call.{extension}", lines) for lines in sides]


def write_rows(rows: list[Row]) -> list[Path]:
    sides = zip(*rows, strict=True)
    return write_sides("txt", ([f"u{n} {text}" for n, text in enumerate(it)] for it in sides))


@cache
def utterance_files(count: int, sides: int = inputs.SIDES) -> list[Path]:
    return write_rows(inputs.utterances(count, sides=sides))


def utterances(count: int, **settings: Any) -> Job:
    return score(utterance_files(count), format="kaldi", **settings)


def in_memory(count: int) -> Job:
    said, *heard = map(list, zip(*inputs.utterances(count), strict=True))
    return Job(None, ["score", said, {f"e{n}": texts for n, texts in enumerate(heard)}])


def engines(count: int) -> Job:
    return score(utterance_files(1000, 1 + count), format="kaldi")


def excluded(count: int) -> Path:
    return write(new_folder() / "ids.txt", (f"u{number}" for number in range(0, count, 2)))


def long_text(minutes: int, language: str, **settings: Any) -> Job:
    row = tuple(map(inputs.text_of, inputs.call(minutes, language)))
    return score(write_rows([row]), format="kaldi", **settings)


def term_file(count: int) -> Path:
    """Words of the references, and then phrases."""
    texts = [row[0].split() for row in inputs.utterances(3000)]
    terms = (" ".join(it[at : at + n]) for n in (1, 2, 3) for it in texts for at in range(len(it)))
    plain = dict.fromkeys(term for term in terms if term.replace(" ", "").isalpha())
    return write(new_folder() / "terms.txt", list(plain)[:count])


def tagged(recordings: int, tags: int, values: int) -> Job:
    names, rows = [f"tag{number}" for number in range(tags)], inputs.utterances(recordings)
    table = [
        {"id": f"u{n}", "text": row[0]}
        | {tag: f"v{n // k % values}" for k, tag in enumerate(names, 1)}
        for n, row in enumerate(rows)
    ]
    files = [inputs.write_table(new_folder() / "ref.csv", table), *utterance_files(recordings)[1:]]
    return score(files, hyp_format="kaldi", tag=names, group_by=names)


def parquet(count: int) -> Job:
    import pyarrow.parquet

    ids, files = [f"u{number}" for number in range(count)], []
    for texts in zip(*inputs.utterances(count), strict=True):
        files.append(new_folder() / "texts.parquet")
        pyarrow.parquet.write_table(pyarrow.table({"id": ids, "text": texts}), files[-1])
    return score(files)


def saved_answers(count: int) -> Job:
    folders = [new_folder() for _ in range(inputs.SIDES)]
    for number, row in enumerate(inputs.utterances(count)):
        for folder, text in zip(folders, row, strict=True):
            turn = {"text": text, "start_s": 0, "end_s": 10}
            write(folder / f"u{number}.json", inputs.whisper_json([turn]))
    return score(folders)


Writer = Callable[[list[Record]], Iterable[str]]


def timed(minutes: int, extension: str, lines: Writer, language: str = "en") -> Job:
    return score(write_sides(extension, map(lines, inputs.call(minutes, language))))


def sessions(count: int) -> Job:
    return timed(count, "seglst.json", partial(inputs.seglst, sessions=count))


def speakers(count: int) -> Job:
    return score(write_sides("seglst.json", map(inputs.seglst, inputs.call(240, speakers=count))))


@cache
def engine() -> str:
    return f"e=openai:http://{resources.enter_context(loopback.engine())}"


@cache
def manifest(count: int, channels: int = 1, rate: int = 16000, seconds: float = 1) -> Path:
    """Recordings that share one file. Those of two channels are not transcribed."""
    audio = inputs.write_speech(new_folder() / "speech.wav", seconds, channels, rate)
    rows = [
        {"id": f"u{number}", "audio": audio.name, "text": row[0] if channels == 1 else ""}
        for number, row in enumerate(inputs.utterances(count))
    ]
    return inputs.write_table(audio.with_name("corpus.csv"), rows)


def run(*corpora: Path, **settings: Any) -> Job:
    command = ["run", *(f"--corpus={path}" for path in corpora), f"--engine={engine()}"]
    return Job(command, ["run", list(corpora), [engine()]], {"out": output("run")} | settings)


def resume(count: int) -> Job:
    job = run(manifest(count), out=new_folder())
    harness.run(*command_line(job))
    return job


def suite(count: int) -> Job:
    """Corpora of the same audio would be refused as copies."""
    return run(*(manifest(50, seconds=1 + number / 1000) for number in range(count)))


def arrays(count: int) -> Job:
    import numpy

    samples = numpy.random.default_rng(0).uniform(-0.1, 0.1, 16000).astype("float32")
    corpus = [((samples, 16000), row[0]) for row in inputs.utterances(count)]
    return Job(None, ["run", corpus, [engine()]], {"out": output("run")})


def cut(minutes: int) -> Job:
    folder = inputs.write_speech(new_folder() / "call.wav", 60 * minutes).parent
    settings = {"cut": 15, "out": output("corpus")}
    return Job(["corpus", "import", folder], ["corpus.import_", folder], settings)


@cache
def finished_run(count: int, transcribed: bool, sides: int = inputs.SIDES) -> Path:
    said, *heard = zip(*inputs.utterances(count, sides=sides), strict=True)
    answers = [[{"text": text} for text in texts] for texts in heard]
    return inputs.write_run(new_folder(), 5, said if transcribed else [None] * count, answers)


@cache
def long_run(minutes: int) -> Path:
    """One untranscribed call, with the times of its words."""
    answers = [
        [{"text": inputs.text_of(side), "words": [w for it in side for w in inputs.words_of(it)]}]
        for side in inputs.call(minutes, "ru")[1:]
    ]
    return inputs.write_run(new_folder(), 60 * minutes, [None], answers)


def report(folder: Path, **settings: Any) -> Job:
    return Job(["report", folder], ["load", folder], settings)


def compare(folder: Path) -> Job:
    return Job(["compare", folder, folder], ["compare", folder, folder])


def unreviewed(folder: Path) -> Path:
    """Another folder with the same journal."""
    copy = new_folder()
    (copy / "raw.jsonl").hardlink_to(folder / "raw.jsonl")
    return copy


def export(folder: Path, count: int = 100, **settings: Any) -> Job:
    copy = unreviewed(folder)
    settings |= {"export": output("items.csv"), "count": count}
    reset = partial((copy / "review.jsonl").unlink, missing_ok=True)
    return Job(["review", copy], ["review", copy], settings, reset)


def import_(folder: Path, count: int = 100) -> Job:
    """Takes back an export in which each draft was accepted."""
    copy, sheet = unreviewed(folder), new_folder() / "items.csv"
    harness.run(harness.ASRMARK, "review", copy, f"--export={sheet}", f"--count={count}")
    rows = csv.DictReader(sheet.read_text("utf-8-sig").splitlines())
    inputs.write_table(sheet, [row | {"text": row["draft"] or "[silence]"} for row in rows])
    log = copy / "review.jsonl"
    reset = partial(log.write_bytes, log.read_bytes())
    return Job(["review", copy], ["review", copy], {"import_": sheet}, reset)


@cache
def reviewed(folder: Path, count: int = 100) -> Path:
    job = import_(folder, count)
    harness.run(*command_line(job))
    assert job.command
    return Path(job.command[1])


def jobs() -> Iterator[tuple[str, str, int, Callable[[int], Job]]]:
    """Each job's name, the thing that grows, how many of those are large, and how to make it."""
    files: Record = {"html": output("a.html"), "markdown": output("a.md"), "csv": output("a.csv")}
    each = "utterances"
    yield "score", each, 5_000, utterances
    yield "score, lists in memory", each, 5_000, in_memory
    yield "score --exclude", each, 5_000, lambda n: utterances(n, exclude=excluded(n))
    yield "score, page, Markdown and CSV", each, 3_000, partial(utterances, **files)
    yield "score --anonymise", each, 3_000, partial(utterances, html=files["html"], anonymise=True)
    for metric in ("numbers", "punctuation", "case"):
        yield f"score --metrics {metric}", each, 3_000, partial(utterances, metrics=metric)
    yield "score", "engines", 10, engines
    yield "score --tag", "tags", 20, lambda n: tagged(5_000, tags=n, values=10)
    yield "score --group-by", "values", 300, lambda n: tagged(10 * n, tags=1, values=n)
    yield "score --terms", "terms", 1_000, lambda n: utterances(3_000, terms=term_file(n))
    each = "minutes"
    for language in inputs.MIXED:
        yield f"score, one text, {language}", each, 60, partial(long_text, language=language)
    yield "score --terms, one text", each, 60, lambda n: long_text(n, "ru", terms=term_file(5_000))
    yield "score, Whisper's JSON, times", each, 60, lambda n: timed(n, "json", inputs.whisper_json)
    yield "score, TextGrid", each, 60, lambda n: timed(n, "TextGrid", inputs.textgrid, "ru")
    yield "score, subtitles", each, 60, lambda n: timed(n, "vtt", inputs.vtt, "fa")
    yield "score, SegLST", each, 60, lambda n: timed(n, "seglst.json", inputs.seglst)
    yield "score, RTTM", each, 600, lambda n: timed(n, "rttm", inputs.rttm)
    yield "score, SegLST", "calls", 100, sessions
    yield "score, SegLST", "speakers", 20, speakers
    yield "score, Whisper's JSON", "files", 300, saved_answers
    yield "score, Parquet", "utterances", 3_000, parquet

    each = "recordings"
    yield "run --dry-run", each, 3_000, lambda n: run(manifest(n), dry_run=True)
    yield "run --sample 100", each, 10_000, lambda n: run(manifest(n), sample=100)
    yield (
        "run --sample-rate 8000",
        each,
        300,
        lambda n: run(manifest(n, rate=8000), sample_rate=8000),
    )
    yield "run --channel split", each, 150, lambda n: run(manifest(n, channels=2), channel="split")
    yield "run, resumed", each, 300, resume
    yield "run, arrays in memory", each, 300, arrays
    yield "run", "corpora", 3, suite
    yield (
        "run --channel split",
        "minutes",
        6,
        lambda n: run(manifest(1, 2, 8000, 60 * n), channel="split"),
    )
    yield "corpus import --cut", "minutes", 12, cut

    done, blank = partial(finished_run, transcribed=True), partial(finished_run, transcribed=False)
    page = {"html": files["html"], "embed_audio": True}
    yield "report", each, 1_500, lambda n: report(done(n))
    yield "report --exclude", each, 1_500, lambda n: report(done(n), exclude=excluded(n))
    yield "report --embed-audio", each, 1_500, lambda n: report(done(n), **page)
    yield "compare", each, 1_500, lambda n: compare(done(n))
    yield "review --suspects --export", each, 1_500, lambda n: export(done(n), suspects=True)
    yield "report, untranscribed", each, 1_500, lambda n: report(blank(n))
    yield "review --export", each, 1_500, lambda n: export(blank(n))
    yield "review --import", each, 1_500, lambda n: import_(blank(n))
    yield "report, reviewed", each, 1_500, lambda n: report(reviewed(blank(n)))
    yield "compare, reviewed", each, 1_500, lambda n: compare(reviewed(blank(n)))
    yield "review --export", "items", 100, lambda n: export(blank(2_000), n)
    yield "review --import", "items", 100, lambda n: import_(blank(2_000), n)
    yield "report, reviewed", "items", 100, lambda n: report(reviewed(blank(2_000), n))
    yield "report, reviewed", "engines", 3, lambda n: report(reviewed(blank(1_000, sides=1 + n)))
    yield "review --export, one call", "minutes", 18, lambda n: export(long_run(n))
    yield "report, one reviewed call", "minutes", 18, lambda n: report(reviewed(long_run(n)))


def command_line(job: Job) -> list[Any]:
    assert job.command
    line = [harness.ASRMARK, *job.command]
    for name, value in job.settings.items():
        flag = "--" + name.strip("_").replace("_", "-")
        values = value if isinstance(value, list) else [value]
        line += [flag if each is True else f"{flag}={each}" for each in values]
    return line


def python_line(job: Job) -> list[Any]:
    file = new_folder() / "job.pickle"
    file.write_bytes(pickle.dumps((job.function[0], job.function[1:], job.settings)))
    return [sys.executable, "-c", FROM_PYTHON, file]


def measure(job: Job, line: list[Any]) -> harness.Finished:
    shutil.rmtree(output(), ignore_errors=True)
    output().mkdir()
    job.reset()
    return harness.run("timeout", str(LIMIT_S), *line, ok=(0, TIMED_OUT))


def cell(cost: harness.Finished) -> str:
    if cost.wall_s >= LIMIT_S:
        return f"stopped at {LIMIT_S} s"
    return f"{cost.wall_s * 1e3:,.0f} ({cost.cpu_s * 1e3:,.0f}), {cost.peak_mb:,.0f}"


def rows(name: str, unit: str, large: int, make: Callable[[int], Job]) -> Iterator[list[str]]:
    sizes = max(2, large // 100), large, 10 * large
    made = [make(size) for size in sizes]
    label = [name, f"{' / '.join(f'{size:,}' for size in sizes)} {unit}"]
    for way, line in ("command", command_line), ("Python", python_line):
        if way == "Python" or made[0].command:
            costs = [measure(job, line(job)) for job in made]
            _, one, ten = costs
            growth = f"{ten.cpu_s / one.cpu_s:.1f}x, {ten.peak_mb / one.peak_mb:.1f}x"
            yield [*label, way, *map(cell, costs), growth]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="?", default="", help="a regular expression for their names")
    parser.add_argument("--scale", type=int, default=1, help="multiplies every size")
    options = parser.parse_args()
    with resources:
        harness.table(
            "Milliseconds of wall (CPU) time, and MB at the peak. Linear growth is 10x at most",
            ["job", "sizes", "from", "small", "large", "ten times", "growth in CPU time, memory"],
            (
                row
                for name, unit, large, make in jobs()
                if re.search(options.jobs, f"{name} {unit}")
                for row in rows(name, unit, large * options.scale, make)
            ),
        )


if __name__ == "__main__":
    main()
