//! What a reader must know before trusting the figures.

use std::collections::BTreeMap;

use asrmark_summary::{Engine, Failure, Flagged, Summary, TagTable};
use asrmark_text::languages::LANGUAGE_TAG;
use asrmark_types::fold::{Fold, Folded, fold};
use asrmark_types::message::listed;

use super::sentence;
use crate::clean::shorten;
use crate::document::{Block, Entry};
use crate::evidence::Evidence;
use crate::figures::{count, short_list, tag_value};

/// How many characters the engines' errors share in one caution, and the fewest that each gets.
const ROOM_FOR_ERRORS: [usize; 2] = [300, 60];

pub fn block(summary: &Summary) -> Option<Block> {
    let (engines, reasons) = unranked(summary);
    let entry = |Folded { text, of }| {
        let own = missing(engines[of[0]]);
        let all = own.as_ref().map(|_| Evidence::all("show", "missing"));
        Entry::from(text).leading_to(if of.len() == 1 { own } else { all })
    };
    let mut cautions = Vec::from_iter(folded(summary, &reasons, Fold::Lossless).map(entry));
    cautions.extend(summary.engines.iter().filter_map(|engine| cuts(engine, lost_unit(summary))));
    // The verdict itself speaks of languages.
    let tags = summary.by_tag.iter().filter(|table| table.tag != LANGUAGE_TAG);
    cautions.extend(other_winners(summary, tags).map(Entry::from));
    cautions.extend(folded(summary, &notes(summary), Fold::Lossless).map(|it| it.text.into()));
    (!cautions.is_empty()).then_some(Block::Cautions(cautions))
}

/// Every caution of the report, with each kind once.
pub fn in_short(summary: &Summary, failures: &[Failure]) -> Vec<String> {
    let unit = lost_unit(summary);
    let short =
        |all: &[String]| Vec::from_iter(folded(summary, all, Fold::Short).map(|it| it.text));
    let mut cautions = short(&unranked(summary).1);
    cautions.extend(kept_apart(summary));
    let cut = summary.engines.iter().filter_map(|engine| Some(cuts(engine, unit)?.text));
    cautions.extend(short(&Vec::from_iter(cut)));
    cautions.extend(findings_by_kind(unit).iter().filter_map(|kind| found_in_all(summary, kind)));
    cautions.extend(short(&notes(summary)));
    let capacity = |engine: &Engine| {
        let why = super::live::capacity_of(engine)?.unnamed_because.as_ref()?;
        Some(sentence(format!("No capacity is named for {}: {why}", engine.name)))
    };
    cautions.extend(short(&Vec::from_iter(summary.engines.iter().filter_map(capacity))));
    // Last, as the first to give way: a failure that left a gap is already told.
    cautions.extend(failed(failures));
    cautions
}

/// The parts of the corpus on which another engine beats the winner, beyond chance.
pub fn other_winners<'a>(
    summary: &Summary,
    tags: impl Iterator<Item = &'a TagTable>,
) -> Option<String> {
    let winner = summary.winner.as_ref()?;
    let rows = tags.flat_map(|table| table.values.iter().map(move |row| (&table.tag, row)));
    let won = rows.filter(|(_, row)| row.significant == Some(true)).filter_map(|(tag, row)| {
        let other = row.winner.as_ref().filter(|other| *other != winner)?;
        Some(format!("{other} where {tag} is {}", tag_value(tag, &row.value)))
    });
    let won = Vec::from_iter(won);
    (!won.is_empty())
        .then(|| format!("Another engine has a real lead in part: {}.", short_list(&won)))
}

fn folded(summary: &Summary, all: &[String], how: Fold) -> impl Iterator<Item = Folded> + use<> {
    let names = Vec::from_iter(summary.engines.iter().map(|engine| &engine.name));
    fold(all, &names, "engine", how).into_iter()
}

fn notes(summary: &Summary) -> Vec<String> {
    summary.notes.iter().map(|note| note.to_string()).collect()
}

/// The engines that cannot be ranked, and a sentence for each.
fn unranked(summary: &Summary) -> (Vec<&Engine>, Vec<String>) {
    let with_reason = |engine| {
        let Engine { name, unranked_because, .. }: &Engine = engine;
        Some((engine, sentence(format!("{name} is not ranked: {}", unranked_because.as_ref()?))))
    };
    summary.engines.iter().filter(|engine| !engine.is_rankable()).filter_map(with_reason).unzip()
}

/// Each engine's failed calls, under its commonest error.
fn failed(failures: &[Failure]) -> Option<String> {
    let mut by_engine: BTreeMap<&str, BTreeMap<&str, usize>> = BTreeMap::new();
    for Failure { engine, error, .. } in failures {
        *by_engine.entry(engine).or_default().entry(error).or_default() += 1;
    }
    let mut by_error: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (engine, errors) in by_engine {
        let (commonest, _) = errors.iter().max_by_key(|&(_, calls)| calls)?;
        let calls: usize = errors.values().sum();
        by_error.entry(commonest).or_default().push(format!("{calls} to {engine}"));
    }
    let room = ROOM_FOR_ERRORS[0].checked_div(by_error.len())?.max(ROOM_FOR_ERRORS[1]);
    let parts = by_error.iter().map(
        |(error, engines)| // One sentence, since a crowded screen shows only a caution's first.
 format!("{} ({})", engines.join(", "), shorten(error, room).replace(". ", "; ")),
    );
    Some(format!("Calls failed: {}.", Vec::from_iter(parts).join("; ")))
}

fn kept_apart(summary: &Summary) -> Option<String> {
    let run = |other: &Summary| {
        let names = Vec::from_iter(other.engines.iter().map(|engine| &engine.name));
        let why = other.apart_because.as_deref().unwrap_or("other conditions");
        format!("{} ({})", short_list(&names), why.trim_end_matches('.'))
    };
    let runs = Vec::from_iter(summary.apart.iter().map(run));
    (!runs.is_empty()).then(|| format!("Kept apart, and not in this table: {}.", runs.join("; ")))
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

/// Something that an engine should never do.
struct Finding {
    /// Its kind in the page's address.
    key: &'static str,
    did: &'static str,
    of: fn(&Engine) -> &Flagged,
    unit: &'static str,
    fate: &'static str,
}

fn findings_by_kind(lost_unit: &'static str) -> [Finding; 3] {
    let kind = |key, did, of, unit, fate| Finding { key, did, of, unit, fate };
    [
        kind("invented", "invented text on silence", |it| &it.invented, "word", "inserted"),
        kind("loops", "fell into a loop", |it| &it.loops, "word", "inserted"),
        kind("dropped", "dropped a passage", |it| &it.dropped, lost_unit, "lost"),
    ]
}

impl Finding {
    fn in_engine(&self, engine: &Engine) -> Option<Entry> {
        let place = flagged((self.of)(engine), self.unit, self.fate)?;
        let text = format!("{} {} {place}.", engine.name, self.did);
        Some(Entry::from(text).leading_to(Evidence::find(self.key, &engine.name)))
    }
}

/// The recordings on which an engine invented text, looped or dropped a passage.
pub fn findings(summary: &Summary) -> Option<Block> {
    let kinds = findings_by_kind(lost_unit(summary));
    let own = |engine| kinds.iter().filter_map(move |kind| kind.in_engine(engine));
    let findings = Vec::from_iter(summary.engines.iter().flat_map(own));
    (!findings.is_empty()).then_some(Block::List(findings))
}

/// One sentence for all engines, which keeps each one's count.
fn found_in_all(summary: &Summary, kind: &Finding) -> Option<String> {
    let mut engines = summary.engines.iter().filter(|engine| (kind.of)(engine).recordings > 0);
    let first = engines.next()?;
    let others =
        Vec::from_iter(engines.map(|it| format!("{} in {}", it.name, (kind.of)(it).recordings)));
    if others.is_empty() {
        return Some(kind.in_engine(first)?.text);
    }
    let own = count((kind.of)(first).recordings, "recording");
    Some(format!("{} {} in {own}, as did {}.", first.name, kind.did, listed(&others, "and")))
}

fn flagged(flagged: &Flagged, unit: &str, fate: &str) -> Option<String> {
    let words = flagged.words.map(|words| format!(" ({} {fate})", count(words as usize, unit)));
    let (recordings, words) = (count(flagged.recordings, "recording"), words.unwrap_or_default());
    (flagged.recordings > 0)
        .then(|| format!("in {recordings}{words}: {}", short_list(&flagged.ids)))
}
