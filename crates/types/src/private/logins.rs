//! Passwords and keys that are known by their place in a URL.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

pub const HIDDEN: &str = "[hidden]";

/// A password may hold `@` or `/`, so a login runs to the last `@` of the URL.
static LOGIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(:\\*/\\*/)([^\s/"':]*:[^\s"']*|[^\s/"']+)@"#).expect("the pattern is valid")
});
static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"((?:[?&]|\\u0026|&amp;)([A-Za-z0-9_.-]+)=)[^\s&"'\\,]+"#)
        .expect("the pattern is valid")
});

/// Whether a parameter, header or variable of this name carries a key.
pub fn names_a_secret(name: &str) -> bool {
    const WHOLE: [&str; 8] = ["auth", "code", "sig", "pass", "pwd", "jwt", "bearer", "cookie"];
    const ENDINGS: [&str; 9] = [
        "key",
        "token",
        "secret",
        "password",
        "passwd",
        "_pass",
        "signature",
        "credential",
        "authorization",
    ];
    let name = name.to_ascii_lowercase();
    let name = name.strip_prefix("x-").unwrap_or(&name);
    WHOLE.contains(&name) || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn has_url(text: &str) -> bool {
    text.contains("://") || text.contains(r"\/")
}

/// Hides the login of every URL, and the parameters that are named like keys.
pub fn hide_logins(text: &str) -> Cow<'_, str> {
    if !has_url(text) {
        return text.into();
    }
    let unless_placeholder = |found: &Captures, end: &str| match found[0].contains("{key}") {
        true => found[0].to_owned(),
        false => format!("{}{HIDDEN}{end}", &found[1]),
    };
    let hidden = LOGIN.replace_all(text, |found: &Captures| unless_placeholder(found, "@"));
    let hidden = PARAMETER.replace_all(&hidden, |found: &Captures| {
        // One that is marked already may have a fingerprint after the mark.
        match names_a_secret(&found[2]) && !found[0].contains(HIDDEN) {
            true => unless_placeholder(found, ""),
            false => found[0].to_owned(),
        }
    });
    hidden.into_owned().into()
}

/// The passwords of the URLs in `text`.
pub fn passwords_in(text: &str) -> Vec<String> {
    if !has_url(text) {
        return Vec::new();
    }
    let password = |found: Captures| Some(found[2].split_once(':')?.1.to_owned());
    LOGIN.captures_iter(text).filter_map(password).filter(|each| each != "{key}").collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_is_hidden_and_the_rest_of_its_url_stays() {
        for (text, hidden) in [
            ("no postgres://ann:p@ss/w@db/x now", "no postgres://[hidden]@db/x now"),
            (r#"{"u":"https:\/\/t0ken@h\/a"}"#, r#"{"u":"https:\/\/[hidden]@h\/a"}"#),
            ("https://h/a?model=m&api_key=abc x", "https://h/a?model=m&api_key=[hidden] x"),
            ("http://h:80/a?key={key} ann@h", "http://h:80/a?key={key} ann@h"),
        ] {
            assert_eq!(hide_logins(text), hidden);
            assert_eq!(hide_logins(hidden), hidden);
        }
        assert_eq!(passwords_in("redis://:pw1@h http://ann@h"), ["pw1"]);
    }
}
