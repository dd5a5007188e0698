//! One pass of search and replace, for patterns too simple to be worth a regular expression.

use std::borrow::Cow;

/// Asks `rule` at each byte for which `may_start` holds, giving it the text before and the text
/// from there on. It answers with the count of bytes to replace and what to put in their place.
/// Matches do not overlap.
pub(super) fn rewrite<'a, R: AsRef<str>>(
    text: &'a str,
    may_start: impl Fn(u8) -> bool,
    mut rule: impl FnMut(&'a str, &'a str) -> Option<(usize, R)>,
) -> Cow<'a, str> {
    let mut out = String::new();
    let (mut copied, mut at) = (0, 0);
    while let Some(skipped) = find(&text.as_bytes()[at..], &may_start) {
        at += skipped;
        let found = text.split_at_checked(at).and_then(|(before, rest)| rule(before, rest));
        let Some((length, replacement)) = found else {
            at += 1;
            continue;
        };
        if copied == 0 {
            out.reserve(text.len() + text.len() / 8);
        }
        out.extend([&text[copied..at], replacement.as_ref()]);
        at += length;
        copied = at;
    }
    if copied == 0 { text.into() } else { (out + &text[copied..]).into() }
}

/// Tests whole blocks without a branch, which compiles to vector instructions.
fn find(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let is_clear =
        |block: &&[u8; 16]| block.iter().fold(0, |any, &byte| any | u8::from(wanted(byte))) == 0;
    let clear = 16 * bytes.as_chunks().0.iter().take_while(is_clear).count();
    Some(clear + bytes[clear..].iter().position(|&byte| wanted(byte))?)
}
