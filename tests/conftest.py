import io
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BROWSERS = {"chromium": ["chromium", "chromium-browser"], "firefox": ["firefox-esr", "firefox"]}

# Tests run on busy machines, which would disturb their times.
os.environ["ASRMARK_IGNORE_OTHER_WORK"] = "1"


def handle_skip(report):
    """Treats a skip as crates/testing does: it is logged, or fails under ASRMARK_NO_SKIPS."""
    if not report.skipped or hasattr(report, "wasxfail"):
        return report
    reason = report.longrepr[2].removeprefix("Skipped: ")
    if os.environ.get("ASRMARK_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"ASRMARK_NO_SKIPS is set, and this test would be skipped: {reason}"
    elif path := os.environ.get("ASRMARK_SKIP_LOG"):
        with Path(path).open("a", encoding="utf-8") as log:
            print(f"{report.nodeid}: {reason}", file=log)
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return handle_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return handle_skip((yield))


@pytest.fixture(scope="session")
def program():
    """The path of the built program."""
    return Path(os.environ.get("ASRMARK", ROOT / "target/release/asrmark"))


@pytest.fixture(scope="session")
def cli(program):
    """Runs the program, checks its exit status and returns the finished process."""

    def run(*args, status=0, cwd=None):
        command = [program, *map(str, args)]
        result = subprocess.run(command, capture_output=True, text=True, cwd=cwd, check=False)
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def shared_data():
    """The public test data beside the checkout."""
    path = ROOT.parent / "shared/data"
    if not path.exists():
        pytest.skip("../shared/data is absent")
    return path


@pytest.fixture(scope="module")
def launch():
    """Starts an installed browser. Firefox is driven through WebDriver BiDi."""
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=30_000)

    def start(name):
        path = next(filter(None, map(shutil.which, BROWSERS[name])), None)
        if path is None:
            pytest.skip(f"{name} is not on PATH")
        if name == "firefox":
            return driver.firefox.launch(executable_path=path, channel="moz-firefox")
        return driver.chromium.launch(executable_path=path, args=["--disable-quic"])

    with playwright.sync_playwright() as driver:
        yield start


@pytest.fixture(scope="module")
def browser(launch):
    with launch("chromium") as browser:
        yield browser


@pytest.fixture(scope="module", params=BROWSERS)
def each_browser(launch, request):
    with launch(request.param) as browser:
        yield browser


@pytest.fixture
def visit(each_browser):
    """Opens a report offline in each browser. A script error, policy breach or request fails."""
    context = each_browser.new_context(offline=True)
    # Without a sound card, Firefox plays only what is muted.
    context.add_init_script("addEventListener('loadstart', (it) => (it.target.muted = true), true)")
    faults = []

    def open_page(path, address="", expected=None):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: said.text == expected or faults.append(said.text))
        own = (path.as_uri().removesuffix(".html"), "data:")
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(path.as_uri() + address)
        page.locator("#browser[hidden], [aria-busy=true]").first.wait_for(state="detached")
        return page

    yield open_page
    context.close()
    assert faults == []


@pytest.fixture(scope="session")
def printed():
    """Prints a page to PDF, and returns the lines of text on the paper."""
    pypdf = pytest.importorskip("pypdf")

    def print_page(page):
        sheets = pypdf.PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
        return "\n".join(sheet.extract_text() for sheet in sheets)

    return print_page
