import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

STORED = Path(__file__).resolve().parent.parent / "crates/cli/tests/stored/format-1"


@pytest.fixture
def validator(cli):
    def of(document):
        schema = json.loads(cli("schema", document).stdout)
        Draft202012Validator.check_schema(schema)
        return Draft202012Validator(schema)

    return of


def test_the_corpus_schema_takes_real_and_minimal_corpora(validator):
    corpus = validator("corpus")
    corpus.validate(json.loads((STORED / "corpus/corpus.json").read_text()))
    recording = {"id": "a", "audio": "a.wav", "text": "open JSON", "terms": ["JSON"]}
    corpus.validate({"format": 1, "recordings": [recording]})
    assert not corpus.is_valid({"format": 1, "recordings": [{"id": "a"}]})


@pytest.mark.parametrize("run", ["files", "live"])
def test_journals_and_what_is_made_of_them_fit_their_schemas(cli, validator, run):
    journal = validator("journal")
    for line in (STORED / run / "raw.jsonl").read_text().splitlines():
        journal.validate(json.loads(line))
    assert not journal.is_valid({"type": "attempt", "engine": "e"})
    validator("summary").validate(json.loads(cli("report", STORED / run, "--json").stdout))
    comparison = cli("compare", STORED / run, STORED / run, "--json").stdout
    validator("comparison").validate(json.loads(comparison))
