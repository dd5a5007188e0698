"""The page's first screen and its tables, in real browsers."""

import re

import pytest
from scripted_runs import WORDS, corpus, serving

expect = pytest.importorskip("playwright.sync_api").expect

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def measure(cli, tmp_path_factory):
    """Runs engines, given as `name={script}`, and returns the run's folder."""

    def run(*flags, status=0, count=12, **scripts):
        folder = tmp_path_factory.mktemp("summary")
        table = corpus(folder / "calls", count)
        engines = [engine(name, **script) for name, script in scripts.items()]
        given = ["--corpus", table, "--out", folder / "run", "--boundary=decode", "--no-audio"]
        cli("run", *given, *engines, *flags, status=status)
        return folder / "run"

    with serving() as engine:
        yield run


@pytest.fixture(scope="module")
def priced(measure):
    careful, quick = {"wrong": 1, "ms": 40, "price": 3}, {"wrong": 3, "ms": 20, "price": 1}
    return measure(careful=careful, quick=quick, poor={"wrong": 6, "ms": 2}) / "report.html"


@pytest.fixture(scope="module")
def wide(cli, tmp_path_factory):
    """Seven engines with long names, each of which writes a term its own way 34 times."""
    folder, said = tmp_path_factory.mktemp("wide"), " ".join(WORDS)
    (folder / "terms.txt").write_text("Kubernetes\n")
    texts = {"ref": said}
    for at in range(7):
        texts[f"a-vendors-model-{at}"] = said.replace("Kubernetes", "cooper" + "netties" * (at % 3))
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text("".join(f"u{n} {text}\n" for n in range(34)))
    engines = [f"--hyp={name}.txt" for name in texts if name != "ref"]
    cli("score", "--ref=ref.txt", *engines, "--terms=terms.txt", "--html=r.html", cwd=folder)
    return folder / "r.html"


def answers(run):
    found = re.findall(r"^- \*\*([\w ]+):\*\* (.*)", (run / "report.md").read_text("utf-8"), re.M)
    return dict(reversed(found))


def test_the_first_screen_says_what_to_pick_how_surely_and_at_what_cost(visit, priced):
    page = visit(priced)
    page.set_viewport_size(LAPTOP)
    expect(page.locator(".lead")).to_contain_text("careful wins with the lowest word error rate")
    cards = page.locator(".answers strong")
    expect(cards).to_have_text(
        ["careful", "Sure", "Twice as slow as quick", "Costs three times as much as quick"]
    )
    all_cards = page.locator(".answers")
    expect(all_cards).to_contain_text("The fastest is poor")
    expect(all_cards).to_contain_text("There is no price for poor")
    assert all_cards.evaluate("it => it.getBoundingClientRect().bottom") < LAPTOP["height"]
    page.set_viewport_size(PHONE)
    assert cards.last.evaluate("it => it.getBoundingClientRect().bottom") < PHONE["height"]
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_doubtful_lead_is_never_a_plain_pick(measure):
    best = {"wrong": 1, "ms": 30}
    close = answers(measure(a=best, b=best | {"slips": 2}, c=best | {"slips": 3, "ms": 10}))
    assert close["Pick"].startswith("a, for now.") and close["How sure"].startswith("Not sure.")
    assert close["Time"].startswith("Three times as slow as c.")
    assert close["Money"].startswith("Not known.")

    assert answers(measure(a=best, b=best))["Pick"].startswith("a or b.")
    assert answers(measure(a=best))["Pick"].startswith("Nothing to compare.")
    assert answers(measure(count=3, a=best, b={"wrong": 4}))["How sure"].startswith("Not known.")
    assert answers(measure(a=best, b={"wrong": 2, "refuses": 1}))["Pick"].startswith("a, for now.")
    gaps = measure(a={"wrong": 2}, b={"wrong": 4}, c={"wrong": 1, "refuses": 1}, count=6)
    assert "c, which is not ranked, does better than a" in (gaps / "report.md").read_text("utf-8")
    assert answers(gaps)["Pick"].startswith("None yet. c may be better")
    assert answers(measure(a={"wrong": 10}, b={"wrong": 11}))["Pick"].startswith("None.")
    none = answers(measure(status=1, a={"refuses": 1}, b={"wrong": 5}))
    assert none["Pick"] == "None yet." and "Time" not in none


def test_a_column_explains_itself_to_mouse_keyboard_and_paper(visit, printed, priced):
    page = visit(priced)
    page.set_viewport_size(LAPTOP)
    meanings = page.locator("thead th").evaluate_all(
        "all => all.map(it => it.querySelector('.meaning').lastChild.textContent.trim())"
    )
    assert len(meanings) > 40 and all(len(each) > 10 and each.endswith(".") for each in meanings)

    shown = page.locator(".meaning:visible")
    headings = page.locator("#ranking table").first.locator("thead th")
    expect(shown).to_have_count(0)
    headings.nth(1).focus()
    page.keyboard.press("Tab")
    expect(shown).to_contain_text("Word error rate: wrong, missing and extra words")
    headings.last.hover()
    expect(shown).to_contain_text("Real-time factor: processing time")
    assert "Calls that ended in an error" in " ".join(printed(page).split())


def test_a_tap_explains_a_column_of_a_scrolled_table(browser, priced):
    with browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True) as phone:
        page = phone.new_page()
        page.goto(priced.as_uri())
        for heading in ["Covered", "Engine"]:
            page.locator("#ranking th > span:first-child", has_text=heading).first.tap()
            shown = page.locator(".meaning:visible")
            expect(shown).to_contain_text(f"{heading}:")
            expect(shown).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_a_scrolled_table_keeps_its_names_under_their_heading(visit, wide, size):
    page = visit(wide)
    page.set_viewport_size(size)
    scrolled = page.locator(".scroll:visible").evaluate_all("""all => all.flatMap(box => {
        box.scrollLeft = box.scrollWidth;
        const left = it => it.getBoundingClientRect().left - box.getBoundingClientRect().left;
        const places = [".names", "tbody th"].map(name => left(box.querySelector(name)));
        return box.scrollLeft > 40 ? [places] : [];
    })""")
    assert scrolled and all(abs(place) < 1 for places in scrolled for place in places)
    widths = page.locator(".bars > svg").evaluate_all(
        "all => all.map(it => it.getBoundingClientRect().width)"
    )
    assert widths and min(widths) > 60


def test_print_keeps_a_count_whole(visit, printed, wide):
    terms = printed(visit(wide)).split("What each engine wrote")[1].split("Recordings")[0]
    assert re.findall(r"×\d*", terms) == ["×34"] * 7
