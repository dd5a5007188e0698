import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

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
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()
