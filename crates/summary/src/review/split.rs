//! Splits a long recording into short items, at places where the engines agree.

use asrmark_types::Word;

use super::words::{Slots, Words};
use crate::System;

/// A recording up to this long is one item, and no item is longer if the words' times allow that.
const LONGEST_S: f64 = 30.0;
const SHORTEST_S: f64 = 5.0;
const USUAL_MOST_S: f64 = 12.0;
/// What is left of a pause before an item's first word, where the rest may hold speech.
const LEAD_S: f64 = 0.3;
/// Two words on each side of a cut, with the gaps between them.
const SLOTS_AROUND: usize = 3;

/// One engine's timed words, as the base that the other texts are lined up with.
pub struct Timed {
    keys: Vec<String>,
    /// For each timed word, which may be a whole segment, the number of its first key.
    firsts: Vec<usize>,
}

impl Timed {
    pub fn of(words: &[Word]) -> Self {
        let (mut keys, mut firsts) = (Vec::new(), Vec::new());
        for word in words {
            firsts.push(keys.len());
            keys.extend(Words::of(&word.text).keys);
        }
        Self { keys, firsts }
    }

    /// The bytes of `text` at which the items after the first begin.
    pub fn divide(&self, text: &str, cuts: &[(usize, f64)]) -> Vec<usize> {
        let words = Words::of(text);
        let slots = Slots::of(&self.keys, &words.keys);
        let key = |word: usize| self.firsts.get(word).copied().unwrap_or(self.keys.len());
        cuts.iter().map(|&(word, _)| words.start(slots.starts[2 * key(word) + 1])).collect()
    }
}

struct Place {
    word: usize,
    at_s: f64,
    /// Summed over the engines.
    differences: usize,
    pause_s: f64,
}

/// The engine whose times are used, and the cuts. `None` for a short recording or one with no times.
pub fn cuts(
    systems: &[System],
    recording: usize,
    duration_s: f64,
) -> Option<(String, Vec<(usize, f64)>)> {
    if duration_s <= LONGEST_S {
        return None;
    }
    let texts = systems.iter().filter_map(|system| system.texts[recording].as_deref());
    let texts = Vec::from_iter(texts.map(Words::of));
    let (system, timed) = best_timed(systems, recording, &texts)?;
    let slots = Vec::from_iter(texts.iter().map(|text| Slots::of(&timed.keys, &text.keys)));
    let place = |(before, pair): (usize, &[Word])| {
        let (word, end_s) = (before + 1, pair[0].end_s.or(pair[1].start_s)?);
        let start_s = pair[1].start_s.unwrap_or(end_s);
        let gap = 2 * timed.firsts[word];
        let around = |slots: &Slots| {
            let near = slots.agrees.iter().take(gap + SLOTS_AROUND + 1);
            near.skip(gap.saturating_sub(SLOTS_AROUND)).filter(|&&agrees| !agrees).count()
        };
        // Words that the timed engine dropped here go with the earlier item, and so must their audio.
        let holds_words = slots.iter().any(|slots| !slots.agrees[gap]);
        let earliest_s = if holds_words { start_s - LEAD_S } else { 0.0 };
        let at_s = (end_s.midpoint(start_s).max(earliest_s) * 1000.0).round() / 1000.0;
        Some(Place {
            word,
            at_s,
            differences: slots.iter().map(around).sum(),
            pause_s: start_s - end_s,
        })
    };
    let places = system.words.of(recording).windows(2).enumerate().filter_map(place);
    let places = Vec::from_iter(places.filter(|place| place.at_s < duration_s - SHORTEST_S / 2.0));
    let cuts = choose(&places, duration_s);
    (!cuts.is_empty()).then(|| (system.name.clone(), cuts))
}

/// The finest times, among the engines that neither dropped nor invented much if there are such.
fn best_timed<'a>(
    systems: &'a [System],
    recording: usize,
    texts: &[Words],
) -> Option<(&'a System, Timed)> {
    let mut lengths = Vec::from_iter(texts.iter().map(|text| text.keys.len()));
    lengths.sort_unstable();
    let usual = *lengths.get(lengths.len() / 2)?;
    let with_times = |system: &System| {
        system.words.of(recording).iter().filter(|word| word.start_s.is_some()).count()
    };
    (systems.iter().filter(|system| with_times(system) > 1))
        .map(|system| (system, Timed::of(system.words.of(recording))))
        .max_by_key(|(system, it)| (4 * it.keys.len().abs_diff(usual) <= usual, with_times(system)))
}

fn choose(mut places: &[Place], duration_s: f64) -> Vec<(usize, f64)> {
    let (mut cuts, mut from_s) = (Vec::new(), 0.0);
    while duration_s - from_s > USUAL_MOST_S + SHORTEST_S {
        let is_late_enough = |place: &Place| place.at_s - from_s >= SHORTEST_S;
        let Some(first) = places.iter().position(is_late_enough) else { break };
        let best_within = |seconds: f64| {
            let near = (first..places.len()).take_while(|&at| places[at].at_s - from_s <= seconds);
            near.filter(|&at| is_late_enough(&places[at])).min_by(|&a, &b| {
                let (a, b) = (&places[a], &places[b]);
                a.differences.cmp(&b.differences).then(b.pause_s.total_cmp(&a.pause_s))
            })
        };
        // One difference is enough to wait for a better place, but an engine that differs
        // everywhere must not make every item long.
        let (near, far) = (best_within(USUAL_MOST_S), best_within(LONGEST_S));
        let will_do = |&at: &usize| {
            far.is_none_or(|far| places[at].differences <= 2 * places[far].differences)
        };
        let chosen = near.filter(will_do).or(far).unwrap_or(first);
        from_s = places[chosen].at_s;
        cuts.push((places[chosen].word, from_s));
        places = &places[chosen + 1..];
    }
    cuts
}
