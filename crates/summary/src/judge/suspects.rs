//! Places where the engines agree against the reference, which may itself be wrong there.

use std::hash::BuildHasher;

use asrmark_align::ThreadAligner;
use asrmark_text::compare::EditKind;
use asrmark_types::append_words;
use foldhash::HashMap;
use foldhash::fast::FixedState;
use rayon::prelude::*;

use crate::{Suspect, Transcripts};

pub const FEWEST_ENGINES: usize = 3;
/// A difference of this many letters is half as telling as one of very many.
const HALVING_EDITS: f64 = 2.0;
const MOST_LISTED: usize = 100;
/// The recordings whose errors are sorted together.
const BATCH: usize = 256;

/// One engine's error. They sort by their place in the corpus.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slip {
    item: u32,
    /// Twice the reference's words before it, and one more unless it is an insertion.
    slot: u32,
    /// How many words were inserted in the slot before it.
    depth: u32,
    /// The hash of its confusion's key.
    words: u64,
}

/// Follows the edits of one text.
#[derive(Default)]
pub struct Position {
    words: u32,
    inserted: u32,
}

impl Position {
    /// The slip that the next edit is, if `key` is its confusion's key.
    pub fn slip(&self, item: usize, kind: EditKind, key: &str) -> Slip {
        let is_word = kind != EditKind::Insert;
        let depth = if is_word { 0 } else { self.inserted };
        Slip {
            item: item as u32,
            slot: 2 * self.words + u32::from(is_word),
            depth,
            words: hash(key),
        }
    }

    pub fn pass(&mut self, kind: EditKind, said: &str) {
        match kind {
            EditKind::Insert => self.inserted += 1,
            // Engines write different numbers of words where the reference is unintelligible.
            _ if said.is_empty() => {}
            _ => (self.words, self.inserted) = (self.words + 1, 0),
        }
    }
}

fn hash(key: &str) -> u64 {
    FixedState::default().hash_one(key)
}

/// A slip that most engines make.
struct Shared {
    slip: Slip,
    /// The shares of the engines that make it, and that have the reference's word.
    votes: f64,
    against: f64,
    /// The errors of all engines on the words next to it, for each engine.
    noise: f64,
}

/// `slips` are by engine, in order. `keys` are those of all confusions: the reference's word, a line end and the engine's.
pub fn find<'a>(
    transcripts: &Transcripts,
    slips: &[&[Slip]],
    keys: impl Iterator<Item = &'a str>,
) -> Vec<Suspect> {
    let of_batch = |batch: usize| {
        let before =
            |own: &[Slip], batch| own.partition_point(|it| (it.item as usize) < batch * BATCH);
        let own = slips.iter().map(|own| &own[before(own, batch)..before(own, batch + 1)]);
        let mut all = Vec::from_iter(own).concat();
        all.sort();
        shared(transcripts, &all)
    };
    let batches = (0..transcripts.items.len().div_ceil(BATCH)).into_par_iter();
    let shared: Vec<_> = batches.flat_map_iter(of_batch).collect();
    let mut words = HashMap::<u64, ((&str, &str), f64)>::default();
    shared.iter().for_each(|it| words.entry(it.slip.words).or_default().1 += 1.0);
    for key in keys {
        if let Some((found, _)) = words.get_mut(&hash(key)) {
            *found = key.split_once('\n').unwrap_or_default();
        }
    }
    let adjoin = |a: &Shared, b: &Shared| {
        a.slip.item == b.slip.item && b.slip.slot <= a.slip.slot + 1 + a.slip.slot % 2
    };
    let weigh = |run: &[Shared]| {
        let (mut reference, mut heard, mut times) = (String::new(), String::new(), f64::INFINITY);
        for each in run {
            let ((said, wrote), count) = words[&each.slip.words];
            append_words(&mut reference, said);
            append_words(&mut heard, wrote);
            times = times.min(count);
        }
        (doubt(run, &reference, &heard, times), run[0].slip, reference, heard)
    };
    let mut found: Vec<_> = shared.par_chunk_by(adjoin).map(weigh).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let suspect = |(_, slip, reference, heard): (f64, Slip, String, String)| Suspect {
        recording: transcripts.items[slip.item as usize].id.clone(),
        word: slip.slot / 2,
        reference,
        heard,
    };
    found.into_iter().take(MOST_LISTED).map(suspect).collect()
}

fn shared(transcripts: &Transcripts, slips: &[Slip]) -> Vec<Shared> {
    let mut found = Vec::new();
    for of_item in slips.chunk_by(|a, b| a.item == b.item) {
        let answers = transcripts.systems.iter().flat_map(|it| &it.texts[of_item[0].item as usize]);
        let engines = answers.count();
        let before = |slot: u32| of_item.partition_point(|slip| slip.slot < slot);
        for here in of_item.chunk_by(|a, b| (a.slot, a.depth) == (b.slot, b.depth)) {
            let Some(alike) = here.chunk_by(Slip::eq).find(|it| 2 * it.len() > engines) else {
                continue;
            };
            if here.len() >= FEWEST_ENGINES {
                let (slip, engines) = (alike[0], engines as f64);
                let near = before(slip.slot + 3) - before(slip.slot.saturating_sub(2)) - here.len();
                let [votes, wrong, noise] =
                    [alike.len(), here.len(), near].map(|it| it as f64 / engines);
                found.push(Shared { slip, votes, against: 1.0 - wrong, noise });
            }
        }
    }
    found
}

/// How likely the reference is to be wrong, on no particular scale. Engines also err together: on
/// a word that sounds like another, on a small word or a false start that they leave out, in a hard
/// passage, and on a name or a spelling each time that it comes.
fn doubt(run: &[Shared], reference: &str, heard: &str, times: f64) -> f64 {
    let mean = |part: fn(&Shared) -> f64| run.iter().map(part).sum::<f64>() / run.len() as f64;
    let letters = |text: &str| Vec::from_iter(text.chars().filter(|&c| c != ' ').map(u32::from));
    let (said, wrote) = (letters(reference), letters(heard));
    let longer = said.len().max(wrote.len()).max(1) as f64;
    let mut aligner = ThreadAligner::take();
    let edits = aligner.align(|one, other| {
        one.extend(&said);
        other.extend(&wrote);
    });
    let edits = edits.counts().iter().sum::<u64>() as f64;
    let unlike = (edits / longer).min(0.8) * (1.0 - 0.5_f64.powf(edits / HALVING_EDITS));
    // A name in Latin letters, or a number in digits, only looks like another word.
    let is_respelt = heard.is_ascii() && !reference.is_ascii();
    let kind = if said.is_empty() || wrote.is_empty() || is_respelt { 0.5 } else { 1.0 };
    let agreement = mean(|it| it.votes).sqrt() * (1.0 - mean(|it| it.against)).powi(4);
    agreement * (0.05 + unlike) * kind / (1.0 + mean(|it| it.noise).min(2.0) / 2.0) / times.sqrt()
}
