//! Who said what: cpWER, tcpWER and DER.

use std::borrow::Cow;

use asrmark_text::compare::Counts;
use asrmark_text::languages::is_unspaced;
use asrmark_text::metrics::speakers::{
    Streams, TICKS_PER_S, Turns, Unit, count_speakers, cpwer, der, tcpwer,
};
use asrmark_types::message::{count, short_list};
use asrmark_types::{MIXED_SIDES_TAG, Word};
use rayon::prelude::*;

use super::{BySystem, Inputs};
use crate::*;

/// Each speaker of one side is compared with each of the other.
const MOST_PAIRS_OF_SPEAKERS: usize = 1_000_000;

/// The choice with the only metric that can rank, where WER cannot: a side has no words, or the
/// references' words are not in the order of the speech.
pub fn settle_choice(
    transcripts: &Transcripts,
    choice: &MetricChoice,
) -> Result<MetricChoice, Error> {
    check_counts(transcripts, choice)?;
    let Transcripts { items, reference_words, systems, .. } = transcripts;
    let is_wordless = |words: &WordsByItem, text: &dyn Fn(usize) -> bool| {
        !words.is_empty()
            && !(0..items.len()).any(text)
            && (0..items.len()).any(|at| words.of(at).iter().any(is_turn))
    };
    let has_text = |text: &str| !text.trim().is_empty();
    let said = is_wordless(reference_words, &|at| has_text(&items[at].text));
    let heard = systems.iter().find(|system| {
        is_wordless(&system.words, &|at| system.texts[at].as_deref().is_some_and(has_text))
    });
    let wordless = said.then_some("the references").or(heard.map(|system| &*system.name));
    let only = |metric| Ok(MetricChoice { metrics: vec![metric], ..choice.clone() });
    match wordless {
        Some(side) => match choice.metrics.iter().find(|&&metric| metric != Metric::Der) {
            Some(&metric) => Err(Error::OnlyTurns { side: side.into(), metric }),
            None => only(Metric::Der),
        },
        None if choice.metrics.is_empty() && items.iter().any(has_mixed_sides) => {
            only(Metric::Cpwer)
        }
        None => Ok(choice.clone()),
    }
}

/// Speakers' turns are all the reference that DER needs, though nobody has written the words.
pub fn admit_turns(transcripts: &mut Transcripts, choice: &MetricChoice) {
    let Transcripts { items, reference_words, .. } = transcripts;
    let has_no_words = choice.metrics.is_empty() && items.iter().all(|item| item.untranscribed);
    if has_no_words || choice.alone() == Some(Metric::Der) {
        for (at, item) in items.iter_mut().enumerate() {
            item.untranscribed &= !reference_words.of(at).iter().any(is_turn);
        }
    }
}

fn check_counts(transcripts: &Transcripts, choice: &MetricChoice) -> Result<(), Error> {
    if !Metric::OF_SPEAKERS.into_iter().any(|metric| choice.wants(metric)) {
        return Ok(());
    }
    for system in transcripts.systems.iter().filter(|system| !system.words.is_empty()) {
        for (at, item) in transcripts.items.iter().enumerate() {
            let sides = [transcripts.reference_words.of(at), system.words.of(at)];
            let is_too_many = |count: fn(&[Word]) -> usize| {
                count(sides[0]).saturating_mul(count(sides[1])) > MOST_PAIRS_OF_SPEAKERS
            };
            if is_too_many(<[Word]>::len) && is_too_many(count_speakers) {
                let (system, id) = (system.name.clone(), item.id.clone());
                return Err(Error::TooManySpeakers {
                    system,
                    id,
                    counts: sides.map(count_speakers),
                });
            }
        }
    }
    Ok(())
}

fn has_mixed_sides(item: &Item) -> bool {
    item.tags.contains_key(MIXED_SIDES_TAG)
}

fn is_turn(word: &Word) -> bool {
    word.speaker.is_some() && word.start_s.is_some()
}

/// Whether these words have what the metric needs.
fn support(metric: Metric, words: &[Word]) -> bool {
    let has = |test: fn(&Word) -> bool| words.iter().any(test);
    (metric == Metric::Der || has(|word| !word.text.is_empty()))
        && if metric == Metric::Cpwer { has(|word| word.speaker.is_some()) } else { has(is_turn) }
}

/// The recordings that a metric is judged on, and those that it must pass over. Silence is judged,
/// since what is heard in it is an error.
fn split_items(transcripts: &Transcripts, metric: Metric) -> (Vec<usize>, Vec<usize>) {
    (0..transcripts.items.len()).partition(|&at| {
        let words = transcripts.reference_words.of(at);
        support(metric, words) || words.is_empty() && transcripts.items[at].text.trim().is_empty()
    })
}

pub(super) fn judge(inputs: &Inputs, metric: Metric, engines: &mut [Engine]) -> Option<BySystem> {
    let Transcripts { items, reference_words, systems, .. } = inputs.transcripts;
    if reference_words.is_empty() {
        return None;
    }
    let (judged, _) = split_items(inputs.transcripts, metric);
    // Unless it is asked for, there must be speakers to tell apart.
    let fewest = if inputs.choice.names(metric) { 1 } else { 2 };
    judged.iter().find(|&&at| count_speakers(reference_words.of(at)) >= fewest)?;
    let is_able = |system: &System| judged.iter().any(|&at| support(metric, system.words.of(at)));
    let able = Vec::from_iter(systems.iter().filter(|system| is_able(system)));
    let by_item: Vec<_> = match able.is_empty() {
        true => Vec::new(),
        false => judged.par_iter().map(|&at| count_errors(inputs, metric, at, &able)).collect(),
    };

    let mut place = 0;
    let outcome = |(engine, system): (&mut Engine, &System)| {
        able.get(place).filter(|next| next.name == system.name).ok_or(Lack::Absent)?;
        let mut counts = vec![Counts::default(); items.len()];
        judged.iter().zip(&by_item).for_each(|(&at, by_system)| counts[at] = by_system[place]);
        place += 1;
        let errors = inputs.pool(&counts);
        match metric {
            Metric::Cpwer => engine.cpwer = Some(errors),
            Metric::Tcpwer => engine.tcpwer = Some(errors),
            _ => engine.der = Some(in_seconds(errors)),
        }
        Ok(counts)
    };
    Some(engines.iter_mut().zip(systems).map(outcome).collect())
}

/// Each system's counts on one recording.
fn count_errors(inputs: &Inputs, metric: Metric, at: usize, systems: &[&System]) -> Vec<Counts> {
    let (item, rules) = (&inputs.transcripts.items[at], inputs.rules.of(at));
    let words = inputs.transcripts.reference_words.of(at);
    let collar_s = inputs.choice.collar_s(metric).unwrap_or_default();
    if metric == Metric::Der {
        let regions_s = inputs.choice.regions_s.as_ref();
        let regions_s = regions_s.map(|by_id| by_id.get(&item.id).map_or(&[][..], Vec::as_slice));
        let said = Turns::of(words);
        let one =
            |it: &&System| der(&said, &Turns::of(it.words.of(at)), collar_s, regions_s).counts;
        return systems.par_iter().map(one).collect();
    }
    let in_characters = inputs.units.is_mostly_unspaced || is_unspaced(&item.text);
    let unit = if in_characters { Unit::Character } else { Unit::Word };
    let streams = if metric == Metric::Tcpwer { Streams::timed } else { Streams::untimed };
    let said = streams(rules, words, item.pieces.as_deref());
    let one = |system: &&System| {
        let heard = streams(rules, &words_or_text(system, at), None);
        match metric {
            Metric::Tcpwer => tcpwer(rules, unit, &said, &heard, collar_s).counts,
            _ => cpwer(rules, unit, &said, &heard).counts,
        }
    };
    systems.par_iter().map(one).collect()
}

/// A text that came without its words is one speaker's, at no time.
fn words_or_text(system: &System, at: usize) -> Cow<'_, [Word]> {
    match (system.words.of(at), &system.texts[at]) {
        ([], Some(text)) => vec![Word { text: text.clone(), ..Word::default() }].into(),
        (words, _) => words.into(),
    }
}

fn in_seconds(errors: Errors) -> Der {
    let seconds = |ticks: u64| ticks as f64 / TICKS_PER_S;
    Der {
        rate: errors.rate,
        ci95: errors.ci95,
        missed_s: seconds(errors.deletions),
        false_alarm_s: seconds(errors.insertions),
        confusion_s: seconds(errors.substitutions),
        reference_s: seconds(errors.reference),
    }
}

/// What the figures leave out.
pub fn notes(transcripts: &Transcripts, choice: &MetricChoice, summary: &Summary) -> Vec<String> {
    let mut notes = Vec::new();
    let shown = summary.metrics.iter().map(|verdict| verdict.metric);
    for metric in shown.filter(|metric| metric.is_of_speakers()) {
        let (_, passed) = split_items(transcripts, metric);
        let ids = Vec::from_iter(passed.iter().map(|&at| &transcripts.items[at].id));
        if !ids.is_empty() {
            let (name, how_many) = (metric.name(), count(ids.len(), "recording"));
            let (needs, ids) = (metric.needs(), short_list(&ids));
            notes.push(format!(
                "{name} leaves out {how_many} whose reference has no {needs}: {ids}."
            ));
        }
        if metric == Metric::Der && choice.regions_s.is_some() {
            notes.push("DER is counted only within the regions of the UEM file.".into());
        }
    }
    if transcripts.items.iter().any(has_mixed_sides) {
        notes.push(match summary.ranked_by {
            Metric::Cpwer => {
                "The references give each side of a call without times, so cpWER ranks: \
                              WER needs the order in which the sides spoke."
                    .into()
            }
            _ => "The references give each side of a call without times, so WER and CER count the \
                  order of the turns as errors. Rank with --metrics cpwer."
                .into(),
        });
    }
    notes
}
