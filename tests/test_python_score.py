"""`asrmark.score` and `asrmark.normalize`, as a notebook uses them."""

import copy
import json
import multiprocessing
import pickle
import random
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest

import asrmark

SAID = ["Open the gate.", "red fox", "old grey owl"]
HEARD = ["open a gate", "red fox", "old owl"]


def counts(errors):
    return errors.substitutions, errors.deletions, errors.insertions, errors.reference


def test_a_string_is_one_utterance():
    result = asrmark.score("ab cd", "ab ce")
    assert (result.wer.errors, result.wer.reference, result.wer.rate) == (1, 2, 0.5)
    assert (result.cer.errors, result.cer.reference) == (1, 4)
    assert result.wer.ci95 is None
    assert asrmark.score(np.array("ab cd"), np.array("ab ce")) == result


@pytest.mark.parametrize("holder", [list, tuple, iter, np.array, pd.Series, pd.array])
def test_any_sequence_of_texts_will_do(holder):
    assert counts(asrmark.score(holder(SAID), holder(HEARD)).wer) == (1, 1, 0, 8)


def test_totals_are_pooled_and_never_capped():
    nine = "a b c d e f g h i"
    assert asrmark.score(["yes", nine], ["no", nine]).wer.rate == 0.1
    assert asrmark.score("stop", "stop " * 6).wer.rate == 5
    assert asrmark.score("", "thank you").wer.rate is None


def test_further_metrics_are_named_for_one_system_and_come_with_a_ranking():
    said, neat, bare = (
        ["Yes, Ann paid $15."] * 6,
        ["Yes Ann paid $50."] * 6,
        ["yes ann paid 15 dollars"] * 6,
    )
    assert asrmark.score(said, neat).numbers is None
    one = asrmark.score(said, neat, metrics=["wer", "numbers", "punctuation"])
    assert (one.numbers.right, one.numbers.total, one.punctuation.rate, one.case) == (
        0,
        6,
        0.5,
        None,
    )
    assert one.wer.errors == 6
    assert "Punctuation 50.00%" in repr(one)
    assert "writes no punctuation" in repr(asrmark.score(said, bare, metrics="punctuation"))

    report = asrmark.score(said, {"neat": neat, "bare": bare})
    assert (report.engine("neat").case.errors, report.engine("bare").case) == (0, None)
    assert report.to_pandas("utterances").numbers_errors.tolist() == [0] * 6 + [1] * 6
    assert asrmark.score(said, {"neat": neat, "bare": bare}, metrics="case").winner == "neat"


def test_only_the_metrics_asked_for_are_scored():
    result = asrmark.score(SAID, HEARD, metrics="cer")
    assert result.wer is None
    assert result.cer.reference == 27


def test_utterances_and_diffs_agree_with_the_totals():
    result = asrmark.score(SAID, HEARD)
    assert [each.wer.errors for each in result.utterances] == [1, 0, 1]
    assert [edit.kind for edit in result.diff(2)] == ["equal", "delete", "equal"]
    table = result.to_pandas()
    assert list(table.columns[:4]) == ["id", "reference", "hypothesis", "wer"]
    assert table.wer_errors.sum() == result.wer.errors
    assert "WER 25.00%" in repr(result)


@pytest.mark.parametrize("gap", [None, float("nan"), pd.NA])
def test_a_missing_hypothesis_is_deleted_and_named(gap):
    with pytest.warns(asrmark.AsrmarkWarning, match="missing") as caught:
        result = asrmark.score(["red fox", "old grey owl"], ["red fox", gap])
    assert (counts(result.wer), result.missing) == ((0, 3, 0, 5), [1])
    assert caught[0].filename == __file__


def test_dicts_are_joined_by_id():
    said = {"u1": "red fox", "u2": "old owl"}
    with pytest.warns(asrmark.AsrmarkWarning, match="u9"):
        result = asrmark.score(said, {"u2": "old cow", "u9": "", "u1": "red fox"})
    assert [(each.id, each.wer.errors) for each in result.utterances] == [("u1", 0), ("u2", 1)]
    assert asrmark.score(said, {"a": said, "b": dict.fromkeys(said, "")}).winner == "a"


@pytest.mark.parametrize(
    ("arguments", "options", "error", "cause"),
    [
        ((SAID, HEARD[:2]), {}, asrmark.InputError, "number 3"),
        (([], []), {}, asrmark.InputError, "no references"),
        ((["a", None], ["a", "b"]), {}, asrmark.InputError, "reference 1"),
        (({"a": "x"}, {"b": "x"}), {}, asrmark.InputError, "no id in common"),
        ((pd.Series(SAID), pd.Series(HEARD)[::-1]), {}, asrmark.InputError, "another order"),
        (
            (pd.Series(SAID, list("abc")), pd.Series(HEARD, list("bcd"))),
            {},
            asrmark.InputError,
            "labels in common",
        ),
        ((["a\udc80"], ["a"]), {}, asrmark.InputError, "item 0 of the references"),
        ((["a"] * 9000, ["a"] * 8999 + [1]), {}, TypeError, "item 8999 of the hypotheses"),
        ((["a"] * 8999 + [None], ["a"] * 9000), {}, asrmark.InputError, "reference 8999"),
        ((SAID, {1: HEARD, "1": SAID}), {}, asrmark.UsageError, "name of its own"),
        ((SAID, HEARD), {"groups": [1, 2]}, asrmark.InputError, "groups 2"),
        ((SAID, HEARD), {"groups": [1, None, 2]}, asrmark.InputError, "no group"),
        ((SAID, HEARD), {"normalize": "strict"}, asrmark.UsageError, "lenient"),
        ((SAID, HEARD), {"language": "rusian"}, asrmark.UsageError, "language code"),
        ((SAID, HEARD), {"metrics": ["bleu"]}, asrmark.UsageError, "bleu"),
        ((SAID, {}), {}, asrmark.UsageError, "no systems"),
        (([["a", "b"]], ["a b"]), {}, TypeError, "item 0"),
        ((set(SAID), HEARD), {}, TypeError, "set"),
    ],
)
def test_bad_input_names_its_cause(arguments, options, error, cause):
    with pytest.raises(error, match=cause):
        asrmark.score(*arguments, **options)


def test_a_filtered_column_pairs_by_position_with_a_new_one():
    result = asrmark.score(pd.Series(SAID, [1, 2, 7]), pd.Series(HEARD))
    assert counts(result.wer) == (1, 1, 0, 8)


@pytest.mark.parametrize("count", [2048, 2049, 70_001])
def test_batches_keep_the_order_and_the_figures_of_a_ranking(count):
    said = [f"ёж и {'её ' * (at % 7)}нора" for at in range(count)]
    heard = [f"Ёж {'или ' * (at % 3)}нора" for at in range(count - 1)] + [None]
    groups = [at % 11 for at in range(count)]
    with pytest.warns(asrmark.AsrmarkWarning):
        alone, ranked = (asrmark.score(said, h, groups=groups) for h in (heard, {"a": heard}))
    assert (alone.rules, alone.missing) == ("lenient/ru@3", [count - 1])
    assert (alone.wer, alone.cer) == (ranked.engines[0].wer, ranked.engines[0].cer)
    table = alone.to_pandas().drop(columns="id")
    assert table.equals(ranked.to_pandas("utterances")[table.columns])


@pytest.mark.parametrize("holder", [set, np.array, pd.Series])
def test_terms_may_be_in_any_collection(holder):
    assert (
        asrmark.score(SAID, {"a": HEARD}, terms=holder(["fox", "grey"])).engines[0].terms.total == 2
    )


def test_a_copy_keeps_the_utterances():
    assert copy.deepcopy(asrmark.score(SAID, HEARD)).utterances[2].wer.deletions == 1


def test_several_systems_are_ranked_with_every_pair_tested():
    said = ["a b c d JSON"] * 20
    systems = {"bad": ["a jason"] * 20, "good": said, "near": ["a b c x json", *said[1:]]}
    terms = [{"written": "JSON", "spoken": ["jason"]}]
    report = asrmark.score(said, pd.DataFrame(systems), terms=terms)
    assert [engine.name for engine in report.engines] == ["good", "near", "bad"]
    assert [pair.significant for pair in report.pairs] == [False, True, True]
    assert report.engine("bad").terms.spoken == 20
    assert list(report.to_pandas().wer) == [0, 0.01, 0.8]
    assert len(report.to_pandas("utterances")) == 60
    assert report.diff("near", 0)[3].hypothesis == "x"
    assert "near" in repr(report)
    assert "near" in report._repr_markdown_()


def test_python_gives_the_commands_figures(cli, tmp_path):
    said = [f"one two three {'four ' * (at % 5)}" for at in range(30)]
    heard = [f"one {'too ' * (at % 3)}three" for at in range(30)]
    groups = [at // 4 for at in range(30)]
    for name, values in {"ref": said, "a": heard, "groups": groups}.items():
        (tmp_path / name).write_text("".join(f"u{at} {value}\n" for at, value in enumerate(values)))
    flags = ["--ref", "ref", "--hyp", "a", "--groups", "groups", "--format", "kaldi", "--json"]
    expected = json.loads(cli("score", *flags, cwd=tmp_path).stdout)["engines"][0]
    assert asrmark.score(said, heard, groups=groups).wer.to_dict() == expected["wer"]
    assert (
        asrmark.score(said, {"a": heard}, groups=groups).engines[0].cer.to_dict() == expected["cer"]
    )


def test_a_report_saves_the_commands_files(tmp_path):
    asrmark.score(SAID, {"a": HEARD}).save(json=tmp_path / "a.json", html=tmp_path / "a.html")
    assert json.loads((tmp_path / "a.json").read_text())["winner"] == "a"
    assert (tmp_path / "a.html").stat().st_size > 0


def test_normalize_mirrors_the_rules(tmp_path):
    assert asrmark.normalize("Кто-то: 2,5") == "кто то 2.5"
    assert asrmark.normalize(["Fifty-four", None], normalize="lenient") == ["54", None]
    (tmp_path / "rules.txt").write_text("uh =>\n")
    assert asrmark.normalize("Uh, yes", rules=tmp_path / "rules.txt") == "yes"


def score_many(_):
    return asrmark.score(SAID * 5000, HEARD * 5000)


def test_results_cross_from_forked_workers():
    expected = score_many(None)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        result = pool.map_async(score_many, [None]).get(timeout=120)[0]
    assert result == expected
    with pytest.raises(asrmark.UsageError, match="pickled"):
        pickle.loads(pickle.dumps(expected)).diff(0)


def test_ctrl_c_stops_a_long_alignment():
    script = """
import random, signal, asrmark
said, heard = (" ".join(random.choices("abcdefgh", k=4_000_000)) for _ in range(2))
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.alarm(1)
asrmark.score(said, heard)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert result.returncode == -signal.SIGINT
    assert b"_native.score" in result.stderr


def test_other_threads_run_during_long_work():
    said, heard = (" ".join(random.Random(seed).choices("abcd", k=100_000)) for seed in (1, 2))
    order, started = [], threading.Event()

    def bystander():
        started.wait()
        order.append("bystander")

    thread, interval = threading.Thread(target=bystander), sys.getswitchinterval()
    thread.start()
    # With this interval, the other thread runs only if the GIL is given up.
    sys.setswitchinterval(1000)
    try:
        started.set()
        asrmark.score(said, heard)
        order.append("scored")
    finally:
        sys.setswitchinterval(interval)
    thread.join()
    assert order == ["bystander", "scored"]


def test_importing_loads_nothing_heavy():
    script = "import sys, asrmark; print(sorted({'numpy', 'pandas', 'json'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_the_module_is_the_command_too():
    command = [sys.executable, "-m", "asrmark", "rtf", "--json"]
    assert json.loads(subprocess.check_output([*command, "120:30"]))["rtf_total"] == 0.25
    assert subprocess.run([*command, "0:1"], capture_output=True).returncode == 2


def test_excluded_ids_are_left_out_openly(tmp_path):
    bad = tmp_path / "bad.txt"
    bad.write_text("1\n")
    one = asrmark.score(
        ["go", "stop", "on"], ["go", None, "in"], groups=["a", "b", "c"], exclude=bad
    )
    assert (one.wer.rate, one.excluded, one.missing) == (0.5, ["1"], [])
    assert [row.id for row in one.utterances] == [0, 2]

    said = {1: "stop", 2: "go on"}
    systems = {"good": {2: "go on"}, "mute": {1: "", 2: ""}}
    with pytest.warns(UserWarning, match="missing"):
        assert asrmark.score(said, systems).winner is None
    report = asrmark.score(said, systems, exclude=bad)
    assert (report.winner, report.corpus.excluded) == ("good", ["1"])
    assert "leaves out 1 recording" in repr(report)


def test_hearing_ranks_in_each_texts_language_with_the_figures_as_written_beside_it():
    said = ["у меня 25 книг", "we have 25 books"]
    heard = ["у меня двадцать пять книг", "we have twenty five books"]
    for language in (None, ["Russian", "en"], ["ru", None]):
        alone = asrmark.score(said, heard, language=language)
        assert alone.rules.startswith("lenient/en,ru@")
        assert (alone.wer.errors, alone.as_written.wer.errors) == (0, 4)
        ranked = asrmark.score(said, {"a": heard}, language=language)
        assert ranked.engines[0].as_written == alone.as_written
        assert [row.as_written_wer.errors for row in ranked.utterances] == [2, 2]
        assert asrmark.normalize(heard, language=language) == said
    with pytest.raises(asrmark.InputError, match="2 references and 1 languages"):
        asrmark.score(said, heard, language=["ru"])


@pytest.mark.parametrize("normalize", ["none", "standard"])
def test_one_system_counts_an_unspaced_text_among_others_as_a_ranking_does(normalize):
    said, heard = (
        ["今天天气很好", "open the gate", "red fox"],
        ["今天天气不好", "open a gate", "red fox"],
    )
    alone = asrmark.score(said, heard, normalize=normalize)
    assert (alone.wer.errors, alone.wer.reference) == (2, 11)
    assert alone.wer == asrmark.score(said, {"a": heard}, normalize=normalize).engines[0].wer
