//! A text on its way through the rules.
//!
//! A rule can change it only by the passes here, so each can record what it replaced. On request
//! they do, and any word of the result can then be followed back to the raw text.

use std::borrow::Cow;
use std::mem::{replace, take};
use std::ops::Range;

use asrmark_types::append_words;

use crate::compare::scan::offset_in;

pub(super) struct Draft<'a> {
    text: Cow<'a, str>,
    /// Memory for the next pass to write in.
    buffer: String,
    /// Each pass's changes, if they were asked for.
    history: Option<Vec<Vec<Change>>>,
}

/// Bytes of a pass's input, and the bytes of its output that they became. Between two changes,
/// input and output advance together.
struct Change {
    from: Range<usize>,
    to: Range<usize>,
}

impl<'a> Draft<'a> {
    pub fn new(text: &'a str, buffer: String, keep_history: bool) -> Self {
        Self { text: text.into(), buffer, history: keep_history.then(Vec::new) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn into_text(self) -> String {
        self.text.into_owned()
    }

    /// Writes the text anew. If `write` returns false, the text stays as it was.
    #[inline]
    pub fn try_rebuild(&mut self, write: impl FnOnce(&str, &mut Pass) -> bool) -> bool {
        self.buffer.clear();
        let changes = self.history.is_some().then(Vec::new);
        let mut pass = Pass { input: &self.text, out: take(&mut self.buffer), copied: 0, changes };
        let is_kept = write(&self.text, &mut pass);
        let Pass { out, changes, .. } = pass;
        if !is_kept {
            self.buffer = out;
            return false;
        }
        self.history.iter_mut().zip(changes).for_each(|(history, changes)| history.push(changes));
        if let Cow::Owned(old) = replace(&mut self.text, out.into()) {
            self.buffer = old;
        }
        true
    }

    /// Writes the text anew, word by word.
    pub fn rebuild(&mut self, write: impl FnOnce(&str, &mut Pass)) {
        self.try_rebuild(|text, pass| {
            pass.out.reserve(text.len());
            write(text, pass);
            true
        });
    }

    /// Keeps all that `edit` does not [`Pass::replace`], and tells whether it replaced anything.
    pub fn edit(&mut self, edit: impl FnOnce(&str, &mut Pass)) -> bool {
        self.try_rebuild(|text, pass| {
            edit(text, pass);
            pass.out.extend((pass.copied > 0).then(|| &text[pass.copied..]));
            pass.copied > 0
        })
    }

    /// Search and replace. Asks `rule` at each byte for which `may_start` holds, giving it the text
    /// before and the text from there on. It answers with the count of bytes to replace and what to
    /// put in their place. Matches do not overlap.
    pub fn rewrite<R: AsRef<str>>(
        &mut self,
        may_start: impl Fn(u8) -> bool,
        mut rule: impl FnMut(&str, &str) -> Option<(usize, R)>,
    ) {
        self.edit(|text, pass| {
            let mut at = 0;
            while let Some(skipped) = find(&text.as_bytes()[at..], &may_start) {
                at += skipped;
                match text.split_at_checked(at).and_then(|(before, rest)| rule(before, rest)) {
                    Some((length, replacement)) => {
                        pass.replace(at..at + length, replacement.as_ref());
                        at += length;
                    }
                    None => at += 1,
                }
            }
        });
    }

    /// Takes a text that has one character for each of the present text's.
    pub fn swap_characters(&mut self, new: String) {
        if let Some(history) = &mut self.history {
            let bytes = |(at, c): (usize, char)| at..at + c.len_utf8();
            let pairs = self.text.char_indices().map(bytes).zip(new.char_indices().map(bytes));
            let resized = pairs.filter(|(from, to)| from.len() != to.len());
            history.push(resized.map(|(from, to)| Change { from, to }).collect());
        }
        self.text = new.into();
    }

    /// The bytes of the raw text that became `word`, a slice of the present text.
    pub fn origin(&self, word: &str) -> Range<usize> {
        let start = offset_in(&self.text, word);
        self.history.iter().flatten().rfold(start..start + word.len(), |span, changes| {
            let before = changes.partition_point(|change| change.to.start <= span.start);
            let start = changes[..before].last().map_or(span.start, |Change { from, to }| {
                span.start.checked_sub(to.end).map_or(from.start, |past| from.end + past)
            });
            let before = changes.partition_point(|change| change.to.start < span.end);
            let last = changes[..before].last();
            start
                ..last.map_or(span.end, |last| last.from.end + span.end.saturating_sub(last.to.end))
        })
    }
}

/// The output of one pass, written from left to right.
pub(super) struct Pass<'a> {
    input: &'a str,
    /// A rule that writes here itself must call [`Self::record`].
    pub out: String,
    copied: usize,
    changes: Option<Vec<Change>>,
}

impl Pass<'_> {
    pub fn is_recording(&self) -> bool {
        self.changes.is_some()
    }

    /// Notes that the input's bytes `from` became the output from `start` on.
    #[inline]
    pub fn record(&mut self, from: Range<usize>, start: usize) {
        if let Some(changes) = &mut self.changes {
            changes.push(Change { from, to: start..self.out.len() });
        }
    }

    /// Copies the input up to `bytes`, and writes `replacement` for those.
    pub fn replace(&mut self, bytes: Range<usize>, replacement: &str) {
        if self.copied == 0 {
            self.out.reserve(self.input.len() + self.input.len() / 8);
        }
        self.out.extend([&self.input[self.copied..bytes.start], replacement]);
        self.copied = bytes.end;
        self.record(bytes, self.out.len() - replacement.len());
    }

    /// Writes `word` for the input's bytes `from`, with a space after any word before it.
    #[inline]
    pub fn push_word(&mut self, word: &str, from: Range<usize>) {
        append_words(&mut self.out, word);
        self.record(from, self.out.len() - word.len());
    }

    /// Where a slice of the input stands in it.
    #[inline]
    pub fn bytes_of(&self, slice: &str) -> Range<usize> {
        let start = offset_in(self.input, slice);
        start..start + slice.len()
    }
}

/// Tests whole blocks without a branch, which compiles to vector instructions.
fn find(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let is_clear =
        |block: &&[u8; 16]| block.iter().fold(0, |any, &byte| any | u8::from(wanted(byte))) == 0;
    let clear = 16 * bytes.as_chunks().0.iter().take_while(is_clear).count();
    Some(clear + bytes[clear..].iter().position(|&byte| wanted(byte))?)
}
