//! What a reader must know before trusting the figures.

use asrmark_summary::{Engine, Flagged, Summary};

use super::sentence;
use crate::document::{Block, Entry};
use crate::evidence::Evidence;
use crate::figures::{count, short_list};

pub fn block(summary: &Summary) -> Option<Block> {
    let mut cautions: Vec<Entry> = summary
        .engines
        .iter()
        .filter(|engine| !engine.is_rankable())
        .filter_map(unranked)
        .collect();
    cautions.extend(summary.engines.iter().filter_map(|engine| cuts(engine, lost_unit(summary))));
    cautions.extend(summary.notes.iter().map(|note| Entry::from(note.to_string())));
    (!cautions.is_empty()).then_some(Block::Cautions(cautions))
}

fn unranked(engine: &Engine) -> Option<Entry> {
    let why = format!("{} is not ranked: {}", engine.name, engine.unranked_because.as_ref()?);
    Some(Entry::from(sentence(why)).leading_to(missing(engine)))
}

/// The recordings with no result, if there are any.
pub fn missing(engine: &Engine) -> Option<Evidence> {
    let all = Evidence::all("show", "missing").with("engine", &engine.name);
    (!engine.missing.is_empty()).then_some(all)
}

/// What dropped passages are counted in.
pub fn lost_unit(summary: &Summary) -> &'static str {
    if summary.corpus.unspaced_script { "character" } else { "word" }
}

fn cuts(engine: &Engine, unit: &str) -> Option<Entry> {
    let text = format!(
        "{} cuts long recordings: it lost the end {}. Its errors there come from that, not from \
         mishearing; look for a limit on length or output in its settings.",
        engine.name,
        flagged(engine.cut_ends.as_ref()?, unit, "lost")?
    );
    Some(Entry::from(text).leading_to(Evidence::find("cut-ends", &engine.name)))
}

/// The recordings on which an engine invented text, looped or dropped a passage.
pub fn findings(summary: &Summary) -> Option<Block> {
    let findings: Vec<Entry> =
        summary.engines.iter().flat_map(|engine| findings_of(engine, lost_unit(summary))).collect();
    (!findings.is_empty()).then_some(Block::List(findings))
}

fn findings_of(engine: &Engine, lost_unit: &str) -> Vec<Entry> {
    let name = &engine.name;
    let invented = flagged(&engine.invented, "word", "inserted")
        .map(|place| format!("{name} invented text on silence {place}."));
    let loops = flagged(&engine.loops, "word", "inserted")
        .map(|place| format!("{name} fell into a loop {place}."));
    let dropped = flagged(&engine.dropped, lost_unit, "lost")
        .map(|place| format!("{name} dropped a passage {place}."));
    let found = [("invented", invented), ("loops", loops), ("dropped", dropped)].into_iter();
    found
        .filter_map(|(kind, text)| Some(Entry::from(text?).leading_to(Evidence::find(kind, name))))
        .collect()
}

fn flagged(flagged: &Flagged, unit: &str, fate: &str) -> Option<String> {
    let words = flagged.words.map(|words| format!(" ({} {fate})", count(words as usize, unit)));
    let (recordings, words) = (count(flagged.recordings, "recording"), words.unwrap_or_default());
    (flagged.recordings > 0)
        .then(|| format!("in {recordings}{words}: {}", short_list(&flagged.ids)))
}
