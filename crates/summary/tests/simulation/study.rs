//! Reviews in which the references play the person.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use asrmark_summary::review::{Known, Observed, Population, Sample, rehearse};
use asrmark_summary::{Item, Options, Report, System, Transcripts, from_transcripts};
use asrmark_text::rules::{RuleSet, Rules};
use asrmark_types::{Transcript, Word};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

/// The sets have no audio, so the first engine's words are given even times.
const WORD_S: f64 = 0.4;

/// A folder with `ref.txt` and a `hyp.NAME.txt` for each engine, whose lines are an id and a text.
pub fn read(folder: &Path) -> Transcripts {
    let lines = |path: &Path| {
        let split = |line: &str| {
            let (id, text) = line.split_once(' ').unwrap_or((line, ""));
            (id.to_owned(), text.to_owned())
        };
        Vec::from_iter(fs::read_to_string(path).unwrap().lines().map(split))
    };
    let item = |(id, text)| Item { id, text, ..Item::default() };
    let mut items = Vec::from_iter(lines(&folder.join("ref.txt")).into_iter().map(item));
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()));
    paths.sort();
    let system = |path: &std::path::PathBuf| {
        let name = path.file_stem()?.to_str()?.strip_prefix("hyp.")?.into();
        let mut texts = HashMap::<_, _>::from_iter(lines(path));
        let texts = items.iter().map(|it| Some(texts.remove(&it.id).unwrap_or_default())).collect();
        Some(System { name, texts, ..System::default() })
    };
    let mut systems = Vec::from_iter(paths.iter().filter_map(system));
    for (at, item) in items.iter_mut().enumerate() {
        let word = |(number, text): (usize, &str)| {
            let [start_s, end_s] = [number, number + 1].map(|it| Some(it as f64 * WORD_S));
            Word { text: text.into(), start_s, end_s, ..Word::default() }
        };
        let heard = systems[0].texts[at].iter().flat_map(|text| text.split_whitespace());
        let words = Vec::from_iter(heard.enumerate().map(word));
        // Only whole calls are split: most short recordings would come with no times.
        item.duration_s = Some(if words.len() > 1000 { words.len() as f64 * WORD_S } else { 0.0 });
        systems[0].words.keep(at, Transcript { text: String::new(), words });
    }
    Transcripts { items, systems, ..Transcripts::default() }
}

pub fn rules() -> Rules {
    Rules::new(RuleSet::Lenient, None)
}

pub fn score(set: &Transcripts) -> Report {
    from_transcripts(set.clone(), &rules(), &Options::default()).unwrap()
}

pub struct Study {
    population: Population,
    found: Vec<Observed>,
    /// Of the whole recordings, with the engines in their true order.
    pub report: Report,
}

/// What the reviews of one length gave.
pub struct AtBudget {
    pub items: f64,
    pub words: f64,
    /// The shares of the intervals that held the true value.
    pub rates_covered: f64,
    pub gaps_covered: f64,
    /// Half the width of the interval of the best two engines' gap, as a root mean square.
    reach: f64,
}

/// What the reviews gave that stopped as soon as they were decided.
pub struct Stopped {
    pub decided: f64,
    pub wrong: f64,
    pub median_items: Option<usize>,
}

impl Study {
    pub fn of(set: &Transcripts) -> Self {
        let (report, mut set) = (score(set), set.clone());
        set.systems.sort_by_key(|it| report.summary.engines.iter().position(|e| e.name == it.name));
        let (population, found) = rehearse(&set, &rules());
        Self { population, found, report }
    }

    /// The set and a copy in which the best two have each other's texts, so that they tie exactly.
    pub fn of_equals(&self) -> Self {
        let mut set = self.report.details.transcripts.clone();
        let (count, before) = (set.items.len(), set.systems.clone());
        for (number, system) in set.systems.iter_mut().enumerate() {
            system
                .texts
                .extend_from_slice(&before[if number < 2 { 1 - number } else { number }].texts);
            for at in 0..count {
                let words = before[number].words.of(at).to_vec();
                system.words.keep(count + at, Transcript { text: String::new(), words });
            }
        }
        let copy = |item: &Item| Item { id: format!("{} again", item.id), ..item.clone() };
        set.items.extend(Vec::from_iter(set.items.iter().map(copy)));
        Self::of(&set)
    }

    fn truth(&self) -> Vec<f64> {
        self.report.summary.engines.iter().map(|it| it.headline().unwrap().rate.unwrap()).collect()
    }

    pub fn words(&self) -> f64 {
        self.found.iter().map(|item| item.length).sum()
    }

    /// Draws and answers one item after another, until `outcome` has one for the words so far.
    fn review<T>(&self, seed: u64, outcome: impl Fn(&Sample, f64) -> Option<T>) -> Option<T> {
        let known = Known::of(&self.population, &[]);
        let contends = vec![true; self.report.summary.engines.len()];
        let mut sample = Sample::new(&self.population, &known, &contends);
        let (mut random, mut words) = (ChaCha8Rng::seed_from_u64(seed), 0.0);
        loop {
            let (item, chance) = sample.urn().draw(random.random())?;
            sample.push(item, chance, Some(&self.found[item]));
            words += self.found[item].length;
            if let Some(outcome) = outcome(&sample, words) {
                return Some(outcome);
            }
        }
    }

    pub fn at_budget(&self, budget: f64, reviews: u64) -> AtBudget {
        let truth = self.truth();
        let share =
            |held: Vec<bool>| held.iter().filter(|it| **it).count() as f64 / held.len() as f64;
        let holds =
            |[low, high]: [f64; 2], value: f64| low - 1e-12 <= value && value <= high + 1e-12;
        let figures = |sample: &Sample, words: f64| {
            let gap = |one, other| sample.paired(one, other).unwrap().ci95;
            let rates =
                (0..truth.len()).map(|at| holds(sample.rate_interval(at).unwrap(), truth[at]));
            let pairs = (0..truth.len()).flat_map(|other| (0..other).map(move |one| (one, other)));
            let gaps = pairs.map(|(one, other)| holds(gap(one, other), truth[other] - truth[one]));
            let reach = (gap(0, 1)[1] - gap(0, 1)[0]) / 2.0;
            [
                sample.used() as f64,
                words,
                share(rates.collect()),
                share(gaps.collect()),
                reach * reach,
            ]
        };
        let review =
            |seed| self.review(seed, |it, words| (words >= budget).then(|| figures(it, words)));
        let all: Vec<_> = (0..reviews).into_par_iter().filter_map(review).collect();
        let [items, words, rates_covered, gaps_covered, square] =
            std::array::from_fn(|at| all.iter().map(|it| it[at]).sum::<f64>() / all.len() as f64);
        AtBudget { items, words, rates_covered, gaps_covered, reach: square.sqrt() }
    }

    /// A winner is wrong unless its true rate is lower than every other.
    pub fn until_decided(&self, most_items: usize, reviews: u64) -> Stopped {
        let truth = self.truth();
        let stop = |sample: &Sample, _| match sample.winner() {
            Some(winner) => Some(Some((winner, sample.used()))),
            None => (sample.used() >= most_items).then_some(None),
        };
        let all: Vec<_> = (0..reviews)
            .into_par_iter()
            .filter_map(|seed| self.review(seed, stop).flatten())
            .collect();
        let wrong = all.iter().filter(|(winner, _)| *winner > 0 || truth[0] == truth[1]).count();
        let mut items = Vec::from_iter(all.iter().map(|(_, items)| *items));
        items.sort_unstable();
        let [decided, wrong] = [all.len(), wrong].map(|count| count as f64 / reviews as f64);
        Stopped { decided, wrong, median_items: items.get(reviews as usize / 2).copied() }
    }

    /// How many times the words a random sample of items needs for the same interval: in a large
    /// corpus like the set, and in the set itself, which such a sample soon uses up.
    pub fn savings(&self, review: &AtBudget) -> [f64; 2] {
        let units = self.found.iter().map(|it| (it.errors[1] - it.errors[0], it.length));
        let words = random_words(&Vec::from_iter(units), review.reach);
        // Each sample's variance has fallen with the share of the set that it took.
        let in_large = |words: f64| words / (1.0 - words / self.words());
        [in_large(words) / in_large(review.words), words / review.words]
    }

    /// The same for a random sample of whole recordings, if those are split into items.
    pub fn saving_over_calls(&self, review: &AtBudget) -> Option<f64> {
        let counts =
            |engine: usize| self.report.details.scores[engine].iter().flat_map(|it| it.ranking());
        let gaps = counts(0).zip(counts(1));
        let units = gaps.map(|(a, b)| (b.errors() as f64 - a.errors() as f64, a.reference as f64));
        let units = Vec::from_iter(units);
        (units.len() < self.found.len()).then(|| random_words(&units, review.reach) / review.words)
    }
}

/// The words of a simple random sample whose 95% interval reaches this far. It is given its true
/// variance and the normal quantile, so that it pays nothing for estimating them.
fn random_words(units: &[(f64, f64)], reach: f64) -> f64 {
    let (count, words) = (units.len() as f64, units.iter().map(|it| it.1).sum::<f64>());
    let gap = units.iter().map(|it| it.0).sum::<f64>() / words;
    let variance = units.iter().map(|it| (it.0 - gap * it.1).powi(2)).sum::<f64>() / (count - 1.0);
    let allowed = (reach / 1.96 * words / count).powi(2) / variance;
    words / count / (allowed + 1.0 / count)
}

/// Puts another word of the set in place of one word in each of ten references, and gives how
/// many of those are among the first ten suspects.
pub fn planted_in_first_ten(set: &Transcripts, seed: u64) -> usize {
    let (mut set, mut random) = (set.clone(), ChaCha8Rng::seed_from_u64(seed));
    let plain = |word: &&str| {
        word.chars().all(|c| c.is_alphabetic() && !c.is_uppercase()) && word.chars().count() > 3
    };
    let words = set.items.iter().flat_map(|item| item.text.split(' ').filter(plain));
    let words = Vec::from_iter(words.map(str::to_owned));
    let mut planted = Vec::new();
    while planted.len() < 10 {
        let at = random.random_range(0..set.items.len());
        let (item, wrong) = (&mut set.items[at], &words[random.random_range(0..words.len())]);
        let mut text = Vec::from_iter(item.text.split(' '));
        let at = random.random_range(0..text.len());
        if plain(&text[at]) && text[at] != wrong && planted.iter().all(|(id, _)| *id != item.id) {
            text[at] = wrong;
            item.text = text.join(" ");
            planted.push((item.id.clone(), wrong.replace('ё', "е")));
        }
    }
    let suspects = score(&set).summary.suspect_references.unwrap();
    let leads = |(id, word): &&(String, String)| {
        suspects.iter().take(10).any(|it| it.recording == *id && it.reference.contains(word))
    };
    planted.iter().filter(leads).count()
}
