//! Where to cut a long recording into short pieces, so that no word is cut in two.

use std::collections::VecDeque;

use crate::activity::FRAME;

/// A cut is judged by the 0.24 s around it, which no gap inside a word fills, and less by the 0.8 s
/// around it, so that the middle of a long pause is best. Each is half a width in frames, and a weight.
const WINDOWS: [(usize, f64); 2] = [(6, 20.0), (20, 4.0)];
/// One second.
const SHORTEST_PIECE_FRAMES: usize = 50;

/// The energy of each 20 ms of 16 kHz audio, which takes 1.4 MB an hour.
#[derive(Default)]
pub struct Loudness {
    energies: Vec<u64>,
    samples: u64,
}

impl Loudness {
    pub fn add(&mut self, block: &[i16]) {
        let (head, rest) = block.split_at(block.len().min(FRAME - self.samples as usize % FRAME));
        for part in [head].into_iter().chain(rest.chunks(FRAME)).filter(|part| !part.is_empty()) {
            let frame = self.samples as usize / FRAME;
            self.energies.resize(frame + 1, 0);
            self.energies[frame] += crate::activity::energy(part) as u64;
            self.samples += part.len() as u64;
        }
    }

    /// The samples at which later pieces begin, such that none has more than `longest` samples.
    ///
    /// All cuts are chosen together, for the least total cost. Taking the best cut for each piece
    /// in turn can leave a stretch of speech that has to be cut although it would have fitted.
    pub fn cuts(&self, longest: u64) -> Vec<u64> {
        if self.samples <= longest {
            return Vec::new();
        }
        let (end, costs) = (self.energies.len(), self.costs());
        let longest = (longest as usize / FRAME).max(1);
        let shortest = SHORTEST_PIECE_FRAMES.min(longest.div_ceil(2));
        // For a cut before each frame: the least cost up to it, and the cut before it.
        let mut best = vec![(f64::INFINITY, 0); end + 1];
        best[0].0 = 0.0;
        // The cuts in reach, by rising cost.
        let mut reach = VecDeque::<usize>::new();
        for frame in shortest..=end {
            let newest = frame - shortest;
            while reach.pop_back_if(|cut| best[*cut].0 >= best[newest].0).is_some() {}
            reach.push_back(newest);
            reach.pop_front_if(|cut| frame - *cut > longest);
            best[frame] = (best[reach[0]].0 + costs.get(frame).unwrap_or(&0.0), reach[0]);
        }
        let backwards = std::iter::successors(Some(best[end].1), |&cut| Some(best[cut].1));
        let mut cuts = Vec::from_iter(backwards.take_while(|&cut| cut > 0));
        cuts.reverse();
        cuts.into_iter().map(|frame| (frame * FRAME) as u64).collect()
    }

    /// What a cut before each frame costs: 1 in the room's own noise, and 25 in loud speech.
    fn costs(&self) -> Vec<f64> {
        let frames = self.energies.len();
        let mut sums = vec![0; frames + 1];
        (0..frames).for_each(|at| sums[at + 1] = sums[at] + self.energies[at]);
        let mut costs = vec![1.0; frames];
        for (half, weight) in WINDOWS {
            let amplitude = |at: usize| {
                let (from, to) = (at.saturating_sub(half), frames.min(at + half));
                ((sums[to] - sums[from]) as f64 / (to - from) as f64).sqrt()
            };
            let mut levels = Vec::from_iter((0..frames).map(amplitude));
            let [room, loud] = [frames / 100, frames - 1 - frames / 100]
                .map(|rank| *levels.select_nth_unstable_by(rank, f64::total_cmp).1);
            for (at, cost) in costs.iter_mut().enumerate() {
                // The root keeps the quiet side of a call well above a pause.
                *cost += weight * ((amplitude(at) - room).max(0.0) / (loud - room + 1.0)).sqrt();
            }
        }
        costs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stretches of a tone, each as its length in tenths of a second and its amplitude.
    fn cuts_s(stretches: &[(usize, f64)], longest_s: u64) -> Vec<f64> {
        let tone = |&(tenths, amplitude): &(usize, f64)| {
            (0..tenths * 1600).map(move |n| (amplitude * (n as f64 * 0.2).sin()) as i16)
        };
        let mut loudness = Loudness::default();
        Vec::from_iter(stretches.iter().flat_map(tone)).chunks(777).for_each(|it| loudness.add(it));
        loudness.cuts(longest_s * 16_000).into_iter().map(crate::seconds).collect()
    }

    #[test]
    fn an_early_pause_is_taken_where_it_spares_a_cut_in_speech() {
        let cuts = cuts_s(&[(15, 9000.0), (4, 30.0), (95, 9000.0), (4, 30.0), (50, 9000.0)], 10);
        assert!(matches!(cuts[..], [1.5..1.9, 11.4..11.8]), "{cuts:?}");
    }

    #[test]
    fn a_quiet_speaker_is_no_pause_and_nor_is_a_gap_inside_a_word() {
        let call = [(30, 9000.0), (1, 0.0), (20, 9000.0), (5, 30.0), (70, 600.0)];
        assert!(matches!(cuts_s(&call, 10)[..], [5.1..5.6]), "{:?}", cuts_s(&call, 10));
    }

    #[test]
    fn audio_with_no_pause_still_fits_and_short_audio_stays_whole() {
        for amplitude in [0.0, 9000.0] {
            for (tenths, longest_s) in [(101, 10), (333, 3), (11, 1), (1234, 20)] {
                let cuts = cuts_s(&[(tenths, amplitude)], longest_s);
                let edges = [&[0.0], &cuts[..], &[tenths as f64 / 10.0]].concat();
                let fits =
                    |edge: &[f64]| (0.49..longest_s as f64 + 1e-9).contains(&(edge[1] - edge[0]));
                assert!(edges.windows(2).all(fits), "{edges:?}");
            }
        }
        assert_eq!(cuts_s(&[(30, 9000.0), (40, 0.0), (30, 9000.0)], 10), [0.0; 0]);
    }
}
