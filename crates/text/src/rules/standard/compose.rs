//! The first steps of the `standard` rules, which most texts do not need: invisible characters and
//! optional marks go, and the rest is brought to NFC.

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::classes::{Class, classify, is_presentation_form};
use crate::rules::conventions::{Conventions, Spelling};

const GRAVE: char = '\u{300}';
const ACUTE: char = '\u{301}';
const DOT_ABOVE: char = '\u{307}';
const HAMZA_ABOVE: char = '\u{654}';

pub(super) fn compose(text: &str, conventions: &Conventions) -> String {
    let mut visible = String::with_capacity(text.len());
    let mut keep = |c: char| {
        if !is_optional(c, &visible, conventions) {
            visible.push(c);
        }
    };
    for c in text.chars() {
        if is_presentation_form(c) {
            // An isolated vowel mark decomposes to a space and the mark; it parts no words.
            let is_mark = ('\u{FE70}'..='\u{FE7F}').contains(&c);
            c.nfkc().filter(|&part| !(is_mark && part == ' ')).for_each(&mut keep);
        } else {
            keep(c);
        }
    }
    let mut composed = if is_nfc(&visible) { visible } else { visible.nfc().collect() };
    if conventions.spelling == Spelling::Persian {
        // Only now, since on yeh the hamza has become part of a letter.
        composed.retain(|c| c != HAMZA_ABOVE);
    }
    composed
}

fn is_optional(c: char, before: &str, conventions: &Conventions) -> bool {
    let follows = |bases: fn(char) -> bool| before.ends_with(bases);
    match c {
        ACUTE | GRAVE if conventions.spelling == Spelling::Russian => {
            follows(|base| matches!(base, '\u{400}'..='\u{45F}' | '\u{308}'))
        }
        // Russian texts among others, where no one language could be detected.
        ACUTE if conventions.tag.is_none() => follows(|base| "аеёиоуыэюяАЕЁИОУЫЭЮЯ".contains(base)),
        // What other tools leave behind when they lower the case of İ.
        DOT_ABOVE => follows(|base| base == 'i'),
        ' '..='~' | 'А'..='я' | '\u{621}'..='\u{63F}' | '\u{641}'..='\u{64A}' => false,
        _ => classify(c, conventions.spelling) == Class::Invisible,
    }
}
