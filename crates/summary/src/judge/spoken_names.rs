//! A cue that begins `Paris: the capital` looks like a speaker's turn. Where the other side has
//! "Paris the" as speech, the name is put back among the words.

use asrmark_text::rules::is_label_within_call;
use asrmark_types::{Transcript, Word};
use foldhash::HashSet;

use crate::{Transcripts, WordsByItem};

pub(super) fn restore(transcripts: &mut Transcripts) {
    let Transcripts { items, reference_words, systems, .. } = transcripts;
    for (at, item) in items.iter_mut().enumerate().filter(|(_, item)| item.pieces.is_none()) {
        let heard = systems.iter().filter_map(|system| system.texts[at].as_deref());
        restore_one(&mut item.text, reference_words, at, heard);
        for system in systems.iter_mut() {
            if let Some(text) = &mut system.texts[at] {
                restore_one(text, &mut system.words, at, [&*item.text].into_iter());
            }
        }
    }
}

fn restore_one<'a>(
    text: &mut String,
    all: &mut WordsByItem,
    at: usize,
    others: impl Iterator<Item = &'a str>,
) {
    let words = all.of(at);
    let turns = Vec::from_iter((0..words.len()).filter_map(|at| Turn::starting_at(words, at)));
    if turns.is_empty() {
        return;
    }
    let openings = HashSet::from_iter(turns.iter().map(|turn| &turn.opening));
    let in_text = |text: &str| {
        let words = Vec::from_iter(lower_words(text));
        let pairs = words.array_windows::<2>().filter_map(|pair| openings.get(pair).copied());
        HashSet::from_iter(pairs)
    };
    let (own, others) = (in_text(text), Vec::from_iter(others.map(in_text)));
    let is_spoken = |name: &&str| {
        let turns = || turns.iter().filter(|turn| turn.name == *name).map(|turn| &turn.opening);
        let only_in = |other: &HashSet<_>| {
            turns().filter(|it| other.contains(it) && !own.contains(it)).count()
        };
        others.iter().any(|other| 2 * only_in(other) > turns().count())
    };
    let names = turns.iter().filter(|turn| others.iter().any(|it| it.contains(&turn.opening)));
    let mut spoken = HashSet::from_iter(names.map(|turn| turn.name));
    spoken.retain(is_spoken);
    // Other formats' words need not make up their text.
    if spoken.is_empty() || Transcript::of_words(words.to_vec()).text != *text {
        return;
    }
    let mut restored = words.to_vec();
    for turn in turns.iter().filter(|turn| spoken.contains(turn.name)) {
        restored[turn.start].text.insert_str(0, &format!("{}: ", turn.name));
    }
    let mut speaker = None;
    for word in &mut restored {
        match word.speaker.as_deref().is_some_and(|name| spoken.contains(name)) {
            true => word.speaker.clone_from(&speaker),
            false => speaker.clone_from(&word.speaker),
        }
    }
    *text = all.keep(at, Transcript::of_words(restored));
}

struct Turn<'a> {
    name: &'a str,
    start: usize,
    /// The name's last word, and the first word after it.
    opening: [String; 2],
}

impl<'a> Turn<'a> {
    fn starting_at(words: &'a [Word], start: usize) -> Option<Self> {
        let is_new = start == 0 || words[start - 1].speaker != words[start].speaker;
        let name = words[start].speaker.as_deref().filter(|name| {
            is_new && !name.contains(char::is_numeric) && !is_label_within_call(name)
        })?;
        let opening = [lower_words(name).last()?, lower_words(&words[start].text).next()?];
        Some(Self { name, start, opening })
    }
}

fn lower_words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_lowercase)
}
