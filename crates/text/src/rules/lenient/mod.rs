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
use super::draft::Draft;
use super::standard;
use lexicon::Lexicon;

pub(super) fn has_number_rules(conventions: &Conventions) -> bool {
    Lexicon::of(conventions.tag.as_deref()).is_some()
}

pub(super) fn normalize(draft: &mut Draft, conventions: &Conventions) {
    letters::fold_look_alikes(draft);
    letters::fold_widths(draft);
    russian::drop_number_endings(draft);
    standard::normalize(draft, conventions);
    if draft.text().contains('ё') {
        draft.swap_characters(draft.text().replace('ё', "е"));
    }
    if let Some(lexicon) = Lexicon::of(conventions.tag.as_deref()) {
        draft.rebuild(|text, pass| numbers::to_digits(text, lexicon, pass));
    }
}
