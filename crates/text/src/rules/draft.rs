//! A text on its way through the rules.
//!
//! A rule can change it only by the passes here, so each can record what it replaced. On request
//! they do, and any word of the result can then be followed back to the raw text.

use std::mem::swap;
use std::ops::Range;

use asrmark_types::append_words;

use crate::compare::scan::offset_in;

pub(super) struct Draft<'a> {
    /// The text, until a pass changes it.
    raw: Option<&'a str>,
    /// The text from then on.
    out: &'a mut String,
    /// The input of the latest pass, whose memory the next one writes in.
    previous: String,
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
    pub fn new(raw: &'a str, out: &'a mut String, keep_history: bool) -> Self {
        Self { raw: Some(raw), out, previous: String::new(), history: keep_history.then(Vec::new) }
    }

    pub fn text(&self) -> &str {
        self.raw.unwrap_or(self.out)
    }

    /// Writes the text anew. If `write` returns false, the text stays as it was.
    #[inline]
    pub fn try_rebuild(&mut self, write: impl FnOnce(&str, &mut Pass) -> bool) -> bool {
        if self.raw.is_none() {
            swap(self.out, &mut self.previous);
        }
        self.out.clear();
        let input = self.raw.unwrap_or(&self.previous);
        let changes = self.history.as_mut().map(|history| history.push_mut(Vec::new()));
        if write(input, &mut Pass { input, out: self.out, copied: 0, changes }) {
            self.raw = None;
            return true;
        }
        self.history.as_mut().map(Vec::pop);
        if self.raw.is_none() {
            swap(self.out, &mut self.previous);
        }
        false
    }

    /// Writes the text anew, word by word.
    #[inline]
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
    /// put in their place. Matches do not overlap. Tells whether there were any.
    pub fn rewrite<R: AsRef<str>>(
        &mut self,
        may_start: impl Fn(u8) -> bool,
        mut rule: impl FnMut(&str, &str) -> Option<(usize, R)>,
    ) -> bool {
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
        })
    }

    /// Leaves the text in the output, even if no pass has changed it.
    pub fn finish(&mut self) {
        if let Some(raw) = self.raw.take() {
            raw.clone_into(self.out);
        }
    }

    /// Takes a text that has one character for each of the present text's.
    pub fn swap_characters(&mut self, new: String) {
        if let Some(history) = &mut self.history {
            let bytes = |(at, c): (usize, char)| at..at + c.len_utf8();
            let pairs = self
                .raw
                .unwrap_or(self.out)
                .char_indices()
                .map(bytes)
                .zip(new.char_indices().map(bytes));
            let resized = pairs.filter(|(from, to)| from.len() != to.len());
            history.push(resized.map(|(from, to)| Change { from, to }).collect());
        }
        (self.raw, *self.out) = (None, new);
    }

    /// The bytes of the raw text that became each of `words`, which are slices of the present text.
    pub fn origins<'w>(&self, words: impl Iterator<Item = &'w str>) -> Vec<Range<usize>> {
        let text = self.text();
        let place = |word| offset_in(text, word)..offset_in(text, word) + str::len(word);
        let mut spans = Vec::with_capacity(text.len() / 4);
        spans.extend(words.map(place));
        for changes in self.history.iter().flatten().rev().filter(|changes| !changes.is_empty()) {
            let (mut to_start, mut to_end) = (0, 0);
            for span in &mut spans {
                let last = last_before(changes, span.start + 1, &mut to_start);
                span.start = last.map_or(span.start, |Change { from, to }| {
                    span.start.checked_sub(to.end).map_or(from.start, |past| from.end + past)
                });
                let last = last_before(changes, span.end, &mut to_end);
                span.end =
                    last.map_or(span.end, |it| it.from.end + span.end.saturating_sub(it.to.end));
            }
        }
        spans
    }
}

/// The last change whose output starts before `byte`. `count` is how many did so at the call
/// before: words come in order, so it moves little.
fn last_before<'c>(changes: &'c [Change], byte: usize, count: &mut usize) -> Option<&'c Change> {
    let is_before = |change: &Change| change.to.start < byte;
    while changes.get(*count).is_some_and(is_before) {
        *count += 1;
    }
    while !changes[..*count].last().is_none_or(is_before) {
        *count -= 1;
    }
    changes[..*count].last()
}

/// The output of one pass, written from left to right.
pub(super) struct Pass<'a> {
    input: &'a str,
    /// A rule that writes here itself must call [`Self::record`].
    pub out: &'a mut String,
    copied: usize,
    changes: Option<&'a mut Vec<Change>>,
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
        append_words(self.out, word);
        self.record(from, self.out.len() - word.len());
    }

    /// Where a slice of the input stands in it.
    #[inline]
    pub fn bytes_of(&self, slice: &str) -> Range<usize> {
        let start = offset_in(self.input, slice);
        start..start + slice.len()
    }
}

/// Tests whole blocks without a branch, which compiles to vector instructions if `wanted` has none.
#[inline]
pub(super) fn find(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let is_clear =
        |block: &&[u8; 16]| block.iter().fold(0, |any, &byte| any | u8::from(wanted(byte))) == 0;
    let clear = 16 * bytes.as_chunks().0.iter().take_while(is_clear).count();
    // Most texts are short and hold no such byte, so their last bytes are tested as a block too.
    if bytes.len() - clear < 16 && bytes.last_chunk().is_some_and(|last| is_clear(&last)) {
        return None;
    }
    Some(clear + bytes[clear..].iter().position(|&byte| wanted(byte))?)
}
