//! What the errors look like: the worst recordings as diffs, and the commonest confusions.

use std::cmp::Ordering;

use asrmark_summary::{Confusion, Details, Report, Summary};
use asrmark_text::compare::{Counts, Edit, EditKind};

use super::{by_engine, metric};
use crate::clean::{has_right_to_left, shorten};
use crate::document::{Block, Cell, Diff, Entry};
use crate::evidence::Evidence;
use crate::figures::{count, percent};

const WORDS_IN_EXCERPT: usize = 40;
const MOST_CONFUSIONS: usize = 8;

/// The recordings' indices, by the engines' mean error rate.
///
/// Each rate counts as 100% at most, or the loops of one weak engine would fill the top of the
/// list. The uncapped rates, and then the errors, break ties.
pub fn worst_first(details: &Details) -> Vec<usize> {
    let badness = |recording: usize| {
        let all = (0..details.scores.len()).filter_map(|engine| counts(details, engine, recording));
        all.fold([0.0; 3], |[capped, uncapped, errors], counts| {
            let own = counts.errors() as f64;
            let rate = own / counts.reference.max(1) as f64;
            [capped + rate.min(1.0), uncapped + rate, errors + own]
        })
    };
    let badness: Vec<[f64; 3]> = (0..details.transcripts.items.len()).map(badness).collect();
    let mut order: Vec<usize> = (0..badness.len()).collect();
    order.sort_by(|&a, &b| badness[b].partial_cmp(&badness[a]).unwrap_or(Ordering::Equal));
    order
}

/// Those of a further metric that ranks, else word errors, or character errors where only those
/// were scored.
pub fn counts(details: &Details, engine: usize, recording: usize) -> Option<Counts> {
    let score = details.scores[engine][recording];
    score.further.or(score.words).or(score.chars)
}

pub fn blocks(report: &Report, recordings: usize) -> Vec<Block> {
    if recordings == 0 || report.details.is_anonymous {
        return Vec::new();
    }
    // A diff of the words does not show who was taken to say them.
    if report.summary.ranked_by.is_of_speakers() {
        return Vec::new();
    }
    let engines = report.summary.engines.len();
    let worst = worst_first(&report.details).into_iter().take(recordings);
    let pairs = worst.flat_map(|recording| (0..engines).map(move |engine| (engine, recording)));
    let mut blocks: Vec<Block> =
        pairs.filter_map(|(engine, recording)| diff(report, engine, recording)).collect();
    if !blocks.is_empty() {
        let key = "Each error is in brackets; ref is the reference, and hyp what the engine wrote.";
        blocks.insert(0, Block::Note(key.into()));
    }
    blocks.extend(confusions(&report.summary));
    blocks
}

fn diff(Report { summary, details }: &Report, engine: usize, recording: usize) -> Option<Block> {
    details.transcripts.systems[engine].texts[recording].as_ref()?;
    let counts = counts(details, engine, recording).filter(|counts| counts.errors() > 0)?;
    let id = shorten(&details.transcripts.items[recording].id, 80);
    let mut title = format!("Recording {id}, {}", summary.engines[engine].name);
    if !summary.ranked_by.is_further() {
        title += &format!(": {}", count(counts.errors() as usize, "error"));
    }
    if let Some(rate) = counts.rate() {
        title += &format!(", {} {}", metric(summary), percent(rate));
    }
    let mut edits = details.diff(engine, recording);
    if edits.len() > WORDS_IN_EXCERPT {
        title += " (its worst stretch)";
        edits = edits.drain(worst_stretch(&edits)..).take(WORDS_IN_EXCERPT).collect();
    }
    Some(Block::Diff(Diff { title, edits }))
}

/// Where the first excerpt with the most errors starts.
fn worst_stretch(edits: &[Edit]) -> usize {
    let correct =
        |stretch: &[Edit]| stretch.iter().filter(|edit| edit.kind == EditKind::Equal).count();
    let stretches = edits.windows(WORDS_IN_EXCERPT).enumerate().step_by(WORDS_IN_EXCERPT / 10);
    stretches.min_by_key(|(_, stretch)| correct(stretch)).map_or(0, |(start, _)| start)
}

/// "said → written", where ∅ stands for nothing.
pub fn replacement(reference: &str, hypothesis: &str) -> String {
    let sides = [reference, hypothesis];
    // Left-to-right marks keep the arrow's meaning between two Persian words.
    let mark = if sides.iter().any(|text| has_right_to_left(text)) { "\u{200e}" } else { "" };
    let [said, written] =
        sides.map(|text| if text.is_empty() { "∅".into() } else { shorten(text, 40) });
    format!("{mark}{said}{mark} → {written}{mark}")
}

pub fn confusions(summary: &Summary) -> Vec<Block> {
    let item = |engine: &str, Confusion { reference, hypothesis, count }: &Confusion| {
        let own = Evidence::find("confusion", engine).with("said", reference);
        Entry::new(replacement(reference, hypothesis), format!("×{count}"))
            .leading_to(own.with("wrote", hypothesis))
    };
    by_engine(summary, |engine| Some(&engine.confusions).filter(|all| !all.is_empty()))
        .text(
            "Reference → written (∅ is no word)",
            "What was said, what the engine wrote in its place, and how many times.",
            |(engine, all)| {
                Cell(all.iter().take(MOST_CONFUSIONS).map(|it| item(&engine.name, it)).collect())
            },
        )
        .titled("Commonest confusions", "")
}
