//! A report for outsiders: the figures, and no text that the user or an engine supplied.
//!
//! It fails closed. Every string of the summary is withheld unless [`sieve`] knows it to be
//! harmless, so a new field keeps its figures and loses its text. Details are copied one by one.

mod sentences;
mod sieve;

use std::collections::HashMap;

use serde_json::Value;

use self::sieve::Sieve;
use crate::*;

/// What each engine is called in the report.
type Names = HashMap<String, String>;

impl Report {
    /// Shows every engine but those in `kept` as a letter, in the order of the ranking.
    pub fn anonymised(&self, kept: &[String]) -> Result<Self, Error> {
        let summaries = [&self.summary].into_iter().chain(&self.summary.apart);
        let all = Vec::from_iter(summaries.flat_map(|each| &each.engines).map(|it| &it.name));
        if let Some(name) = kept.iter().find(|name| !all.contains(name)) {
            let known = all.into_iter().cloned().collect();
            return Err(Error::UnknownEngine { name: name.clone(), known });
        }
        let mut letters = (0..).map(letter).filter(|letter| !kept.contains(letter));
        let mut names = Names::new();
        for name in all {
            names.entry(name.clone()).or_insert_with(|| match kept.contains(name) {
                true => name.clone(),
                false => letters.next().expect("the letters never end"),
            });
        }
        let mut summary = summary(&self.summary, &self.details, &names, kept);
        let apart = self.summary.apart.iter().zip(&self.details.apart);
        for (other, details) in apart {
            let because = Some(sentences::why_apart(other, &self.summary));
            summary.apart.push(Summary {
                apart_because: because,
                ..self::summary(other, details, &names, kept)
            });
        }
        summary.notes.push(Note::public(sentences::ANONYMISED));
        Ok(Self { summary, details: details(&self.details, &names) })
    }
}

/// A to Z, then AA.
fn letter(number: usize) -> String {
    let last = char::from(b'A' + (number % 26) as u8);
    format!("{}{last}", (number / 26).checked_sub(1).map(letter).unwrap_or_default())
}

/// What stands for a recording's id.
fn numbered(index: usize) -> String {
    format!("#{}", index + 1)
}

fn summary(full: &Summary, details: &Details, names: &Names, kept: &[String]) -> Summary {
    let mut fields = serde_json::to_value(Summary { apart: Vec::new(), ..full.clone() })
        .expect("a summary is plain data");
    Sieve::new(names, &details.transcripts.items).sift("", &mut fields);
    let mut shown: Summary = serde_json::from_value(fields).expect("sifting keeps the shape");

    shown.corpus.name.clear();
    shown.suspect_references = None;
    shown.notes = sentences::notes(full, names);
    if let Some((run, full)) = shown.run.as_mut().zip(full.run.as_ref()) {
        run.commands.clear();
        run.settings = full.settings.clone();
        run.settings.retain(|name, value| value.is_number() && name != "max_cost");
    }
    for (engine, own) in shown.engines.iter_mut().zip(&full.engines) {
        engine.ranked_by = own.ranked_by;
        engine.further.clone_from(&own.further);
        engine.confusions.clear();
        engine.wer_by_class.clear();
        engine.numbers.iter_mut().for_each(|numbers| numbers.examples.clear());
        engine.unranked_because = sentences::why_unranked(own, full.corpus.recordings);
        let is_named = kept.contains(&own.name);
        // A list price names its vendor.
        engine.cost = engine.cost.filter(|_| is_named);
        engine.setup = own.setup.clone().filter(|_| is_named).map(|setup| Setup {
            target: String::new(),
            options: Default::default(),
            ..setup
        });
    }
    for (number, corpus) in (1..).zip(shown.suite.iter_mut().flat_map(|it| &mut it.corpora)) {
        corpus.name = format!("group {number}");
    }
    for (table, own) in shown.by_tag.iter_mut().zip(&full.by_tag) {
        table.tag.clone_from(&own.tag);
        for (index, (row, value)) in table.values.iter_mut().zip(&own.values).enumerate() {
            row.value = match is_condition(&own.tag, &value.value) {
                true => value.value.clone(),
                false => format!("group {}", index + 1).into(),
            };
        }
    }
    shown
}

/// Whether a tag describes the audio. Its value decides too: a user's `telephone` is no codec.
fn is_condition(tag: &str, value: &Value) -> bool {
    match (tag, value) {
        (_, Value::Null) => true,
        ("language", Value::String(code)) => code.parse::<asrmark_types::Language>().is_ok(),
        ("noise", Value::String(noise)) => ["pink", "fan", "rumble"].contains(&&**noise),
        ("telephone", Value::String(law)) => ["mulaw", "alaw"].contains(&&**law),
        ("snr_db" | "opus_kbps" | "packet_loss" | "pause_s", Value::Number(_)) => true,
        ("channel", Value::Number(number)) => number.as_u64().is_some_and(|number| number < 64),
        _ => false,
    }
}

fn details(full: &Details, names: &Names) -> Details {
    let item = |(index, item): (usize, &Item)| {
        let mut tags = item.tags.clone();
        tags.retain(|tag, value| !value.is_null() && is_condition(tag, value));
        let Item { duration_s, untranscribed, .. } = *item;
        Item { id: numbered(index), untranscribed, tags, duration_s, ..Item::default() }
    };
    let system = |system: &System| System {
        name: names[&system.name].clone(),
        texts: system.texts.iter().map(|text| text.as_ref().map(|_| String::new())).collect(),
        ..System::default()
    };
    Details {
        is_anonymous: true,
        asked: full.asked.clone(),
        metrics: full.metrics.clone(),
        apart: full.apart.iter().map(|other| details(other, names)).collect(),
        ..Details::new(
            full.rules.clone(),
            Transcripts {
                items: full.transcripts.items.iter().enumerate().map(item).collect(),
                systems: full.transcripts.systems.iter().map(system).collect(),
                ..Transcripts::default()
            },
            // Being `Copy`, a score holds no text.
            full.scores.iter().map(|scores| scores.iter().map(copied).collect()).collect(),
        )
    }
}

fn copied<T: Copy>(value: &T) -> T {
    *value
}
