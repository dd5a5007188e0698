//! Joins journals that were measured under the same conditions, and keeps the others apart.

use asrmark_journal::Phase;
use foldhash::{HashMap, HashSet};

use super::{Call, EngineLog, Measured};
use crate::wording::count;

/// Returns the runs that rank first: the first final one, with all that share its conditions.
/// Each further entry says why it stands apart.
pub fn merge(mut runs: Vec<Measured>) -> Vec<Measured> {
    runs.sort_by_key(|run| run.conditions.phase == Phase::Preliminary);
    let mut merged: Vec<Measured> = Vec::new();
    for run in runs {
        match merged.iter_mut().find(|earlier| run.differences(earlier).is_empty()) {
            Some(earlier) => earlier.absorb(run),
            None => merged.push(run),
        }
    }
    if let Some((main, apart)) = merged.split_first_mut() {
        for run in apart {
            run.apart_because =
                Some(format!("{}: {}", run.source, run.differences(main).join("; ")));
        }
    }
    merged
}

impl Measured {
    /// Names each condition in which `self` differs from `other`, the audio included.
    pub(crate) fn differences(&self, other: &Self) -> Vec<String> {
        let mut found = self.conditions.differences(&other.conditions);
        let [own, theirs] = [self, other].map(|run| {
            let (name, recordings) = (&run.corpus.name, count(run.recordings.len(), "recording"));
            (run.audio_sha256(), format!("{name}, {recordings}"))
        });
        if own.0 != theirs.0 {
            found.push(format!(
                "the corpus audio is {:.8} ({}), not {:.8} ({})",
                own.0, own.1, theirs.0, theirs.1
            ));
        }
        found
    }

    fn absorb(&mut self, other: Self) {
        if other.references_sha256() != self.references_sha256() {
            self.notes.push(format!(
                "{} has other references for the same audio; all engines are scored against those \
                 of {}.",
                other.source, self.source
            ));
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
        for mut log in other.engines {
            for call in &mut log.calls {
                call.recording = call.recording.map(|number| renumbered[number]);
            }
            self.absorb_engine(log, &other.source);
        }
        self.shards.extend(other.shards);
        self.notes.extend(other.notes);
        self.source = format!("{}, {}", self.source, other.source);
    }

    fn absorb_engine(&mut self, mut log: EngineLog, source: &str) {
        let name = log.record.name.clone();
        let mut differences = Vec::new();
        for copy in 2.. {
            let Some(own) = self.engines.iter_mut().find(|own| own.record.name == log.record.name)
            else {
                break;
            };
            differences = log.differences(own);
            if differences.is_empty() {
                if own.absorb(log, self.conditions.live.is_some()) {
                    self.notes.push(format!(
                        "{source} measured {name} again on recordings that an earlier folder \
                         covers; only the earlier results count."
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
    fn differences(&self, other: &Self) -> Vec<String> {
        let mut own = self.record.clone();
        let mut found = Vec::new();
        if let (Some(model), Some(their)) = (&self.record.model, &other.record.model) {
            if model.conflicts_with(their) {
                found.push(format!("model is {model}, not {their}"));
            } else if model.version.is_some() && model.version == their.version {
                // Each shard may have its own server for the one model.
                own.target.clone_from(&other.record.target);
            }
        }
        found.extend(own.differences(&other.record));
        found
    }

    /// Takes the calls that add something, and tells whether a success was left out. Two live runs
    /// of one engine are never one run, so there the first stands alone.
    fn absorb(&mut self, other: Self, live: bool) -> bool {
        if live {
            return true;
        }
        let identity = |call: &Call| (call.recording, call.clock.sent_ns, call.clock.done_ns);
        let known: HashSet<_> = self.calls.iter().map(identity).collect();
        let successes = self.attempts(false).filter(|(_, call)| call.result.is_ok());
        let covered: HashSet<_> = successes.map(|(recording, _)| Some(recording)).collect();
        let (again, new): (Vec<_>, Vec<_>) = (other.calls.into_iter())
            .partition(|call| covered.contains(&call.recording) || known.contains(&identity(call)));
        self.calls.extend(new);
        self.mixed = self.mixed.take().or(other.mixed);
        self.record.price_per_hour = self.record.price_per_hour.or(other.record.price_per_hour);
        self.saw_model(other.record.model);
        again.iter().any(|call| call.recording.is_some() && call.result.is_ok())
    }
}
