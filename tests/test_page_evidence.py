"""From a count on report.html to its recordings, the page's address, and a long call's view."""

import json
import re
import sys
from urllib.parse import quote

import pytest
from pages import HOSTILE, expect, expect_in_sight, expect_listed, score_page, settle, write_tone

# Follows a link of each kind in each table, and counts what the reader is shown on all its pages.
FOLLOW_LINKS = """async (mostOfKind) => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const follow = async (control) => {
        control.click();
        while (document.body.ariaBusy === "true") await new Promise((done) => setTimeout(done));
    };
    const [seen, followed] = [{}, []];
    for (const link of all("a.evidence")) {
        const parts = new URLSearchParams(link.hash.slice(1));
        const kind = [parts.get("find"), ...new Set(parts.keys())].join();
        if ((seen[kind] = (seen[kind] ?? 0) + 1) > mostOfKind) continue;
        await follow(link);
        const shown = {
            parts: Object.fromEntries(parts),
            text: (link.closest("li") ?? link).textContent,
            total: document.querySelector("#finding:not([hidden]) b")?.textContent,
            amount: 0,
            recordings: 0,
            marks: [],
        };
        for (let pages = 1; ; pages++) {
            shown.recordings += all(".recording").length;
            for (const { textContent } of all(".amount")) shown.amount += parseInt(textContent);
            for (const line of all(".line:has(mark)")) {
                const places = Map.groupBy(line.querySelectorAll("mark"), (it) => it.dataset.place);
                for (const marks of places.values()) {
                    const side = (other) => marks.map((mark) => {
                        const copy = mark.cloneNode(true);
                        copy.querySelectorAll(other).forEach((node) => node.remove());
                        return copy.textContent;
                    });
                    shown.marks.push([side("ins").join(" "), side("del").join(" ")]);
                }
            }
            const next = document.getElementById("next");
            shown.isWhole = parts.has("recording") || next.disabled;
            if (shown.isWhole || pages === 3) break;
            await follow(next);
        }
        followed.push(shown);
    }
    return followed;
}"""
COUNTED_BY_RECORDING = {"loops", "invented", "dropped", "cut-ends"}


def check_links(page, most_of_kind, counts_words=True):
    """Checks each link's evidence against its count, and gives the kinds of link that it met."""
    kinds = set()
    for shown in page.evaluate(FOLLOW_LINKS, most_of_kind):
        parts, text, marks = shown["parts"], shown["text"], shown["marks"]
        kind = parts.get("find", "filter")
        kinds.add(kind)
        if "recording" in parts:
            assert marks and shown["recordings"] == 1, shown
            if kind == "suspect":
                assert len(marks) == shown["amount"] > 1, shown
                assert {" ".join(said.split()) for said, _ in marks} == {parts["said"]}, shown
        elif kind in COUNTED_BY_RECORDING:
            recordings, words = re.search(r"in (\d+) recordings? \((\d+) ", text).groups()
            assert shown["total"].startswith(f"{words} "), shown
            assert len(marks) >= shown["recordings"] == min(int(recordings), 60), shown
            assert shown["amount"] == int(words) or not shown["isWhole"], shown
        elif kind in {"entities", "number-errors"}:
            assert marks, shown
        elif count := re.search(r"(?:^|×)(\d+)$", text):
            count = int(count[1])
            if kind == "filter":
                assert shown["recordings"] == count, shown
                continue
            assert shown["total"].startswith(f"{count} "), shown
            if shown["isWhole"]:
                assert shown["amount"] == count, shown
                assert not counts_words or count > 300 or len(marks) == count, shown
            if kind == "confusion":
                assert {tuple(mark) for mark in marks} == {(parts["said"], parts["wrote"])}, shown
    return kinds


@pytest.fixture(scope="module")
def score_files(cli, tmp_path_factory):
    """Writes the page of these files once, for both browsers."""
    pages = {}

    def score(reference, hypotheses, terms="", flags=()):
        if reference not in pages:
            folder = tmp_path_factory.mktemp("page")
            (folder / "terms.txt").write_text(terms, encoding="utf-8")
            flags = [*flags, *(f"--hyp={n}x={path}" for n, path in enumerate(hypotheses))]
            flags += ["--terms=terms.txt"] if terms else []
            cli("score", "--ref", reference, *flags, "--html=p.html", cwd=folder)
            pages[reference] = folder / "p.html"
        return pages[reference]

    return score


def test_counts_add_up_in_real_persian(score_files, shared_data, visit):
    folder = shared_data / "transcripts/fa-fleurs"
    engines = sorted(folder.glob("hyp.*.txt"))[2:]
    terms = "ایالات متحده\nمی‌دهد\nجهش\nاینترنت"
    page = visit(score_files(folder / "ref.txt", engines, terms, ["--format=kaldi"]))
    kinds = check_links(page, 1)
    assert {"confusion", "deletions", "loops", "numbers-wrong", "suspect", "terms-missed"} <= kinds


def test_counts_add_up_in_a_real_call_with_alternatives(score_files, shared_data, visit):
    folder = shared_data / "formats/earnings21"
    engines = [folder / "4387332.google.nlp", folder / "4387332.rev-kaldi.ctm"]
    terms = "ZAGG | zag\nEBITDA\nmophie\ngross margin"
    kinds = check_links(visit(score_files(folder / "4387332.ref.nlp", engines, terms)), 1)
    assert {"confusion", "entities", "numbers", "number-errors", "terms", "terms-spoken"} <= kinds


def test_counts_of_characters_add_up_in_real_chinese(score_files, shared_data, visit):
    folder = shared_data / "transcripts/zh-fleurs"
    page = visit(
        score_files(folder / "ref.txt", [folder / "hyp.openai.txt"], "", ["--format=kaldi"])
    )
    assert {"errors", "substitutions"} <= check_links(page, 1, counts_words=False)


def made_up_words(count):
    return [
        f"w{chr(97 + n % 26)}{chr(97 + n // 26 % 26)}{chr(97 + n // 676)}x" for n in range(count)
    ]


WORDS = made_up_words(3000)
ODD = "a&b=c #1+2 100% «ё»"


@pytest.fixture(scope="module")
def faults(cli, tmp_path_factory):
    """A page with one fault of each kind, and odd characters wherever a user's text goes."""
    folder = tmp_path_factory.mktemp("faults")
    (folder / "terms.txt").write_text("C++\nR&D\nSQL | sequel")
    references = {
        "call": {"text": " ".join(WORDS), "line": ODD},
        ODD: {"text": "R&D pays $15 for C++ and SQL", "line": ODD},
        HOSTILE: {"text": "stop it", "line": "plain"},
        "quiet": {"text": "[noise]", "line": "plain"},
        "spelt": {"text": " ".join(f"SQL and {word}" for word in WORDS[:6])},
    }
    right = {key: row["text"] for key, row in references.items()}
    wrong = {
        "call": " ".join([*WORDS[:1500], *WORDS[1540:2900], "odd", *WORDS[2901:]]),
        ODD: "R&D pays $50 for see and sequel 7",
        HOSTILE: "stop it" + " and again" * 6,
        "quiet": "thanks for C++",
        "spelt": " ".join(f"s{word} and {word}" for word in WORDS[:6]),
    }
    engines = {"right": right, "wrong&co #2": wrong}
    return score_page(cli, folder, references, engines, "--terms=terms.txt", "--group-by=line")


def test_every_count_of_made_faults_adds_up(faults, visit):
    kinds = check_links(visit(faults), 100)
    assert kinds >= {"filter", "loops", "invented", "dropped", "terms-false", "numbers-invented"}


@pytest.mark.parametrize("width", [1280, 360])
def test_a_link_opens_its_place_and_back_returns(faults, visit, width):
    page = visit(faults)
    page.set_viewport_size({"width": width, "height": 700})
    link = page.locator("li", has_text="dropped a passage").locator("a.evidence")
    link.click()
    expect_listed(page, "call")
    expect_in_sight(page.locator("mark .edit").first)
    page.locator(".excerpt a").click()
    expect_in_sight(page.locator("mark.current .edit").first)
    assert " ".join(page.locator("mark del").all_text_contents()).split() == WORDS[1500:1540]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.evaluate("history.go(-2)")
    expect_in_sight(link)


def test_the_address_holds_the_search_the_filters_and_the_open_recording(faults, visit):
    page = visit(faults)
    page.select_option("#engine", label="wrong&co #2")
    page.select_option("[data-tag=line]", label=ODD)
    page.locator("#search").press_sequentially("R&D")
    expect_listed(page, ODD)
    page.locator(".recording h3 a").click()
    expect(page.locator("#open h3")).to_have_text(ODD)

    pasted = visit(faults, "#" + page.url.partition("#")[2])
    pasted.reload()
    expect(pasted.locator("#open h3")).to_have_text(ODD)
    pasted.keyboard.press("Escape")
    expect(pasted.locator("#search")).to_have_value("R&D")
    expect(pasted.locator("#controls option:checked")).to_contain_text(["wrong&co #2", ODD])

    page.evaluate("history.go(-2)")
    expect(page.locator("#search")).to_have_value("")
    expect_listed(page, ODD, "call")
    page.evaluate("history.forward()")
    expect_listed(page, ODD)
    page.get_by_role("link", name="Method", exact=True).click()
    assert "search=R%26D" in page.url


def test_any_address_stays_text(faults, visit):
    text = quote(HOSTILE, safe="")
    expect_in_sight(visit(faults, f"#recording={text}").locator("#open h3", has_text=HOSTILE))
    unknown = f"#recording=x{text}&find=confusion&said={text}&search={text}&tag.line={text}"
    page = visit(faults, unknown + "&show=constructor&sort=%zz&page=-1&engine=nobody")
    expect(page.locator("#count")).to_contain_text(f"No recording has the id “x{HOSTILE}”")
    expect(page.locator("#finding")).to_contain_text(HOSTILE)
    assert page.evaluate("window.attacked") is None


def test_an_anonymised_page_has_no_links_and_no_texts(faults, cli, visit):
    systems = ["--hyp=secret=0.jsonl", "--hyp=hidden=1.jsonl", "--terms=terms.txt"]
    flags = ["--group-by=line", "--anonymise", "--html=out.html"]
    cli("score", "--ref=ref.jsonl", *systems, *flags, cwd=faults.parent)
    page = visit(faults.parent / "out.html", "#recording=call&find=dropped")
    assert page.locator("a.evidence, .recording, script[id^=batch]").count() == 0
    source = re.sub(r"(?s)<(script|style)>.*?</\1>", "", page.content())
    assert not re.search(f"secret|{WORDS[0]}|SQL|attacked|ё|%D1%91|quiet|spelt", source)


def test_a_long_call_is_read_by_its_map_and_by_keys(faults, visit, printed):
    page = visit(faults)
    page.get_by_role("link", name="Show the whole text").click()
    lane = page.locator(".track svg").last
    lane.click(position={"x": lane.bounding_box()["width"] * 0.507, "y": 5})
    expect_in_sight(page.locator(".current"))
    expect(page.locator(".current")).to_contain_text(WORDS[1512])
    page.keyboard.press("n")
    expect(page.locator(".current ins")).to_have_text("odd")
    expect_in_sight(page.locator(".current"))

    # Each engine's name stands over its own words, and the reference's are level with them.
    row = page.locator(".row:has(.current)")
    expect(row.locator(".words")).to_contain_text([WORDS[2901]] * 3)
    name = page.locator(".heads bdi", has_text="wrong")
    expect_in_sight(name)
    cells = [cell.bounding_box() for cell in row.locator(".line").all()]
    assert name.bounding_box()["x"] == pytest.approx(cells[2]["x"], abs=2)
    assert cells[0]["y"] == cells[2]["y"]

    page.select_option("#open-view", label="As written")
    expect(page.locator("#opened .edit")).to_have_count(0)
    expect_in_sight(page.locator(".words p", has_text=re.compile(r"\bodd\b")))
    page.get_by_role("checkbox", name="right").uncheck()
    expect(page.locator(".heads bdi")).to_have_text(["Reference", "wrong&co #2"])
    page.reload()
    expect_in_sight(page.locator(".words p", has_text=re.compile(r"\bodd\b")))
    page.get_by_role("slider").press("Home")
    expect_in_sight(page.locator(".words p", has_text=WORDS[0]).first)
    paper = printed(page)
    assert (paper.count(WORDS[0]), paper.count(WORDS[-1]), "Method" in paper) == (2, 2, False)


def test_seven_engines_stay_level_through_a_real_hour(cli, shared_data, visit, tmp_path):
    def first_call(path):
        return dict([path.read_text(encoding="utf-8").partition("\n")[0].split(" ", 1)])

    folder = shared_data / "transcripts/en-earnings21-eval10"
    reference = first_call(folder / "ref.txt")
    heard = {path.name.split(".")[1]: first_call(path) for path in folder.glob("hyp.*.txt")}
    page = visit(score_page(cli, tmp_path, reference, heard), f"#recording={min(reference)}")
    cells = """(rows) => rows.map((row) => [...row.querySelectorAll(".words")].map((cell) => {
        const copy = cell.cloneNode(true);
        copy.querySelectorAll("ins").forEach((node) => node.remove());
        return copy.textContent.split(/\\s+/).filter(Boolean).join(" ");
    }))"""
    rows = page.locator(".row:not(.totals)")
    assert all(len(row) == 8 and len(set(row[1:])) == 1 for row in rows.evaluate_all(cells))

    page.select_option("#open-view", label="As written")
    settle(page)
    names = page.locator(".heads bdi").all_inner_texts()
    for name, column in zip(names, zip(*rows.evaluate_all(cells), strict=True), strict=True):
        assert " ".join(column).split() == min(heard.get(name, reference).values()).split()


def test_a_long_text_without_spaces_is_cut_into_paragraphs_too(cli, visit, tmp_path):
    sentences = ["".join(chr(0x4E00 + 20 * n + at) for at in range(20)) + "。" for n in range(12)]
    heard = ["", *sentences[1:]]
    path = score_page(cli, tmp_path, {"u": "".join(sentences)}, {"a": {"u": "".join(heard)}})
    cells = visit(path, "#recording=u&text=raw").locator(".row:not(.totals) .words")
    expect(cells).to_have_text([text for row in zip(sentences, heard, strict=True) for text in row])


def test_the_audio_and_the_text_follow_each_other(cli, visit, tmp_path):
    write_tone(tmp_path / "call.wav", 30)
    recordings = [{"id": "call", "audio": "call.wav", "text": " ".join(WORDS[:720])}]
    (tmp_path / "corpus.json").write_text(json.dumps({"recordings": recordings}))
    said = [*WORDS[:360], "odd", *WORDS[361:720]]
    words = [{"text": word, "start_s": n / 24} for n, word in enumerate(said)]
    (tmp_path / "answer.json").write_text(json.dumps({"text": " ".join(said), "words": words}))
    (tmp_path / "engine.py").write_text("print(open('answer.json').read())")
    engine = f"--engine=timed=command:{sys.executable} engine.py {{audio}},text=$.text"
    cli("run", "--corpus=corpus.json", "--out=run", "--warmup=0", engine, cwd=tmp_path)

    page = visit(tmp_path / "run/report.html", "#recording=call")
    player = page.locator("audio")
    expect(player).to_have_js_property("readyState", 4)
    page.keyboard.press("n")
    expect(player).to_have_js_property("currentTime", 15)
    player.evaluate("audio => { audio.currentTime = 27.1; }")
    expect(page.locator(".playing")).to_contain_text(WORDS[648])
    expect_in_sight(page.locator(".playing button"))
    page.get_by_role("button", name="0:03").click()
    expect(page.locator(".playing")).to_contain_text(WORDS[108])
