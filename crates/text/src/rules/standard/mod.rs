//! The `standard` rules: forgive case, punctuation and other ways to write the same text.

mod classes;
mod compose;
mod forms;
mod numbers;
mod plain;
mod sequences;
mod signs;

use classes::{Class, classify, needs_composing};
use plain::PlainTable;
pub(crate) use signs::CURRENCIES;

use super::HALF_SPACE;
use super::conventions::{Conventions, Spelling};
use super::draft::{Draft, Pass};
use crate::languages::is_of_unspaced_alphabet;

pub(super) fn normalize(draft: &mut Draft, conventions: &Conventions) {
    let split = |draft: &mut Draft, is_composed| {
        draft.try_rebuild(|text, pass| split(text, conventions, is_composed, pass))
    };
    if !split(draft, false) {
        compose::compose(draft, conventions);
        split(draft, true);
    }
    if matches!(conventions.tag.as_deref(), None | Some("vi")) && !draft.text().is_ascii() {
        sequences::move_vietnamese_tones(draft);
    }
}

/// Writes the words of `text`. Returns false at a character that `compose` must see first.
fn split(text: &str, conventions: &Conventions, is_composed: bool, pass: &mut Pass) -> bool {
    let table = PlainTable::of(conventions.spelling);
    let mut at = 0;
    while at < text.len() {
        let (from, start) = (at, pass.out.len());
        // Changes are recorded for one character at a time.
        let end = if pass.is_recording() { text.ceil_char_boundary(at + 1) } else { text.len() };
        at += table.copy_run(&text[at..end], pass.out);
        if let Some(c) = text[at..end].chars().next() {
            let class = classify(c, conventions.spelling);
            if !is_composed && needs_composing(c, class) {
                return false;
            }
            at = Splitter { text, conventions, out: pass.out }.write(at, c, class);
        }
        if pass.is_recording() && at - from != pass.out.len() - start {
            pass.record(from..at, start);
        }
    }
    if pass.out.ends_with(' ') {
        pass.out.pop();
    }
    true
}

struct Splitter<'a> {
    text: &'a str,
    conventions: &'a Conventions,
    out: &'a mut String,
}

impl Splitter<'_> {
    /// Writes what begins with the character `c` at `at`, and gives the place after it.
    fn write(&mut self, at: usize, c: char, class: Class) -> usize {
        let after = at + c.len_utf8();
        match class {
            Class::Digit(_) => {
                return signs::copy_number_and_sign(self.text, at, self.conventions, self.out);
            }
            Class::Letter(folded) | Class::Sign(folded) => self.out.push(folded),
            Class::Ideograph(c) => {
                self.end_word();
                self.out.push(c);
                if !matches!(self.class_at(after), Some(Class::Mark(_))) {
                    self.out.push(' ');
                }
            }
            // Thai and its like are scored by characters, and a space may stand between any two.
            Class::Mark(mark) if self.in_word() || is_of_unspaced_alphabet(mark) => {
                self.out.push(mark)
            }
            Class::Apostrophe if self.in_word() && self.word_goes_on(after) => self.out.push('\''),
            Class::Apostrophe if self.ends_uzbek_letter(at) => self.out.push('\''),
            Class::Separator if signs::is_minus(c, &self.text[..at], &self.text[after..]) => {
                self.out.push('-')
            }
            Class::HalfSpace if self.is_half_space(after) => self.out.push(HALF_SPACE),
            Class::Separator
                if c == '.' && numbers::is_leading_point(self.text, at, self.conventions) =>
            {
                self.out.push('.');
            }
            Class::Separator | Class::Apostrophe => self.end_word(),
            Class::Mark(_) | Class::HalfSpace | Class::Invisible => {}
        }
        after
    }

    fn class_at(&self, at: usize) -> Option<Class> {
        self.text[at..].chars().next().map(|c| classify(c, self.conventions.spelling))
    }

    fn in_word(&self) -> bool {
        !self.out.is_empty() && !self.out.ends_with(' ')
    }

    fn word_goes_on(&self, at: usize) -> bool {
        matches!(self.class_at(at), Some(Class::Letter(_) | Class::Digit(_)))
    }

    /// Uzbek has the letters o' and g'. It is not told from its text, so in any language g' is a
    /// letter unless it may close a quotation.
    fn ends_uzbek_letter(&self, at: usize) -> bool {
        const LONGEST_QUOTATION: usize = 200;
        if self.conventions.spelling == Spelling::Uzbek {
            return self.out.ends_with(['o', 'g']);
        }
        let near =
            &self.text[self.text.floor_char_boundary(at.saturating_sub(LONGEST_QUOTATION))..at];
        let opens_quotation = |word: &str| {
            word.trim_start_matches(['"', '“', '(']).starts_with(['\'', '‘', '’', '`'])
        };
        self.out.ends_with('g')
            && !self.out.ends_with("ng")
            && !near.split_whitespace().any(opens_quotation)
    }

    fn end_word(&mut self) {
        if self.in_word() {
            self.out.push(' ');
        }
    }

    /// A non-joiner is a half-space inside a word of the Arabic script. Elsewhere it is one more
    /// invisible character.
    fn is_half_space(&self, after: usize) -> bool {
        let is_arabic = |c: char| ('\u{600}'..='\u{6FF}').contains(&c);
        let script_has_it = self.conventions.spelling == Spelling::Persian
            || self.out.ends_with(is_arabic)
            || self.text[after..].starts_with(is_arabic);
        script_has_it && self.in_word() && self.word_goes_on(after)
    }
}
