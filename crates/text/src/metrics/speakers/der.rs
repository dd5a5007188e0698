//! The diarisation error rate: the share of speaking time that is missed, false or given to the
//! wrong speaker.

use asrmark_align::assignment::best_pairs;

use super::{Attributed, Turns};
use crate::compare::Counts;

/// Time is counted in microseconds, so that it adds up exactly.
pub const TICKS_PER_S: f64 = 1e6;
/// Some twelve days. Later times count as this, so that no sum can overflow.
const LAST_TICK: f64 = 1e12;

#[derive(Clone, Copy)]
enum Track {
    Said(u32),
    Heard(u32),
    Collar,
    Region,
}

/// Confusion is counted as substitutions, missed speech as deletions and false alarms as
/// insertions, all in ticks. Overlapped speech is scored.
///
/// `collar_s` on each side of every start and end in the reference is left out, and so is all
/// outside `regions_s`, if they are given.
pub fn der(
    reference: &Turns,
    hypothesis: &Turns,
    collar_s: f64,
    regions_s: Option<&[[f64; 2]]>,
) -> Attributed {
    let mut edges: Vec<(u64, Track, bool)> = Vec::new();
    let mut add = |track, times_s: [f64; 2]| {
        let [start, end] = times_s.map(|s| ((s * TICKS_PER_S).min(LAST_TICK) + 0.5) as u64);
        if start < end {
            edges.extend([(start, track, true), (end, track, false)]);
        }
    };
    for (speaker, turns) in (0..).zip(&reference.times_s) {
        turns.iter().for_each(|&turn| add(Track::Said(speaker), turn));
        let ends = turns.iter().flatten();
        ends.for_each(|end_s| add(Track::Collar, [end_s - collar_s, end_s + collar_s]));
    }
    for (speaker, turns) in (0..).zip(&hypothesis.times_s) {
        turns.iter().for_each(|&turn| add(Track::Heard(speaker), turn));
    }
    regions_s.unwrap_or(&[[0.0, f64::INFINITY]]).iter().for_each(|&it| add(Track::Region, it));
    // Each speaker's edges are in order already, which a stable sort makes use of.
    edges.sort_by_key(|edge| edge.0);

    let mut together = vec![vec![0; hypothesis.names.len()]; reference.names.len()];
    let (mut said, mut heard, mut collars, mut regions) = (Vec::new(), Vec::new(), 0, 0);
    let (mut counts, mut paired, mut before) = (Counts::default(), 0, 0);
    for (tick, track, starts) in edges {
        let length = tick - std::mem::replace(&mut before, tick);
        if length > 0 && collars == 0 && regions > 0 {
            let (speaking, found) = (said.len() as u64, heard.len() as u64);
            counts.reference += length * speaking;
            counts.deletions += length * speaking.saturating_sub(found);
            counts.insertions += length * found.saturating_sub(speaking);
            paired += length * speaking.min(found);
            for &row in &said {
                let row: &mut Vec<i64> = &mut together[row as usize];
                heard.iter().for_each(|&column| row[column as usize] += length as i64);
            }
        }
        let change = if starts { 1 } else { -1 };
        match track {
            Track::Said(speaker) => toggle(&mut said, speaker),
            Track::Heard(speaker) => toggle(&mut heard, speaker),
            Track::Collar => collars += change,
            Track::Region => regions += change,
        }
    }
    let mut pairs = best_pairs(&together);
    pairs.retain(|&(row, column)| together[row][column] > 0);
    let right: i64 = pairs.iter().map(|&(row, column)| together[row][column]).sum();
    counts.substitutions = paired - right as u64;
    Attributed { counts, pairs }
}

fn toggle(speaking: &mut Vec<u32>, speaker: u32) {
    match speaking.iter().position(|&other| other == speaker) {
        Some(at) => drop(speaking.swap_remove(at)),
        None => speaking.push(speaker),
    }
}
