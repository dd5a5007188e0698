//! The punctuation error rate (PER): wrong, missing and extra marks, over those and the right ones.

use std::ops::{AddAssign, Range};

use super::letters::is_capital;
use super::marks::Place;
use super::{Aligned, Mark};
use crate::compare::Counts;

/// A long text needs a mark in every so many bytes, or its marks are strays.
const MOST_BYTES_PER_MARK: usize = 2000;

/// Whether a reference can judge punctuation: it has marks, and is not all in capitals.
pub fn is_in_reference(text: &str) -> bool {
    Mark::all_in(text).nth(text.len() / MOST_BYTES_PER_MARK).is_some()
        && text.contains(|c: char| is_capital(c).map_or_else(|| c.is_alphabetic(), |it| !it))
}

pub fn marks_in(text: &str) -> usize {
    Mark::all_in(text).count()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Judged {
    /// Its `reference` is PER's divisor: the errors and the right marks.
    pub counts: Counts,
    pub marks: ByMark,
}

/// How often each of [`Mark::ALL`] was judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByMark {
    pub right: Marks,
    pub in_reference: Marks,
    pub written: Marks,
}

type Marks = [u64; Mark::ALL.len()];

impl AddAssign for ByMark {
    fn add_assign(&mut self, other: Self) {
        for mark in 0..Mark::ALL.len() {
            self.right[mark] += other.right[mark];
            self.in_reference[mark] += other.in_reference[mark];
            self.written[mark] += other.written[mark];
        }
    }
}

/// Compares the marks after aligned words. With no hypothesis, every mark is missing.
pub fn judge(pair: &Aligned) -> Judged {
    let mut judged = Judged::default();
    if pair.is_unanswered() {
        let places = pair.steps().map(|step| pair.said.after(step));
        places.for_each(|place| judged.compare(&[place], &[Place::default()]));
        return judged;
    }
    let (mut places, mut start) = ([Vec::new(), Vec::new()], 0);
    let ends = pair.steps().filter(|&step| pair.is_match(step)).chain([pair.steps().end]);
    for end in ends {
        judged.stretch(pair, start..end, &mut places);
        start = end;
    }
    judged
}

impl Judged {
    /// A stretch is a right word and the misheard ones after it.
    fn stretch(&mut self, pair: &Aligned, steps: Range<usize>, places: &mut [Vec<Place>; 2]) {
        if steps.len() == 1 && pair.is_match(steps.start) {
            return self.compare(&[pair.said.after(steps.start)], &[pair.heard.after(steps.start)]);
        }
        for (places, side) in places.iter_mut().zip([&pair.said, &pair.heard]) {
            places.clear();
            places
                .extend(steps.clone().filter(|&step| side.has(step)).map(|step| side.after(step)));
        }
        let [said, heard] = &*places;
        if said.len() == heard.len() {
            said.chunks(1).zip(heard.chunks(1)).for_each(|(said, heard)| self.compare(said, heard));
        } else {
            self.compare(said, heard);
        }
    }

    /// Compares the marks of these places in any order, since it is not known which words stand for
    /// which. Each word that only one side has may take a mark with it.
    fn compare(&mut self, said: &[Place], heard: &[Place]) {
        let all = || said.iter().chain(heard);
        if all().all(|place| place.mark.is_none()) {
            return;
        }
        // The commas around "uh" go when it goes.
        let skips_commas = all().any(|place| place.has_dropped_word);
        let mut left = [said, heard].map(|places| {
            let mut marks = Marks::default();
            let own = places.iter().filter_map(|place| place.mark);
            own.filter(|&mark| !skips_commas || mark != Mark::Comma)
                .for_each(|mark| marks[mark as usize] += 1);
            marks
        });
        let right: Marks = std::array::from_fn(|mark| left[0][mark].min(left[1][mark]));
        left = left.map(|marks| std::array::from_fn(|mark| marks[mark] - right[mark]));
        // The point of "U.S. They" is as good as the full stop of "US. They".
        for (places, marks) in [heard, said].into_iter().zip(&mut left) {
            let stops = &mut marks[Mark::FullStop as usize];
            *stops = stops.saturating_sub(places.iter().filter(|it| it.may_end).count() as u64);
        }

        let sum = |marks: Marks| marks.iter().sum::<u64>();
        let (longer, substitutions) =
            (usize::from(heard.len() > said.len()), sum(left[0]).min(sum(left[1])));
        let mut excused =
            (sum(left[longer]) - substitutions).min(said.len().abs_diff(heard.len()) as u64);
        for count in &mut left[longer] {
            let taken = excused.min(*count);
            (*count, excused) = (*count - taken, excused - taken);
        }
        let [deletions, insertions] = left.map(|marks| sum(marks) - substitutions);
        let reference = sum(right) + substitutions + deletions + insertions;
        self.counts += Counts { substitutions, deletions, insertions, reference };
        let [in_reference, written] =
            left.map(|marks| std::array::from_fn(|mark| marks[mark] + right[mark]));
        self.marks += ByMark { right, in_reference, written };
    }
}
