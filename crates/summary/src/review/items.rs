//! The items of a review: which stretch of which recording each is, and every text of it.

use std::cmp::min_by_key;

use asrmark_journal::review::Planned;
use asrmark_text::compare::{Comparer, Scored};
use asrmark_text::rules::Rules;
use foldhash::HashMap;
use rayon::prelude::*;

use super::edges::{self, Around};
use super::population::{Observed, Population};
use super::split::{self, Timed};
use crate::judge::all_pairs;
use crate::judge::counter::Counter;
use crate::{Item, Metric, Options, Transcripts};

/// How much of a recording's PCM hash the plan keeps.
const HASH_LENGTH: usize = 12;
/// How many more words than the others an engine may write for the speech at an item's edge.
const SLACK_WORDS: isize = 3;

pub struct Items {
    /// Speakers' labels are out of the engines' texts, and the references are as written.
    pub transcripts: Transcripts,
    pub counter: Counter,
    /// The references without their labels.
    pub unlabelled: Vec<String>,
    /// `None` for those of a recording that is left out, or that has other audio now.
    pub stretches: Vec<Option<Stretch>>,
    /// The items before this one may be drawn.
    pub drawable: usize,
}

pub struct Stretch {
    pub recording: usize,
    pub range_s: [f64; 2],
    /// Its bytes in each engine's text, and last in the reference. Empty for a whole recording.
    bytes: Vec<[usize; 2]>,
}

impl Stretch {
    pub fn is_whole(&self) -> bool {
        self.bytes.is_empty()
    }

    fn part<'a>(&self, number: usize, text: &'a str) -> &'a str {
        self.bytes.get(number).map_or(text, |&[start, end]| &text[start..end])
    }
}

pub fn audio_of(item: &Item) -> String {
    item.pcm_sha256.as_deref().unwrap_or_default().chars().take(HASH_LENGTH).collect()
}

/// Fixes the items, from the engines that there are now.
pub fn plan(Transcripts { items, systems, .. }: &Transcripts) -> Vec<Planned> {
    let plan = |(recording, item): (usize, &Item)| {
        let cuts = split::cuts(systems, recording, item.duration_s.unwrap_or(0.0));
        let (timed_by, cuts) = cuts.unzip();
        let (id, audio, transcribed) = (item.id.clone(), audio_of(item), !item.untranscribed);
        Planned { id, audio, transcribed, timed_by, cuts: cuts.unwrap_or_default() }
    };
    let mut planned: Vec<_> = items.par_iter().enumerate().map(plan).collect();
    planned.sort_by_key(|each| each.transcribed);
    planned
}

impl Items {
    /// The engines need not be those that there were at the plan.
    pub fn of(plan: &[Planned], written: &Transcripts, rules: &Rules, options: &Options) -> Self {
        let mut transcripts = written.clone();
        let counter = Counter::settle(&mut transcripts, rules, options);
        let references = transcripts.items.iter_mut().zip(&written.items);
        let unlabelled = references
            .map(|(item, own)| std::mem::replace(&mut item.text, own.text.clone()))
            .collect();
        let numbers: HashMap<_, _> = written.items.iter().map(|item| &item.id).zip(0..).collect();
        let stretches = |planned: &Planned| {
            let recording = numbers.get(&planned.id).copied();
            let found = (recording
                .filter(|&at: &usize| audio_of(&written.items[at]) == planned.audio))
            .and_then(|recording| divide(planned, recording, &transcripts, written));
            let mut found = found.into_iter().flatten();
            Vec::from_iter((0..=planned.cuts.len()).map(|_| found.next()))
        };
        let stretches = plan.par_iter().flat_map_iter(stretches).collect();
        let drawable = plan.iter().filter(|it| !it.transcribed).map(|it| it.cuts.len() + 1).sum();
        Self { transcripts, counter, unlabelled, stretches, drawable }
    }

    pub fn is_untranscribed(&self, stretch: &Stretch) -> bool {
        self.transcripts.items[stretch.recording].untranscribed
    }

    /// The stretch of an item that the estimates are about.
    pub fn estimated(&self, item: usize) -> Option<&Stretch> {
        self.stretches[item].as_ref().filter(|it| item < self.drawable && self.is_untranscribed(it))
    }

    /// By engine; `None` where one has no result.
    pub fn heard<'a>(&'a self, stretch: &'a Stretch) -> impl Iterator<Item = Option<&'a str>> {
        let texts = self.transcripts.systems.iter().map(|system| &system.texts[stretch.recording]);
        texts.enumerate().map(|(number, text)| Some(stretch.part(number, text.as_deref()?)))
    }

    pub fn reference(&self, stretch: &Stretch) -> Option<&str> {
        let item = &self.transcripts.items[stretch.recording];
        (!item.untranscribed).then(|| stretch.part(self.transcripts.systems.len(), &item.text))
    }

    fn normalised(&self, stretch: &Stretch) -> Vec<String> {
        let rules = self.counter.rules.of(stretch.recording);
        self.heard(stretch).map(|text| rules.normalize(text.unwrap_or_default())).collect()
    }

    /// Each engine's counts where `said` is what was said.
    pub fn count(&self, comparer: &mut Comparer, stretch: &Stretch, said: &str) -> Vec<Scored> {
        self.counter.count(
            comparer,
            stretch.recording,
            said,
            self.heard(stretch).map(Option::unwrap_or_default),
        )
    }

    /// The same for a person's answer, which is of the clip and so may start or end at other words.
    pub fn count_answer(&self, comparer: &mut Comparer, item: usize, said: &str) -> Vec<Scored> {
        let own = self.stretches[item].as_ref().expect("an answer that holds has its stretch");
        let as_cut = self.count(comparer, own, said);
        if own.is_whole() {
            return as_cut;
        }
        let beside = [item.checked_sub(1), Some(item + 1)].map(|item| {
            self.stretches.get(item?)?.as_ref().filter(|it| it.recording == own.recording)
        });
        let systems = &self.transcripts.systems;
        let around = |number: usize| {
            let [from, to] = [0, 1].map(|side| beside[side].unwrap_or(own).bytes[number][side]);
            let text = systems[number].texts[own.recording].as_deref().unwrap_or_default();
            Around::of(&text[from..to], own.bytes[number].map(|byte| byte - from))
        };
        let [tight, loose] = [0, SLACK_WORDS].map(|slack| {
            let around = (0..systems.len()).map(around).collect();
            let heard = edges::fitted(said, around, beside.map(|it| it.is_some()), slack);
            self.counter.count(comparer, own.recording, said, heard.iter())
        });
        // Edges know no text rules, and may split a number that the rules would have matched.
        let errors = |it: &Scored| it.words.or(it.chars).map_or(0, |it| it.errors());
        let as_heard = tight.into_iter().zip(loose).map(|(a, b)| min_by_key(a, b, errors));
        min_by_key(as_cut, as_heard.collect(), |all| all.iter().map(errors).sum::<u64>())
    }

    pub fn whole(&self, recording: usize) -> Stretch {
        whole(&self.transcripts, recording)
    }

    /// An item that is no longer estimated stays in it, with no words.
    pub fn population(&self, metric: Metric) -> Population {
        self.population_of(metric, (0..self.drawable).map(|item| self.estimated(item)).collect())
    }

    pub fn population_of(&self, metric: Metric, stretches: Vec<Option<&Stretch>>) -> Population {
        let engines = self.transcripts.systems.len();
        let pairs = all_pairs(engines);
        let measure = |comparer: &mut Comparer, stretch: Option<&Stretch>| {
            let Some(stretch) = stretch else { return (0.0, vec![0.0; pairs.len()]) };
            let texts = self.normalised(stretch);
            let mut distance = |a: &str, b: &str| self.counter.distance_in(metric, comparer, a, b);
            let mut answers = Vec::from_iter(
                self.heard(stretch).zip(&texts).filter_map(|(raw, text)| raw.and(Some(text))),
            );
            answers.sort_by_key(|text| text.len());
            let length = answers.get(answers.len() / 2).map_or(0, |text| distance(text, text).1);
            // A distance may depend on which text comes first, so equal texts share theirs.
            // Otherwise two engines that wrote the same would get different estimates.
            let first_equal = |text| texts.iter().take_while(|&other| other != text).count();
            let firsts = Vec::from_iter(texts.iter().map(first_equal));
            let mut known = vec![None; engines * engines];
            let of_pair = |&(a, b): &(usize, usize)| {
                let (a, b) = (firsts[a].min(firsts[b]), firsts[a].max(firsts[b]));
                let find = || if a == b { 0.0 } else { distance(&texts[a], &texts[b]).0 as f32 };
                *known[a * engines + b].get_or_insert_with(find)
            };
            (length as f32, pairs.iter().map(of_pair).collect())
        };
        let items: Vec<_> =
            stretches.into_par_iter().map_init(|| self.counter.comparer(), measure).collect();
        Population::new(engines, &items)
    }
}

impl Observed {
    pub(super) fn of(counts: &[Scored], metric: Metric) -> Self {
        let counts = counts.iter().map(|it| metric.pick(it.words, it.chars).unwrap_or_default());
        let length = counts.clone().next().map_or(0.0, |counts| counts.reference as f64);
        Self { errors: counts.map(|counts| counts.errors() as f64).collect(), length }
    }
}

fn whole(transcripts: &Transcripts, recording: usize) -> Stretch {
    let range_s = [0.0, transcripts.items[recording].duration_s.unwrap_or(0.0)];
    Stretch { recording, range_s, bytes: Vec::new() }
}

/// `None` if the words that the cuts count are gone.
fn divide(
    Planned { cuts, timed_by, .. }: &Planned,
    recording: usize,
    transcripts: &Transcripts,
    written: &Transcripts,
) -> Option<Vec<Stretch>> {
    let whole = whole(transcripts, recording);
    if cuts.is_empty() {
        return Some(vec![whole]);
    }
    let system = written.systems.iter().find(|system| Some(&system.name) == timed_by.as_ref())?;
    let words = system.words.of(recording);
    words.get(cuts.last()?.0)?;
    let timed = Timed::of(words);
    let texts = transcripts.systems.iter().map(|system| system.texts[recording].as_deref());
    let texts = texts.map(Option::unwrap_or_default).chain([&*transcripts.items[recording].text]);
    let ends = |text: &str| [vec![0], timed.divide(text, cuts), vec![text.len()]].concat();
    let ends = Vec::from_iter(texts.map(ends));
    let times = [0.0].into_iter().chain(cuts.iter().map(|cut| cut.1)).chain([whole.range_s[1]]);
    let stretch = |(number, times): (usize, &[f64])| Stretch {
        recording,
        range_s: [times[0], times[1]],
        bytes: ends.iter().map(|ends| [ends[number], ends[number + 1]]).collect(),
    };
    Some(Vec::from_iter(times).windows(2).enumerate().map(stretch).collect())
}
