//! Recordings that nobody has transcribed. They are not scored, but they count for coverage and
//! loops, and show how far the engines disagree.

use asrmark_journal::Boundary;
use asrmark_text::flags::is_loop;
use asrmark_text::languages::RulesByText;
use asrmark_text::rules::Rules;
use asrmark_types::message::count;
use asrmark_types::placeholder::is_not_transcribed;
use rayon::prelude::*;

use super::counter::Counter;
use super::{flagged, gaps, judge, tags};
use crate::*;

/// Judges the recordings that have a reference, and then puts the others back in their places.
pub fn judge_the_rest(
    mut all: Transcripts,
    mut engines: Vec<Engine>,
    boundary: Option<Boundary>,
    rules: &Rules,
    options: &Options,
) -> Result<Report, Error> {
    let counter = Counter::settle(&mut all, rules, options);
    tags::choose(&all.items, &options.group_by)?;
    let kept = Vec::from_iter((0..all.items.len()).filter(|&at| !all.items[at].untranscribed));
    let scored = part(&all, &kept, &counter.rules);
    let mut options = options.clone();
    options.group_by.retain(|tag| scored.items.iter().any(|item| item.tags.contains_key(tag)));
    for ((engine, own), whole) in engines.iter_mut().zip(&scored.systems).zip(&all.systems) {
        // Gaps among the scored recordings are found when those are judged.
        if !own.texts.contains(&None) {
            gaps(engine, &all.items, whole);
        }
        if kept.is_empty() {
            engine.unranked_because.get_or_insert(Unranked::Untranscribed);
        }
    }
    let mut report = judge(scored, engines, boundary, rules, &options)?;
    let Report { summary, details } = &mut report;
    all.systems.sort_by_key(|system| summary.engines.iter().position(|it| it.name == system.name));

    let (loops, disagreement) = compare_engines(&all, &counter);
    summary.ranked_by = if kept.is_empty() { counter.units.ranked_by } else { summary.ranked_by };
    for (number, engine) in summary.engines.iter_mut().enumerate() {
        let mut own = std::mem::take(&mut details.scores[number]).into_iter();
        let score = |(item, loops): (&Item, &Vec<bool>)| match item.untranscribed {
            true => RecordingScore { looped: loops[number], ..RecordingScore::default() },
            false => own.next().expect("every transcribed recording was scored"),
        };
        let scores = Vec::from_iter(all.items.iter().zip(&loops).map(score));
        engine.loops =
            flagged(&all.items, &scores, |it| it.looped, |it| Some(it.words?.insertions));
        details.scores[number] = scores;
        (engine.disagreement, engine.ranked_by) = (disagreement[number], summary.ranked_by);
        let fault = engine.unranked_because.take();
        gaps(engine, &all.items, &all.systems[number]);
        if !matches!(fault, Some(Unranked::Gaps(_))) {
            engine.unranked_because = fault;
        }
    }
    for counts in details.metrics.iter_mut().flat_map(|it| &mut it.by_engine).flatten() {
        let own = std::mem::replace(counts, vec![Default::default(); all.items.len()]);
        kept.iter().zip(own).for_each(|(&at, own)| counts[at] = own);
    }
    super::suite::add_untranscribed(summary, &all.items);
    let untranscribed = all.items.len() - kept.len();
    (summary.corpus.recordings, summary.corpus.untranscribed) = (all.items.len(), untranscribed);
    if kept.is_empty() {
        (summary.rules, summary.corpus.language) =
            (counter.rules.label(), counter.rules.languages());
        summary.corpus.unspaced_script = counter.units.is_mostly_unspaced;
        summary.verdict = Verdict::default();
    }
    // Engines that agree on the transcribed recordings may differ on the others.
    let twins_so_far = Vec::from_iter(super::notes::on_twins(&details.transcripts));
    summary.notes.retain(|note| !twins_so_far.contains(note));
    summary.notes.extend(super::notes::on_twins(&all));
    (details.rules, details.transcripts) = (counter.rules, all);
    Ok(report)
}

/// The items at `places`, in the language that was found for `all`.
pub fn part(all: &Transcripts, places: &[usize], rules: &RulesByText) -> Transcripts {
    let mut part = all.only(places);
    if let [rules] = rules.distinct() {
        part.language = part.language.or(rules.language().and_then(|code| code.parse().ok()));
    }
    part
}

/// For the cautions, where the errors are those of the transcribed recordings alone.
pub fn note(corpus: &Corpus) -> Option<Note> {
    (1..corpus.recordings).contains(&corpus.untranscribed).then(|| {
        Note::from(format!(
            "Errors are counted on {} of {}: the others are not transcribed.",
            corpus.recordings - corpus.untranscribed,
            count(corpus.recordings, "recording")
        ))
        .for_outsiders("Errors are counted only on the recordings that are transcribed.")
    })
}

/// By recording, which engines loop. By engine, its distance from the others over their length.
fn compare_engines(all: &Transcripts, counter: &Counter) -> (Vec<Vec<bool>>, Vec<Option<f64>>) {
    let engines = all.systems.len();
    let compare = |comparer: &mut _, (at, item): (usize, &Item)| {
        let answers = all.systems.iter().enumerate().filter(|_| item.untranscribed);
        let heard: Vec<_> = answers
            .filter_map(|(engine, system)| Some((engine, system.texts[at].as_ref()?)))
            .map(|(engine, text)| (engine, counter.rules.of(at).normalize(text)))
            .collect();
        let (mut loops, mut sums) = (vec![false; engines], vec![[0; 2]; engines]);
        for (engine, text) in &heard {
            let others = heard.iter().filter(|(other, _)| other != engine);
            // What every engine repeats was probably said that often.
            loops[*engine] = is_loop("", text)
                && (heard.len() == 1 || others.clone().any(|(_, other)| is_loop(other, text)));
            for (_, other) in others {
                let (errors, length) = counter.distance(comparer, other, text);
                sums[*engine] = [sums[*engine][0] + errors, sums[*engine][1] + length];
            }
        }
        (loops, sums)
    };
    let items = all.items.par_iter().enumerate();
    let (loops, sums): (Vec<_>, Vec<_>) = items.map_init(|| counter.comparer(), compare).unzip();
    let share = |engine: usize| {
        let [errors, length] =
            [0, 1].map(|part| sums.iter().map(|it| it[engine][part]).sum::<u64>());
        (length > 0).then(|| errors as f64 / length as f64)
    };
    (loops, (0..engines).map(share).collect())
}

impl Transcripts {
    /// The items at `places`, numbered afresh.
    pub(crate) fn only(&self, places: &[usize]) -> Self {
        let system = |system: &System| System {
            name: system.name.clone(),
            texts: places.iter().map(|&at| system.texts[at].clone()).collect(),
            words: system.words.only(places),
            extra: system.extra.clone(),
        };
        Self {
            name: self.name.clone(),
            language: self.language,
            items: places.iter().map(|&at| self.items[at].clone()).collect(),
            reference_words: self.reference_words.only(places),
            systems: self.systems.iter().map(system).collect(),
            terms: self.terms.clone(),
            excluded: self.excluded.clone(),
        }
    }
}

/// Marks references such as `TODO` as not transcribed. A caller may say "pending" too: then the
/// systems all write about as little, and one of them those words.
pub(super) fn find_placeholders(transcripts: &mut Transcripts) {
    for (at, item) in transcripts.items.iter_mut().enumerate() {
        if !is_not_transcribed(&item.text) {
            continue;
        }
        let said = item.text.trim().to_lowercase();
        let mut heard = transcripts.systems.iter().map(|it| it.texts.get(at)?.as_deref());
        let lengths = 1..=said.split_whitespace().count() + 1;
        let is_short = |text: &str| lengths.contains(&text.split_whitespace().count());
        let is_same = |text: &str| text.trim_matches([' ', '.', '!', '?']).to_lowercase() == said;
        let was_said = said.chars().all(|it| it.is_alphabetic() || it == ' ')
            && heard.clone().all(|text| text.is_some_and(is_short))
            && heard.any(|text| text.is_some_and(is_same));
        if !was_said {
            (item.text, item.untranscribed) = (String::new(), true);
        }
    }
}
