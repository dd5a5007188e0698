mod examples;
mod properties;
mod published;

use asrmark_types::Word;

use super::*;
use crate::rules::{RuleSet, Rules};

fn segment(speaker: &str, start_s: f64, end_s: f64, text: &str) -> Word {
    let (speaker, start_s, end_s) = (Some(speaker.into()), Some(start_s), Some(end_s));
    Word { text: text.into(), speaker, start_s, end_s, is_segment: true, ..Word::default() }
}

fn rules(set: RuleSet, language: &str) -> Rules {
    Rules::new(set, language.parse().ok())
}

/// The errors and the reference's length: of cpWER, and of tcpWER.
fn both(rules: &Rules, unit: Unit, said: &[Word], heard: &[Word], collar_s: f64) -> [[u64; 2]; 2] {
    let [left, right] = [said, heard].map(|words| Streams::untimed(rules, words, None));
    let untimed = cpwer(rules, unit, &left, &right);
    let [left, right] = [said, heard].map(|words| Streams::timed(rules, words, None));
    let timed = tcpwer(rules, unit, &left, &right, collar_s);
    [untimed, timed].map(|found| [found.counts.errors(), found.counts.reference])
}

/// Missed, false, confused and all of the reference, in seconds.
fn der_s(said: &[Word], heard: &[Word], collar_s: f64, regions: Option<&[[f64; 2]]>) -> [f64; 4] {
    let counts = der(&Turns::of(said), &Turns::of(heard), collar_s, regions).counts;
    [counts.deletions, counts.insertions, counts.substitutions, counts.reference]
        .map(|ticks| ticks as f64 / TICKS_PER_S)
}
