//! Whether each engine's model saw the audio that was sent.

use foldhash::HashMap;

use super::{Call, EngineLog};
use crate::InputCheck;

/// For each engine, its verdict and the recordings on which it saw other audio.
pub fn check(engines: &[EngineLog], live: bool) -> Vec<(InputCheck, Vec<usize>)> {
    // Engines are held against each other on the same audio, and each variant is other audio.
    let mut witnesses: HashMap<_, Vec<&Call>> = HashMap::default();
    for log in engines {
        let mut firsts = HashMap::default();
        for (_, call) in log.attempts(live).filter(|(_, call)| call.as_opus) {
            firsts.entry(audio_of(call)).or_insert(call);
        }
        firsts.into_iter().for_each(|(audio, call)| witnesses.entry(audio).or_default().push(call));
    }
    let right_hashes: HashMap<_, _> = (witnesses.into_iter())
        .filter_map(|(audio, calls)| Some((audio, right_under_opus(calls.into_iter())?)))
        .collect();
    let verdict = |log: &EngineLog| {
        let (mut wrong, mut verified, mut unknown) = (Vec::new(), false, false);
        for (recording, call) in log.attempts(live).filter(|(_, call)| call.result.is_ok()) {
            match agrees(call, right_hashes.get(&audio_of(call)).copied()) {
                Some(true) => verified = true,
                Some(false) => wrong.push(recording),
                None => unknown = true,
            }
        }
        wrong.sort_unstable();
        wrong.dedup();
        let verdict = match wrong.is_empty() {
            false => InputCheck::Mismatch,
            true if verified && !unknown => InputCheck::Verified,
            true => InputCheck::Unverified,
        };
        (verdict, wrong)
    };
    engines.iter().map(verdict).collect()
}

/// Its recording, and our hash of what was sent if the engine gave one too.
fn audio_of(call: &Call) -> (Option<usize>, Option<&str>) {
    (call.recording, call.hashes.as_deref().map(|(_, sent)| sent.as_str()))
}

fn agrees(call: &Call, right_hash: Option<&str>) -> Option<bool> {
    let (seen, sent) = call.hashes.as_deref()?;
    let right = if call.as_opus { right_hash? } else { sent };
    Some(seen.eq_ignore_ascii_case(right))
}

/// Opus decoders may differ in their last bits. The right hash is our own decoder's if an engine
/// that was sent Opus gives it, and else the one that two or more of those share, and more than
/// share any other. An engine that was sent our decoded samples says nothing of its own decoder.
fn right_under_opus<'a>(calls: impl Iterator<Item = &'a Call>) -> Option<&'a str> {
    let hashes: Vec<_> =
        calls.filter(|call| call.as_opus).filter_map(|call| call.hashes.as_deref()).collect();
    if let Some((_, ours)) = hashes.iter().find(|(seen, ours)| seen.eq_ignore_ascii_case(ours)) {
        return Some(ours);
    }
    let votes =
        |hash: &str| hashes.iter().filter(|(seen, _)| seen.eq_ignore_ascii_case(hash)).count();
    let (leader, _) = hashes.iter().max_by_key(|(seen, _)| votes(seen))?;
    let most = votes(leader);
    let alone = hashes.iter().filter(|(seen, _)| votes(seen) == most).count() == most;
    (most >= 2 && alone).then_some(leader)
}
