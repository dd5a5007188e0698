//! What a reader must know before trusting the figures.

use asrmark_summary::{Engine, Flagged, Summary};

use super::sentence;
use crate::document::Block;
use crate::figures::{count, short_list};

pub fn block(summary: &Summary) -> Option<Block> {
    let mut cautions: Vec<String> = summary
        .engines
        .iter()
        .filter(|engine| !engine.is_rankable())
        .filter_map(unranked)
        .collect();
    cautions.extend(summary.notes.iter().cloned());
    (!cautions.is_empty()).then_some(Block::Cautions(cautions))
}

fn unranked(engine: &Engine) -> Option<String> {
    Some(sentence(format!("{} is not ranked: {}", engine.name, engine.unranked_because.as_ref()?)))
}

/// The recordings on which an engine invented text or looped.
pub fn findings(summary: &Summary) -> Option<Block> {
    let findings: Vec<String> = summary.engines.iter().flat_map(findings_of).collect();
    (!findings.is_empty()).then_some(Block::List(findings))
}

fn findings_of(engine: &Engine) -> Vec<String> {
    let name = &engine.name;
    let invented =
        flagged(&engine.invented).map(|place| format!("{name} invented text on silence {place}."));
    let loops = flagged(&engine.loops).map(|place| format!("{name} fell into a loop {place}."));
    invented.into_iter().chain(loops).collect()
}

fn flagged(flagged: &Flagged) -> Option<String> {
    let words = flagged.words.map(|words| format!(" ({} inserted)", count(words as usize, "word")));
    let (recordings, words) = (count(flagged.recordings, "recording"), words.unwrap_or_default());
    (flagged.recordings > 0)
        .then(|| format!("in {recordings}{words}: {}", short_list(&flagged.ids)))
}
