//! Joins journals that were measured under the same conditions, and keeps the others apart.

use asrmark_journal::Phase;
use foldhash::{HashMap, HashSet};

use super::{Call, EngineLog, Measured};
use crate::Note;
use asrmark_types::message::count;

/// Returns the runs that rank first: the first final one, with all that share its conditions.
/// Each further entry says why it stands apart.
///
/// Runs are taken one at a time, since every shard lists the whole corpus.
pub fn merge<E>(runs: impl IntoIterator<Item = Result<Measured, E>>) -> Result<Vec<Measured>, E> {
    let mut merged: Vec<Measured> = Vec::new();
    for run in runs {
        let run = run?;
        match merged.iter_mut().find(|earlier| run.differences(earlier).is_empty()) {
            Some(earlier) => earlier.absorb(run),
            None => merged.push(run),
        }
    }
    merged.sort_by_key(|run| run.conditions.phase == Phase::Preliminary);
    if let Some((main, apart)) = merged.split_first_mut() {
        for run in apart {
            run.apart_because =
                Some(format!("{}: {}", run.source, run.differences(main).join("; ")));
        }
    }
    Ok(merged)
}

impl Measured {
    /// Names each condition in which `self` differs from `other`, the audio included.
    pub(crate) fn differences(&self, other: &Self) -> Vec<String> {
        let mut found = self.conditions.differences(&other.conditions);
        if !self.agrees_with(other, |recording| &recording.pcm_sha256) {
            let [own, theirs] = [self, other].map(|run| {
                let recordings = count(run.recordings.len(), "recording");
                format!("{:.8} ({}, {recordings})", run.audio_sha256(), run.corpus.name)
            });
            found.push(format!("the corpus audio, with its ids, is {own}, not {theirs}"));
        }
        found
    }

    fn absorb(&mut self, other: Self) {
        if !self.agrees_with(&other, |recording| &recording.text) {
            self.references_note.get_or_insert(Note::from(format!(
                "{} has other references for the same audio; all engines are scored against the \
                 first folder's.",
                other.source
            )));
        }
        if self.review.contents.decisions.is_empty() {
            self.review = other.review;
        } else if !other.review.contents.decisions.is_empty() {
            self.note(format!("Only the first review counts, and not that in {}.", other.source));
        }
        let numbers: HashMap<_, _> =
            self.recordings.iter().enumerate().map(|(number, each)| (&each.id, number)).collect();
        let renumbered: Vec<usize> =
            other.recordings.iter().map(|each| numbers[&each.id]).collect();
        // The other journal's starts go first, so that the first folder's text rules stay the last.
        let added = other.starts.len();
        self.starts.splice(..0, other.starts);
        for log in &mut self.engines {
            log.calls.iter_mut().for_each(|call| call.start += added);
            log.levels.iter_mut().for_each(|(start, _)| *start += added);
        }
        self.shards.extend(other.shards);
        for mut log in other.engines {
            for call in &mut log.calls {
                call.recording = call.recording.map(|number| renumbered[number]);
            }
            self.absorb_engine(log, &other.source);
        }
        other.notes.into_iter().for_each(|note| self.note(note));
        self.source = format!("{}, {}", self.source, other.source);
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn absorb_engine(&mut self, mut log: EngineLog, source: &str) {
        let name = log.record.name.clone();
        let sharded = self.shards.iter().all(Option::is_some);
        let mut differences = Vec::new();
        for copy in 2.. {
            let Some(own) = self.engines.iter_mut().find(|own| own.record.name == log.record.name)
            else {
                break;
            };
            differences = log.differences(own, sharded);
            if differences.is_empty() {
                let unproven = log.record.target != own.record.target && !log.same_version(own);
                if own.absorb(log, self.conditions.live.is_some()) {
                    self.note(format!(
                        "{source} measured {name} again on recordings that an earlier folder \
                         covers; only the earlier results count."
                    ));
                }
                if unproven {
                    self.note(format!(
                        "The shards reached {name} at more than one address, and are pooled. It \
                         reports no model version, so make sure that all served the same model."
                    ));
                }
                return;
            }
            log.record.name = format!("{name}#{copy}");
        }
        if !differences.is_empty() {
            self.notes.push(format!(
                "{name} in {source} is another engine ({}), so it stands as {}.",
                differences.join(", "),
                log.record.name
            ));
        }
        self.engines.push(log);
    }
}

impl EngineLog {
    fn same_version(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|log| log.record.model.as_ref()?.version.as_ref());
        own.is_some() && own == theirs
    }

    fn differences(&self, other: &Self, sharded: bool) -> Vec<String> {
        let (mut own, theirs) = (self.record.clone(), &other.record);
        let mut found = Vec::from_iter(own.model_difference(theirs));
        // Each shard may have its own server for the one model.
        let moved = route(&own.target).is_some_and(|own| Some(own) == route(&theirs.target));
        if self.same_version(other) || (sharded && moved) {
            own.target.clone_from(&theirs.target);
        }
        found.extend(own.differences(theirs));
        found
    }

    /// Takes the calls that add something, and tells whether a success was left out that is not a
    /// mere copy. Two live runs of one engine are never one run, so there the first stands alone.
    fn absorb(&mut self, mut other: Self, live: bool) -> bool {
        let identity = |call: &Call| (call.recording, call.clock.sent_ns, call.clock.done_ns);
        let known: HashSet<_> = self.calls.iter().map(identity).collect();
        let is_copy = other.calls.iter().any(|call| known.contains(&identity(call)));
        other.calls.retain(|call| !known.contains(&identity(call)));
        // Checks and calls that were cut off have a cost too, but are not among the calls.
        let added_s: f64 = other.calls.iter().map(|call| call.audio_s).sum();
        self.sent_s = if is_copy {
            other.sent_s.max(self.sent_s + added_s)
        } else {
            self.sent_s + other.sent_s
        };
        if live {
            return !other.calls.is_empty();
        }
        let successes = self.attempts(false).filter(|(_, call)| call.result.is_ok());
        let covered: HashSet<_> = successes.map(|(recording, _)| Some(recording)).collect();
        let (again, new): (Vec<_>, Vec<_>) =
            other.calls.into_iter().partition(|call| covered.contains(&call.recording));
        self.calls.extend(new);
        self.mixed = self.mixed.take().or(other.mixed);
        self.record.price_per_hour = self.record.price_per_hour.or(other.record.price_per_hour);
        if let Some(model) = other.record.model {
            self.record.model.get_or_insert_default().fill_from(model);
        }
        again.iter().any(|call| call.result.is_ok())
    }
}

/// A URL's path, which unlike its host may name a model; `None` for any other target.
fn route(target: &str) -> Option<&str> {
    let (scheme, rest) = target.split_once("://")?;
    let path = rest.find(['/', '?']).map_or("", |start| &rest[start..]);
    scheme.bytes().all(|byte| byte.is_ascii_alphabetic()).then_some(path.trim_end_matches('/'))
}
