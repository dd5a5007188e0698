"""The review's page in a real browser. Needs Playwright for Python, and Chromium on PATH."""

import io
import json
import random

import pytest
from review_runs import RATE, read_wav, run_engines, serving, tone_run

import asrmark

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

HOSTILE = "</textarea><script>window.attacked=1</script><img src=x onerror=window.attacked=1>"


@pytest.fixture
def visit(browser):
    """Opens a server's page, and fails the test on a script error or a request to elsewhere."""
    context, faults = browser.new_context(viewport={"width": 360, "height": 740}), []

    def open_page(server):
        page = context.new_page()
        own = f"http://{server.address.netloc}/"
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Failed to load" in said.text or faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(server.url)
        expect(page.locator("#text")).to_be_focused()
        return page

    yield open_page
    context.close()
    assert faults == []


def answer(page, key):
    """Presses a key that answers or undoes, and waits for the page to move on."""
    with page.expect_response(lambda response: response.request.method == "POST") as sent:
        page.keyboard.press(key)
    assert sent.value.ok
    page.locator("#text:not([readonly])").wait_for(state="attached")


def press_as(page, key, code, modifiers=0):
    """A key of another layout, which Playwright's own keyboard lacks."""
    session = page.context.new_cdp_session(page)
    event = {"key": key, "code": code, "modifiers": modifiers}
    text = {} if modifiers else {"text": key}
    session.send("Input.dispatchKeyEvent", event | text | {"type": "keyDown"})
    session.send("Input.dispatchKeyEvent", event | {"type": "keyUp"})


def misheard(text, name, rate):
    chance = random.Random(name + text)
    return " ".join(
        f"{name[-1]}{word}" if chance.random() < rate else word for word in text.split()
    )


def test_a_whole_review_of_the_english_clips_by_keyboard(
    cli, program, visit, shared_data, tmp_path
):
    cli("corpus", "import", shared_data / "speech/en", "--out", tmp_path / "calls")
    manifest = tmp_path / "calls/corpus.json"
    corpus = json.loads(manifest.read_text())
    said = {round(it["duration_s"] * RATE): it.pop("text") for it in corpus["recordings"]}
    manifest.write_text(json.dumps(corpus))
    # Two engines make the same errors, and so outvote the best one in every draft.
    engines = {"twin1": ("x", 0.2), "twin2": ("x", 0.2), "best": ("z", 0.02)}
    answers = {
        name: {length: misheard(text, *how) for length, text in said.items()}
        for name, how in engines.items()
    }
    run = run_engines(manifest, tmp_path / "run", answers, language="en")
    with serving(program, run) as server:
        page, checked = visit(server), 0
        while page.is_visible("#item"):
            clip = page.request.get(page.locator("#audio").evaluate("audio => audio.src"))
            text = said[len(read_wav(io.BytesIO(clip.body())))]
            for _ in range(page.locator("mark").count()):
                readings = page.locator("#readings bdi").all_text_contents()
                right = [n for n, it in enumerate(readings, 1) if f" {it} " in f" {text} "]
                page.keyboard.press(str(right[0]) if right else "1")
            if page.input_value("#text").split() != text.split():
                page.keyboard.press("Control+a")
                page.keyboard.insert_text(text)
            answer(page, "Enter")
            checked += 1
            assert "twin" not in page.content()
        expect(page.locator("#end-lead")).to_contain_text("Decided")
        expect(page.locator("#estimate .interval")).to_have_count(3)
    summary = asrmark.load(run).to_dict()
    assert (summary["review"]["items"], summary["review"]["decided"]) == (checked, True)
    assert summary["winner"] == "best"


def test_every_command_has_a_key_under_russian_and_persian_layouts(program, visit, tmp_path):
    texts = ["JSON را باز کن", "JSON را باز کن", "JSON را ساز کن"]
    run = tone_run(tmp_path, {f"call{n}": texts for n in range(4)}, language="fa")
    with serving(program, run) as server:
        page = visit(server)
        box, last = page.locator("#text"), page.locator("#last")
        expect(box).to_have_css("direction", "rtl")
        press_as(page, "۲", "Digit2")
        assert box.input_value().strip() == texts[2]
        for key, code in [("д", "KeyL"), ("۱", "Digit1"), (" ", "Space"), ("ب", "KeyF")]:
            press_as(page, key, code)
        assert box.input_value().strip() == "JSON را д۱ ب کن"
        answer(page, "Enter")
        expect(page.locator("#standing")).to_contain_text("1 item checked")
        expect(page.locator("#standing")).to_contain_text("minute")

        press_as(page, "я", "KeyZ", modifiers=2)
        expect(last).to_contain_text("taken back")
        assert (box.input_value().strip(), server.state()["checked"]) == ("JSON را д۱ ب کن", 0)
        press_as(page, "؟", "Slash")
        expect(last).to_have_text("Saved: cannot tell")
        answer(page, "-")
        expect(last).to_have_text("Saved: silence")

        page.keyboard.press("ArrowDown")
        expect(page.locator("#audio")).to_have_js_property("playbackRate", 0.7)
        expect(page.locator("#audio")).to_have_js_property("ended", True)
        page.keyboard.press("Space")
        expect(page.locator("#audio")).to_have_js_property("ended", False)
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_engines_text_stays_text_and_an_unsaved_answer_stays_on_the_page(program, visit, tmp_path):
    texts = [f"a {HOSTILE}", f"a {HOSTILE}", "a <b>x</b> y"]
    with serving(program, tone_run(tmp_path, {"one": texts, "two": texts})) as server:
        page, other_tab = visit(server), visit(server)
        assert "<script>" in page.input_value("#text")
        answer(page, "Enter")
        answer(other_tab, "-")
        expect(other_tab.locator("#last")).to_contain_text("another tab")
        expect(other_tab.locator("#standing")).to_contain_text("1 item checked")
        assert page.evaluate("[window.attacked, document.querySelector('main :is(img, b)')]") == [
            None,
            None,
        ]
    page.fill("#text", "typed with care")
    page.keyboard.press("Enter")
    expect(page.locator("#fault")).to_contain_text("Not saved")
    expect(page.locator("#text")).to_have_value("typed with care")


def test_a_doubted_reference_is_corrected(program, visit, tmp_path):
    run = tone_run(tmp_path, {"call": ["open the gate now"] * 3}, {"call": "open the late now"})
    with serving(program, run) as server:
        page = visit(server)
        expect(page.locator("#task")).to_contain_text("reference")
        expect(page.locator("mark")).to_have_text("late")
        page.keyboard.press("2")
        answer(page, "Enter")
        expect(page.locator("#end-lead")).to_have_text("Nothing is left to check.")
    assert asrmark.load(run).engines[0].wer.errors == 0


def test_the_page_says_when_gaps_keep_the_best_engine_from_winning(program, visit, tmp_path):
    heard = {f"call{n}": ["we go home now", "he so dome cow"] for n in range(40)}
    heard["call0"] = [{"error": "busy"}] * 2
    with serving(program, tone_run(tmp_path, heard, retries=0)) as server:
        page = visit(server)
        while page.is_visible("#item"):
            page.keyboard.press("Control+a")
            page.keyboard.insert_text("we go home now")
            answer(page, "Enter")
        expect(page.locator("#end-lead")).to_contain_text("No winner yet")
        expect(page.locator("#end-text")).to_contain_text("no result for 1 recording")
    assert asrmark.load(tmp_path / "run").winner is None
