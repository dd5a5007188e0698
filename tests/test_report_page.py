"""report.html in real browsers. Needs Playwright for Python, Chromium and Firefox."""

import itertools
import json
import re
import shutil
import threading
from http.server import ThreadingHTTPServer

import pytest
from pages import HOSTILE, expect, expect_listed, score_page, settle, write_tone
from scripted_runs import QuietHandler

# Each recording is a tone whose length tells the engine below which one it is.
RECORDINGS = {
    1: ("right", "open the gate", "open the gate", "anna"),
    2: ("half", "close the red door", "close a bed door", "boris"),
    3: ("wrong", "ещё один", "совсем другое", "anna"),
}


class Engine(QuietHandler):
    """A worker: it hears by the table above under /fair, rudely under /rude, never under /down."""

    calls = itertools.count()

    def do_POST(self):
        seconds = round(len(self.rfile.read(int(self.headers["Content-Length"]))) / 32_000)
        text = RECORDINGS[seconds][2] if seconds in RECORDINGS else "warm"
        if self.path.startswith("/moody") and seconds == 2:
            text += f" take {next(self.calls)}"
        status, body = 200, json.dumps({"text": text}).encode()
        if self.path.startswith("/rude"):
            hostile = json.dumps({"text": HOSTILE, "model": {"name": HOSTILE}})
            status, body = (400, HOSTILE.encode()) if seconds == 2 else (200, hostile.encode())
        if self.path.startswith("/down"):
            status, body = 400, b"no"
        self.answer(status, body)


@pytest.fixture
def measure(cli, tmp_path):
    """Runs the three recordings through the engine's routes, and returns the finished process."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Engine)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def run(*routes, suffix="", flags=("--warmup=0",), status=0):
        recordings = []
        for seconds, (name, text, _, voice) in RECORDINGS.items():
            write_tone(tmp_path / f"{name}.wav", seconds)
            tags = {f"voice{suffix}": voice + suffix}
            text, terms = f"{text} {suffix}".strip(), [f"gate{suffix}"]
            audio = f"{name}.wav"
            recordings.append(
                {"id": name + suffix, "audio": audio, "text": text, "tags": tags, "terms": terms}
            )
        corpus = {"name": f"tones{suffix}", "recordings": recordings}
        (tmp_path / "corpus.json").write_text(json.dumps(corpus))
        base = f"http://127.0.0.1:{server.server_port}"
        engines = [f"--engine={route}=worker:{base}/{route}" for route in routes]
        command = "run", "--corpus=corpus.json", "--out=run", *flags, *engines
        return cli(*command, status=status, cwd=tmp_path)

    yield run
    server.shutdown()


@pytest.fixture
def scored(cli, tmp_path, visit):
    """Opens the page of `score`, given each recording's reference and each engine's text."""

    def score(references, hypotheses, rules="standard"):
        return visit(score_page(cli, tmp_path, references, hypotheses, f"--normalize={rules}"))

    return score


def test_the_sections_come_in_order_and_fit_a_phone(measure, visit, tmp_path):
    measure("fair")
    page = visit(tmp_path / "run/report.html")
    sections = page.locator("section").evaluate_all("all => all.map(section => section.id)")
    assert sections == ["verdict", "ranking", "metrics", "charts", "terms", "recordings", "method"]
    expect(page.locator("#verdict")).to_contain_text("(WER) of 44.4%")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_recordings_are_filtered_and_sorted(measure, visit, tmp_path):
    measure("fair")
    page = visit(tmp_path / "run/report.html")
    expect_listed(page, "wrong", "half", "right")
    page.select_option("#sort", label="Best first")
    expect_listed(page, "right", "half", "wrong")
    page.select_option("#sort", label="By id")
    expect_listed(page, "half", "right", "wrong")
    page.select_option("[data-tag=voice]", label="anna")
    expect_listed(page, "right", "wrong")
    page.select_option("#show", label="With errors")
    expect_listed(page, "wrong")
    page.fill("#search", "gate")
    expect(page.locator("#count")).to_have_text("No recording matches.")
    page.fill("#search", "ЕЩЕ")
    expect_listed(page, "wrong")


def test_the_diff_shows_each_kind_of_error(scored):
    page = scored({"u": "one two three four five"}, {"a": {"u": "one too three five six seven"}})
    errors = page.locator(".recording .edit")
    expect(errors).to_have_count(4)
    expect(errors.first.locator("del")).to_have_text("two")
    expect(errors.first.locator("ins")).to_have_text("too")
    expect(page.locator(".recording")).to_contain_text("WER 80.0%")
    page.select_option("#view", label="As written")
    expect(page.locator(".recording .words").last).to_have_text("one too three five six seven")


def test_audio_plays_from_the_keyboard(measure, visit, tmp_path):
    assert "plays 3 of 3" in measure("fair").stderr
    player = visit(tmp_path / "run/report.html").locator(".recording audio").first
    expect(player).to_have_js_property("readyState", 4)
    assert player.evaluate("audio => audio.duration") == pytest.approx(3, abs=0.05)
    player.press("Space")
    expect(player).to_have_js_property("ended", True)


def test_a_mailed_page_holds_no_voices_and_says_where_they_are(measure, visit, tmp_path):
    measure("fair")
    mailed = tmp_path / "report.html"
    shutil.copy(tmp_path / "run/report.html", mailed)
    assert "data:audio" not in mailed.read_text()
    page = visit(mailed, expected="Failed to load resource: net::ERR_FILE_NOT_FOUND")
    expect(page.locator(".no-audio")).to_have_count(3)
    expect(page.locator(".no-audio").first).to_contain_text("report-audio is not beside")


@pytest.mark.parametrize("flags", [[], ["--embed-audio"]])
def test_a_page_of_any_name_plays(measure, cli, visit, tmp_path, flags):
    measure("fair")
    page = tmp_path / "отчёт #1.html"
    cli("report", "run", "--html", page, *flags, cwd=tmp_path)
    assert (tmp_path / "отчёт #1-audio").exists() != bool(flags)
    expect(visit(page).locator(".recording audio").first).to_have_js_property("readyState", 4)


def test_only_the_audio_that_was_measured_is_held(measure, cli, visit, tmp_path):
    measure("fair")

    def heard(*flags):
        result = cli("report", "run", "--html=again.html", *flags, cwd=tmp_path)
        titles = visit(tmp_path / "again.html").locator(".recording:has(audio) h3")
        return titles.all_inner_texts(), result.stderr

    assert heard("--no-audio") == ([], "")
    assert heard("--audio-mb=0.02")[0] == ["wrong"]
    write_tone(tmp_path / "half.wav", 2, pitch=880)
    ids, message = heard()
    assert ids == ["wrong", "right"]
    assert "leaves out 1 recording" in message


def test_hostile_text_stays_text(measure, visit, tmp_path):
    # The references hold what `rude` writes, so it leads despite its gap and no winner is named.
    measure("fair", "rude", suffix=HOSTILE, status=1)
    page = visit(tmp_path / "run/report.html")
    page.select_option("#view", label="As written")
    for place in ["h1", "#charts", "#recordings .words >> nth=2", ".recording h3 >> nth=0"]:
        expect(page.locator(place)).to_contain_text(HOSTILE)
    expect(page.locator("#method tr", has_text="status 400")).to_contain_text(HOSTILE)
    assert page.locator("img, [onload], [onerror]").count() == 0
    assert page.evaluate("window.attacked") is None


def test_an_engine_with_no_result_is_described_truly(measure, visit, tmp_path):
    measure("fair", "rude", "down", flags=["--warmup=1"])
    page = visit(tmp_path / "run/report.html")
    expect(page.locator("#ranking")).to_contain_text(
        "2 recordings that these engines all completed"
    )
    expect(page.locator("#method tr", has_text="down")).to_contain_text("3 + 1 warm-up")


def test_a_preliminary_run_and_its_load_are_named_in_the_verdict(measure, visit, tmp_path):
    measure("fair", flags=["--phase=preliminary", "--concurrency=2"])
    verdict = visit(tmp_path / "run/report.html").locator("#verdict")
    expect(verdict).to_contain_text("A preliminary run names no winner")
    expect(verdict).to_contain_text("2 at a time")
    expect(verdict).not_to_contain_text("is not ranked")


def test_long_names_stay_distinct_in_the_charts(scored):
    names = [f"a-very-long-name-that-differs-only-at-its-end-{n}" for n in range(2)]
    page = scored({"u": "a b"}, {name: {"u": "a"} for name in names})
    page.set_viewport_size({"width": 360, "height": 700})
    labels = page.locator(".bars > bdi")
    expect(labels).to_have_text(names)
    assert labels.evaluate_all("all => all.every(name => name.scrollWidth <= name.clientWidth)")


def test_a_hostile_engine_name_stays_text(scored):
    name = "<img src><b>x"
    page = scored({"u": "a b"}, {name: {"u": "a b"}, "other": {"u": "a"}})
    for place in ["#verdict", "#ranking", "#charts", "#engine", ".recording"]:
        expect(page.locator(place)).to_contain_text(name)
    assert page.locator("img").count() == 0


def assert_from_the_left(paragraph, words):
    left_edges = """(paragraph, words) => words.map(word => {
        const texts = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
        while (!texts.nextNode().data.includes(word));
        const range = new Range(), start = texts.currentNode.data.indexOf(word);
        range.setStart(texts.currentNode, start);
        range.setEnd(texts.currentNode, start + word.length);
        return range.getBoundingClientRect().left;
    })"""
    edges = paragraph.evaluate(left_edges, words)
    assert edges == sorted(edges), words


def test_persian_runs_right_to_left_with_latin_terms_and_times_in_their_places(scored):
    reference = "Visual Studio Code را ساعت 10:30 باز کن با C++."
    heard = {
        "latin": "fisual studio code را ساعت 10:30 ساز کن با C++",
        "persian": "ویژوال استودیو کد را ساعت 11:40 باز کن با C++",
        "mute": "را ساعت باز کن با",
    }
    page = scored({"u": reference}, {name: {"u": text} for name, text in heard.items()})

    def line(name):
        return page.locator(".line", has=page.get_by_text(name, exact=True)).locator(".words p")

    assert_from_the_left(line("Reference"), [".", "++", "کن", "Code"])
    assert_from_the_left(line("latin"), ["ساز", "10", "30", "را", "fisual", "studio", "code"])
    assert_from_the_left(line("persian"), ["11", "40", "ساعت", "visual", "studio", "code"])
    assert_from_the_left(line("persian"), ["کد", "استودیو", "ویژوال"])
    assert_from_the_left(line("mute"), ["باز", "10", "30", "ساعت", "visual", "studio", "code"])


def test_search_finds_whole_words_and_phrases_in_either_form_and_marks_them(scored):
    references = {
        "sum": "It costs three hundred thirty thousand, I think.",
        "cat": "I don't see the cat sat there",
        "category": "the category sat; there, cat",
        "fa": "تأثیر آن ساعت ۱۱:۳۰ بود",
        "zh": "我们明天去北京开会",
    }
    page = scored(references, {"a": references}, "lenient")
    for query, ids, marks in [
        ("330000", ["sum"], ["330000"]),
        ('"thirty thousand"', ["sum"], ["thirty thousand,", "330000"]),
        ("don’t", ["cat"], ["don't", "do not"]),
        ("cat", ["cat", "category"], ["cat"] * 4),
        ('"cat sat"', ["cat"], ["cat sat"] * 2),
        ("categ*", ["category"], ["category"] * 2),
        ("categ", [], []),
        ("تاثیر", ["fa"], ["تأثیر", "تاثیر"]),
        ("11:30", ["fa"], ["۱۱:۳۰", "11 30"]),
        ("北京", ["zh"], [re.compile("北 ?京")] * 2),
        ("( [", [], []),
    ]:
        page.fill("#search", query)
        settle(page)
        assert sorted(page.locator(".recording h3").all_inner_texts()) == ids, query
        expect(page.locator("mark")).to_have_text(marks)


def test_engines_differ_most_compares_the_chosen_engines_transcripts(scored):
    references = dict.fromkeys(["alike", "counts", "apart"], "a b c d")
    heard = {
        "x": {"alike": "p q r s", "counts": "a b c d", "apart": "e f g d"},
        "y": {"alike": "p q r s", "counts": "a b c z", "apart": "h i j d"},
        "z": {"alike": "p q r s", "counts": "a b y z", "apart": "e f g d"},
    }
    page = scored(references, heard)
    page.select_option("#sort", label="Engines differ most")
    expect_listed(page, "apart", "counts", "alike")
    page.evaluate("location.hash = 'sort=spread&engine=x&engine=z'")
    expect(page.locator(".recording h3").first).to_have_text("counts")
    expect(page.locator(".recording").first).to_contain_text("engines differ by 50.0%")


def test_print_says_which_filters_are_on(measure, visit, printed, tmp_path):
    measure("fair")
    page = visit(tmp_path / "run/report.html", "#search=door&show=errors&tag.voice=boris")
    paper = " ".join(printed(page).split())
    for setting in ["Search: door", "Show: With errors", "voice: boris", "1 that match, among 3"]:
        assert setting in paper


def test_the_text_menu_lets_the_audio_play_on(measure, visit, tmp_path):
    measure("fair")
    page = visit(tmp_path / "run/report.html")
    player = page.locator(".recording audio").first
    player.evaluate("audio => { audio.loop = true; window.first = audio; }")
    player.press("Space")
    expect(player).to_have_js_property("paused", False)
    page.select_option("#view", label="As written")
    expect(page.locator(".recording .edit")).to_have_count(0)
    assert player.evaluate("audio => audio === window.first && !audio.paused")


def test_failures_and_gaps_lead_to_their_recordings(measure, visit, tmp_path):
    measure("fair", "rude", "down")
    page = visit(tmp_path / "run/report.html")
    page.locator("#method tr", has_text="rude").locator("a.evidence").click()
    expect(page.locator("#finding")).to_contain_text("1 failed attempt in 1 recording")
    expect_listed(page, "half")
    expect(page.locator(".incident:has(mark)")).to_contain_text(HOSTILE)
    page.locator("#ranking a.evidence", has_text="2/3").click()
    expect(page.locator("#finding")).to_be_hidden()
    expect_listed(page, "half")
    expect(page.locator(".recording")).to_contain_text("No result")


def test_search_and_paging_reach_every_recording(scored):
    references = {f"u{n}": f"word{n}. and some more" for n in range(600)}
    hypotheses = {**references, "u599": "nothing like it"}
    page = scored(references, {"a": hypotheses})
    expect(page.locator(".recording h3").first).to_have_text("u599")
    page.click("#next")
    expect(page.locator("#count")).to_have_text("Recordings 21–40 of 600")
    page.fill("#search", "word598.")
    expect_listed(page, "u598")


def test_changed_repeats_lead_to_their_texts(measure, visit, tmp_path):
    measure("moody", flags=["--warmup=0", "--repeats=3"])
    page = visit(tmp_path / "run/report.html")
    page.get_by_text("More figures").click()
    link = page.locator("a[href*='find=changed']")
    count = int(link.inner_text())
    link.click()
    expect_listed(page, "half")
    expect(page.locator(".incident")).to_contain_text(["A repeat gave: close a bed door"] * count)


def test_the_link_saves_the_markdown(measure, visit, tmp_path):
    measure("fair")
    page = visit(tmp_path / "run/report.html")
    with page.expect_download() as download:
        page.get_by_role("link", name=re.compile("Markdown")).click()
    assert download.value.path().read_bytes() == (tmp_path / "run/report.md").read_bytes()


def test_a_calls_speakers_are_a_timeline(cli, visit, tmp_path):
    sides = {
        "ref": [("Ann", 0, 30), (HOSTILE, 30, 50), ("Cy", 50, 60)],
        "hyp": [("2", 0, 35), ("1", 35, 50), ("3", 70, 80)],
    }
    keys = ("speaker", "start_time", "end_time")
    for side, turns in sides.items():
        rows = [dict(zip(keys, turn, strict=True), session_id="c", words="hi") for turn in turns]
        (tmp_path / f"{side}.json").write_text(json.dumps(rows))
    cli("score", "--ref", "ref.json", "--hyp", "hyp.json", "--html", "page.html", cwd=tmp_path)
    page = visit(tmp_path / "page.html")
    names = ["Ann", HOSTILE, "Cy", "2 as Ann", f"1 as {HOSTILE}", "3, extra", "Cy, missed"]
    expect(page.locator(".lanes > span")).to_have_text(names)
    lane, turn = (page.locator(it).first.bounding_box() for it in (".lanes > svg", ".lanes .turns"))
    assert turn["width"] / lane["width"] == pytest.approx(30 / 80, abs=0.01)
