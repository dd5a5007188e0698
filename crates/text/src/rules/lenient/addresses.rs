//! The points of web and mail addresses, which are spoken.

use crate::rules::draft::Draft;

const DOMAINS: [&str; 9] = ["com", "org", "net", "gov", "edu", "io", "uk", "ca", "ru"];
/// No address is longer, and looking no further keeps the time linear.
const MOST_BYTES: usize = 80;

/// `example.com` becomes `example dot com`. Tells whether there were any.
pub(super) fn read_points(draft: &mut Draft, language: Option<&str>) -> bool {
    let word = match language {
        None | Some("en") => " dot ",
        Some("ru") => " точка ",
        Some(_) => return false,
    };
    draft.edit(|text, pass| {
        for at in memchr::memchr_iter(b'.', text.as_bytes()) {
            if text[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
                && ends_in_domain(&text[at..])
            {
                pass.replace(at..at + 1, word);
            }
        }
    })
}

fn ends_in_domain(rest: &str) -> bool {
    let is_in_address = |c: char| c.is_ascii_alphanumeric() || ".-_@".contains(c);
    let near = &rest[..rest.floor_char_boundary(MOST_BYTES)];
    let address = near.split(|c| !is_in_address(c)).next().unwrap_or_default();
    let last = address.trim_end_matches('.').rsplit('.').next().unwrap_or_default();
    DOMAINS.iter().any(|domain| domain.eq_ignore_ascii_case(last))
}
