//! The `lenient` rules: `standard`, and what users often do not care about.
//!
//! Joined and split compounds are forgiven when texts are compared, not here.

mod grammar;
mod letters;
mod lexicon;
mod numbers;
mod persian;
mod russian;

use super::conventions::Conventions;
use super::standard;
use lexicon::Lexicon;

/// Writes the words of `text` to the empty `out`.
pub(super) fn normalize(text: &str, conventions: &Conventions, out: &mut String) {
    let text = letters::fold_look_alikes(text);
    let text = letters::fold_widths(&text);
    standard::normalize(&russian::drop_number_endings(&text), conventions, out);
    if out.contains('ё') {
        *out = out.replace('ё', "е");
    }
    if let Some(lexicon) = Lexicon::of(conventions.tag.as_deref()) {
        numbers::to_digits(out, lexicon);
    }
}
