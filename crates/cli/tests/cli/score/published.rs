//! Real recognisers' output, against the totals of jiwer, sclite and the sets' own authors.

use std::path::Path;

use serde_json::Value;

use super::{counts, engine};
use crate::support::{Finished, Scratch, shared_data};

pub(super) fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub(super) fn score_in(folder: &Path, flags: &str) -> Value {
    Finished::of(
        Scratch::new()
            .command()
            .current_dir(folder)
            .args(["score", "--json"])
            .args(flags.split_whitespace()),
    )
    .exits(0)
    .json()
}

/// Scores the `systems` of one set as they are written.
fn score_set(data: &Path, set: &str, systems: &Value, metrics: &str) -> Value {
    let hypotheses: String = systems
        .as_object()
        .unwrap()
        .keys()
        .map(|name| format!(" --hyp {name}=hyp.{name}.txt"))
        .collect();
    score_in(
        &data.join("transcripts").join(set),
        &format!("--ref ref.txt --normalize none --metrics {metrics} {hypotheses}"),
    )
}

pub(super) fn totals(errors: &Value) -> [u64; 2] {
    [errors["errors"].as_u64().unwrap(), errors["reference"].as_u64().unwrap()]
}

/// Errors and reference length, from three kinds of error and the length.
fn summed(figures: &Value, names: [&str; 4]) -> [u64; 2] {
    let [one, two, three, length] = names.map(|name| figures[name].as_u64().unwrap());
    [one + two + three, length]
}

const SPLIT: [&str; 4] = ["substitutions", "deletions", "insertions", "reference_length"];

#[test]
fn word_totals_are_jiwers_and_so_is_the_split_on_utterances() {
    let Some(data) = shared_data("") else { return };
    for (set, expected) in read_json(&data.join("expected.json"))["sets"].as_object().unwrap() {
        let summary = score_set(&data, set, &expected["systems"], "wer");
        assert_eq!(summary["corpus"]["recordings"], expected["utterances"], "{set}");
        for (name, figures) in expected["systems"].as_object().unwrap() {
            let (ours, jiwers) = (&engine(&summary, name)["wer"], &figures["word"]);
            assert_eq!(totals(ours), summed(jiwers, SPLIT), "{set} {name}");
            if !set.contains("earnings21") {
                assert_eq!(
                    counts(ours),
                    SPLIT.map(|kind| jiwers[kind].as_u64().unwrap()),
                    "{set} {name}"
                );
            }
        }
    }
}

#[test]
fn published_totals_are_reproduced() {
    let Some(data) = shared_data("") else { return };
    let published = &read_json(&data.join("expected.json"))["published"];
    for (set, metric, names) in [
        ("en-librispeech-test-clean", "wer", ["subs", "dels", "ins", "ref_words"]),
        (
            "fa-fleurs-normalised",
            "wer",
            ["word_substitutions", "word_deletions", "word_insertions", "word_reference_units"],
        ),
        (
            "fa-fleurs-normalised",
            "cer",
            [
                "character_substitutions",
                "character_deletions",
                "character_insertions",
                "character_reference_units",
            ],
        ),
    ] {
        let systems = &published[set]["systems"];
        let summary = score_set(&data, set, systems, metric);
        for (name, figures) in systems.as_object().unwrap() {
            assert_eq!(
                totals(&engine(&summary, name)[metric]),
                summed(figures, names),
                "{set} {name} {metric}"
            );
        }
    }
}

#[test]
fn a_nemo_manifest_gives_the_totals_of_its_texts() {
    let Some(data) = shared_data("") else { return };
    let summary =
        score_in(&data, "--ref formats/nemo/voxpopuli.whisper-base-en.jsonl --normalize none");
    let expected = &read_json(&data.join("expected.json"))["sets"]["en-voxpopuli"]["systems"]["whisper-base-en"];
    assert_eq!(totals(&summary["engines"][0]["wer"]), summed(&expected["word"], SPLIT));
}

#[test]
fn subtitle_samples_give_their_spoken_words() {
    let Some(folder) = shared_data("formats/subtitles") else { return };
    for (name, words) in [
        ("sample.srt", 15),
        ("sample.vtt", 48),
        ("captions_with_bom.vtt", 12),
        ("comments.vtt", 25),
        ("cue_tags.vtt", 13),
        ("metadata_headers.vtt", 6),
        ("styles.vtt", 3),
        ("using_identifiers.vtt", 18),
    ] {
        let summary = score_in(&folder, &format!("--ref {name} --hyp {name} --normalize none"));
        assert_eq!(totals(&summary["engines"][0]["wer"]), [0, words], "{name}");
    }
}

#[test]
fn revs_spoken_forms_forgive_a_system_that_spells_numbers_out() {
    let Some(folder) = shared_data("formats/earnings21") else { return };
    let wer = |flags: &str| {
        let summary = score_in(
            &folder,
            &format!(
                "--ref 4387332.ref.nlp --hyp 4387332.rev-kaldi.ctm --normalize standard {flags}"
            ),
        );
        summary["engines"][0]["wer"]["rate"].as_f64().unwrap()
    };
    assert!(wer("") + 0.03 < wer("--no-alternatives"));
}

#[test]
fn revs_tags_give_wer_by_class() {
    let Some(folder) = shared_data("formats/earnings21") else { return };
    let money = |hypothesis: &str| {
        let summary = score_in(&folder, &format!("--ref 4387332.ref.nlp --hyp {hypothesis}"));
        let classes = summary["engines"][0]["wer_by_class"].as_array().unwrap().clone();
        assert!(classes.len() > 5, "{classes:?}");
        totals(classes.iter().find(|own| own["class"] == "MONEY").unwrap())
    };
    let ([none, words], [errors, _]) = (money("4387332.ref.nlp"), money("4387332.google.nlp"));
    assert!(none == 0 && errors > 0 && errors < words, "{errors} of {words}");
}
