"""What the tests of report.html share."""

import array
import json
import math
import wave

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

HOSTILE = (
    "</script><script>window.attacked=1</script><!--<script>"
    '<img src=x onerror="window.attacked=1">\'"><svg onload=window.attacked=1>'
)


def write_tone(path, seconds, pitch=440):
    steps = range(16_000)
    samples = array.array("h", (int(8000 * math.sin(math.tau * pitch * n / 16_000)) for n in steps))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(samples.tobytes() * seconds)


def score_page(cli, folder, references, hypotheses, *flags):
    """Writes the page of `score`. A reference is a text, or a row with its `text`."""

    def write(name, texts):
        rows = ({"text": it} if isinstance(it, str) else it for it in texts.values())
        lines = (json.dumps({"id": key} | row) + "\n" for key, row in zip(texts, rows, strict=True))
        (folder / name).write_text("".join(lines))
        return name

    engines = enumerate(hypotheses.items())
    systems = [f"--hyp={name}={write(f'{n}.jsonl', texts)}" for n, (name, texts) in engines]
    reference = write("ref.jsonl", references)
    cli("score", "--ref", reference, *systems, *flags, "--html=p.html", cwd=folder)
    return folder / "p.html"


def settle(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def expect_listed(page, *ids):
    expect(page.locator(".recording h3")).to_have_text(list(ids))


def expect_in_sight(place):
    """It is on the screen, and nothing covers it."""
    is_uncovered = """(node) => {
        const { left, top, width, height } = node.getClientRects()[0];
        return node.contains(document.elementFromPoint(left + width / 2, top + height / 2));
    }"""
    expect(place).to_be_in_viewport()
    assert place.evaluate(is_uncovered)
