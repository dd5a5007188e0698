"""`asrmark report` on a large journal, and its page in Chromium.

Needs Playwright for Python, and Chromium on PATH. The journal is made here from five vendors'
transcripts of Russian FLEURS, repeated; its times are invented, since only its size matters.
"""

from __future__ import annotations

import argparse
import json
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

from harness import ASRMARK, data, read_kaldi, run, table
from inputs import Record, attempts

ENGINES = 5
FRAME_TIMES = """async () => {
    const times = [];
    for (let last = performance.now(); times.length < 200; scrollBy(0, 60)) {
        await new Promise(requestAnimationFrame);
        times.push(performance.now() - last);
        last = performance.now();
    }
    return times.sort((a, b) => a - b);
}"""


def hypothesis_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("hyp.*.txt"))[:ENGINES]


def make_corpus(folder: Path, size: int) -> list[Record]:
    """`size` recordings that share a few real clips, so that the page has audio to embed."""
    run(ASRMARK, "corpus", "import", data("speech/ru"), "--out", folder)
    clips = json.loads((folder / "corpus.json").read_text(encoding="utf-8"))["recordings"]
    references = list(read_kaldi(data("transcripts/ru-fleurs/ref.txt")).items())
    recordings = []
    for number in range(size):
        key, text = references[number % len(references)]
        tags = {"speaker": f"s{number % 200}", "snr_db": [None, 20, 12, 6, 0][number % 5]}
        own = {"id": f"{key}-{number}", "text": text, "tags": tags}
        recordings.append(clips[number % len(clips)] | own)
    (folder / "corpus.json").write_text(json.dumps({"language": "ru", "recordings": recordings}))
    return recordings


def journal(corpus: Path, size: int) -> Iterator[Record]:
    recordings = make_corpus(corpus, size)
    files = {
        path.name.split(".")[1]: path for path in hypothesis_files(data("transcripts/ru-fleurs"))
    }
    about = {"name": "ru-fleurs, repeated", "language": "ru", "synthetic": False}
    conditions = {"boundary": "request", "codec": "pcm", "phase": "final", "concurrency": 1}
    yield {"type": "run", "format": 1, "id": "benchmark", "corpus": about} | conditions
    yield {"type": "start", "corpus_path": str(corpus), "engines": [{"name": n} for n in files]}
    yield from ({"type": "recording"} | recording for recording in recordings)
    for name, path in files.items():
        texts = read_kaldi(path)
        answers = ({"text": texts.get(it["id"].rpartition("-")[0], "")} for it in recordings)
        yield from attempts(name, zip(recordings, answers, strict=True))


def open_page(browser: Browser, path: Path) -> tuple[Page, float]:
    """The page, and the seconds until its first recordings were on it."""
    page = browser.new_page()
    started = time.perf_counter()
    page.goto(path.as_uri())
    page.wait_for_selector(".recording")
    return page, time.perf_counter() - started


def measure_size(browser: Browser, folder: Path, size: int) -> list[object]:
    folder.mkdir()
    with (folder / "raw.jsonl").open("w", encoding="utf-8") as file:
        for record in journal(folder / "corpus", size):
            file.write(json.dumps(record, ensure_ascii=False) + "\n")
    rounds = [
        run(ASRMARK, "report", folder, "--out", folder) for _ in range(3 if size <= 10_000 else 1)
    ]
    best = min(rounds, key=lambda finished: finished.wall_s)

    page, usable_s = open_page(browser, folder / "report.html")
    expect(page.locator("#count")).to_contain_text(f"of {size}")
    started = time.perf_counter()
    page.fill("#search", "Мадагаскар")
    page.wait_for_selector("#count:has-text('match')", timeout=120_000)
    search_s = time.perf_counter() - started
    expect(page.locator(".recording").first).to_contain_text("Мадагаскар", ignore_case=True)
    page.close()
    sizes = [(folder / name).stat().st_size / 1e6 for name in ("raw.jsonl", "report.html")]
    figures = [sizes[0], best.wall_s, best.cpu_s, best.peak_mb, sizes[1], usable_s, search_s]
    return [f"{size:,}", *(f"{figure:.2f}" if figure < 10 else round(figure) for figure in figures)]


def measure_scrolling(browser: Browser, path: Path) -> list[object]:
    calls = data("transcripts/en-earnings21-eval10")
    flags = [f"--hyp={file}" for file in sorted(calls.glob("hyp.*.txt"))]
    run(ASRMARK, "score", "--ref", calls / "ref.txt", *flags, "--format=kaldi", "--html", path)
    page, usable_s = open_page(browser, path)
    page.select_option("#sort", label="Longest")
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    words = max(len(text.split()) for text in read_kaldi(calls / "ref.txt").values())
    started = time.perf_counter()
    page.locator(".recording h3 a").first.click()
    page.wait_for_selector(".call")
    times = [f"{seconds:.2f}" for seconds in (usable_s, time.perf_counter() - started)]
    frames = page.evaluate(FRAME_TIMES)
    return [f"{words:,}", *times, *(f"{frames[at]:.0f}" for at in (100, 190, 199))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10_000, 100_000])
    sizes = parser.parse_args().sizes
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium") or "chromium")
        header = ["recordings", "journal, MB", "report, s", "CPU, s", "peak, MB", "page, MB"]
        table(
            f"`report --out` with {ENGINES} engines and audio, and its page in Chromium",
            [*header, "usable, s", "first search, s"],
            [measure_size(browser, Path(scratch, str(size)), size) for size in sizes],
        )
        table(
            "The longest Earnings-21 call with seven engines (60 frames a second is 17 ms)",
            ["words", "usable, s", "opening, s", "median frame, ms", "p95, ms", "worst, ms"],
            [measure_scrolling(browser, Path(scratch, "calls.html"))],
        )


if __name__ == "__main__":
    main()
