//! The `lenient` rules: `standard`, and differences of style.
//!
//! Nearly all of them work on what `standard` has written, so that one run of it serves both.
//! Joined and split compounds are forgiven when texts are compared, not here.

mod addresses;
mod amounts;
mod apostrophes;
mod english;
mod european;
mod forms;
mod grammar;
mod letters;
mod lexicon;
mod numbers;
mod persian;
mod russian;
mod signs;
mod words;

pub(super) use forms::keep_apart;
use lexicon::Lexicon;

use super::conventions::{Conventions, Spelling};
use super::draft::Draft;

pub(super) fn has_number_rules(conventions: &Conventions) -> bool {
    Lexicon::of(conventions.language()).is_some()
}

/// The words of numbers that `lenient` leaves as words.
pub(crate) struct NumberWords {
    /// One, two and so on, in the languages where they stay.
    pub small: &'static [&'static str],
    pub units: &'static [&'static str],
}

pub(super) fn number_words(conventions: &Conventions) -> Option<NumberWords> {
    let lexicon = Lexicon::of(conventions.language())?;
    Some(NumberWords { small: lexicon.small_numbers, units: &lexicon.units })
}

/// The few rules that need punctuation. Tells whether they changed the text, which is rare.
pub(super) fn before_standard(draft: &mut Draft, conventions: &Conventions) -> bool {
    russian::drop_number_endings(draft)
        | apostrophes::join(draft, conventions.language())
        | addresses::read_points(draft, conventions.language())
}

pub(super) fn after_standard(draft: &mut Draft, conventions: &Conventions) {
    if !draft.text().is_ascii() {
        letters::fold_look_alikes(draft);
        letters::fold_yo(draft);
    }
    if conventions.spelling == Spelling::Persian {
        persian::fold_spellings(draft);
    }
    // Speakers of these often say their numbers in Russian.
    let borrowed =
        conventions.language().filter(|code| ["kk", "ky"].contains(code)).and(Some("ru"));
    let Some(lexicon) = Lexicon::of(borrowed.or(conventions.language())) else { return };
    let has_signs = signs::separate(draft, lexicon);
    // Most utterances hold no word that a rule is about, and cost only this one look at each.
    let found = lexicon.survey(draft.text());
    if found.variants {
        words::respell(draft, lexicon, conventions.tag.is_none());
    }
    if has_signs || found.numbers {
        draft.rebuild(|text, pass| numbers::to_digits(text, lexicon, pass));
        numbers::spell_small_numbers(draft, lexicon);
    }
}
