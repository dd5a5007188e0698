//! Asides and fillers go; contractions and titles are written out.

use std::borrow::Cow;

use super::characters::{after_word, is_word};
use crate::rules::rewrite::rewrite;
use crate::rules::spacing::is_space;

const PERFECT_TENSES: [(&str, &str); 6] = [
    ("'d been", " had been"),
    ("'d done", " had done"),
    ("'d gone", " had gone"),
    ("'s been", " has been"),
    ("'s gone", " has gone"),
    ("'s got", " has got"),
];

const ENDINGS: [(&str, &str); 7] = [
    ("'d", " would"),
    ("'ll", " will"),
    ("'m", " am"),
    ("'re", " are"),
    ("'s", " is"),
    ("'t", " not"),
    ("'ve", " have"),
];

/// Takes text in lower case. Each step sees what the one before it left, so their order matters.
pub(super) fn write_out(text: &str) -> String {
    let text = drop_enclosed(text, [b'<', b'['], ['>', ']'], 0);
    let text = drop_enclosed(&text, [b'('; 2], [')'; 2], 1);
    let text = replace_words(&text, |word, _| {
        matches!(word, "hmm" | "mhm" | "mm" | "mmm" | "uh" | "um").then_some((0, ""))
    });
    let text = close_up_apostrophes(&text);
    let text = replace_words(&text, |word, rest| {
        contraction(word, rest).or_else(|| short_form(word).map(|long| (0, long)))
    });
    let text = replace_endings(&text, &PERFECT_TENSES);
    replace_endings(&split_off_not(&text), &ENDINGS).into_owned()
}

fn drop_enclosed(text: &str, open: [u8; 2], close: [char; 2], shortest: usize) -> Cow<'_, str> {
    let mut none_closes = false;
    rewrite(
        text,
        |byte| (byte == open[0]) | (byte == open[1]),
        |_, rest| {
            if none_closes {
                return None;
            }
            let inside = rest[1..].find(close);
            none_closes = inside.is_none();
            inside.filter(|&length| length >= shortest).map(|length| (length + 2, ""))
        },
    )
}

/// `rule` gets each word and the text after it, and answers with how much of that text it takes
/// as well, and the replacement.
fn replace_words(text: &str, rule: impl Fn(&str, &str) -> Option<(usize, &'static str)>) -> String {
    let mut out = String::with_capacity(text.len());
    let (mut copied, mut at) = (0, 0);
    while let Some(gap) = text[at..].find(is_word) {
        let start = at + gap;
        at = text[start..].find(|c| !is_word(c)).map_or(text.len(), |length| start + length);
        if let Some((taken, replacement)) = rule(&text[start..at], &text[at..]) {
            out.extend([&text[copied..start], replacement]);
            at += taken;
            copied = at;
        }
    }
    out + &text[copied..]
}

fn close_up_apostrophes(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut pieces = text.split('\'');
    out.extend(pieces.next());
    for piece in pieces {
        out.truncate(out.trim_end_matches(is_space).len());
        out.extend(["'", piece]);
    }
    out
}

fn replace_endings<'a>(text: &'a str, endings: &[(&str, &'static str)]) -> Cow<'a, str> {
    rewrite(
        text,
        |byte| byte == b'\'',
        |_, rest| {
            let ending = endings.iter().find(|(short, _)| after_word(rest, short).is_some());
            ending.map(|&(short, long)| (short.len(), long))
        },
    )
}

fn split_off_not(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + text.len() / 8);
    let mut copied = 0;
    for at in memchr::memchr_iter(b'\'', text.as_bytes()) {
        if text[..at].ends_with('n') && after_word(&text[at..], "'t").is_some() {
            out.extend([&text[copied..at - 1], " not"]);
            copied = at + 2;
        }
    }
    out + &text[copied..]
}

fn contraction(word: &str, rest: &str) -> Option<(usize, &'static str)> {
    if !rest.starts_with('\'') {
        return None;
    }
    let (ending, long) = match word {
        "ain" => ("'t", "aint"),
        "can" => ("'t", "can not"),
        "i" => ("'ma", "i am going to"),
        "let" => ("'s", "let us"),
        "ma" => ("'am", "madam"),
        "won" => ("'t", "will not"),
        "y" => ("'all", "you all"),
        _ => return None,
    };
    after_word(rest, ending).map(|_| (ending.len(), long))
}

fn short_form(word: &str) -> Option<&'static str> {
    Some(match word {
        "cause" => "because",
        "coulda" => "could have",
        "dunno" => "do not know",
        "gonna" => "going to",
        "gotta" => "got to",
        "imma" => "i am going to",
        "kinda" => "kind of",
        "shoulda" => "should have",
        "sorta" => "sort of",
        "wanna" => "want to",
        "woulda" => "would have",
        // A title is parted from whatever follows it.
        "ald" => "alderman ",
        "assoc" => "associate ",
        "asst" => "assistant ",
        "capt" => "captain ",
        "col" => "colonel ",
        "dr" => "doctor ",
        "esq" => "esquire ",
        "gen" => "general ",
        "gov" => "governor ",
        "hon" => "honorable ",
        "jr" => "junior ",
        "lt" => "lieutenant ",
        "mr" => "mister ",
        "mrs" => "missus ",
        "pres" => "president ",
        "prof" => "professor ",
        "rep" => "representative ",
        "rev" => "reverend ",
        "sen" => "senator ",
        "sr" => "senior ",
        "st" => "saint ",
        _ => return None,
    })
}
