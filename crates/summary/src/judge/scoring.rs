//! One pass over all texts: each is normalised once, and each pair aligned once.

use asrmark_text::compare::{BothPrepared, BothRules, EditKind, Scorer, diff};
use asrmark_text::flags::is_loop;
use asrmark_text::metrics::Steps;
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

/// Also gives each engine its terms and confusions.
pub fn score(
    transcripts: &Transcripts,
    engines: &mut [Engine],
    rules: &BothRules,
    units: &Units,
    plan: &Plan,
) -> Scores {
    let prepare = |scorer: &mut Scorer, (index, item): (usize, &Item)| {
        scorer.prepare(index, item.reference())
    };
    let items = transcripts.items.par_iter().enumerate();
    let pass = Pass {
        items: &transcripts.items,
        prepared: items.map_init(|| Scorer::new(rules), prepare).collect(),
        vocabulary: Vocabulary::of(transcripts, &rules.spelling),
        rules,
        units,
        plan,
        seeks_suspects: transcripts.systems.len() >= suspects::FEWEST_ENGINES,
    };
    let (by_system, findings): (Vec<_>, Vec<_>) =
        transcripts.systems.par_iter().enumerate().map(|system| pass.score_system(system)).unzip();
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
        empty_references: pass.prepared.iter().filter(|it| it.ranked().text().is_empty()).count(),
        terms: pass.vocabulary.map(|known| known.details(&tallies)).unwrap_or_default(),
    }
}

struct Pass<'a> {
    items: &'a [Item],
    prepared: Vec<BothPrepared>,
    vocabulary: Option<Vocabulary<'a>>,
    rules: &'a BothRules,
    units: &'a Units,
    plan: &'a Plan<'a>,
    seeks_suspects: bool,
}

impl Pass<'_> {
    fn score_system(&self, system: (usize, &System)) -> (Vec<RecordingScore>, Findings) {
        let mut scores = vec![RecordingScore::default(); self.items.len()];
        // Few, large shares: each has a table of confusions to be merged.
        let share = self.items.len().div_ceil(4 * rayon::current_num_threads()).max(1);
        let findings = (scores.par_chunks_mut(share).enumerate())
            .map(|(number, scores)| self.score_share(system, number * share, scores))
            .reduce_with(|mut all, next| {
                for (words, count) in next.confusions {
                    *all.confusions.entry(words).or_default() += count;
                }
                all.terms.absorb(next.terms);
                all.slips.extend(next.slips);
                all.further.absorb(next.further);
                all
            });
        (scores, findings.unwrap_or_default())
    }

    fn score_share(
        &self,
        (number, system): (usize, &System),
        first: usize,
        scores: &mut [RecordingScore],
    ) -> Findings {
        let mut found = Findings::default();
        let (mut scorer, mut key) = (Scorer::new(self.rules), String::new());
        let mut steps = self.plan.has_work().then(Steps::default);
        for (index, score) in (first..).zip(scores) {
            let (reference, text) = (&self.prepared[index], system.texts[index].as_deref());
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
            let (reference, heard) = (reference.ranked(), scorer.heard());
            if let Some(steps) = &steps {
                let aligned = (steps, [reference.text(), heard]);
                self.plan.judge([number, index], text, aligned, &mut found.further);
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
                exact_terms: self.judge_terms(index, hypothesis, scorer.spelt(), &mut found.terms),
            };
        }
        found
    }

    fn judge_terms(
        &self,
        index: usize,
        text: &str,
        heard: &str,
        tally: &mut TermTally,
    ) -> (u32, u32) {
        let Some(vocabulary) = &self.vocabulary else { return (0, 0) };
        let item = &self.items[index];
        let edits = || diff(self.rules.spelling.of(index), item.reference(), text);
        if item.pieces.is_none() {
            return vocabulary.judge(index, self.prepared[index].spelt.text(), heard, edits, tally);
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
