//! The `standard` rules: forgive case, punctuation and other ways to write the same text.

mod classes;
mod compose;
mod numbers;
mod plain;

use classes::{Class, classify, needs_composing};
use plain::PlainTable;

use super::HALF_SPACE;
use super::conventions::{Conventions, Spelling};

/// Writes the words of `text` to the empty `out`.
pub(super) fn normalize(text: &str, conventions: &Conventions, out: &mut String) {
    if (Splitter { text, conventions, out }).run(false).is_err() {
        out.clear();
        let text = &compose::compose(text, conventions);
        // Composed text is never refused.
        let _ = Splitter { text, conventions, out }.run(true);
    }
    if out.ends_with(' ') {
        out.pop();
    }
}

/// The text holds a character that `compose` must see first.
struct NotComposed;

struct Splitter<'a> {
    text: &'a str,
    conventions: &'a Conventions,
    out: &'a mut String,
}

impl Splitter<'_> {
    fn run(&mut self, composed: bool) -> Result<(), NotComposed> {
        let table = PlainTable::of(self.conventions.spelling);
        let mut at = 0;
        loop {
            at += table.copy_run(&self.text[at..], self.out);
            let Some(c) = self.text[at..].chars().next() else { return Ok(()) };
            let class = classify(c, self.conventions.spelling);
            if !composed && needs_composing(c, class) {
                return Err(NotComposed);
            }
            at = self.write(at, c, class);
        }
    }

    /// Writes what begins with the character `c` at `at`, and gives the place after it.
    fn write(&mut self, at: usize, c: char, class: Class) -> usize {
        let after = at + c.len_utf8();
        match class {
            Class::Digit(_) => {
                return numbers::copy_number(self.text, at, self.conventions, self.out);
            }
            Class::Letter(_) if c == 'Σ' && self.in_word() && !self.word_goes_on(after) => {
                self.out.push('ς');
            }
            Class::Letter(folded) | Class::Sign(folded) => self.out.push(folded),
            Class::Ideograph(c) => {
                self.end_word();
                self.out.push(c);
                if !matches!(self.class_at(after), Some(Class::Mark(_))) {
                    self.out.push(' ');
                }
            }
            Class::Mark(mark) if self.in_word() => self.out.push(mark),
            Class::Apostrophe if self.in_word() && self.word_goes_on(after) => self.out.push('\''),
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
