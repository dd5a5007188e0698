"""The examples in the manual give what it says."""

import doctest
import re
from pathlib import Path

import pytest

import asrmark

DOCS = Path(__file__).resolve().parent.parent / "docs"


def examples(rule_set):
    """The rows of language, text and result in one section of the page on text rules."""
    section = (DOCS / "text-rules.md").read_text("utf-8").split(f"\n## `{rule_set}`")[1]
    section = re.sub(r"<([0-9A-F]{4})>", lambda code: chr(int(code[1], 16)), section)
    return re.findall(r"\| `(.+)` \| `(.+)` \| `(.+)` \|", section.split("\n## ")[0])


@pytest.mark.parametrize("rule_set", ["standard", "lenient"])
def test_each_text_rule_does_what_its_example_shows(rule_set):
    assert len(examples(rule_set)) > 10
    for language, text, expected in examples(rule_set):
        assert asrmark.normalize(text, language=language, normalize=rule_set) == expected


@pytest.mark.parametrize("page", ["python.md", "text-rules.md"])
def test_the_sessions_shown_are_real(page):
    text = (DOCS / page).read_text("utf-8").replace("```", "")
    shown = doctest.DocTestParser().get_doctest(text, {"asrmark": asrmark}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(shown)
    assert attempted > failed == 0
