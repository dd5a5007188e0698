"""cpWER, tcpWER and DER from Python."""

import json

import pytest

import asrmark

SAID = {"call": [("Ann", 0, 4, "Pay $15, please."), ("Bob", 4, 6, "No, sorry.")]}
HEARD = {"call": [(2, 0, 5, "pay fifteen dollars please no"), (1, 5, 6, "sorry")]}


def seglst(recordings):
    keys = ("session_id", "speaker", "start_time", "end_time", "words")
    rows = ((id, *segment) for id, segments in recordings.items() for segment in segments)
    return [dict(zip(keys, row, strict=True)) for row in rows]


def as_in_a_corpus(recordings):
    keys = ("speaker", "start_s", "end_s", "text")
    return {id: [dict(zip(keys, it, strict=True)) for it in own] for id, own in recordings.items()}


@pytest.mark.parametrize("form", [dict, seglst, as_in_a_corpus, lambda all_: all_["call"][::-1]])
def test_segments_are_scored_in_each_usual_form(form):
    result = asrmark.score(form(SAID), form(HEARD))
    assert (result.wer.errors, result.cpwer.errors, result.tcpwer.errors) == (0, 2, 2)
    assert (result.der.confusion_s, result.der.reference_s) == (1, 6)
    assert len(result.utterances) == 1
    report = asrmark.score(form(SAID), {"a": form(HEARD), "b": form(SAID)}, metrics="cpwer")
    assert (report.ranked_by, report.winner) == ("cpwer", "b")


def test_files_give_what_the_command_gives(cli, tmp_path):
    said, heard = tmp_path / "ref.json", tmp_path / "hyp.json"
    said.write_text(json.dumps(seglst(SAID)))
    heard.write_text(json.dumps(seglst(HEARD)))
    flags = ("--metrics", "der", "--collar", "0.25", "--json")
    printed = json.loads(cli("score", "--ref", said, "--hyp", f"a={heard}", *flags).stdout)
    assert asrmark.score(said, {"a": heard}, metrics="der", collar=0.25).to_dict() == printed
    assert asrmark.score(str(said), str(heard), metrics="der", collar=0.25).der.confusion_s == 0.75


def test_turns_without_words_are_scored_by_der_and_a_gap_is_named():
    said = {"one": [("A", 0, 7), ("A", 4, 10)], "two": [("A", 0, 5)]}
    with pytest.warns(asrmark.AsrmarkWarning, match="two"):
        result = asrmark.score(said, {"one": [("x", 0, 10)]})
    assert (result.wer, result.der.missed_s, result.der.reference_s) == (None, 5, 15)


def test_labels_in_plain_texts_are_speakers():
    said, heard = "Agent: hello there Customer: hi", "Speaker 1: hello Speaker 2: there hi"
    assert asrmark.score(said, heard, metrics="cpwer").cpwer.errors == 2


@pytest.mark.parametrize(
    ("segment", "cause"),
    [
        (("A", 5, 2), "backwards"),
        (("A", float("nan"), 2), "no time"),
        (("A", 0), "a tuple"),
        ({"speaker": "A", "begin": 0}, "start_s"),
    ],
)
def test_a_bad_segment_is_named(segment, cause):
    with pytest.raises(asrmark.InputError, match=f'segment 1 of "call" in .*{cause}'):
        asrmark.score(SAID, {"call": [("A", 0, 1), segment]})
