//! One pass over all texts: each is normalised once, and each pair aligned once.

use std::sync::OnceLock;

use asrmark_text::compare::{BothPrepared, BothRules, EditKind, Scorer, diff};
use asrmark_text::flags::is_loop;
use asrmark_text::metrics::Steps;
use asrmark_text::rules::Normalized;
use foldhash::HashMap;
use rayon::prelude::*;

use super::dropped::Passages;
use super::numbers::{self, SpeltOut};
use super::suspects::{self, Position, Slip};
use super::terms::{TermTally, Vocabulary};
use super::units::Units;
use crate::metrics::{Found, Plan};
use crate::*;

const CONFUSIONS_KEPT: usize = 20;
/// This many references are prepared, scored for every system and then dropped.
const BATCH: usize = 256;

pub struct Scores {
    /// By system, then by item.
    pub by_system: Vec<Vec<RecordingScore>>,
    /// By system.
    pub found: Vec<Found>,
    pub terms: Vec<TermDetail>,
    pub empty_references: usize,
    pub suspects: Option<Vec<Suspect>>,
}

/// What a thread gathers beside the counts.
#[derive(Default)]
struct Findings {
    /// Keyed by the reference word, a line end and the hypothesis word: one look-up, no allocation.
    confusions: HashMap<Box<str>, u64>,
    terms: TermTally,
    slips: Vec<Slip>,
    further: Found,
}

impl Findings {
    /// `next` is of the recordings that follow.
    fn absorb(&mut self, next: Self) {
        for (words, count) in next.confusions {
            *self.confusions.entry(words).or_default() += count;
        }
        self.terms.absorb(next.terms);
        self.slips.extend(next.slips);
        self.further.absorb(next.further);
    }
}

/// Also gives each engine its terms and confusions.
pub fn score(
    transcripts: &Transcripts,
    engines: &mut [Engine],
    rules: &BothRules,
    units: &Units,
    plan: &Plan,
) -> Scores {
    let pass = Pass {
        items: &transcripts.items,
        systems: &transcripts.systems,
        vocabulary: Vocabulary::of(transcripts, &rules.spelling),
        rules,
        units,
        plan,
        seeks_suspects: transcripts.systems.len() >= suspects::FEWEST_ENGINES,
    };
    let blank = |_| vec![RecordingScore::default(); pass.items.len()];
    let mut by_system: Vec<_> = pass.systems.par_iter().map(blank).collect();
    let (findings, empty_references) = pass.score_all(&mut by_system);
    for (engine, found) in engines.iter_mut().zip(&findings) {
        engine.terms = pass.vocabulary.is_some().then(|| found.terms.total());
        engine.confusions = commonest(&found.confusions);
    }
    let suspects = pass.seeks_suspects.then(|| {
        let slips = Vec::from_iter(findings.iter().map(|found| &found.slips[..]));
        let keys = findings.iter().flat_map(|found| found.confusions.keys());
        suspects::find(transcripts, &slips, keys.map(AsRef::as_ref))
    });
    let (tallies, found): (Vec<_>, _) =
        findings.into_iter().map(|found| (found.terms, found.further)).unzip();
    Scores {
        by_system,
        suspects,
        found,
        empty_references,
        terms: pass.vocabulary.map(|known| known.details(&tallies)).unwrap_or_default(),
    }
}

struct Pass<'a> {
    items: &'a [Item],
    systems: &'a [System],
    vocabulary: Option<Vocabulary<'a>>,
    rules: &'a BothRules,
    units: &'a Units,
    plan: &'a Plan<'a>,
    seeks_suspects: bool,
}

/// What is worked out once for a reference, however many systems there are.
type Shared = (BothPrepared, OnceLock<Normalized>);

impl Pass<'_> {
    /// Gives each system's findings, and how many references are empty.
    fn score_all(&self, by_system: &mut [Vec<RecordingScore>]) -> (Vec<Findings>, usize) {
        // Few, large shares: each has tables of confusions to be merged.
        let size = self.items.len().div_ceil(8 * rayon::current_num_threads()).max(1);
        let mut shares = Vec::from_iter(self.items.chunks(size).map(|_| Vec::new()));
        for scores in by_system {
            shares.iter_mut().zip(scores.chunks_mut(size)).for_each(|(all, own)| all.push(own));
        }
        let found = (shares.into_par_iter().enumerate())
            .map(|(number, scores)| self.score_share(number * size, size, scores))
            .reduce_with(|(mut all, empty), (next, more)| {
                all.iter_mut().zip(next).for_each(|(all, next)| all.absorb(next));
                (all, empty + more)
            });
        found.unwrap_or_else(|| self.score_share(0, 0, Vec::new()))
    }

    fn score_share(
        &self,
        first: usize,
        size: usize,
        mut by_system: Vec<&mut [RecordingScore]>,
    ) -> (Vec<Findings>, usize) {
        let mut findings = Vec::from_iter(self.systems.iter().map(|_| Findings::default()));
        let (end, mut empty) = (self.items.len().min(first + size), 0);
        for start in (first..end).step_by(BATCH) {
            let mut scorer = Scorer::new(self.rules);
            let prepare = |at: usize| scorer.prepare(at, self.items[at].reference());
            let prepared = (start..end.min(start + BATCH)).map(prepare);
            let references = Vec::from_iter(prepared.map(|it| (it, OnceLock::new())));
            drop(scorer);
            empty += references.iter().filter(|(it, _)| it.ranked().text().is_empty()).count();
            let systems = by_system.par_iter_mut().zip(&mut findings).enumerate();
            systems.for_each(|(system, (scores, found))| {
                self.score_batch([system, start], &references, &mut scores[start - first..], found);
            });
        }
        (findings, empty)
    }

    fn score_batch(
        &self,
        [number, first]: [usize; 2],
        references: &[Shared],
        scores: &mut [RecordingScore],
        found: &mut Findings,
    ) {
        let (mut scorer, mut key) = (Scorer::new(self.rules), String::new());
        let mut steps = self.plan.has_work().then(Steps::default);
        for ((index, (reference, spans)), score) in (first..).zip(references).zip(scores) {
            let text = self.systems[number].texts[index].as_deref();
            let (raw, hypothesis) = (&self.items[index].text, text.unwrap_or_default());
            let mut spelt_out = (numbers::are_unread(self.rules.ranking.of(index))
                && [raw, hypothesis].iter().any(|text| text.contains(char::is_numeric)))
            .then(SpeltOut::default);
            let mut metrics = self.units.to_count(raw);
            metrics.wer |= spelt_out.is_some();
            let mut passages = Passages::default();
            let mut position = Position::default();
            steps.iter_mut().for_each(|steps| steps.start(reference.ranked()));
            let counted =
                scorer.compare(index, reference, hypothesis, metrics, |kind, said, wrote| {
                    spelt_out.iter_mut().for_each(|so_far| so_far.push(kind, said, wrote));
                    passages.push(kind);
                    steps.iter_mut().for_each(|steps| steps.push(kind, said, wrote));
                    // A missing result is left out, or its deletions would outnumber real confusions.
                    if kind != EditKind::Equal && text.is_some() {
                        key.clear();
                        key.extend([said, "\n", wrote]);
                        found
                            .slips
                            .extend(self.seeks_suspects.then(|| position.slip(index, kind, &key)));
                        match found.confusions.get_mut(key.as_str()) {
                            Some(count) => *count += 1,
                            None => drop(found.confusions.insert(key.as_str().into(), 1)),
                        }
                    }
                    position.pass(kind, said);
                });
            let [scored, as_written] = counted.map(|counted| self.units.shown(raw, counted));
            let spelt = [reference.spelt.text(), scorer.spelt()];
            let (reference, heard) = (reference.ranked(), scorer.heard());
            if let Some(steps) = &steps {
                let aligned = (steps, [reference.text(), heard]);
                self.plan.judge([number, index], text, aligned, spans, &mut found.further);
            }
            // Where a reference is only unintelligible, words are no errors, and not invented.
            let invented = (scored.words.or(scored.chars))
                .is_some_and(|counts| counts.reference == 0 && counts.errors() > 0);
            *score = RecordingScore {
                words: scored.words,
                chars: scored.chars,
                as_written,
                further: None,
                ranked_by: self.units.ranked_by,
                invented,
                looped: is_loop(reference.text(), heard),
                dropped: text
                    .map(|_| passages.finish(reference.text(), heard, counted[0]))
                    .unwrap_or_default(),
                number_errors: spelt_out.map_or(0, |found| {
                    let ranking = self.units.ranked_by.pick(scored.words, scored.chars);
                    found.finish(self.units.unit_of(raw), ranking)
                }),
                time_ms: None,
                exact_terms: self.judge_terms(index, hypothesis, spelt, &mut found.terms),
            };
        }
    }

    fn judge_terms(
        &self,
        index: usize,
        text: &str,
        [said, heard]: [&str; 2],
        tally: &mut TermTally,
    ) -> (u32, u32) {
        let Some(vocabulary) = &self.vocabulary else { return (0, 0) };
        let item = &self.items[index];
        let edits = || diff(self.rules.spelling.of(index), item.reference(), text);
        if item.pieces.is_none() {
            return vocabulary.judge(index, said, heard, edits, tally);
        }
        // Terms are judged against the same alternatives of the reference as the errors are.
        let edits = edits();
        let said = edits.iter().map(|edit| &*edit.reference).filter(|word| !word.is_empty());
        vocabulary.judge(index, &Vec::from_iter(said).join(" "), heard, || edits, tally)
    }
}

fn commonest(confusions: &HashMap<Box<str>, u64>) -> Vec<Confusion> {
    let mut all: Vec<_> =
        confusions.iter().map(|(words, &count)| (std::cmp::Reverse(count), words)).collect();
    if all.len() > CONFUSIONS_KEPT {
        all.select_nth_unstable(CONFUSIONS_KEPT);
        all.truncate(CONFUSIONS_KEPT);
    }
    all.sort_unstable();
    all.into_iter()
        .filter_map(|(count, words)| {
            let (said, wrote) = words.split_once('\n')?;
            Some(Confusion { reference: said.into(), hypothesis: wrote.into(), count: count.0 })
        })
        .collect()
}
