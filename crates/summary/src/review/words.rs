//! Texts as written, lined up word by word. No text rule has a part in it, so a recording's items
//! hold the same words under any rules.

use std::ops::Range;

use asrmark_align::{EditKind, ThreadAligner};
use asrmark_text::languages::is_unspaced;

pub struct Words<'a> {
    text: &'a str,
    /// Where each word starts. It runs to the next, so spaces and punctuation go with it.
    starts: Vec<usize>,
    /// Each word's letters and digits, in lower case.
    pub keys: Vec<String>,
}

impl<'a> Words<'a> {
    /// In a script with no spaces, each letter is a word.
    pub fn of(text: &'a str) -> Self {
        let by_letter = is_unspaced(text);
        let (mut starts, mut keys) = (Vec::new(), Vec::<String>::new());
        // Where a word would start if a letter came next.
        let mut open = Some(0);
        for (at, c) in text.char_indices() {
            if c.is_whitespace() {
                open = Some(at + c.len_utf8());
            } else if c.is_alphanumeric() {
                let stands_alone = by_letter && !c.is_ascii();
                if let Some(start) = open.or(stands_alone.then_some(at)) {
                    starts.push(start);
                    keys.push(String::new());
                }
                keys.last_mut().expect("the first letter starts a word").extend(c.to_lowercase());
                open = stands_alone.then_some(at + c.len_utf8());
            } else if by_letter && open == Some(at) && !keys.is_empty() {
                open = Some(at + c.len_utf8());
            }
        }
        starts.iter_mut().take(1).for_each(|first| *first = 0);
        Self { text, starts, keys }
    }

    /// The byte at which a word starts, or the text's end.
    pub fn start(&self, word: usize) -> usize {
        self.starts.get(word).copied().unwrap_or(self.text.len())
    }

    /// How many words start before this byte.
    pub fn before(&self, byte: usize) -> usize {
        self.starts.partition_point(|&start| start < byte)
    }

    pub fn written(&self, words: Range<usize>) -> &'a str {
        &self.text[self.start(words.start)..self.start(words.end)]
    }
}

/// A text against a base text. Slot `2 * n + 1` is the base's word `n`, and the even slots are the
/// gaps around those.
pub struct Slots {
    /// The text's first word in each slot, and then its length.
    pub starts: Vec<usize>,
    /// Whether each slot holds what the base has there.
    pub agrees: Vec<bool>,
}

impl Slots {
    pub fn of(base: &[String], text: &[String]) -> Self {
        let count = 2 * base.len() + 1;
        let (mut lengths, mut agrees) = (vec![0; count], vec![true; count]);
        let [own, other] = [base, text].map(|keys| keys.iter().map(String::as_str));
        for run in ThreadAligner::take().align_words(own, other).runs() {
            if run.kind == EditKind::Insert {
                lengths[2 * run.reference.start] += run.hypothesis.len();
                agrees[2 * run.reference.start] = false;
            }
            for word in run.reference {
                lengths[2 * word + 1] = usize::from(run.kind != EditKind::Delete);
                agrees[2 * word + 1] = run.kind == EditKind::Equal;
            }
        }
        let ends = lengths.iter().scan(0, |end, length| {
            *end += length;
            Some(*end)
        });
        Self { starts: [0].into_iter().chain(ends).collect(), agrees }
    }

    pub fn differences(&self) -> usize {
        let slots = self.agrees.iter().zip(self.starts.windows(2)).filter(|(agrees, _)| !**agrees);
        slots.map(|(_, words)| (words[1] - words[0]).max(1)).sum()
    }
}
