"""The walk-through's commands print what its page shows, and the README shows its ranking.

With ASRMARK_UPDATE_DOCS=1, the test first writes what they print into both pages.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/walkthrough.md"
README = ROOT / "README.md"
EXAMPLE = ROOT / "examples/walkthrough"

# A command, which may go on over several lines, and the output below it.
STEP = re.compile(r"^\$ (?P<command>(?:.*\\\n)*.*)\n(?P<output>(?:(?!\$ |```).*\n)*)", re.M)
SAMPLE = re.compile(r"(?<=```text\n).*?(?=```)", re.S)
# A report less its next step.
RANKING = re.compile(r".*\n(?=\nNext:)", re.S)


def timeless(output):
    """The words of an output, less the times and the widths that depend on them."""
    output = re.sub(r"^Time: .*(\n +.*)*", "Time:", output, flags=re.M)
    # A row's first figure that is no percentage is its real-time factor.
    output = re.sub(r"^([\d–]  .*?  )\d+\.\d+(?= )", r"\1RTF", output, flags=re.M)
    return output.replace("─", "").split()


@pytest.fixture
def shell(program, tmp_path):
    """Runs a command among the example's files, and returns its standard output."""
    for model in ["tiny", "base"]:
        command = [program, "engines", f"whisper:openai/whisper-{model}", "--timeout=600"]
        tried = subprocess.run(command, capture_output=True, text=True, check=False)
        if "cannot get" in tried.stderr:
            pytest.skip(tried.stderr)
    for name in ["calls", "said.csv", "transcribe.py"]:
        (tmp_path / name).symlink_to(EXAMPLE / name)
    (tmp_path / "asrmark").symlink_to(program.resolve())
    env = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}

    def run(command):
        done = subprocess.run(
            ["sh", "-c", command], cwd=tmp_path, env=env, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def update(printed):
    outputs = iter(printed)
    page = STEP.sub(lambda step: f"$ {step['command']}\n{next(outputs)}", PAGE.read_text("utf-8"))
    PAGE.write_text(page, "utf-8")
    ranking = RANKING.match(printed[-1])[0]
    README.write_text(SAMPLE.sub(lambda _: ranking, README.read_text("utf-8"), 1), "utf-8")


def test_the_commands_print_what_the_page_shows(shell):
    printed = [shell(step["command"]) for step in STEP.finditer(PAGE.read_text("utf-8"))]
    if os.environ.get("ASRMARK_UPDATE_DOCS"):
        update(printed)
    for step, output in zip(STEP.finditer(PAGE.read_text("utf-8")), printed, strict=True):
        assert timeless(output) == timeless(step["output"]), f"{step['command']}\n{output}"
    # The page's prose tells this story, so an update must not quietly change it.
    assert re.search("Not decided.*Decided.*base wins", "".join(printed), re.S)


def test_the_readme_opens_with_the_ranking_of_the_walkthrough():
    *_, last = STEP.finditer(PAGE.read_text("utf-8"))
    assert SAMPLE.search(README.read_text("utf-8"))[0] == RANKING.match(last["output"])[0]
