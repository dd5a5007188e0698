//! Whether an engine's new answers come from the model that gave its old ones.
//!
//! If the model is the same, an old answer is one more draw among the new ones, however much the
//! engine samples. If it is another, the old answers stand apart. Texts are compared as written,
//! character by character, since models differ in punctuation and case too.

use std::collections::BTreeMap;

use asrmark_align::Aligner;

/// The recordings and the answers for each that a round rests on. A round follows only where the
/// one before it is unclear.
const ROUNDS: [(usize, usize); 4] = [(5, 1), (8, 2), (16, 2), (24, 3)];
/// Few recordings are asked for more often instead, within these limits.
const MOST_ANSWERS: usize = 10;
const MOST_ASKED_S: f64 = 1800.0;

const SHORT_S: f64 = 15.0;
/// A longer recording is taken only where the others have hardly any text.
const LONG_S: f64 = 30.0;
const FEWEST_CHARACTERS: usize = 20;
const FIRST_ROUND_S: f64 = 60.0;
const ALL_RECORDINGS_S: f64 = 600.0;

/// Up to this share of characters may differ steadily, as rounding on other hardware makes them.
const NEGLIGIBLE: f64 = 0.003;
/// No model's sampling excuses a larger share.
const MOST_NOISE: f64 = 0.25;
/// A share that counts even on too few recordings for the test, if the new answers agree far better.
const CLEAR: f64 = 0.02;
const SIGNIFICANT: f64 = 0.002;

/// The index of the warm-up clip. It stands before the chosen recordings, and takes none's place in
/// the first round.
pub(super) const WARM_UP: usize = usize::MAX;

/// A recording that the engine has answered.
#[derive(Debug, Clone)]
pub(super) struct Answered<'a> {
    /// Its place in the corpus.
    pub index: usize,
    pub duration_s: f64,
    pub reference: &'a str,
    pub answer: &'a str,
}

#[derive(Debug, PartialEq)]
pub(super) enum Verdict {
    Same,
    /// With the mean share of characters that differ, and the recordings that it rests on.
    Changed {
        drift: f64,
        recordings: usize,
    },
    Unanswered,
}

/// The recordings to ask for, in order: the short ones with the most text first, since they give
/// two models the most room to differ.
///
/// The old answers' errors must play no part. They would pick a sampling model's unluckiest draws,
/// which then stand apart from any new ones.
pub(super) fn choose(mut all: Vec<Answered<'_>>) -> Vec<Answered<'_>> {
    let order = |each: &Answered| match each.duration_s <= SHORT_S {
        true => (0.0, -(each.reference.len() as f64), -each.duration_s),
        false => (each.duration_s, 0.0, 0.0),
    };
    all.sort_by(|a, b| order(a).partial_cmp(&order(b)).expect("durations are numbers"));
    let mut characters = 0;
    all.retain(|each| {
        let wanted = each.duration_s <= LONG_S || characters < FEWEST_CHARACTERS;
        characters += each.answer.chars().count();
        wanted
    });
    all.truncate(count_within(&all, ROUNDS[ROUNDS.len() - 1].0, ALL_RECORDINGS_S));
    all
}

/// Those of the `chosen` that even an unchanged engine is asked for.
pub(super) fn first_round<'a, 'b>(chosen: &'a [Answered<'b>]) -> &'a [Answered<'b>] {
    let warm_ups = count_warm_ups(chosen);
    &chosen[..warm_ups + count_within(&chosen[warm_ups..], ROUNDS[0].0, FIRST_ROUND_S)]
}

fn count_warm_ups(chosen: &[Answered]) -> usize {
    chosen.iter().take_while(|each| each.index == WARM_UP).count()
}

/// Recordings count towards `most_s` once some text is among them, so there is at least one.
fn count_within(recordings: &[Answered], most: usize, most_s: f64) -> usize {
    let (mut total_s, mut has_text) = (0.0, false);
    let fits = |each: &&Answered| {
        total_s += each.duration_s;
        let fits = !has_text || total_s <= most_s;
        has_text |= !each.answer.is_empty();
        fits
    };
    recordings.iter().take(most).take_while(fits).count()
}

/// Asks for the `chosen` recordings until the verdict is clear. `ask` gives `None` for a failure,
/// and the next recording then takes that one's place.
pub(super) fn check<E>(
    chosen: &[Answered],
    mut ask: impl FnMut(&Answered) -> Result<Option<String>, E>,
) -> Result<Verdict, E> {
    let mut texts: Vec<_> = chosen.iter().map(|each| vec![each.answer.to_owned()]).collect();
    let total_s: f64 = chosen.iter().map(|each| each.duration_s).sum();
    for (round, (recordings, answers)) in ROUNDS.into_iter().enumerate() {
        let (recordings, answers) = if round == 0 {
            (first_round(chosen).len(), answers)
        } else {
            let most = MOST_ANSWERS.min((MOST_ASKED_S / total_s) as usize);
            (recordings, (recordings * answers / chosen.len()).min(most).max(answers))
        };
        let mut tables = Vec::new();
        for (recording, texts) in chosen.iter().zip(&mut texts) {
            if tables.len() == recordings {
                break;
            }
            while texts.len() <= answers {
                let Some(text) = ask(recording)? else { break };
                texts.push(text);
            }
            if texts.len() > 1 {
                tables.push(Distances::between(texts));
            }
        }
        if texts[count_warm_ups(chosen)..].iter().all(|texts| texts.len() == 1) {
            return Ok(Verdict::Unanswered);
        }
        if let Some(verdict) = judge(&tables, round) {
            return Ok(verdict);
        }
    }
    unreachable!("the last round decides")
}

fn judge(tables: &[Distances], round: usize) -> Option<Verdict> {
    let drift = mean(tables.iter().map(|table| table.remoteness(0)));
    if drift == 0.0 || round == 0 {
        return (drift == 0.0).then_some(Verdict::Same);
    }
    let (noise, chance) = (mean(tables.iter().flat_map(Distances::among_new)), chance(tables));
    let changed = Verdict::Changed { drift, recordings: tables.len() };
    if (drift > NEGLIGIBLE && chance < SIGNIFICANT) || drift > 2.0 * MOST_NOISE {
        Some(changed)
    } else if round == ROUNDS.len() - 1 {
        let allowed =
            if noise == 0.0 { NEGLIGIBLE } else { (5.0 * noise).clamp(CLEAR, MOST_NOISE) };
        Some(if drift > allowed { changed } else { Verdict::Same })
    } else {
        (noise > 0.0 && drift < MOST_NOISE / 2.0 && chance > 0.5).then_some(Verdict::Same)
    }
}

/// A permutation test: how often any one answer for each recording would stand as far apart from
/// the others as the old ones do. The square root keeps one wild answer from deciding it.
fn chance(tables: &[Distances]) -> f64 {
    let (mut chances, mut observed) = (BTreeMap::from([(0, 1.0)]), 0);
    for table in tables {
        let (answers, mut next) = (table.0.len(), BTreeMap::new());
        let score = |answer| (20.0 * table.remoteness(answer).sqrt()).round() as u32;
        observed += score(0);
        for score in (0..answers).map(score) {
            for (sum, chance) in &chances {
                *next.entry(sum + score).or_insert(0.0) += chance / answers as f64;
            }
        }
        chances = next;
    }
    chances.range(observed..).map(|(_, chance)| chance).sum()
}

/// For each two answers to one recording, the share of characters that differ. The old one is first.
struct Distances(Vec<Vec<f64>>);

impl Distances {
    fn between(texts: &[String]) -> Self {
        let mut aligner = Aligner::default();
        let mut table = vec![vec![0.0; texts.len()]; texts.len()];
        for (one, other) in (0..texts.len()).flat_map(|one| (0..one).map(move |other| (one, other)))
        {
            let mut longest = 1;
            let alignment = aligner.align(|first, second| {
                first.extend(texts[one].trim().chars().map(u32::from));
                second.extend(texts[other].trim().chars().map(u32::from));
                longest = longest.max(first.len()).max(second.len());
            });
            let share = alignment.counts().iter().sum::<u64>() as f64 / longest as f64;
            (table[one][other], table[other][one]) = (share, share);
        }
        Self(table)
    }

    /// An answer's mean distance from the others.
    fn remoteness(&self, answer: usize) -> f64 {
        self.0[answer].iter().sum::<f64>() / (self.0.len() - 1) as f64
    }

    fn among_new(&self) -> impl Iterator<Item = f64> {
        self.0.iter().enumerate().skip(1).flat_map(|(answer, row)| &row[1..answer]).copied()
    }
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    sum / f64::from(count.max(1))
}

#[cfg(test)]
mod tests;
