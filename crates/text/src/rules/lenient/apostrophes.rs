//! Contractions that a tokeniser has split at their apostrophe.

use crate::rules::draft::Draft;

const APOSTROPHES: [char; 2] = ['\'', '’'];
const ENGLISH_ENDINGS: [&str; 7] = ["s", "t", "d", "m", "re", "ve", "ll"];

/// `it 's` becomes `it's`, and `l' eau` becomes `l'eau`. Tells whether there were any.
pub(super) fn join(draft: &mut Draft, language: Option<&str>) -> bool {
    let is_contraction: fn(&str, &str) -> bool = match language {
        None | Some("en") => is_english_contraction,
        Some("fr" | "it" | "ca") => is_elision,
        Some(_) => return false,
    };
    draft.edit(|text, pass| {
        let mut done = 0;
        for at in memchr::memchr2_iter(b'\'', 0xE2, text.as_bytes()) {
            let Some(after) = text[at..].strip_prefix(APOSTROPHES) else { continue };
            let before = text[..at].strip_suffix(' ').unwrap_or(&text[..at]);
            let rest = after.strip_prefix(' ').unwrap_or(after);
            let is_split = before.len() < at || rest.len() < after.len();
            if is_split
                && before.len() >= done
                && before.ends_with(char::is_alphabetic)
                && is_contraction(before, rest)
            {
                done = text.len() - rest.len();
                pass.replace(before.len()..done, "'");
            }
        }
    })
}

fn is_english_contraction(_: &str, after: &str) -> bool {
    ENGLISH_ENDINGS.iter().any(|ending| {
        after.split_at_checked(ending.len()).is_some_and(|(start, rest)| {
            // In "the letter 's'" the apostrophes are quotation marks.
            start.eq_ignore_ascii_case(ending)
                && !rest.starts_with(|c: char| c.is_alphanumeric() || APOSTROPHES.contains(&c))
        })
    })
}

fn is_elision(before: &str, after: &str) -> bool {
    const ELIDED: &str = "c d j l m n s t qu jusqu lorsqu puisqu quelqu aujourd un all dall dell nell sull quest quell";
    let word = before.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    after.starts_with(char::is_alphabetic)
        && ELIDED.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}
