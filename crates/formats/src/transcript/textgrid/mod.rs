//! Praat's TextGrid: which of its tiers hold what was said, and by whom.

mod syntax;

use std::path::Path;

use asrmark_types::Word;
use foldhash::HashSet;

use self::syntax::Tier;
use super::Content;
use super::sessions::in_order_of_time;
use crate::{Error, Result, excerpt};

/// What a tier holds, from the most to the least useful.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Words,
    Sentences,
    /// Its name says nothing, so it is a speaker's.
    Unnamed,
    NoSpeech,
}

const KINDS: [(Kind, &str); 3] = [
    (Kind::Words, "word wrd ort слова слово کلمه"),
    (
        Kind::Sentences,
        "utterance utt sentence phrase text transcript transcription orthography ortho trn speech \
         текст фразы متن",
    ),
    (
        Kind::NoSpeech,
        "phone phn phon phoneme phonetic ipa syllable syll kan kas mau mas tone note comment noise \
         event pos translation gloss silence фонемы звуки слоги перевод",
    ),
];

pub(super) fn is_textgrid(first_line: &str) -> bool {
    first_line.contains("\"ooTextFile") || first_line.contains("Praat chronological TextGrid")
}

/// What was said, and the names of the tiers that were left out. `asked` names the one to read.
pub(super) fn parse(
    path: &Path,
    text: &str,
    asked: Option<&str>,
) -> Result<(Content, Vec<String>)> {
    let tiers = syntax::tiers(path, text)?;
    let roles = Vec::from_iter(tiers.iter().map(|tier| role(&tier.name)));
    let has_plain_speech =
        roles.iter().any(|(kind, speaker)| *kind < Kind::Unnamed && speaker.is_none());
    let is_read = |index: usize| {
        let (kind, speaker) = &roles[index];
        let has_better = (roles.iter().zip(&tiers)).any(|((other, whose), tier)| {
            other < kind && whose == speaker && !tier.intervals.is_empty()
        });
        match (asked, kind) {
            (Some(asked), _) => tiers[index].name.to_lowercase() == asked.to_lowercase(),
            (_, Kind::NoSpeech) => false,
            (_, Kind::Unnamed) => !has_better && !has_plain_speech,
            _ => !has_better,
        }
    };
    let (read, left_out): (Vec<_>, Vec<_>) = (0..tiers.len()).partition(|&index| is_read(index));
    if read.is_empty() {
        let names = excerpt(&Vec::from_iter(tiers.iter().map(|it| it.name.as_str())).join(", "));
        let wanted = asked.map_or("of words or sentences".into(), excerpt);
        let message = format!("there is no tier {wanted}, only {names}; {WAY_OUT}");
        return Err(Error::at_line(path, 1, message));
    }
    refuse_two_of_one_speech(path, &Vec::from_iter(read.iter().map(|&index| &tiers[index])))?;
    let intervals = read.iter().flat_map(|&index| {
        let (kind, speaker) = &roles[index];
        tiers[index].intervals.iter().map(|interval| Word {
            speaker: speaker.clone(),
            is_segment: *kind != Kind::Words,
            ..interval.clone()
        })
    });
    let left_out = left_out.into_iter().map(|index| tiers[index].name.clone()).collect();
    Ok((in_order_of_time(intervals.collect()), left_out))
}

const WAY_OUT: &str = "name the tier to read `words` or `text`, or in `score` choose it with \
    --ref-column or --hyp-column";

/// A tier's kind and speaker, from a name such as `words`, `Ann`, `Ann - phones` or `ORT-MAU`.
fn role(name: &str) -> (Kind, Option<String>) {
    let kind_of = |part: &str| {
        let part = part.to_lowercase();
        let is_it = |listed: &str| listed == part || Some(listed) == part.strip_suffix('s');
        KINDS.iter().find(|(_, names)| names.split(' ').any(is_it)).map(|(kind, _)| *kind)
    };
    let is_separator = |c: char| " -_@./:".contains(c);
    let name = name.strip_suffix("-MAU").unwrap_or(name);
    let (first, after) = name.split_once(is_separator).unwrap_or((name, ""));
    let (before, last) = name.rsplit_once(is_separator).unwrap_or(("", name));
    let named = [(last, before), (first, after)]
        .into_iter()
        .filter_map(|(part, rest)| Some((kind_of(part)?, rest)))
        .max_by_key(|(kind, _)| *kind);
    let (kind, speaker) = named.unwrap_or((Kind::Unnamed, name));
    (kind, Some(speaker.trim_matches(is_separator).to_owned()).filter(|it| !it.is_empty()))
}

/// Two people do not keep starting and stopping together, but words and their phones do.
fn refuse_two_of_one_speech(path: &Path, tiers: &[&Tier]) -> Result<()> {
    let edges = |word: &Word| [word.start_s, word.end_s].map(|time_s| time_s.map(f64::to_bits));
    for (index, finer) in tiers.iter().enumerate() {
        let [starts, ends] = [0, 1]
            .map(|side| HashSet::from_iter(finer.intervals.iter().map(|word| edges(word)[side])));
        let is_shared =
            |word: &&Word| starts.contains(&edges(word)[0]) && ends.contains(&edges(word)[1]);
        let is_divided = |(other, tier): &(usize, &&Tier)| {
            *other != index
                && finer.intervals.len() > 1
                && tier.intervals.iter().filter(is_shared).count() * 2 > tier.intervals.len()
        };
        if let Some((_, other)) = tiers.iter().enumerate().find(is_divided) {
            let message = format!(
                "the tiers {} and {} share their times, so they describe the same speech and \
                 are not two speakers; {WAY_OUT}",
                excerpt(&other.name),
                excerpt(&finer.name)
            );
            return Err(Error::at_line(path, finer.line, message));
        }
    }
    Ok(())
}
