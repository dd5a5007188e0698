//! sclite's own regression cases.

use std::path::Path;

use asrmark_core::formats::{Content, ReadOptions, Source, read_pairs};
use serde_json::Value;

use super::published::{read_json, score_in, totals};
use crate::support::{Scratch, shared_data};

/// Copies a case's files in lower case, since sclite folds case and nothing else. Gives their names.
fn in_lower_case<'a>(folder: &Path, case: &'a Value, scratch: &Scratch) -> [&'a str; 2] {
    ["ref", "hyp"].map(|side| {
        let name = case[side].as_str().unwrap();
        scratch.write(name, std::fs::read_to_string(folder.join(name)).unwrap().to_lowercase());
        name
    })
}

#[test]
fn word_totals_are_sclites() {
    let Some(folder) = shared_data("formats") else { return };
    let (expected, scratch) = (read_json(&folder.join("expected.json")), Scratch::new());
    for (name, case) in
        expected["cases"].as_object().unwrap().iter().filter(|(name, _)| !name.ends_with("chars"))
    {
        let [reference, hypothesis] = in_lower_case(&folder, case, &scratch);
        let flags =
            format!("--ref {reference} --hyp {hypothesis} --normalize none --no-optional-words");
        let summary = score_in(&scratch.path(""), &flags);
        let [errors, length] = totals(&summary["engines"][0]["wer"]);
        assert_eq!(summary["corpus"]["recordings"], case["sentences"], "{name}");
        assert_eq!(errors, case["errors"], "{name}");
        assert_eq!(length, case["reference_length"], "{name}");
    }
}

/// Whatever differs from sclite comes from its weights: under them, the pairs as read here cost
/// exactly what its alignments cost.
#[test]
fn under_sclites_weights_the_pairs_cost_what_it_found() {
    let Some(folder) = shared_data("formats") else { return };
    let (expected, scratch) = (read_json(&folder.join("expected.json")), Scratch::new());
    for (name, case) in expected["cases"].as_object().unwrap() {
        let [reference, hypothesis] = in_lower_case(&folder, case, &scratch)
            .map(|name| Source { path: scratch.path(name), ..Source::default() });
        let options = ReadOptions { no_optional_words: true, ..ReadOptions::default() };
        let joined = read_pairs(&reference, &[hypothesis], &options).unwrap();
        let units = |content| stretches(content, name.ends_with("chars"));
        let pairs = joined.references.iter().zip(&joined.systems[0].hypotheses);
        let cost: usize =
            pairs.map(|(said, heard)| least_cost(&units(&said.content), &units(heard))).sum();
        let figure = |kind: &str| case[kind].as_u64().unwrap() as usize;
        assert_eq!(
            cost,
            4 * figure("substitutions") + 3 * (figure("deletions") + figure("insertions")),
            "{name}"
        );
    }
}

/// The readings of one place, each as its units.
type Stretch = Vec<Vec<String>>;

fn stretches(content: &Option<Content>, by_character: bool) -> Vec<Stretch> {
    // `-c NOASCII DH` keeps runs of ASCII whole, and drops hyphens.
    let split =
        |c: char| if c.is_ascii() { c.to_string().replace('-', "") } else { format!(" {c} ") };
    let units = |text: &String| {
        let text = if by_character { text.chars().map(split).collect() } else { text.clone() };
        text.split_whitespace().map(str::to_owned).collect()
    };
    let content = content.as_ref().unwrap();
    match content.stretches() {
        [] => vec![vec![units(&content.text().to_owned())]],
        all => all.iter().map(|readings| readings.iter().map(units).collect()).collect(),
    }
}

fn least_cost(reference: &[Stretch], hypothesis: &[Stretch]) -> usize {
    let whole_readings = hypothesis.iter().fold(vec![Vec::new()], |starts: Stretch, stretch| {
        starts
            .iter()
            .flat_map(|start| stretch.iter().map(|more| [&start[..], more].concat()))
            .collect()
    });
    let cost = |heard: &Vec<String>| {
        let start = (0..=heard.len()).map(|inserted| 3 * inserted).collect();
        let end = reference.iter().fold(start, |row: Vec<usize>, stretch| {
            let rows = stretch.iter().map(|reading| {
                reading.iter().fold(row.clone(), |row, said| next_row(&row, said, heard))
            });
            rows.reduce(|a, b| a.iter().zip(b).map(|(a, b)| b.min(*a)).collect()).unwrap()
        });
        end[heard.len()]
    };
    whole_readings.iter().map(cost).min().unwrap()
}

fn next_row(above: &[usize], said: &str, heard: &[String]) -> Vec<usize> {
    let mut row = vec![above[0] + 3];
    for (at, unit) in heard.iter().enumerate() {
        row.push(
            (above[at] + if unit == said { 0 } else { 4 }).min(above[at + 1] + 3).min(row[at] + 3),
        );
    }
    row
}
