//! Keys that are known by their form, for where the key itself is not known: a program reads its
//! own from a file, a gateway echoes the one that it adds, or a stored journal is read.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::HIDDEN;

static KEY: LazyLock<Regex> = LazyLock::new(|| {
    let after_scheme = r"((?:Bearer|Basic|Token|Api-Key) )[A-Za-z0-9._~+/=-]{12,}";
    let with_prefix = r"(?:sk-|sk_|gsk_|hf_|AIza)[A-Za-z0-9_-]{12,}";
    Regex::new(&format!(r"((?-u:\b)|\\[nrt])(?:{after_scheme}|{with_prefix})"))
        .expect("the pattern is valid")
});

pub(super) fn hide_keys(text: &str) -> Cow<'_, str> {
    KEY.replace_all(text, |found: &Captures| {
        // `Basic authentication` and `hf_hub_download` have no digit.
        match found[0].contains(|letter: char| letter.is_ascii_digit()) {
            true => format!("{}{}{HIDDEN}", &found[1], found.get(2).map_or("", |it| it.as_str())),
            false => found[0].to_owned(),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_has_the_form_of_a_key_is_hidden_and_words_are_not() {
        for (text, hidden) in [
            ("got Bearer 4f9a0c2b7d1e8f3a, no", "got Bearer [hidden], no"),
            (r#"KEY="sk-proj-Qz7mVw2xKp9L"\nhf_Qz7mVw2xKp9LtR"#, r#"KEY="[hidden]"\n[hidden]"#),
        ] {
            assert_eq!(hide_keys(text), hidden);
        }
        let plain = "Basic authentication in hf_hub_download for task-0123456789abcdef in sk-SK";
        assert_eq!(hide_keys(plain), plain);
    }
}
