//! The first steps of the `standard` rules, which most texts do not need: invisible characters and
//! optional marks go, equal encodings become one, and the rest is brought to NFC.

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc, is_nfc_quick};

use super::classes::{Class, classify};
use super::forms::{has_other_form, write_usual_form};
use super::sequences;
use crate::rules::conventions::{Conventions, Spelling};
use crate::rules::draft::Draft;

const GRAVE: char = '\u{300}';
const ACUTE: char = '\u{301}';
const DOT_ABOVE: char = '\u{307}';
const HAMZA_ABOVE: &str = "\u{654}";

pub(super) fn compose(draft: &mut Draft, conventions: &Conventions) {
    sequences::replace(draft);
    draft.rebuild(|text, pass| {
        for (at, c) in text.char_indices() {
            let start = pass.out.len();
            let mut keep = |c: char| {
                if !is_optional(c, pass.out, conventions) {
                    pass.out.push(c);
                }
            };
            if !is_plain(c) && has_other_form(c, classify(c, conventions.spelling)) {
                write_usual_form(c, &text[..at], &text[at + c.len_utf8()..], keep);
            } else {
                keep(c);
            }
            if pass.is_recording() && pass.out[start..] != text[at..at + c.len_utf8()] {
                pass.record(at..at + c.len_utf8(), start);
            }
        }
    });
    if !is_nfc(draft.text()) {
        draft.rewrite(
            |_| true,
            |_, rest| {
                let first = rest.chars().next()?;
                let after = rest[first.len_utf8()..].trim_start_matches(may_combine);
                let cluster = Some(&rest[..rest.len() - after.len()])
                    .filter(|all| all.contains(may_combine))?;
                let composed = String::from_iter(cluster.nfc());
                // A first character that takes no part stays out of the change.
                (may_combine(first) || !composed.starts_with(first))
                    .then_some((cluster.len(), composed))
            },
        );
    }
    // Only now, since on yeh the hamza has become part of a letter.
    if conventions.spelling == Spelling::Persian {
        draft.edit(|text, pass| {
            text.matches(HAMZA_ABOVE).for_each(|hamza| pass.replace(pass.bytes_of(hamza), ""));
        });
    }
}

/// Before any other character, a text can be cut and its parts brought to NFC apart (UAX #15).
fn may_combine(c: char) -> bool {
    c >= GRAVE
        && (canonical_combining_class(c) != 0 || is_nfc_quick([c].into_iter()) != IsNormalized::Yes)
}

/// The commonest characters, which need no search of Unicode's tables.
fn is_plain(c: char) -> bool {
    matches!(c, ' '..='~' | 'А'..='я' | '\u{621}'..='\u{63F}' | '\u{641}'..='\u{64A}' | 'ی' | 'ک')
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
        _ if is_plain(c) => false,
        _ => classify(c, conventions.spelling) == Class::Invisible,
    }
}
