//! Faults in a corpus that would spoil a comparison.

use std::collections::HashMap;

use asrmark_audio::{is_silent, seconds};
use asrmark_text::languages::RulesByText;
use asrmark_text::rules::Rules;
use asrmark_text::terms::TermSet;
use schemars::JsonSchema;
use serde::Serialize;

use crate::error::{Cause, Fault, Result};
use crate::reader::RecordingReader;
use crate::{Corpus, Progress, Recording};

/// More than this share of clipped samples can be heard.
const MOST_CLIPPED: f64 = 0.001;
/// A quiet recording's peak is a few steps wide, and so flat without being clipped.
const LOWEST_CLIPPING_LEVEL: u16 = 8192;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Verification {
    pub name: String,
    /// True when there are no findings.
    pub ok: bool,
    pub recordings: usize,
    /// The length of the recordings that could be read.
    pub audio_s: f64,
    /// Recordings with no `pcm_sha256` to hold them against.
    pub without_hash: usize,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Finding {
    pub recording: String,
    pub kind: FindingKind,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    Unreadable,
    Changed,
    Silent,
    Clipped,
    Duplicate,
    TermNotInText,
}

impl Finding {
    fn new(recording: &Recording, kind: FindingKind, detail: impl Into<String>) -> Self {
        Self { recording: recording.id.clone(), kind, detail: detail.into() }
    }
}

impl From<Fault> for Finding {
    fn from(Fault { id, path, cause }: Fault) -> Self {
        let kind = if matches!(cause, Cause::Changed { .. }) {
            FindingKind::Changed
        } else {
            FindingKind::Unreadable
        };
        Self {
            recording: id,
            kind,
            detail: format!("{}: {cause}", asrmark_types::private::last_name(&path)),
        }
    }
}

struct Inspected {
    /// `None` for silence, all of which is alike.
    sha256: Option<String>,
    samples: u64,
    findings: Vec<Finding>,
}

impl Corpus {
    /// Decodes and inspects every recording. Terms are looked for under `rules`, as scoring will.
    pub fn verify(&self, rules: &RulesByText, progress: Progress) -> Result<Verification> {
        let (mut findings, mut samples) = (Vec::new(), 0);
        let mut first_with_hash = HashMap::new();
        for (index, result) in self.results(asrmark_audio::SAMPLE_RATE, progress, inspect)? {
            match result {
                Err(fault) => findings.push(fault.into()),
                Ok(inspected) => {
                    samples += inspected.samples;
                    findings.extend(inspected.findings);
                    let Some(sha256) = inspected.sha256 else { continue };
                    let first = *first_with_hash.entry(sha256).or_insert(index);
                    if first != index {
                        let detail = format!("the same audio as {}", self.recordings[first].id);
                        findings.push(Finding::new(
                            &self.recordings[index],
                            FindingKind::Duplicate,
                            detail,
                        ));
                    }
                }
            }
        }
        for (index, recording) in self.recordings.iter().enumerate() {
            findings.extend(absent_terms(recording, rules.of(index)));
        }
        Ok(Verification {
            name: self.name.clone(),
            ok: findings.is_empty(),
            recordings: self.recordings.len(),
            audio_s: seconds(samples),
            without_hash: self
                .recordings
                .iter()
                .filter(|recording| recording.pcm_sha256.is_none())
                .count(),
            findings,
        })
    }
}

fn inspect(reader: &RecordingReader) -> Result<Inspected> {
    let (recording, mut silent, mut clipping) = (reader.recording, true, Clipping::default());
    let checked = reader.stream(&mut |block| {
        silent = silent && is_silent(block);
        clipping.add(block);
    })?;
    let mut findings = Vec::new();
    if silent && recording.text.as_ref().is_some_and(|text| !text.trim().is_empty()) {
        findings.push(Finding::new(
            recording,
            FindingKind::Silent,
            "no sound, but its text is not empty",
        ));
    }
    let clipped = clipping.samples() as f64 / checked.streamed.samples as f64;
    if clipped > MOST_CLIPPED {
        let detail = format!("{:.1}% of its samples are clipped", clipped * 100.0);
        findings.push(Finding::new(recording, FindingKind::Clipped, detail));
    }
    let sha256 = (!silent).then_some(checked.sha256);
    Ok(Inspected { sha256, samples: checked.streamed.samples, findings })
}

/// Counts samples at full scale, and in flat tops at the peak, as when clipped audio was turned down.
#[derive(Default)]
struct Clipping {
    peak: u16,
    at_full_scale: usize,
    in_flat_tops: usize,
}

impl Clipping {
    fn add(&mut self, block: &[i16]) {
        let peak = block.iter().fold(0, |peak, sample| sample.unsigned_abs().max(peak));
        if peak > self.peak + 1 {
            (self.peak, self.in_flat_tops) = (peak, 0);
        }
        if peak < LOWEST_CLIPPING_LEVEL || peak + 1 < self.peak {
            return;
        }
        for run in block.chunk_by(|a, b| a == b) {
            let level = run[0].unsigned_abs();
            if level >= i16::MAX as u16 {
                self.at_full_scale += run.len();
            } else if level + 1 >= self.peak && run.len() >= 3 {
                self.in_flat_tops += run.len();
            }
        }
    }

    fn samples(&self) -> usize {
        self.at_full_scale + self.in_flat_tops
    }
}

fn absent_terms(recording: &Recording, rules: &Rules) -> Vec<Finding> {
    let Some(text) = recording.text.as_ref().filter(|_| !recording.terms.is_empty()) else {
        return Vec::new();
    };
    let text = rules.normalize(text);
    let absent = recording.terms.iter().filter(|term| {
        let outcomes = TermSet::new(rules, std::slice::from_ref(term)).judge(&text, "");
        outcomes.iter().all(|outcome| outcome.total == 0)
    });
    absent
        .map(|term| {
            Finding::new(
                recording,
                FindingKind::TermNotInText,
                format!("the term `{}` is not in its text", term.written),
            )
        })
        .collect()
}
